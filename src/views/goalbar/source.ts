import type { GoalReader } from '../../platform/loopx/reader.ts'
import { sourceRevision } from '../../platform/loopx/revision.ts'
import type { Pair, TodoCounts } from '../../platform/loopx/types.ts'
import { asFailure, type Failure } from '../../wire/failure.ts'
import { backoffMs } from '../../wire/waiting.ts'

const RETRY = { firstMs: 2000, longestMs: 60_000 }

export type Goal = Pair & TodoCounts & { active: boolean }

/** What LoopX last said about a conversation. After a failure, `goal` is the last one known. */
export interface GoalReading {
  goal?: Goal | undefined
  failure?: Failure | undefined
  folderProblem?: Failure | undefined
}

/** What the bar last learnt of its conversation's goal, for all of its tabs. */
export class GoalSource {
  /** Undefined until the first read has ended. */
  reading: GoalReading | undefined

  readonly #reader: GoalReader
  #underWay: Promise<void> | undefined
  #readAt = Number.NEGATIVE_INFINITY
  #retry: { faults: number; at: number; revision: string } | undefined
  #actions = 0

  constructor(reader: GoalReader) {
    this.#reader = reader
  }

  /** Brings `reading` up to date, unless they are younger than `maxAgeMs`. Calls merge, and never reject. */
  async refresh(maxAgeMs = 0): Promise<void> {
    if (!this.#underWay && performance.now() - this.#readAt < maxAgeMs) return
    this.#underWay ??= this.#read().finally(() => {
      this.#underWay = undefined
      this.#readAt = performance.now()
    })
    return this.#underWay
  }

  /** Takes LoopX's confirmation of a Start or Pause, which outranks any read that began before it. */
  confirmed(active: boolean): void {
    this.#actions += 1
    this.#retry = undefined
    if (this.reading?.goal)
      this.reading = { ...this.reading, goal: { ...this.reading.goal, active }, failure: undefined }
  }

  async #read(): Promise<void> {
    const { cwd } = this.#reader.project
    const actions = this.#actions
    let revision = ''
    try {
      revision = await sourceRevision(cwd, this.reading?.goal?.goalId)
      if (this.#retry?.revision === revision && Date.now() < this.#retry.at) return
      const goal = await this.#goal()
      const problem = goal && (await this.#reader.folderProblem(goal))
      this.#retry = undefined
      if (actions === this.#actions) this.reading = { goal, folderProblem: problem }
    } catch (error) {
      const faults = (this.#retry?.faults ?? 0) + 1
      this.#retry = { faults, at: Date.now() + backoffMs(RETRY, faults), revision }
      this.reading = { goal: this.reading?.goal, failure: asFailure(error) }
    }
  }

  async #goal(): Promise<Goal | undefined> {
    const reader = this.#reader
    if (!(await reader.mayHaveGoal())) return undefined
    const known = this.reading?.goal
    // The goal seldom changes, so its state is asked for beside the binding, not after it.
    if (known) reader.isActive(known.goalId).catch(() => undefined)
    const binding = await reader.binding()
    if (binding.status !== 'bound') return undefined
    const { goalId, agentId } = binding
    const [active, todos] = await Promise.all([reader.isActive(goalId), reader.todos(binding)])
    return { goalId, agentId, active, ...todos }
  }
}
