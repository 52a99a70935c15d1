// When the Driver looks again at a goal that cannot have a turn now.
import { readReturnTime } from '../../platform/loopx/admission.ts'
import type { Pair, Refusal } from '../../platform/loopx/ask.ts'
import { freeTodos } from '../../platform/loopx/plan.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { Hold } from '../../turns/proposals.ts'
import type { Quota } from '../../wire/goalbar/wire.ts'
import type { Reason } from '../../wire/reasons/table.ts'

/** LoopX keeps time in whole seconds. */
const DUE_MARGIN_MS = 1000
const JUST_DUE_MS = 30_000

const REASONS: Record<Refusal['why'], Reason> = {
  quota: 'waiting_quota',
  schedule: 'waiting_schedule',
  paused: 'paused',
  done: 'done',
  gate: 'needs_gate',
  attention: 'needs_attention',
}

/** Follows LoopX's schedule for one conversation, or the time at which a deferred todo or a monitor is due. */
export class Waits {
  readonly #reader: GoalReader
  #waiting: Waiting | undefined

  constructor(reader: GoalReader) {
    this.#reader = reader
  }

  async holdFor(refusal: Refusal, pair: Pair): Promise<Hold> {
    const { waiting, delayMs } = nextWait(refusal, this.#waiting)
    this.#waiting = waiting
    const { why } = refusal
    const timeMayLift = why === 'schedule' || why === 'attention' || (why === 'gate' && isShortWay(pair))
    const dueAt = timeMayLift ? await this.#nextDue(refusal, pair) : undefined
    if (dueAt !== undefined) return { reason: 'waiting_schedule', until: dueAt + DUE_MARGIN_MS }
    const until = delayMs === undefined ? undefined : Date.now() + delayMs
    if (refusal.why === 'quota' && refusal.quota) return this.#holdForQuota(refusal.quota, pair, until)
    return { reason: REASONS[refusal.why], until }
  }

  reset(): void {
    this.#waiting = undefined
  }

  async #holdForQuota(quota: Quota, { goalId }: Pair, until: number | undefined): Promise<Hold> {
    // Without the time, LoopX's own schedule still finds the quota's return.
    const time = await readReturnTime(this.#reader.project, goalId, quota).catch(() => undefined)
    const returnsAt = time && time > Date.now() ? time + DUE_MARGIN_MS : undefined
    const sooner = returnsAt && until ? Math.min(returnsAt, until) : until
    return { reason: 'waiting_quota', until: sooner, quota: { ...quota, returnsAt } }
  }

  /** LoopX's decision gives a monitor's time, but not a deferred todo's. */
  async #nextDue({ why, dueInMs }: Refusal, pair: Pair): Promise<number | undefined> {
    const now = Date.now()
    const plan = await this.#reader.plan(pair)
    const todos = why === 'gate' ? freeTodos(plan) : plan.todos
    // One that fell due while LoopX was answering counts too.
    const times = [dueInMs && now + dueInMs, ...todos.map(({ dueAt }) => dueAt)].filter(
      (time) => time && time > now - JUST_DUE_MS,
    )
    return times.length > 0 ? Math.max(now, Math.min(...(times as number[]))) : undefined
  }
}

/** A job holds the goal until it ends, but only for `maxWaitMs` from its start: a dev server never ends. */
export function holdForJobs(startTimes: () => number[], maxWaitMs: number): Hold | undefined {
  const awaited = (): number[] => startTimes().filter((time) => time + maxWaitMs > Date.now())
  if (awaited().length === 0) return undefined
  return {
    reason: 'waiting_jobs',
    until: Math.max(...awaited()) + maxWaitMs,
    changed: async () => awaited().length === 0,
  }
}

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
