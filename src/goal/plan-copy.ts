// The record's copy of a goal's plan, from which the goal is set up again once LoopX's files have been removed.
import { isDeepStrictEqual } from 'node:util'
import { changePlan } from '../platform/loopx/changes.ts'
import { missingFolder } from '../platform/loopx/folder.ts'
import { bindThreadArgs, readActive, setActive, unbindThread } from '../platform/loopx/goal.ts'
import type { Plan } from '../platform/loopx/plan.ts'
import type { GoalReader } from '../platform/loopx/reader.ts'
import { rebuildGoal, type UsedQuota } from '../platform/loopx/rebuild.ts'
import { filesOf, goalsBinding, readRegisteredGoal } from '../platform/loopx/registry.ts'
import { againId, isSameGoal, isShortWay } from '../platform/loopx/short-way.ts'
import type { Redact } from '../platform/runtime/index.ts'
import type { Conversation } from '../turns/conversation.ts'
import type { Change, LoopxGoal, PlanCopy } from './events.ts'
import type { Goal } from './goal.ts'

const HOUR_MS = 3_600_000
const DEFAULT_WINDOW_HOURS = 24

type CopiedGoal = Goal & { loopx: LoopxGoal; plan: PlanCopy }

interface Keeper {
  conversation: Conversation
  reader: GoalReader
  goal: Goal | undefined
  record(goal: Goal, change: Change): void
}

export class PlanCopier {
  readonly #keeper: Keeper
  readonly #redact: Redact
  /** Redacting starts Python, so it is done once for each text. */
  readonly #redacted = new Map<string, string>()
  /** One job at a time, so that no half-built plan is copied, and no older one over a newer. */
  #lastJob: Promise<unknown> = Promise.resolve()

  constructor(keeper: Keeper, redact: Redact) {
    this.#keeper = keeper
    this.#redact = redact
  }

  /** Brings the present goal's copy up to date. */
  copy(): Promise<void> {
    return this.#inTurn(() => this.#copy())
  }

  /** Whether the present goal's files are gone, in whole or in part, and `restore` can mend that. */
  async isLost(): Promise<boolean> {
    return (await this.#lostGoal()) !== undefined
  }

  /** Sets the present goal up again if it is lost, and leaves its phase as it is. */
  async restore(): Promise<void> {
    if (!(await this.isLost())) return
    await this.#inTurn(async () => {
      const goal = await this.#lostGoal()
      if (goal) await this.#restore(goal)
    })
  }

  #inTurn(job: () => Promise<void>): Promise<void> {
    const done = this.#lastJob.then(job)
    this.#lastJob = done.catch(() => undefined)
    return done
  }

  async #copy(): Promise<void> {
    const keeper = this.#keeper
    const { goal } = keeper
    const loopx = goal?.loopx
    if (!loopx || !isShortWay(loopx) || goal.restoringAs || !(await isWhole(loopx))) return
    const read = await keeper.reader.plan(loopx)
    const { quota } = (await readRegisteredGoal(loopx.cwd, loopx.goalId)) ?? {}
    // What LoopX says while its files are being removed is not the plan.
    const plan = (await isWhole(loopx)) && (await this.#withoutSecrets(read))
    if (!plan || keeper.goal?.loopx?.goalId !== loopx.goalId) return
    const known = goal.plan ?? { objective: '', todos: [], questions: [] }
    // LoopX dates a todo that was set up again from then, but an undo goes by when it was really done.
    const todos = plan.todos.map((todo) => ({ ...todo, completedAt: doneAt(goal, todo.id) ?? todo.completedAt }))
    const ids = new Set([...todos, ...plan.questions].map(({ id }) => id))
    const news = {
      todos: changedIn(todos, known.todos),
      questions: changedIn(plan.questions, known.questions),
      removed: [...known.todos, ...known.questions].map(({ id }) => id).filter((id) => !ids.has(id)),
    }
    const objective = plan.objective === known.objective ? undefined : plan.objective
    if (objective || !isSame(quota, goal.plan?.quota) || Object.values(news).some(({ length }) => length > 0))
      keeper.record(goal, { type: 'plan', ...news, objective, quota })
  }

  /** Undefined if that cannot be done now. */
  async #withoutSecrets({ objective, todos, questions }: Plan): Promise<PlanCopy | undefined> {
    const texts = [
      objective,
      ...todos.flatMap(({ text, note }) => [text, note]),
      ...questions.flatMap(({ text, answer }) => [text, answer]),
    ]
    const unseen = texts.flatMap((text) => (text && !this.#redacted.has(text) ? text : []))
    const redacted = await this.#redact(unseen)
    if (!redacted) return undefined
    for (const [index, text] of unseen.entries()) this.#redacted.set(text, redacted[index] ?? '')
    const safe = (text: string): string => this.#redacted.get(text) ?? ''
    return {
      objective: safe(objective),
      todos: todos.map((todo) => ({ ...todo, text: safe(todo.text), note: todo.note && safe(todo.note) })),
      questions: questions.map((each) => ({
        ...each,
        text: safe(each.text),
        answer: each.answer && safe(each.answer),
      })),
    }
  }

  async #lostGoal(): Promise<CopiedGoal | undefined> {
    const { goal, conversation } = this.#keeper
    if (!goal?.loopx || !goal.plan || !isWanted(goal) || conversation.ownership.isLost()) return undefined
    const { loopx, plan } = goal
    if ((!goal.restoringAs && (await isWhole(loopx))) || (await missingFolder(loopx.cwd))) return undefined
    const bound = await goalsBinding(loopx.cwd, conversation.id)
    return bound.every((id) => isSameGoal(id, loopx.goalId)) ? { ...goal, loopx, plan } : undefined
  }

  async #restore(goal: CopiedGoal): Promise<void> {
    const keeper = this.#keeper
    const { cwd, agentId } = goal.loopx
    const threadId = keeper.conversation.id
    const project = { ...keeper.reader.project, cwd, urgent: true }
    const goalId = await idToRestoreAs(goal)
    const pair = { goalId, agentId }
    if (goalId !== goal.restoringAs) keeper.record(goal, { type: 'restoring', goalId })
    const check = (goal.check?.by === 'agent' && goal.check.command) || undefined
    const ids = await rebuildGoal(project, pair, { ...goal.plan, check }, quotaOf(goal, keeper))
    const now = keeper.goal
    if (now?.seq !== goal.seq || !isWanted(now)) return
    if (now.pausedFor === 'paused' && (await readActive(project, goalId))) await setActive(project, goalId, false)
    for (const former of await goalsBinding(cwd, threadId)) {
      // LoopX unbinds only a goal that its list of all projects' goals has, and that list may have gone too.
      await changePlan(project, 'list the former goal', ['sync-global', `--goal-id=${former}`])
      await unbindThread(project, { goalId: former, agentId }, threadId)
    }
    await changePlan(project, 'bind this conversation', bindThreadArgs(pair, threadId))
    // With its files gone, the reader had fallen back on the conversation's folder.
    keeper.reader.project = { ...keeper.reader.project, cwd }
    keeper.record(goal, { type: 'restored', goalId, ids })
  }
}

/** Not one that can never run again, nor one that was taken from this conversation. */
function isWanted({ ended, pausedFor }: Goal): boolean {
  return ended ? ended.how === 'done' : pausedFor !== 'no_goal' && pausedFor !== 'other_conversation'
}

const isWhole = async ({ cwd, goalId }: LoopxGoal): Promise<boolean> => (await filesOf(cwd, goalId)) === 'whole'

/** LoopX makes no goal under an id of which it finds remains. */
async function idToRestoreAs({ loopx, restoringAs = loopx.goalId }: CopiedGoal): Promise<string> {
  if ((await filesOf(loopx.cwd, restoringAs)) !== 'part') return restoringAs
  for (let repeat = 2; ; repeat += 1) {
    const goalId = againId(loopx.goalId, repeat)
    if ((await filesOf(loopx.cwd, goalId)) === 'none') return goalId
  }
}

/** LoopX's count of spent turns went with its files. The first turn, which set the goal up, and an open one cost none. */
function quotaOf({ plan: { quota }, turns }: CopiedGoal, { conversation }: Keeper): UsedQuota | undefined {
  if (!quota) return undefined
  const since = Date.now() - (quota.windowHours ?? DEFAULT_WINDOW_HOURS) * HOUR_MS
  const openSince = conversation.history.open?.start.time
  return { ...quota, spent: turns.slice(1).filter(({ from, to }) => to > since && from !== openSince).length }
}

export const doneAt = ({ plan }: Goal, todoId: string): number | undefined =>
  plan?.todos.find(({ id }) => id === todoId)?.completedAt

/** As the record would hold it, which drops what is undefined. */
const asStored = (value: object | undefined): unknown => value && JSON.parse(JSON.stringify(value))
const isSame = (a: object | undefined, b: object | undefined): boolean => isDeepStrictEqual(asStored(a), asStored(b))

function changedIn<T extends { id: string }>(items: readonly T[], known: readonly T[]): T[] {
  const byId = new Map(known.map((item) => [item.id, item]))
  return items.filter((item) => !isSame(item, byId.get(item.id)))
}
