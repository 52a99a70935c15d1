// Runs a check with some files as they were before the goal, and leaves the person's folder alone.
import { mkdir, realpath, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Repository } from '../../../platform/git/git.ts'
import type { Edit } from '../../../platform/git/versions.ts'
import type { Sandbox } from '../../../platform/host/shell.ts'
import type { Check, RawRun } from './check.ts'
import { pathsToRemove, staysInside, writeOldFiles } from './old-files.ts'
import { MAX_OUTPUT_BYTES, takeOutput } from './output.ts'
import { withScratchFolder } from './scratch.ts'
import { quoted, scriptOf } from './script.ts'

/** Undefined when it could not be run that way. It rejects only on an abort. */
export async function runWithFilesPutBack(
  sandbox: Sandbox,
  check: Check,
  repository: Repository,
  edits: readonly Edit[],
): Promise<RawRun | undefined> {
  const { folder: workdir, timeoutMs, signal } = check
  if (!edits.every(staysInside)) return undefined
  const ran = await withScratchFolder(signal, async (scratch) => {
    const project = await realpath(repository.project)
    const [layer, list] = [join(scratch, 'layer'), join(scratch, 'to-remove')]
    await mkdir(layer)
    await writeOldFiles({ ...repository, signal }, edits, layer)
    await writeFile(list, (await pathsToRemove(project, edits)).map((path) => `${path}\0`).join(''), 'latin1')
    const inner = `(cd ${quoted(project)} && xargs -0r rm -rf -- <${quoted(list)}) && echo ready >&3 || exit; exec 3>&-; ${await scriptOf(check.command)}`
    const mounts = ['--overlay-src', project, '--overlay-src', layer, '--tmp-overlay', project, '--chdir', workdir]
    const command = `exec bwrap --dev-bind / / ${mounts.map(quoted).join(' ')} bash -c ${quoted(inner)} 3>&2 2>&1`
    const result = await sandbox.run({ command, workdir, timeoutMs, signal, stdoutMaxBytes: MAX_OUTPUT_BYTES })
    const output = await takeOutput({ ...result, stderr: { text: '', truncated: false } })
    return result.stderr.text.includes('ready')
      ? { exitCode: result.exitCode, timedOut: result.timedOut, ...output }
      : undefined
  }).catch(() => undefined)
  signal.throwIfAborted()
  return ran
}
