import { spawn } from 'node:child_process'
import { mkdtemp, open, readFile } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { Failure, type Hint } from '../../wire/failure.ts'
import type { Env } from './environment.ts'
import { discardLeftover } from './files.ts'

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024

/** No `PYTHON*` variable, user site or working folder can inject code, and text is UTF-8 in every locale. */
export const ISOLATED = ['-I', '-X', 'utf8'] as const

/** A child that ran to its own end, whatever its exit code. */
export interface RunResult {
  exitCode: number
  stdout: string
  stderr: string
}

interface ChildOptions {
  /** What failures call the child, since its path may hold a home folder. */
  label: string
  cwd: string
  env: Env
  timeoutMs: number
  signal?: AbortSignal | undefined
  input?: string | undefined
  /** With `latin1` each character is one byte, in the input too: file names need not be UTF-8. */
  encoding?: 'latin1' | undefined
  maxOutputBytes?: number | undefined
  /** Collects the output in files, with no limit. In DSH's sandbox on Windows, Node cannot give a child a pipe. */
  withoutPipes?: boolean | undefined
}

/** Runs a child with fixed argv and no shell. A timeout or an abort ends its whole process group. */
export function runProcess(file: string, args: readonly string[], options: ChildOptions): Promise<RunResult> {
  return options.withoutPipes ? runIntoFiles(file, args, options) : runChild(file, args, options)
}

async function runIntoFiles(file: string, args: readonly string[], options: ChildOptions): Promise<RunResult> {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-loopx-'))
  const read = (name: string): Promise<string> => readFile(join(folder, name), options.encoding ?? 'utf8')
  const [out, err] = await Promise.all([open(join(folder, 'out'), 'w'), open(join(folder, 'err'), 'w')])
  try {
    const { exitCode } = await runChild(file, args, options, { stdout: out.fd, stderr: err.fd })
    return { exitCode, stdout: await read('out'), stderr: await read('err') }
  } finally {
    await Promise.all([out.close(), err.close()])
    await discardLeftover(folder)
  }
}

/** `descriptors` take the place of the pipes. execa's types allow only the first few numbers for them. */
async function runChild(
  file: string,
  args: readonly string[],
  options: ChildOptions,
  descriptors?: object,
): Promise<RunResult> {
  const { label, cwd, env, timeoutMs, signal, input, encoding = 'utf8', maxOutputBytes = MAX_OUTPUT_BYTES } = options
  // Loaded at first use: a healthy start runs no process, and would spend a tenth of a second on this import.
  const { execa } = await import('execa')
  signal?.throwIfAborted()
  const result = await execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input: Buffer.from(input, encoding) }),
    ...(signal && { cancelSignal: signal }),
    timeout: timeoutMs,
    killDescendants: true,
    forceKillAfterDelay: 1000,
    encoding,
    maxBuffer: maxOutputBytes,
    stripFinalNewline: false,
    // A hidden child gets a console of its own, and in that sandbox then dies as it starts.
    windowsHide: !descriptors,
    ...descriptors,
    reject: false,
  })
  signal?.throwIfAborted()
  // A child that traps SIGTERM can exit 0 after its deadline, so the exit code is read last.
  if (result.timedOut) {
    const hint = 'Try again when the machine is less busy.'
    throw new Failure('timed_out', `${label} gave no answer in ${timeoutMs / 1000} s.`, hint)
  }
  if (result.isMaxBuffer) {
    const hint = 'Run the same command in a terminal to see why.'
    throw new Failure('output_too_large', `${label} printed more than ${maxOutputBytes / 2 ** 20} MiB.`, hint)
  }
  if (result.exitCode === undefined) {
    const what = result.signal ? `was ended by ${result.signal}` : `could not start (${result.code ?? 'no reason'})`
    const hint: Hint = ({ retry }) => `Check that the conversation's folder still exists, then run ${retry}.`
    throw new Failure('spawn_failed', `${label} ${what}.`, hint, { cause: result })
  }
  return { exitCode: result.exitCode, stdout: result.stdout, stderr: result.stderr }
}

/** Runs a child in the caller's folder and terminal, for as long as it takes. Resolves with its exit code. */
export async function runAttachedProcess(
  file: string,
  args: readonly string[],
  { label, env, signal }: Pick<ChildOptions, 'label' | 'env' | 'signal'>,
): Promise<number> {
  const { execa } = await import('execa')
  const result = await execa(file, args, {
    env,
    extendEnv: false,
    stdio: 'inherit',
    ...(signal && { cancelSignal: signal }),
    reject: false,
  })
  signal?.throwIfAborted()
  if (result.exitCode !== undefined) return result.exitCode
  if (result.signal) return 128 + constants.signals[result.signal]
  throw new Failure('spawn_failed', `${label} could not start (${result.code}).`, 'Run dsh-loopx doctor.')
}

const GRACE_MS = 15_000

/** A child that ends when its input does, and so with this process, however that dies. */
export interface Dependent {
  gone: Promise<void>
  /** Closes its input, and kills it if that does not end it. */
  end(graceMs?: number): Promise<void>
}

/** Ctrl-C does not reach it: it has a process group of its own, or on Windows a hidden console. */
export async function startDependentProcess(
  file: string,
  args: readonly string[],
  { cwd, env }: Pick<ChildOptions, 'cwd' | 'env'>,
  onLine: (line: string) => void,
): Promise<Dependent> {
  const { execa } = await import('execa')
  const overdue = new AbortController()
  const child = execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    buffer: false,
    cancelSignal: overdue.signal,
    killDescendants: true,
    windowsHide: true,
    reject: false,
  })
  for (const stream of [child.stdout, child.stderr]) readLines(stream, onLine)
  const gone = child.then(() => undefined)
  return {
    gone,
    async end(graceMs = GRACE_MS) {
      const timer = setTimeout(() => overdue.abort(), graceMs)
      child.stdin.end()
      await gone.finally(() => clearTimeout(timer))
    },
  }
}

/** A long-lived child that speaks lines. It never keeps this process alive, and ends when its input does. */
export interface Resident {
  send(line: string): void
  /** Closes its input: it finishes what it was asked, then exits. */
  end(): void
  kill(): void
}

interface ProcessListener {
  outputLine(line: string): void
  errorLine(line: string): void
  /** Called once, after the last line. `how` reads after the child's name, and holds no path. */
  gone(how: string, exitCode: number | null): void
}

function readLines(input: Readable, onLine: (line: string) => void): void {
  createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })
    .on('error', () => {})
    .on('line', onLine)
}

export function startResidentProcess(
  file: string,
  args: readonly string[],
  { cwd, env }: Pick<ChildOptions, 'cwd' | 'env'>,
  listener: ProcessListener,
): Resident {
  const child = spawn(file, args, {
    cwd,
    env,
    // In a group of its own it outlives Ctrl-C long enough to finish a write. On Windows that would open a console.
    detached: process.platform !== 'win32',
    windowsHide: true,
  })
  let fault: string | undefined
  child.on('error', (error: NodeJS.ErrnoException) => {
    fault = `could not start (${error.code})`
  })
  child.on('close', (code, signal) => {
    listener.gone(fault ?? (signal ? `was ended by ${signal}` : `exited with code ${code}`), code)
  })
  // A broken pipe is reported by `close`.
  child.stdin.on('error', () => {})
  readLines(child.stdout, listener.outputLine)
  readLines(child.stderr, listener.errorLine)
  for (const handle of [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])]) handle.unref()
  return {
    send: (line) => void child.stdin.write(`${line}\n`),
    end: () => void child.stdin.end(),
    kill: () => void child.kill('SIGKILL'),
  }
}
