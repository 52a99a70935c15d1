// Runs a goal's check in its agent's sandbox.
import { quoted, type Sandbox } from '../../../platform/host/shell.ts'
import { MAX_OUTPUT_BYTES, takeOutput } from './output.ts'
import { bareFirstWord, scriptOf } from './script.ts'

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
  const { folder: workdir, timeoutMs, signal } = check
  const isPowerShell = sandbox.platform === 'win32'
  try {
    const name = isPowerShell ? POWERSHELL_FIRST_WORD.exec(check.command)?.[1] : await bareFirstWord(check.command)
    if (!name) return undefined
    const command = isPowerShell ? powerShellLookUp(name) : `type -- ${quoted(name)} >/dev/null 2>&1 || echo missing`
    const { stdout } = await sandbox.run({ command, workdir, timeoutMs, signal })
    return stdout.text.trim() === 'missing' ? name : undefined
  } catch {
    return undefined
  }
}

const POWERSHELL_FIRST_WORD = /^\s*(\p{L}[\p{L}\p{N}_.+-]*)(?=[\s;|]|$)/u

/** Get-Command does not know keywords, so the tokenizer is asked first. */
function powerShellLookUp(name: string): string {
  const isCommand = `[Management.Automation.PSParser]::Tokenize('${name}', [ref]$null)[0].Type -eq 'Command'`
  return `if (${isCommand} -and -not (Get-Command '${name}' -ErrorAction Ignore)) { 'missing' }`
}
