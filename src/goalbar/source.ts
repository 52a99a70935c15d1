import { access } from 'node:fs/promises'
import { join } from 'node:path'
import { resolveBinding } from '../loopx/binding.ts'
import { folderProblem } from '../loopx/folder.ts'
import { readActive, readTodos } from '../loopx/goal.ts'
import { sourceRevision } from '../loopx/revision.ts'
import type { Binding, Pair, Project, TodoCounts } from '../loopx/types.ts'
import { asFailure, type Failure } from '../shared/failure.ts'

const FIRST_RETRY_MS = 2000
const SLOWEST_RETRY_MS = 60_000

export type Goal = Pair & TodoCounts & { active: boolean }

/** What LoopX last said about a conversation. After a failure, `goal` is the last one known. */
export interface Facts {
  goal?: Goal | undefined
  failure?: Failure | undefined
  folderProblem?: Failure | undefined
}

/** Keeps the last answer for as long as its key stands. A failure is not kept. */
class Answer<T> {
  #kept: { key: string; value: Promise<T> } | undefined

  get(key: string, ask: () => Promise<T>): Promise<T> {
    if (this.#kept?.key === key) return this.#kept.value
    const kept = { key, value: ask() }
    this.#kept = kept
    kept.value.catch(() => {
      if (this.#kept === kept) this.#kept = undefined
    })
    return kept.value
  }
}

/** One conversation's goal, for all of its tabs. LoopX is asked a question again only when its files have changed. */
export class GoalSource {
  /** Undefined until the first read has ended. */
  facts: Facts | undefined

  readonly #project: Project
  readonly #threadId: string
  readonly #binding = new Answer<Binding>()
  readonly #active = new Answer<boolean>()
  readonly #todos = new Answer<TodoCounts>()
  #reading: Promise<void> | undefined
  #readAt = Number.NEGATIVE_INFINITY
  #retry: { faults: number; at: number; revision: string } | undefined
  #actions = 0

  constructor(project: Project, threadId: string) {
    this.#project = project
    this.#threadId = threadId
  }

  /** Brings `facts` up to date, unless they are younger than `maxAgeMs`. Calls merge, and never reject. */
  async refresh(maxAgeMs = 0): Promise<void> {
    if (!this.#reading && performance.now() - this.#readAt < maxAgeMs) return
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined
      this.#readAt = performance.now()
    })
    return this.#reading
  }

  /** Takes LoopX's confirmation of a Start or Pause, which outranks any read that began before it. */
  confirmed(active: boolean): void {
    this.#actions += 1
    this.#retry = undefined
    if (this.facts?.goal) this.facts = { ...this.facts, goal: { ...this.facts.goal, active }, failure: undefined }
  }

  async isActive(goalId: string, project = this.#project): Promise<boolean> {
    const key = `${await sourceRevision(project.cwd)} ${goalId}`
    return this.#active.get(key, () => readActive(project, goalId))
  }

  async #read(): Promise<void> {
    const { cwd, runtime } = this.#project
    const actions = this.#actions
    let revision = ''
    try {
      revision = await sourceRevision(cwd, this.facts?.goal?.goalId)
      if (this.#retry?.revision === revision && Date.now() < this.#retry.at) return
      const goal = await this.#goal()
      const problem = goal && (await folderProblem(cwd, (await runtime.versions()).loopx))
      this.#retry = undefined
      if (actions === this.#actions) this.facts = { goal, folderProblem: problem }
    } catch (error) {
      const faults = this.#retry?.faults ?? 0
      const at = Date.now() + Math.min(FIRST_RETRY_MS * 2 ** faults, SLOWEST_RETRY_MS)
      this.#retry = { faults: faults + 1, at, revision }
      this.facts = { goal: this.facts?.goal, failure: asFailure(error) }
    }
  }

  // Each revision is taken before its question, so a change made meanwhile shows at the next read.
  async #goal(): Promise<Goal | undefined> {
    const project = this.#project
    if (!(await hasRegistry(project.cwd))) return undefined
    const known = this.facts?.goal
    // The goal seldom changes, so its state is asked for beside the binding, not after it.
    if (known) this.isActive(known.goalId).catch(() => undefined)
    const registry = await sourceRevision(project.cwd)
    const binding = await this.#binding.get(registry, () => resolveBinding(project, this.#threadId))
    if (binding.status !== 'bound') return undefined
    const { goalId, agentId } = binding
    const state = `${await sourceRevision(project.cwd, goalId)} ${agentId}`
    const [active, todos] = await Promise.all([
      this.isActive(goalId),
      this.#todos.get(state, () => readTodos(project, binding)),
    ])
    return { goalId, agentId, active, ...todos }
  }
}

function hasRegistry(cwd: string): Promise<boolean> {
  return access(join(cwd, '.loopx', 'registry.json')).then(
    () => true,
    () => false,
  )
}
