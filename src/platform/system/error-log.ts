// A private log of where unexpected errors arose, for `dsh-loopx doctor`. It never holds a message or a child's output.
import { appendFileSync, existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs'
import { dirname, isAbsolute, join, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stateFolder } from './dsh-home.ts'
import { type Env, homeDir } from './environment.ts'

export const MAX_ERROR_LOG_BYTES = 128 * 1024
const MAX_FRAME_CHARS = 300
/** A fault that repeats must not push the others out of the log. */
const REPEAT_AFTER_MS = 3600_000
const MAX_REMEMBERED = 200

type ErrorSource = 'DSH' | 'dsh-loopx' | 'memory worker'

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

// An error's kind and frames, without its message. A message may hold a secret, and lines that look like frames.

interface Frame {
  name: string | undefined
  file: string
  /** The line, and in JavaScript the column. */
  position: string
}

interface Trace {
  kind: string
  /** The innermost first. */
  frames: Frame[]
}

const MAX_FRAMES = 20
const IDENTIFIER = /^[\w$.]{1,60}$/
const FUNCTION_NAME = /^[\w$.#<> ]{1,80}$/
const V8_FRAME = /^ {4}at (?:async )?(?:(?<name>[^(]+) \()?(?<file>.+):(?<position>\d+:\d+)\)?$/
const PYTHON_FRAME = /^ {2}File "(?<file>.+)", line (?<position>\d+)(?:, in (?<name>.+))?$/

/** Only code on disk or in Node counts: the place of an `eval` or a `data:` module quotes its text. */
function parseFrame(pattern: RegExp, line: string): Frame[] {
  const { name, file: place, position } = pattern.exec(line)?.groups ?? {}
  if (!place || !position) return []
  const file = place.startsWith('file:///') ? fileURLToPath(place) : place
  // On Windows, merely looking for a network path contacts that host.
  const isOnDisk = isAbsolute(file) && !/^[\\/]{2}/.test(file) && existsSync(file)
  if (!isOnDisk && !/^node:[\w/]+$/.test(file)) return []
  return [{ name: name && FUNCTION_NAME.test(name) ? name : undefined, file, position }]
}

/** What follows the message in `stack`. Nothing, if the message was changed since: its end is then unknown. */
function linesAfterMessage({ stack, message }: Error): string[] {
  if (typeof stack !== 'string') return []
  const label = /^[\w$.]+(?: \[\w+\])?/.exec(stack)?.[0] ?? ''
  const header = message ? `${label}: ${message}\n` : `${label}\n`
  if (!stack.startsWith(header)) return []
  const lines = stack.slice(header.length).split('\n', MAX_FRAMES)
  // Some libraries append a cause, with its message.
  const end = lines.findIndex((line) => !line.startsWith('    at '))
  return end < 0 ? lines : lines.slice(0, end)
}

const framesOf = (error: Error): Frame[] => linesAfterMessage(error).flatMap((line) => parseFrame(V8_FRAME, line))

/** The trace of any thrown value. One that has no frames to trust gets those of the place that caught it. */
function traceOfError(error: unknown): Trace {
  const isError = error instanceof Error
  const words: unknown[] = isError ? [error.name, (error as NodeJS.ErrnoException).code] : [typeof error]
  const kind = words.filter((word) => typeof word === 'string' && IDENTIFIER.test(word)).join(' ') || 'Error'
  const own = isError ? framesOf(error) : []
  return { kind, frames: own.length > 0 ? own : framesOf(new Error('caught here')) }
}

/**
 * Takes Python's stderr line by line, and reports each traceback in it. Nothing marks the end of an exception's
 * message, so all that follows one is passed over.
 */
export function createTracebackReader(report: (trace: Trace) => void): (line: string) => void {
  let phase: 'between' | 'in_traceback' | 'in_message' = 'between'
  let frames: Frame[] = []

  function readException(line: string): void {
    const [type = ''] = line.split(':', 1)
    phase = IDENTIFIER.test(line) ? 'between' : 'in_message'
    if (frames.length > 0) report({ kind: IDENTIFIER.test(type) ? type : 'Exception', frames })
    frames = []
  }

  return (line) => {
    if (phase === 'between' && line === 'Traceback (most recent call last):') phase = 'in_traceback'
    else if (phase !== 'in_traceback') return
    else if (line.startsWith(' ')) frames = [...parseFrame(PYTHON_FRAME, line), ...frames].slice(0, MAX_FRAMES)
    else readException(line)
  }
}
