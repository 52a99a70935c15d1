// How a row of failed turns is paced, and how long it has lasted.

import { hash } from 'node:crypto'
import type { Setback } from '../../turns/history.ts'
import type { Subject } from '../../turns/proposals.ts'
import type { Cause } from '../../wire/reasons/causes.ts'
import { backoffMs } from '../../wire/waiting.ts'
import { diagnose } from './diagnosis/index.ts'
import type { Settings } from './settings.ts'

/** `few`: a few spaced tries, and only under a goal. */
export type Pace = 'quick' | 'slow' | 'few' | 'never'

export const PACE: Record<Cause, Pace> = {
  rate_limit: 'quick',
  overload: 'quick',
  network: 'quick',
  disk: 'quick',
  listed: 'quick',
  balance: 'slow',
  usage_window: 'slow',
  context: 'few',
  unknown: 'few',
  credentials: 'never',
  refusal: 'never',
}

const FEW_ARE_SLOWER_BY = 10
const LONGEST_RETRY_AFTER_MS = 24 * 60 * 60_000
/** So that the retry comes after a reset that was given in whole seconds. */
const RESET_MARGIN_MS = 2000
/** A failing turn that lasts longer than DSH's own retries can was asleep. */
const LONGEST_TURN_MS = 30 * 60_000

export interface FailedTurn {
  cause: Cause
  /** Its number among the failures in a row that have this pace. */
  attempt: number
  /** Our own wait after it. `dueAt` is later where the provider has named a time. */
  waitMs: number
  dueAt: number
  /** How long the provider has been failing, without the time that the machine slept or the provider asked for. */
  outageMs: number
}

export function setbacksSinceStart({ history, journal }: Subject): Setback[] {
  return history.setbacks.filter(({ seq }) => seq > journal.marks.startSeq)
}

/** The latest failure since work last moved on. */
export function lastFailure(subject: Subject, settings: Settings): FailedTurn | undefined {
  let last: FailedTurn | undefined
  for (const setback of setbacksSinceStart(subject)) {
    const { error, time, seq, startedAt } = setback
    if (!error) continue
    const { cause, resetAt } = causeOf({ ...setback, error }, settings)
    const attempt = last && PACE[last.cause] === PACE[cause] ? last.attempt + 1 : 1
    const waitMs = retryWaitMs(firstWaitMs(resetAt ? 'quick' : PACE[cause], settings), attempt, `${subject.id} ${seq}`)
    const askedFor = Math.max(
      time + Math.min(error.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS),
      resetAt ? resetAt + RESET_MARGIN_MS : 0,
    )
    const outageMs = last ? last.outageMs + last.waitMs + Math.min(time - startedAt, LONGEST_TURN_MS) : 0
    last = { cause, attempt, waitMs, dueAt: Math.max(time + waitMs, askedFor), outageMs }
  }
  return last
}

/** When the summary of a full context meets an outage, the turn ends with the overflow all the same. */
function causeOf(
  { error, compactionError, time }: Setback & { error: object },
  { retryablePatterns }: Settings,
): ReturnType<typeof diagnose> {
  const found = diagnose(error, retryablePatterns, time)
  const behind =
    found.cause === 'context' && compactionError
      ? diagnose({ code: '', message: compactionError }, retryablePatterns, time)
      : found
  return PACE[behind.cause] === 'quick' || PACE[behind.cause] === 'slow' ? behind : found
}

function firstWaitMs(pace: Pace, { initialDelayMs, balanceProbeMs }: Settings): number {
  if (pace === 'slow') return balanceProbeMs
  return pace === 'few' ? initialDelayMs * FEW_ARE_SLOWER_BY : initialDelayMs
}

const SHORTEST_MS = 250
const LONGEST_MS = 15 * 60_000

/**
 * The wait before retry number `attempt`. The jitter comes from `seed`, so that conversations spread out while each
 * one's time stays the same whenever it is worked out, after a restart too.
 */
export function retryWaitMs(firstMs: number, attempt: number, seed: string): number {
  const backoff = { firstMs: Math.max(firstMs, SHORTEST_MS), longestMs: Math.max(firstMs, LONGEST_MS), factor: 3 }
  const jitter = hash('sha256', seed, 'buffer').readUInt16BE() / 0xffff
  return Math.round(backoffMs(backoff, attempt) * (1 - jitter / 5))
}
