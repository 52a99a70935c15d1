// The ledger's two kinds of line, as LoopX's reliability diagnostics define them.
import { randomUUID } from 'node:crypto'
import { FEED_FIELDS, FEED_HOOKS } from '../platform/host/loop/feed.ts'
import type { ObserverConfig } from '../wire/observer/config.ts'
import { isPublicSafe } from '../wire/observer/public-safety.ts'
import { EVENT_CLOCK, type Observation, type Rejection } from './observation.ts'

const ENVELOPE = 'reliability_observer_envelope_v0'
const STATS = 'reliability_observer_stats_v0'
const OBSERVER_ID_PREFIX = 'dsh-loopx-'

export interface Tally {
  accepted: number
  dropped: number
  rejected: Partial<Record<Rejection, number>>
  failures: number
  flushes: number
  peak: number
}

export const emptyTally = (): Tally => ({ accepted: 0, dropped: 0, rejected: {}, failures: 0, flushes: 0, peak: 0 })

export function addTallies(a: Tally, b: Tally): Tally {
  const rejected = { ...a.rejected }
  for (const [reason, count] of Object.entries(b.rejected) as [Rejection, number][]) {
    rejected[reason] = (rejected[reason] ?? 0) + count
  }
  return {
    accepted: a.accepted + b.accepted,
    dropped: a.dropped + b.dropped,
    rejected,
    failures: a.failures + b.failures,
    flushes: a.flushes + b.flushes,
    peak: Math.max(a.peak, b.peak),
  }
}

export const newObserverId = (): string => OBSERVER_ID_PREFIX + randomUUID()

const headOf = (schema: string, observerId: string) => ({
  schema_version: schema,
  capability_id: 'reliability-diagnostics',
  provider_id: 'dsh-session-events',
  observer_id: observerId,
})

/** How each envelope of ours starts, and none of another producer's. */
export const OWN_ENVELOPE_START = JSON.stringify(headOf(ENVELOPE, OBSERVER_ID_PREFIX)).slice(0, -'"}'.length)

function safeJson(record: object): string {
  if (!isPublicSafe(record)) throw new Error('a record is not public-safe')
  return JSON.stringify(record)
}

/** Makes this observer's envelope lines, out of observations that have passed the guard. */
export function envelopeWriter(
  { goalId, sessionId }: ObserverConfig,
  observerId: string,
): (sequence: number, observation: Observation) => string {
  const head = safeJson({ ...headOf(ENVELOPE, observerId), goal_id: goalId, session_id: sessionId }).slice(0, -1)
  return (sequence, observation) => `${head},"sequence":${sequence},${JSON.stringify(observation).slice(1)}\n`
}

export function statsLine(config: ObserverConfig, observerId: string, tally: Tally): string {
  const rejected = Object.values(tally.rejected).reduce((total, count) => total + count, 0)
  const record = {
    ...headOf(STATS, observerId),
    goal_id: config.goalId,
    run_identity: config.runIdentity,
    event_sources: FEED_HOOKS,
    source_fields_consumed: FEED_FIELDS,
    emitted_at: new Date().toISOString(),
    observed_event_count: tally.accepted + rejected + tally.dropped,
    accepted_event_count: tally.accepted,
    rejected_event_count: rejected,
    rejected_by_reason: tally.rejected,
    buffer_bound: config.bufferBound,
    backpressure_drop_count: tally.dropped,
    observer_failure_count: tally.failures,
    peak_buffered_event_count: tally.peak,
    flush_attempt_count: tally.flushes,
    outbound_endpoints: [],
    observation_entered_worker_context: false,
    observation_entered_scheduler_inputs: false,
    clock_source: EVENT_CLOCK.source,
  }
  return `${safeJson(record)}\n`
}
