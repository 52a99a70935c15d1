// A run: a DSH that a terminal has started for one conversation. It works on no other, and no other DSH on that one.
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { revealLogs } from '../platform/host/hidden-logs.ts'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { namesIn, readTextSync, replacePrivateFileSync } from '../platform/system/files.ts'
import { withLock } from '../platform/system/lock.ts'
import { listeners, waitingFor } from './mail.ts'
import type { Records } from './records.ts'

/** Holds the terminal's name and the conversation's id, with a space between. */
export const RUN_VARIABLE = 'DSH_LOOPX_RUN'

/** Undefined in the person's own DSH. */
export function runOfThisDsh(): { terminal: string; sessionId: string } | undefined {
  const [terminal, sessionId] = process.env[RUN_VARIABLE]?.split(' ') ?? []
  return terminal && sessionId ? { terminal, sessionId } : undefined
}

const runsFolder = (): string => join(stateFolder(), 'runs-v1')
/** It holds the terminal's name. */
const runFile = (sessionId: string): string => join(runsFolder(), `${encodeURIComponent(sessionId)}.run`)

export const isInRun = (sessionId: string): boolean => existsSync(runFile(sessionId))

export const conversationsInRuns = (): string[] =>
  namesIn(runsFolder()).flatMap((name) => (name.endsWith('.run') ? decodeURIComponent(name.slice(0, -4)) : []))

/** Whether this DSH may begin work in the conversation. A run's does so only while a terminal waits for the result. */
export function mayWorkOn(records: Records, sessionId: string): boolean {
  const run = runOfThisDsh()
  if (!run) return !isInRun(sessionId)
  return run.sessionId === sessionId && waitingFor(records, sessionId).length > 0
}

/** False if another terminal was quicker. */
export function beginRun(records: Records, sessionId: string): Promise<boolean> {
  return oneAtATime(() => {
    if (isInRun(sessionId)) return false
    replacePrivateFileSync(runFile(sessionId), records.livingOwner(), { flush: true })
    return true
  })
}

/** Gives the conversation back, unless the run's DSH or another terminal that began it still lives. */
export function endRunIfOver(records: Records, sessionId: string): Promise<void> {
  return oneAtATime(() => {
    const terminal = readTextSync(runFile(sessionId))
    if (terminal === undefined || (terminal !== records.livingOwner() && records.isAlive(terminal))) return
    // Asked last: a DSH that announces itself after this finds its terminal dead, and leaves.
    if (listeners(records).some(({ only }) => only === sessionId)) return
    revealLogs(sessionId)
    rmSync(runFile(sessionId))
  })
}

function oneAtATime<T>(job: () => T): Promise<T> {
  mkdirSync(runsFolder(), { recursive: true, mode: 0o700 })
  return withLock(join(runsFolder(), 'lock'), undefined, async () => job())
}
