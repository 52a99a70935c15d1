// Runs a check with some files as they were before the goal, and leaves the person's folder alone. Of three ways the
// first that works is taken: an overlay on the project, a copy shown at the project's path, or a copy re-pointed.
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises'
import { join, parse, relative, sep } from 'node:path'
import { copyProject, inBatches } from '../../../platform/copies/files.ts'
import { Move } from '../../../platform/copies/move.ts'
import { bytesOf, pathIn, type Repository, textOfPath } from '../../../platform/git/git.ts'
import type { Edit } from '../../../platform/git/versions.ts'
import { quoted, type Sandbox, type SandboxedCommand } from '../../../platform/host/shell.ts'
import { stateFolder } from '../../../platform/system/dsh-home.ts'
import { isInside } from '../../../platform/system/files.ts'
import { withScratchFolder } from '../../../platform/system/scratch.ts'
import { type Check, type RawRun, runCheck } from './check.ts'
import { holdsMountPoint, runMounted } from './mounts.ts'
import { pathsToRemove, staysInside, writeOldFiles } from './old-files.ts'
import { repoint } from './repoint.ts'

/** An overlay writes to memory, and cannot rename a folder that the project already had. */
const OUR_LIMITS =
  /no space left on device|disk quota exceeded|invalid cross-device link|cross-device link not permitted/i
const DENIED = /read-only file system|permission denied|operation not permitted|access is denied|access to the path/i

/** Its `check.folder` and `repository.project` are real paths. */
interface PutBack {
  sandbox: Sandbox
  check: Check
  repository: Repository
  edits: readonly Edit[]
  scratch: string
}

/** Undefined when it could not be run that way. It rejects only on an abort. */
export async function runWithFilesPutBack(
  sandbox: Sandbox,
  check: Check,
  repository: Repository,
  edits: readonly Edit[],
): Promise<RawRun | undefined> {
  const { signal } = check
  const ran = await withScratchFolder(signal, async (scratch) => {
    const [project, folder] = await Promise.all([realpath(repository.project), realpath(check.folder)])
    if (!edits.every(staysInside) || !isInside(project, folder)) return undefined
    const job = { sandbox, check: { ...check, folder }, repository: { ...repository, project, signal }, edits, scratch }
    return (await runInOverlay(job)) ?? runInCopy(job, repository.project)
  }).catch(() => undefined)
  signal.throwIfAborted()
  return ran && failedWith(ran, OUR_LIMITS) ? undefined : ran
}

const failedWith = ({ exitCode, output }: RawRun, words: RegExp): boolean => exitCode !== 0 && words.test(output)

async function runInOverlay({ sandbox, check, repository, edits, scratch }: PutBack): Promise<RawRun | undefined> {
  const { project } = repository
  if (sandbox.platform !== 'linux' || (await holdsMountPoint(project))) return undefined
  const [layer, list] = [join(scratch, 'old-files'), join(scratch, 'to-remove')]
  await mkdir(layer)
  await writeOldFiles(repository, edits, layer)
  await writeFile(list, (await pathsToRemove(project, edits)).map((path) => `${path}\0`).join(''), 'latin1')
  return runMounted(sandbox, check, {
    args: ['--overlay-src', project, '--overlay-src', layer, '--tmp-overlay', project, '--chdir', check.folder],
    prepare: `cd ${quoted(project)} && xargs -0 rm -rf -- <${quoted(list)}`,
  })
}

async function runInCopy(job: PutBack, projectAsOpened: string): Promise<RawRun | undefined> {
  const { sandbox, check, repository, edits, scratch } = job
  const { project } = repository
  const copy = join(scratch, 'copy', project.slice(parse(project).root.length))
  await mkdir(copy, { recursive: true })
  // In a project that holds DSH_HOME, the copy would otherwise hold itself.
  const ownFolder = relative(project, await realpath(stateFolder())).replaceAll(sep, '/')
  await copyProject(project, copy, bytesOf(ownFolder), check.signal)
  const added = await pathsToRemove(copy, edits)
  await inBatches(added, check.signal, (path) => rm(pathIn(copy, path), { recursive: true, force: true }))
  await writeOldFiles(repository, edits, copy)

  // The bind hides the real project, so full access can stay what it is.
  const binding = sandbox.hasFullAccess() ? sandbox : withOptions(sandbox, { writesOnly: copy })
  const bound = await runMounted(binding, check, { args: ['--bind', copy, project, '--chdir', check.folder] })
  return bound ?? runRepointed(job, new Move(project, projectAsOpened, copy))
}

async function runRepointed({ sandbox, check }: PutBack, move: Move): Promise<RawRun | undefined> {
  const { project, copy } = move
  const command = textOfPath(move.inText(bytesOf(check.command)))
  await repoint(move, check.signal)
  const confined = withOptions(sandbox, { writesOnly: copy, env: move.environment() })
  const ran = await runCheck(confined, { ...check, command, folder: join(copy, relative(project, check.folder)) })
  const reachedTheProject = move.isNamedIn(bytesOf(ran.output.replaceAll(copy, '')))
  // Only confinement keeps it from the real project, and a check that is used to full access may not bear that.
  const missedItsAccess = sandbox.hasFullAccess() && failedWith(ran, DENIED)
  if (reachedTheProject || missedItsAccess) return undefined
  return { ...ran, output: ran.output.split(copy).join(project) }
}

function withOptions(sandbox: Sandbox, options: Pick<SandboxedCommand, 'writesOnly' | 'env'>): Sandbox {
  return { ...sandbox, run: (request) => sandbox.run({ ...request, ...options }) }
}
