// Makes a goal's copy. No model has touched it yet, so git may still run in it.
import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { cp, mkdir, rename, statfs, writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { branchNameOf } from '../../../wire/branches/branch.ts'
import { Failure } from '../../../wire/failure.ts'
import { formatBytes } from '../../../wire/format.ts'
import { nearestExisting, readText, realFolder, replaceFile } from '../../system/files.ts'
import { findGitDir, isPlainRemote } from '../../system/git-folders.ts'
import { DEPENDENCY_RULES } from '../file-kinds.ts'
import { textOfPath } from '../git.ts'
import { copiesFolder } from '../repository-root.ts'
import { type Copy, copyFolder, onDisk, type Part, partOf, RESULT, removeCopy, writeLayout } from './copy.ts'
import { commitAt, mustGit, repositoryAt, type Site, settingsIn, tryGit } from './persons-git.ts'

/** Left free for the work itself, and for DSH's logs. */
const SPARE_BYTES = 256 * 2 ** 20
/** What a clone lacks of the repository's own settings, and needs in order to commit as the person would. */
const CARRIED = String.raw`^(user\.(name|email)|core\.(autocrlf|eol|excludesfile)|remote\.origin\.url)$`
const NO_IDENTITY = { 'user.name': 'LoopX', 'user.email': 'loopx@localhost' }
const NEVER_COMMITTED = ['.loopx/', '/.codex/goals/', '.env', '.env.local', '.env.*.local', ...DEPENDENCY_RULES]

/** What is checked out in a folder. */
export interface Origin {
  original: string
  /** From there to the folder. */
  subfolder: string
  commit: string
  /** Absent for a detached HEAD. */
  from: string | undefined
  hasUncommittedChanges: boolean
}

export async function readOrigin(folder: string): Promise<Origin> {
  const real = realFolder(folder)
  const original = existsSync(real) ? (await findGitDir(real))?.root : undefined
  if (!original) {
    const hint = 'Run `git init` and commit your files, or use /loopx to work in the folder itself.'
    throw new Failure('no_repository', 'This folder is not in a git repository.', hint)
  }
  const site = await repositoryAt(original)
  const [commit, branch, status] = await Promise.all([
    commitAt(site, 'HEAD'),
    tryGit(site, ['symbolic-ref', '--quiet', 'HEAD']),
    tryGit(site, ['--no-optional-locks', 'status', '--porcelain', '--ignore-submodules=dirty', '--', ':!*.loopx/*']),
  ])
  if (!commit) throw new Failure('no_commit', 'This repository has no commit yet.', 'Commit your files first.')
  const from = textOfPath(branch.stdout).trim().replace('refs/heads/', '') || undefined
  return { original, subfolder: relative(original, real), commit, from, hasUncommittedChanges: status.stdout !== '' }
}

/** Throws unless that many bytes can be written to the folder of copies. */
export async function checkRoom(bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(nearestExisting(copiesFolder()))
  if (bytes + SPARE_BYTES <= bavail * bsize) return
  const message = `The copy needs ${formatBytes(bytes + SPARE_BYTES, 'en')}, and DSH_HOME has ${formatBytes(bavail * bsize, 'en')} free.`
  throw new Failure('no_room_for_copy', message, 'Accept or discard finished goals, or make room.')
}

/** The disk that a clone of it will take, with its submodules. */
export async function sizeOfClone(source: string, commit: string, signal?: AbortSignal): Promise<number> {
  const site = { cwd: source, signal }
  const [counts, tree] = await Promise.all([
    mustGit(site, ['count-objects', '-v']),
    mustGit(site, ['ls-tree', '-r', '-l', '-z', commit]),
  ])
  let bytes = 0
  for (const [, kilobytes] of counts.matchAll(/^size(?:-pack)?: (\d+)/gm)) bytes += Number(kilobytes) * 1024
  for (const [, size] of tree.matchAll(/ (\d+)\t[^\0]+\0/g)) bytes += onDisk(Number(size))
  for (const inner of submodulesIn(tree, source))
    bytes += await sizeOfClone(join(source, inner.name), inner.commit, signal)
  return bytes
}

/** One that the person has not checked out stays empty in the copy too. */
function submodulesIn(listing: string, source: string): { name: string; commit: string }[] {
  return Array.from(listing.matchAll(/160000 commit (\w+)[ -]*\t([^\0]+)\0/g), ([, commit = '', name = '']) => ({
    name: textOfPath(name),
    commit,
  })).filter(({ name }) => existsSync(join(source, name, '.git')))
}

/** What an earlier try left is removed first. `keptOut` are the ignored files that will be copied in. */
export async function makeCopy(copy: Copy, commit: string, keptOut: readonly string[]): Promise<void> {
  await mkdir(copiesFolder(), { recursive: true, mode: 0o700 })
  await removeCopy(copy)
  const folder = copyFolder(copy.id)
  await replaceFile(`${folder}.json`, JSON.stringify({ version: 1, original: copy.original }), 0o600)
  // Under another name, since the git of a DSH that was killed may still be writing.
  const draft = `${folder}.${randomBytes(4).toString('hex')}.tmp`
  const parts: string[] = []
  async function clonePart(path: string, at: string): Promise<void> {
    const part = partOf(copy, path, parts.push(path) - 1)
    const site = { cwd: join(draft, path), signal: copy.signal }
    const inner = await cloneInto(site, part, at, branchNameOf(copy.id))
    for (const each of inner) await clonePart(`${path}${each.name}/`, each.commit)
    if (inner.length > 0) await tryGit(site, ['submodule', '--quiet', 'init', '--', ...inner.map(({ name }) => name)])
  }
  await clonePart('', commit)
  await rename(draft, folder)
  await writeLayout(copy, { version: 1, parts, keptOut: [...keptOut], conflicts: [] })
}

/** Resolves with its submodules. */
async function cloneInto(
  site: Site,
  part: Part,
  commit: string,
  branch: string,
): Promise<ReturnType<typeof submodulesIn>> {
  const source = { cwd: part.source, signal: site.signal }
  const common = (await findGitDir(part.source))?.commonDir ?? part.source
  const carried = Object.fromEntries((await settingsIn(source, CARRIED)).map(({ key, value }) => [key, value]))
  const { 'remote.origin.url': url = '', ...settings } = { ...NO_IDENTITY, ...carried, 'commit.gpgSign': 'false' }
  const options = Object.entries(settings).map(([key, value]) => `--config=${key}=${value}`)
  // Through a hard link, or a borrowed folder of objects, either side could damage the other.
  const apart = [
    '--no-hardlinks',
    ...(existsSync(join(common, 'objects', 'info', 'alternates')) ? ['--dissociate'] : []),
  ]
  const clone = ['clone', '--quiet', '--no-checkout', '--template=', '--origin=origin', ...apart, ...options]
  await mustGit({ cwd: copiesFolder(), signal: site.signal }, [...clone, '--', part.source, site.cwd])
  const [listing] = await Promise.all([
    mustGit(source, ['ls-tree', '-r', '-d', '-z', commit]),
    mustGit({ ...site, settings: { 'checkout.workers': '0' } }, ['checkout', '--quiet', '-B', branch, commit]),
    makeOwnGit(site, part, { commit, common, settings }),
  ])
  // The person's folder is no place to push to, and a password in an address is not the model's to see.
  await mustGit(site, isPlainRemote(url) ? ['remote', 'set-url', 'origin', url] : ['remote', 'remove', 'origin'])
  // The index has the files' times, so only what the goal touches is read again.
  for (const name of ['index', 'shallow'].filter((each) => existsSync(join(site.cwd, '.git', each))))
    await cp(join(site.cwd, '.git', name), join(part.gitDir, name), { preserveTimestamps: true })
  return submodulesIn(listing, part.source)
}

async function makeOwnGit(
  { cwd, signal }: Site,
  { gitDir }: Part,
  { commit, common, settings }: { commit: string; common: string; settings: Record<string, string> },
): Promise<void> {
  const format = `--object-format=${commit.length > 40 ? 'sha256' : 'sha1'}`
  const site = { cwd, signal, env: { GIT_DIR: gitDir, GIT_WORK_TREE: cwd } }
  await mkdir(gitDir, { recursive: true, mode: 0o700 })
  await mustGit(site, ['init', '--quiet', '--template=', '--initial-branch=result', format])
  await mustGit(site, ['config', '--unset', 'core.worktree'])
  // Large files go straight to where the person's push will look for them.
  for (const [key, value] of Object.entries({ ...settings, 'lfs.storage': join(common, 'lfs') }))
    await mustGit(site, ['config', key, value])
  await writeFile(join(gitDir, 'objects', 'info', 'alternates'), `${join(common, 'objects')}\n`)
  await mustGit(site, ['update-ref', RESULT, commit])
  const rules = [(await readText(join(common, 'info', 'exclude'))) ?? '', ...NEVER_COMMITTED, ''].join('\n')
  for (const folder of [gitDir, join(cwd, '.git')]) await replaceFile(join(folder, 'info', 'exclude'), rules)
}
