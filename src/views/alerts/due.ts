// Whether a goal's record calls for an alert, and when. Pure, so that every case is a plain test.
import { outagesIn } from '../../goal/record.ts'
import { type Reason, TRAITS } from '../../wire/reasons/table.ts'
import type { GoalRecord } from '../../wire/report/report.ts'

export interface Alert {
  event: 'done' | 'needs_you' | 'outage' | 'queue_budget' | 'queue_done'
  /** Names one state of one goal. A target is told of each key once. */
  key: string
  /** When it came about, or for an outage when it will have lasted nearly long enough. */
  at: number
  /** How long it must stand, with DSH running, before it is told. */
  settleMs: number
  outageFrom?: number
  /** It tells of a question that holds one todo, whatever the goal's state. */
  isQuestion?: true
}

const OUTAGES: Reason[] = ['retrying', 'loopx_unavailable', 'plugin_fault']
const REQUESTS: Reason[] = ['needs_approval', 'needs_answer']
/** A person at the desk, auto-resume or the agent's next command usually ends these within moments. */
const OFTEN_BRIEF: Reason[] = [
  ...REQUESTS,
  'input_pending',
  'interrupted',
  'not_set_up',
  'check_not_found',
  'goal_files_missing',
  'folder_refused',
]
const SETTLE_MS = { usual: 1000, oftenBrief: 60_000 }
/** Whoever let one request run out is probably asleep. */
const QUIET_AFTER_UNANSWERED_MS = 8 * 3600_000

/** It stands beside the alert of the goal's state, and keeps its key when the goal comes to wait for that answer. */
export function questionAlertFor(record: GoalRecord): Alert | undefined {
  if (!record.asking) return undefined
  const { since } = record.asking
  const key = keyOf(record, 'question', since)
  return { event: 'needs_you', key, at: since, settleMs: SETTLE_MS.usual, isQuestion: true }
}

export const isOfQueue = ({ event }: Alert): boolean => event === 'queue_done' || event === 'queue_budget'

export function queueAlertFor(record: GoalRecord): Alert | undefined {
  if (!record.queueNews) return undefined
  const { kind, at } = record.queueNews
  const event = kind === 'dry' ? 'queue_done' : 'queue_budget'
  // After the last goal's own alert.
  return { event, key: keyOf(record, event, at), at, settleMs: 2 * SETTLE_MS.usual }
}

export function alertFor(record: GoalRecord, outageAfterMs: number): Alert | undefined {
  const { reason, since } = record.state
  // A goal of an earlier release gets its record, with a fresh time, when its conversation is merely opened.
  if (record.turns.length === 0 && record.time.workedMs === 0) return undefined
  // Whoever has accepted it knows.
  if (reason === 'done' && record.acceptedAt !== undefined) return undefined
  if (reason === 'needs_gate' && record.asking && !record.asking.holdsGoal) return undefined
  if (OUTAGES.includes(reason)) return outageAlert(record, outageAfterMs)
  if (reason !== 'done' && !TRAITS[reason].needsPerson) return undefined
  const isRequest = REQUESTS.includes(reason)
  if (isRequest && since < lastTimeOf(record, ['unanswered']) + QUIET_AFTER_UNANSWERED_MS) return undefined
  return {
    event: reason === 'done' ? 'done' : 'needs_you',
    key: keyOf(record, reason, isRequest ? since : lastAdvanceOf(record)),
    at: since,
    settleMs: OFTEN_BRIEF.includes(reason) ? SETTLE_MS.oftenBrief : SETTLE_MS.usual,
  }
}

/** A chat, a probe or a restart leaves a state and comes back to it. It is news only once the goal has gone on. */
function lastAdvanceOf(record: GoalRecord): number {
  // After a crash, the state's time moves when the conversation is opened.
  if (record.state.reason === 'interrupted') return record.turns.at(-1)?.from ?? 0
  return lastTimeOf(record, ['turn', 'started', 'preparing'])
}

function outageAlert(record: GoalRecord, outageAfterMs: number): Alert | undefined {
  const outage = outagesIn(record.timeline).at(-1)
  if (!outage || outage.to !== undefined) return undefined
  const { from } = outage
  // Two brief failures with a long turn between them are one outage in the timeline, though nothing was held.
  const workedMs = record.turns.reduce((sum, turn) => sum + (turn.from >= from ? turn.to - turn.from : 0), 0)
  // The last part of the wait is spent with DSH running, so that a new DSH has a try before it tells.
  const settleMs = Math.min(SETTLE_MS.oftenBrief, outageAfterMs)
  const at = from + workedMs + outageAfterMs - settleMs
  return { event: 'outage', key: keyOf(record, 'outage', from), at, settleMs, outageFrom: from }
}

function lastTimeOf({ timeline, state }: GoalRecord, codes: readonly string[]): number {
  return timeline.findLast(({ code, time }) => codes.includes(code) && time <= state.since)?.time ?? 0
}

function keyOf({ sessionId, goalSeq, goalId }: GoalRecord, state: string, occasion: number): string {
  return [sessionId, goalSeq, goalId, state, occasion].join('/')
}
