// How a goal's record follows its conversation. Pure, so that every case is a plain test.

import type { Status } from '../turns/proposals.ts'
import { type Reason, TRAITS } from '../wire/reasons/table.ts'
import type { GoalRecord, GoalState, TimelineEntry } from '../wire/report/goal-record.ts'

/** Over a month of an outage's retries. */
const MAX_TIMELINE_ENTRIES = 10_000
export const RESTARTED = 'restarted'

/** The time since the last count belongs to the state that held during it. While DSH was down, a goal waited. */
export function countTime(record: GoalRecord, writer: string, now: number): GoalRecord {
  const { tone, outlastsRestart } = TRAITS[record.state.reason]
  const restarted = writer !== record.writer
  const elapsed = Math.max(0, now - record.time.countedUntil)
  const worked = tone === 'moving' && !restarted
  const waited = tone === 'waiting' || record.state.until !== undefined || (tone === 'moving' && restarted)
  const time = {
    workedMs: record.time.workedMs + (worked ? elapsed : 0),
    waitedMs: record.time.waitedMs + (waited && !worked ? elapsed : 0),
    countedUntil: now,
  }
  const counted = { ...record, time, writer }
  return restarted && outlastsRestart ? withEntry(counted, { time: now, code: RESTARTED }) : counted
}

export function withEntry(record: GoalRecord, entry: TimelineEntry): GoalRecord {
  return { ...record, timeline: [...record.timeline.slice(1 - MAX_TIMELINE_ENTRIES), entry] }
}

/** Deciding takes a moment and often ends where it began, so the earlier state stands meanwhile. */
export function nextState(before: GoalState, { reason, until, cause, failure }: Status, now: number): GoalState {
  if (reason === 'deciding') return before
  return { reason, since: reason === before.reason ? before.since : now, until, cause, failure: failure?.line }
}

export function withTurn({ turns }: GoalRecord, from: number, to: number): GoalRecord['turns'] {
  return [...turns.filter((turn) => turn.from !== from), { from, to }]
}

/** The state of a goal that no DSH has open: nothing that was moving is. */
export function stateAtRest({ state }: GoalRecord, heldByAnother: boolean): GoalState {
  if (heldByAnother) return state
  const reason: Reason = TRAITS[state.reason].tone === 'moving' ? 'interrupted' : state.reason
  return { ...state, reason: reason === 'pausing' ? 'paused' : reason }
}
