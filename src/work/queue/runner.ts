// Carries out the queue's plan. Any DSH of the home may: each choice is made under one lock, and each start under its goal's.
import { existsSync, mkdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { HOUR_MS } from '../../goal/branch-fold.ts'
import type { Goal } from '../../goal/goal.ts'
import { taskFileOf } from '../../goal/paths.ts'
import { lockFileOf } from '../../platform/git/copies/copy.ts'
import { copiesFolder } from '../../platform/git/repository-root.ts'
import { canOpenConversations } from '../../platform/host/conversations.ts'
import { guarded } from '../../platform/host/row.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { tryLock, withLock } from '../../platform/system/lock.ts'
import { mayWorkOn, runOfThisDsh } from '../../turns/runs.ts'
import { isStopped } from '../../turns/stop.ts'
import { planQueue, type QueueSettings } from './plan.ts'
import { type StartWiring, startGoal } from './starter.ts'

/** Within this time of a start, a goal that was cut is about to be resumed. */
const RESUMING_MS = 60_000

export interface QueueWiring extends StartWiring {
  settings: QueueSettings
}

export class Runner {
  readonly #wiring: QueueWiring
  readonly #resumedBy = Date.now() + RESUMING_MS
  /** By conversation, the starts that this DSH is making. */
  readonly #starting = new Map<string, AbortController>()
  #reviewing: Promise<void> | undefined
  #isStale = false
  #timer: NodeJS.Timeout | undefined

  constructor(wiring: QueueWiring) {
    this.#wiring = wiring
  }

  /** Calls merge. */
  review(): void {
    this.#isStale = true
    this.#reviewing ??= this.#reviewUntilCurrent().finally(() => {
      this.#reviewing = undefined
    })
    guarded('Running the queue', () => this.#reviewing)()
  }

  async #reviewUntilCurrent(): Promise<void> {
    const { ctx, signal } = this.#wiring
    mkdirSync(copiesFolder(), { recursive: true, mode: 0o700 })
    while (this.#isStale && !signal.aborted && canOpenConversations(ctx)) {
      this.#isStale = false
      // Also after a fault.
      this.#lookAgainIn(RESUMING_MS)
      await withLock(join(copiesFolder(), 'queue.lock'), undefined, () => this.#act())
    }
  }

  async #act(): Promise<void> {
    const { goals, settings } = this.#wiring
    const all = (await goals.every()).filter(
      ({ queue, sessionId }) => queue && mayWorkOn(goals.gate.records, sessionId),
    )
    const isLive = ({ sessionId }: Goal): boolean =>
      goals.keeperOf(sessionId) !== undefined || goals.gate.records.heldByLiveOther(sessionId)
    const isAttended = (goal: Goal): boolean => goal.phase === 'queued' || isLive(goal) || Date.now() < this.#resumedBy
    const situation = { goals: all, isAttended, language: personLanguage(), now: Date.now() }
    const { start, heldByBudget, toSumUp } = planQueue(situation, settings)
    const unsent = all.filter((goal) => existsSync(taskFileOf(goal)))
    for (const goal of unsent.filter(({ ended }) => ended)) {
      this.#starting.get(goal.sessionId)?.abort()
      await rm(taskFileOf(goal), { force: true })
    }
    for (const goal of [...unsent.filter((each) => this.#isCutOrDue(each)), ...start]) this.#start(goal)
    // A run sees its own goal alone, and so knows nothing of the queue.
    if (!runOfThisDsh()) this.#tell(all, heldByBudget, toSumUp)
    if (heldByBudget.length > 0) this.#lookAgainIn(HOUR_MS - (Date.now() % HOUR_MS))
    // Only a goal that is asleep, or another DSH's, can free its place without our hearing of it.
    else if (
      !unsent.length ||
      all.every((goal) => goal.ended || goal.phase === 'queued' || goals.keeperOf(goal.sessionId))
    )
      clearTimeout(this.#timer)
  }

  /** Its start was cut short, or it waits for no place. */
  #isCutOrDue({ sessionId, phase, state, queue }: Goal): boolean {
    if (phase === 'queued')
      return state.reason === 'preparing' || (state.reason === 'queued' && queue?.isAlone === true)
    const { goals } = this.#wiring
    const conversation = goals.gate.get(sessionId)
    const isLeftAlone = conversation ? isStopped(conversation) : state.reason === 'stopped'
    return !isLeftAlone && phase !== 'ended' && !goals.gate.records.heldByLiveOther(sessionId)
  }

  #start(goal: Goal): void {
    const { goals, signal } = this.#wiring
    const lock = tryLock(lockFileOf(goal.id))
    if (!lock) return
    const cancelled = new AbortController()
    this.#starting.set(goal.sessionId, cancelled)
    goals.note(goal, { type: 'queue_stage', reason: 'preparing' })
    guarded('Starting a queued goal', () =>
      startGoal({ ...this.#wiring, signal: AbortSignal.any([signal, cancelled.signal]) }, goal).finally(() => {
        this.#starting.delete(goal.sessionId)
        lock.close()
      }),
    )()
  }

  #tell(all: readonly Goal[], heldByBudget: readonly Goal[], toSumUp: readonly Goal[]): void {
    const { goals } = this.#wiring
    const isTold = all.some(({ state }) => state.reason === 'queue_budget')
    const [first] = heldByBudget
    if (first && !isTold)
      goals.note(first, { type: 'queue_news', news: { kind: 'budget', waiting: heldByBudget.length } })
    for (const goal of heldByBudget.filter(({ state }) => state.reason === 'queued'))
      goals.note(goal, { type: 'queue_stage', reason: 'queue_budget' })
    if (!first)
      for (const goal of all.filter(
        ({ state, sessionId }) => state.reason === 'queue_budget' && !this.#starting.has(sessionId),
      ))
        goals.note(goal, { type: 'queue_stage', reason: 'queued' })
    const summed = toSumUp.map(({ sessionId, seq }) => ({ sessionId, goalSeq: seq }))
    if (toSumUp[0]) goals.note(toSumUp[0], { type: 'queue_news', news: { kind: 'dry', goals: summed } })
  }

  #lookAgainIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.review(), ms).unref()
  }
}
