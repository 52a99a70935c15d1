// What the person does with goals that have not begun: add, edit, move and try again. Every door calls these.
import { accessOf } from '../platform/host/conversations.ts'
import type { Context } from '../platform/host/types.ts'
import type { Redact } from '../platform/runtime/index.ts'
import { personLanguage } from '../platform/system/language.ts'
import { BRANCH_WORDS } from '../wire/branches/words.ts'
import { Failure } from '../wire/failure.ts'
import type { Change, Defaults } from './events.ts'
import { type Goal, inLine, type Terms, waitsForFolder } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { termsOfNextGoal } from './life.ts'
import { editOf, enqueue, orderAfterMove, type Queued, type QueueRequest, type TypedTerms } from './queued.ts'
import { offered } from './sign-off.ts'
import { taskIn } from './typed/task.ts'

/** The part of the goal service that this needs. */
interface Service {
  driver: { defaults: Defaults } | undefined
  goalOf(sessionId: string): Promise<Goal | undefined>
  every(): Promise<Goal[]>
  note(goal: Goal, ...changes: Change[]): void
  cancel(sessionId: string): Promise<string>
}

export class QueueDesk {
  readonly #ctx: Context
  readonly #goals: Service
  readonly #redact: Redact

  constructor(ctx: Context, goals: Service, redact: Redact) {
    this.#ctx = ctx
    this.#goals = goals
    this.#redact = redact
  }

  /** With the profile's model and permissions. */
  add(request: Pick<QueueRequest, 'task' | 'folder' | 'typed' | 'sessionId' | 'alone'>): Promise<Queued> {
    return this.#add({ ...request, access: accessOf(this.#ctx) })
  }

  /** With the conversation's model, permissions and terms. With no task, its goal that waits for the folder moves out. */
  async addFrom(keeper: GoalKeeper, task: string): Promise<Queued> {
    const { goal, conversation } = keeper
    const movesOut = !task.trim() && goal !== undefined && waitsForFolder(goal)
    const queued = await this.#add({
      task: movesOut ? keeper.saidToGoal.map(({ text }) => taskIn(text)).join('\n\n') : task,
      // From a copy, the queue is still the original's.
      folder: goal?.branch?.original ?? conversation.folder,
      terms: goal && !goal.ended ? ownTermsOf(goal) : termsOfNextGoal(keeper),
      access: accessOf(this.#ctx, conversation.agent),
    })
    if (!movesOut) return queued
    await this.#goals.cancel(conversation.id)
    return { ...queued, lines: [...queued.lines, BRANCH_WORDS[personLanguage()].movedOut] }
  }

  /** What is absent stays as it is. A goal whose set-up failed is tried again. */
  async edit(sessionId: string, edit: TypedTerms & { task?: string | undefined }): Promise<void> {
    const goal = await this.#waiting(sessionId)
    this.#goals.note(goal, ...(await editOf(goal, edit, this.#redact)))
  }

  async move(sessionId: string, by: -1 | 1): Promise<void> {
    const goal = await this.#waiting(sessionId)
    const order = orderAfterMove(inLine(await this.#goals.every()), goal, by)
    if (order !== undefined) this.#goals.note(goal, { type: 'placed', order })
  }

  async #add(request: QueueRequest): Promise<Queued> {
    const queued = await enqueue({ ...request, defaults: offered(this.#goals.driver).defaults }, this.#redact)
    // It is on the disk already, but nobody has heard of it.
    this.#goals.note(queued.goal)
    return queued
  }

  async #waiting(sessionId: string): Promise<Goal> {
    const goal = await this.#goals.goalOf(sessionId)
    if (goal?.phase === 'queued' && goal.state.reason !== 'preparing') return goal
    throw new Failure('not_queued', ...BRANCH_WORDS[personLanguage()].refusals.notQueued)
  }
}

/** Those that the person set in the conversation. The project's are read afresh. */
function ownTermsOf({ check, budget, setup }: Goal): Terms {
  return {
    ...(check?.by === 'person' && !check.ofProject && { check }),
    ...(budget && !budget.ofProject && { budget }),
    ...(setup && !setup.ofProject && { setup }),
  }
}
