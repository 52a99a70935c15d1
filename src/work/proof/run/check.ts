// Runs a goal's check in its agent's sandbox.
import type { Sandbox } from '../../../platform/host/shell.ts'
import { MAX_OUTPUT_BYTES, takeOutput } from './output.ts'
import { scriptOf } from './script.ts'

export interface Check {
  command: string
  folder: string
  timeoutMs: number
  signal: AbortSignal
}

export interface RawRun {
  /** Null when a signal ended it. */
  exitCode: number | null
  timedOut: boolean
  /** Both streams, without colours. It is not redacted. */
  output: string
  /** Lines are missing from the middle of the output. */
  isCut: boolean
}

export async function runCheck(sandbox: Sandbox, { command, folder, timeoutMs, signal }: Check): Promise<RawRun> {
  const script = sandbox.platform === 'win32' ? command : await scriptOf(command)
  const result = await sandbox.run({
    command: script,
    workdir: folder,
    timeoutMs,
    signal,
    stdoutMaxBytes: MAX_OUTPUT_BYTES,
  })
  const output = await takeOutput(result)
  signal.throwIfAborted()
  return { exitCode: result.exitCode, timedOut: result.timedOut, ...output }
}

/** The check's first word, if that is a bare command which the shell cannot find. Nothing of the check is run. */
export async function findMissingCommand(sandbox: Sandbox, check: Check): Promise<string | undefined> {
  const name = /^\s*(\w[\w.+-]*)(?=\s|$)/.exec(check.command)?.[1]
  if (!name || sandbox.platform === 'win32') return undefined
  const { folder: workdir, timeoutMs, signal } = check
  const command = `type ${name} >/dev/null 2>&1 || echo missing`
  const result = await sandbox.run({ command, workdir, timeoutMs, signal }).catch(() => undefined)
  return result?.stdout.text.trim() === 'missing' ? name : undefined
}
