import type { Refusal } from '../../platform/loopx/types.ts'

/** Quota and LoopX's other waits end with time alone, which no file shows. */
const SLOW_CHECK_MS = 30 * 60_000

/** How far into LoopX's schedule a wait is. */
export interface Waiting {
  token: string
  polls: number
}

/** When to ask LoopX again; with no delay, only a change of the goal's state ends the wait. */
export function nextWait({ why, plan }: Refusal, before: Waiting | undefined): { waiting?: Waiting; delayMs?: number } {
  const afterSchedule = why === 'quota' || why === 'schedule' ? { delayMs: SLOW_CHECK_MS } : {}
  if (!plan) return afterSchedule
  const polls = before?.token === plan.resetToken ? before.polls + 1 : 0
  const waiting = { token: plan.resetToken, polls }
  const delayMs = plan.delaysMs[Math.min(polls, plan.delaysMs.length - 1)]
  const over = plan.limit !== null && polls >= plan.limit
  return over || delayMs === undefined ? { waiting, ...afterSchedule } : { waiting, delayMs }
}
