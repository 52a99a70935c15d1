// From sightings to the ledger's two kinds of line, as LoopX's reliability diagnostics define them.

import { randomUUID } from 'node:crypto'
import { FEED_FIELDS, FEED_HOOKS, type Happening, type Sighting } from '../platform/host/loop/feed.ts'
import { ID, type ObserverConfig } from '../wire/observer/config.ts'
import { isPublicSafe } from '../wire/observer/public-safety.ts'

export type Rejection = 'identity_invalid' | 'clock_invalid' | 'public_safety_violation' | 'observer_internal_failure'

type Fields = Record<string, string | number>

/** The part of an envelope that differs between events. */
export interface Observation {
  observed_at: string
  clock: { source: string; uncertainty_ms: number }
  event_kind: Happening
  summary: Fields
  source_refs: Fields
}

const EVENT_CLOCK = { source: 'harness_event_time', uncertainty_ms: 0 }
const WALL_CLOCK = { source: 'observer_wall_clock', uncertainty_ms: 50 }
/** LoopX reads years of four digits. */
const END_OF_TIME = Date.UTC(10_000, 0)

// LoopX allows a slash in any of these. We keep it to event types, because a model can call a "tool" named as a path.
const NAME = /^[A-Za-z0-9][\w.:-]{0,79}$/
const EVENT_TYPE = /^[A-Za-z0-9][\w./:-]{0,79}$/
/** Longer than every pattern allows, so the rest of a value need not be read. */
const MAX_JUDGED_CHARS = 256

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0

export function observationOf(seen: Sighting): Observation | Rejection {
  const time = seen.time === undefined ? Date.now() : seen.time
  if (typeof time !== 'number' || !(time >= 0 && time < END_OF_TIME)) return 'clock_invalid'

  const summary: Fields = {}
  const refs: Fields = {}
  const misfits: string[] = []
  const put = (fields: Fields, key: string, value: unknown, pattern: RegExp): void => {
    if (typeof value !== 'string') return
    if (pattern.test(value)) fields[key] = value
    else misfits.push(value.slice(0, MAX_JUDGED_CHARS))
  }
  if (isCount(seen.turn)) summary.turn = seen.turn
  if (isCount(seen.step)) summary.step = seen.step
  put(summary, 'reason', seen.reason, NAME)
  put(summary, 'status', seen.status, NAME)
  put(summary, 'tool_name', seen.toolName, NAME)
  put(summary, 'error_class', seen.errorCode, NAME)
  put(summary, 'message_source_kind', seen.sourceKind, NAME)
  put(summary, 'source_event_type', seen.type, EVENT_TYPE)
  if (isCount(seen.seq)) refs.event_seq = `${seen.seq}`
  put(refs, 'message_id', seen.messageId, ID)
  put(refs, 'tool_call_id', seen.callId, ID)

  const observation = {
    observed_at: new Date(time).toISOString(),
    clock: seen.time === undefined ? WALL_CLOCK : EVENT_CLOCK,
    event_kind: seen.kind,
    summary,
    source_refs: refs,
  }
  // A misfit is left out either way, but a path or a key where a name belongs is worth counting.
  return isPublicSafe(observation) && isPublicSafe(misfits) ? observation : 'public_safety_violation'
}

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
