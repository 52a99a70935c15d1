// Asks LoopX about a conversation's goal for whoever is looking, and records what a shell or a terminal has changed.

import { isDeepStrictEqual } from 'node:util'
import type { Pair, Project } from '../platform/loopx/ask.ts'
import { isUnfinished, type Plan } from '../platform/loopx/plan.ts'
import { sourceRevision } from '../platform/loopx/registry.ts'
import { isShortWay } from '../platform/loopx/short-way.ts'
import { asFailure, type Failure } from '../wire/failure.ts'
import type { TodoCounts } from '../wire/report/report.ts'
import { backoffMs } from '../wire/waiting.ts'
import type { GoalKeeper } from './keeper.ts'
import { noteBinding, notePause } from './life.ts'
import { noteQuestions } from './question.ts'

const RETRIES = { firstMs: 2000, longestMs: 60_000 }

/** What LoopX's last answer showed, besides what went into the record. */
export interface Sight {
  binding?: 'bound' | 'missing' | 'ambiguous'
  failure?: Failure | undefined
  folderProblem?: Failure | undefined
}

export class LoopxWatch {
  /** Undefined until the first look has ended. */
  sight: Sight | undefined

  readonly #keeper: GoalKeeper
  #underWay: Promise<void> | undefined
  #lookedAt = Number.NEGATIVE_INFINITY
  #retry: { faults: number; at: number; files: string } | undefined
  #lastPlan: Plan | undefined

  constructor(keeper: GoalKeeper) {
    this.#keeper = keeper
  }

  /** Looks again, unless the last look is younger than `maxAgeMs`. Calls merge, and never reject. */
  async refresh(maxAgeMs = 0): Promise<void> {
    if (!this.#underWay && performance.now() - this.#lookedAt < maxAgeMs) return
    this.#underWay ??= this.#look({}).finally(() => {
      this.#underWay = undefined
      this.#lookedAt = performance.now()
    })
    return this.#underWay
  }

  /** For a person who is waiting: it goes ahead of other goals' questions, and of the wait after a fault. */
  lookNow(): Promise<void> {
    this.#keeper.reader.suspectChange()
    return this.#look({ urgent: true })
  }

  /** LoopX has just taken a Start or a Pause. */
  forgetFailure(): void {
    this.#retry = undefined
    if (this.sight) this.sight = { ...this.sight, failure: undefined }
  }

  async #look(asking: Pick<Project, 'urgent'>): Promise<void> {
    const keeper = this.#keeper
    let files = ''
    try {
      await keeper.open()
      files = await sourceRevision(keeper.reader.project.cwd, keeper.goal?.loopx?.goalId)
      if (!asking.urgent && this.#retry?.files === files && Date.now() < this.#retry.at) return
      this.sight = await this.#askLoopx(asking)
      this.#retry = undefined
    } catch (error) {
      const faults = (this.#retry?.faults ?? 0) + 1
      this.#retry = { faults, at: Date.now() + backoffMs(RETRIES, faults), files }
      this.sight = { failure: asFailure(error) }
    }
  }

  async #askLoopx(asking: Pick<Project, 'urgent'>): Promise<Sight> {
    const keeper = this.#keeper
    // In a turn the files may be on their way back, as from a stash. A done goal is set up only when it is needed.
    const mayRestore = !keeper.goal?.ended && keeper.conversation.agent.status !== 'running'
    if (mayRestore) await keeper.copier.restore()
    if (await keeper.copier.isLost()) return { binding: 'missing' }
    const { reader, revision, goal: known } = keeper
    if (!(await reader.mayHaveGoal())) return { binding: 'missing' }
    // The goal seldom changes, so its state is asked for beside the binding, not after it.
    if (known?.loopx && !asking.urgent) reader.isActive(known.loopx.goalId).catch(() => undefined)
    const binding = await reader.binding(asking)
    if (binding.status !== 'bound') return { binding: binding.status }
    const [active, todos] = await Promise.all([reader.isActive(binding.goalId, asking), reader.todos(binding, asking)])
    const isCurrent = keeper.revision === revision && !keeper.acting
    if (isCurrent && (await noteBinding(keeper, binding)) === 'present' && !keeper.acting) {
      this.#noteProgress(active, todos, keeper.goal?.seq !== known?.seq || !known?.loopx)
      if (isShortWay(binding)) noteQuestions(keeper, await reader.plan(binding))
      await keeper.copier.copy()
      if (active) await this.#noteLaterWork(binding, todos).catch(() => undefined)
    }
    return { binding: 'bound', folderProblem: await reader.folderProblem(binding) }
  }

  #noteProgress(active: boolean, todos: TodoCounts, isNew: boolean): void {
    const keeper = this.#keeper
    const { goal, conversation } = keeper
    if (!goal || goal.ended) return
    if (!isDeepStrictEqual(goal.todos, todos)) keeper.record(goal, { type: 'todos', ...todos })
    // The gate does not hear of these after a Stop, with the Driver off, or once it has found no goal.
    if (!active && !goal.pausedFor) notePause(keeper, 'paused')
    else if (active && goal.pausedFor === 'paused') {
      notePause(keeper, undefined)
      conversation.decideSoon()
    } else if (active && (isNew || goal.pausedFor === 'no_goal')) this.#offerStart()
  }

  /** A goal that was bound from outside, after the gate last asked, waits for Start. */
  #offerStart(): void {
    const keeper = this.#keeper
    if (!['no_goal', 'cancelled', 'done'].includes(keeper.conversation.status.reason)) return
    notePause(keeper, undefined)
    keeper.record(keeper.goal, { type: 'state', reason: 'stopped' })
  }

  /** The gate leaves a done goal alone, so it does not see a todo or a question that is added from a shell. */
  async #noteLaterWork(pair: Pair, todos: TodoCounts): Promise<void> {
    const keeper = this.#keeper
    const isAtRest = (): boolean => keeper.goal?.ended?.how === 'done' && keeper.conversation.status.reason === 'done'
    if (!isAtRest()) return
    const plan = await keeper.reader.plan(pair)
    if (!isAtRest() || keeper.acting || plan === this.#lastPlan) return
    this.#lastPlan = plan
    const open = plan.todos.some(isUnfinished)
    if (plan.questions.some((question) => question.open)) keeper.conversation.decideSoon()
    else if (open !== (keeper.goal?.state.reason === 'reopened'))
      keeper.record(keeper.goal, { type: 'todos_added', open, ...todos })
  }
}
