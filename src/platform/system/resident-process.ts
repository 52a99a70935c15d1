import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import type { ChildOptions } from './process.ts'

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
