// A private log of where unexpected errors arose, for `dsh-loopx doctor`. It never holds a message or a child's output.
import { appendFileSync, lstatSync, mkdirSync, renameSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { stateFolder } from './dsh-home.ts'
import { type Env, homeDir } from './environment.ts'
import { type Frame, type Trace, traceOfError } from './stack-frames.ts'

export const MAX_ERROR_LOG_BYTES = 128 * 1024
const MAX_FRAME_CHARS = 300
/** A fault that repeats must not push the others out of the log. */
const REPEAT_AFTER_MS = 3600_000
const MAX_REMEMBERED = 200

export type ErrorSource = 'DSH' | 'dsh-loopx' | 'memory worker'

const loggedAt = new Map<string, number>()

/** The older file, then the one being written. Their names carry the format's version. */
export function errorLogFiles(env: Env): [older: string, current: string] {
  return [join(stateFolder(env), 'errors-v1.old.jsonl'), join(stateFolder(env), 'errors-v1.jsonl')]
}

function describeFrame({ name, file, position }: Frame, env: Env): string {
  const home = join(homeDir(env), sep)
  const place = `${file.startsWith(home) ? join('~', file.slice(home.length)) : file}:${position}`
  return (name ? `${name} (${place})` : place).slice(-MAX_FRAME_CHARS)
}

function appendLine(line: string, env: Env): void {
  const [older, current] = errorLogFiles(env)
  mkdirSync(dirname(current), { recursive: true, mode: 0o700 })
  const stats = lstatSync(current, { throwIfNoEntry: false })
  // A link would be followed, and a FIFO would block DSH.
  if (stats && !stats.isFile()) return
  if (stats && stats.size + Buffer.byteLength(line) > MAX_ERROR_LOG_BYTES) renameSync(current, older)
  appendFileSync(current, line, { mode: 0o600 })
}

/** Never throws. Synchronous, since the process may be about to end. */
export function logTrace(where: ErrorSource, { kind, frames }: Trace, env: Env = process.env): void {
  try {
    const entry = { where, kind, frames: frames.map((frame) => describeFrame(frame, env)) }
    const key = JSON.stringify([stateFolder(env), entry])
    const now = Date.now()
    if (now - (loggedAt.get(key) ?? Number.NEGATIVE_INFINITY) < REPEAT_AFTER_MS) return
    // The line break comes first, so that a line which a full disk cut short does not spoil the next.
    appendLine(`\n${JSON.stringify({ schema: 1, at: new Date(now).toISOString(), ...entry })}`, env)
    if (loggedAt.size >= MAX_REMEMBERED) loggedAt.clear()
    loggedAt.set(key, now)
  } catch {
    // There is nowhere left to report to.
  }
}

/** Never throws. A cancellation is no fault, and is left out. */
export function logUnexpectedError(where: ErrorSource, error: unknown, env: Env = process.env): void {
  try {
    if (!(error instanceof Error && error.name === 'AbortError')) logTrace(where, traceOfError(error), env)
  } catch {
    // Even reading a stranger's error can throw.
  }
}
