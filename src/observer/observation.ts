// From a sighting to the part of an envelope that differs between events.
import type { Happening, Sighting } from '../platform/host/loop/feed.ts'
import { ID } from '../wire/observer/config.ts'
import { isPublicSafe } from '../wire/observer/public-safety.ts'

export type Rejection = 'identity_invalid' | 'clock_invalid' | 'public_safety_violation' | 'observer_internal_failure'

type Fields = Record<string, string | number>

export interface Observation {
  observed_at: string
  clock: { source: string; uncertainty_ms: number }
  event_kind: Happening
  summary: Fields
  source_refs: Fields
}

export const EVENT_CLOCK = { source: 'harness_event_time', uncertainty_ms: 0 }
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
