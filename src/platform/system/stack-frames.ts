// An error's kind and frames, without its message. A message may hold a secret, and lines that look like frames.
import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'

export interface Frame {
  name: string | undefined
  file: string
  /** The line, and in JavaScript the column. */
  position: string
}

export interface Trace {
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
export function traceOfError(error: unknown): Trace {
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
