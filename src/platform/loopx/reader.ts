import type { Failure } from '../../wire/failure.ts'
import type { TodoCounts } from '../../wire/report/report.ts'
import { realPathInside } from '../system/untrusted-file.ts'
import type { Binding, Pair, Project } from './ask.ts'
import { folderProblem, missingFolder } from './folder.ts'
import { readActive, readTodos, resolveBinding } from './goal.ts'
import { countTodos, type Plan, readPlan } from './plan.ts'
import { hasRegistry, sourceRevision, watchRevision } from './registry.ts'
import { isShortWay } from './short-way.ts'

/** `urgent`: a person is waiting, so the question does not queue behind other goals'. */
type Asking = Pick<Project, 'urgent'>

/** Keeps the last answer for as long as its key stands. A failure is not kept. */
class Answer<T> {
  #kept: { key: string; value: Promise<T>; pending: boolean } | undefined

  get(key: string, { urgent }: Asking, ask: () => Promise<T>): Promise<T> {
    if (this.#kept?.key === key && !(urgent && this.#kept.pending)) return this.#kept.value
    const kept = { key, value: ask(), pending: true }
    this.#kept = kept
    kept.value.then(
      () => {
        kept.pending = false
      },
      () => {
        if (this.#kept === kept) this.#kept = undefined
      },
    )
    return kept.value
  }
}

/** A conversation, as far as finding its goal goes. */
export interface Whereabouts {
  id: string
  cwd: string
  /** The folders that the model has moved into, the latest last. */
  history: { folders: readonly string[] }
}

/**
 * One conversation's goal, for the Driver, the GoalBar and the commands alike. LoopX is asked a question again only
 * when its files have changed. Each revision is taken before its question, so a change made meanwhile shows next time.
 */
export class GoalReader {
  /** Where the goal was last found. Its signal is the plugin's own: a question is shared, so no one caller may cancel it. */
  project: Project

  readonly #conversation: Whereabouts
  readonly #bindings = new Map<string, Answer<Binding>>()
  readonly #active = new Answer<boolean>()
  readonly #todos = new Answer<TodoCounts>()
  readonly #plan = new Answer<Plan>()
  #suspectedChanges = 0

  constructor(project: Project, conversation: Whereabouts) {
    this.project = project
    this.#conversation = conversation
  }

  async binding(asking: Asking = {}): Promise<Binding> {
    const { id, cwd: ownFolder } = this.#conversation
    for (const cwd of await this.#folders()) {
      const answer = this.#bindings.get(cwd) ?? new Answer<Binding>()
      this.#bindings.set(cwd, answer)
      const project = { ...this.project, cwd }
      const binding = await answer.get(await sourceRevision(cwd), asking, () =>
        resolveBinding({ ...project, ...asking }, id),
      )
      if (binding.status === 'missing') continue
      this.project = project
      return binding
    }
    this.project = { ...this.project, cwd: ownFolder }
    return { status: 'missing' }
  }

  /** A way to ask, with no process, whether `binding` may have changed since now. */
  async watchBinding(): Promise<() => Promise<boolean>> {
    const { cwd, history } = this.#conversation
    const watches = await Promise.all([...new Set([cwd, ...history.folders])].map((folder) => watchRevision(folder)))
    return async () => (await Promise.all(watches.map(({ changed }) => changed()))).includes(true)
  }

  /** False only where LoopX need not be asked, since no goal can be bound. */
  async mayHaveGoal(): Promise<boolean> {
    return (await Promise.all((await this.#folders()).map(hasRegistry))).includes(true)
  }

  async isActive(goalId: string, asking: Asking = {}): Promise<boolean> {
    const project = { ...this.project, ...asking }
    const key = `${project.cwd} ${await sourceRevision(project.cwd)} ${goalId}`
    return this.#active.get(key, asking, () => readActive(project, goalId))
  }

  async todos(pair: Pair, asking: Asking = {}): Promise<TodoCounts> {
    if (isShortWay(pair)) return countTodos(await this.plan(pair, asking))
    const project = { ...this.project, ...asking }
    return this.#todos.get(await this.#todosKey(pair), asking, () => readTodos(project, pair))
  }

  async plan(pair: Pair, asking: Asking = {}): Promise<Plan> {
    const project = { ...this.project, ...asking }
    return this.#plan.get(await this.#todosKey(pair), asking, () => readPlan(project, pair.goalId))
  }

  /** Why LoopX would refuse to record this goal's work. `loopx-goal` works in any folder that exists. */
  async folderProblem(pair: Pair | undefined): Promise<Failure | undefined> {
    const { cwd, runtime } = this.project
    return pair && !isShortWay(pair) ? folderProblem(cwd, (await runtime.versions()).loopx) : missingFolder(cwd)
  }

  /** Has the todos asked for again if the goal's files cannot be watched, as when they lie outside the project. */
  suspectChange(): void {
    this.#suspectedChanges += 1
  }

  async #todosKey({ goalId, agentId }: Pair): Promise<string> {
    const { revision, complete } = await watchRevision(this.project.cwd, goalId)
    return `${revision} ${agentId} ${complete || this.#suspectedChanges}`
  }

  /** Where to look, in order. LoopX writes where it is asked, so it is never asked outside the conversation's folder. */
  async #folders(): Promise<string[]> {
    const { cwd, history } = this.#conversation
    const folders: string[] = []
    for (const folder of new Set([...history.folders.toReversed(), cwd])) {
      if (folder === cwd || ((await realPathInside(cwd, folder)) && (await hasRegistry(folder)))) folders.push(folder)
    }
    return folders
  }
}
