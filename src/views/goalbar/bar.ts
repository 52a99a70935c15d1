import type { GoalRecords } from '../../goal/keeper.ts'
import { resolveBinding } from '../../platform/loopx/binding.ts'
import { setActive } from '../../platform/loopx/goal.ts'
import { isUnfinished, type Plan } from '../../platform/loopx/plan.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { type Pair, samePair } from '../../platform/loopx/types.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { GoalAccounts } from '../../turns/goal-account.ts'
import { goalStanding, goalStatus, inGoalTurn, noteGoal } from '../../turns/goal-span.ts'
import { noticeLiftedPause } from '../../turns/lifted-pause.ts'
import { lastStopAt } from '../../turns/stop.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import { type Action, ActionOutcome, type BarView } from '../../wire/goalbar/wire.ts'
import { describeBar } from './row.ts'
import { type Goal, GoalSource } from './source.ts'

/** Where a goal's spend and its history are kept. */
export interface Ledgers {
  /** Undefined while the Driver's row is off. */
  accounts(): GoalAccounts | undefined
  records: Pick<GoalRecords, 'of'>
}

/** One live conversation's row and its two actions. */
export class Bar {
  readonly source: GoalSource

  readonly #conversation: Conversation
  readonly #reader: GoalReader
  readonly #changed: () => void
  #lastPlan: Plan | undefined
  #acting: { action: Action; ended: Promise<void> } | undefined

  constructor(conversation: Conversation, reader: GoalReader, changed: () => void) {
    this.source = new GoalSource(reader)
    this.#conversation = conversation
    this.#reader = reader
    this.#changed = changed
  }

  row({ accounts, records }: Ledgers): BarView | null {
    const conversation = this.#conversation
    const { id, agent, history } = conversation
    const turn = inGoalTurn(conversation) ? 'goal' : 'chat'
    return describeBar({
      ...this.source.reading,
      status: goalStatus(conversation),
      running: agent.status === 'running' ? turn : undefined,
      activated: history.activated,
      settingUp: history.settingUp,
      acting: this.#acting?.action,
      record: records.of(id),
      account: accounts()?.view(conversation),
    })
  }

  /** Reads the goal again, unless the last read is younger than `maxAgeMs`. Never rejects. */
  async refresh(maxAgeMs?: number): Promise<void> {
    await this.source.refresh(maxAgeMs)
    const { cwd } = this.#reader.project
    const goal = this.source.reading?.goal
    // With the Driver off, or before /loopx, nobody else would put it on the list of goals.
    if (goal) noteGoal(this.#conversation, { cwd, goalId: goal.goalId, agentId: goal.agentId })
    if (!goal?.active) return
    await noticeLiftedPause(this.#conversation, goal.goalId, () => this.#reader.isActive(goal.goalId))
    await this.#noticeLaterWork(goal).catch(() => undefined)
  }

  /** The gate leaves a finished goal alone, so it does not see a todo or a question that is added from a shell. */
  async #noticeLaterWork(goal: Goal): Promise<void> {
    const conversation = this.#conversation
    const isAtRest = (): boolean => conversation.status.reason === 'done' && !this.#acting
    if (!isAtRest()) return
    const plan = await this.#reader.plan(goal)
    if (!isAtRest() || plan === this.#lastPlan) return
    this.#lastPlan = plan
    const standing = plan.todos.some(isUnfinished) ? 'reopened' : 'done'
    if (plan.questions.some(({ open }) => open)) conversation.decideSoon()
    else if (standing !== goalStanding(conversation)) conversation.journal.record(standing)
    this.#changed()
  }

  /** Runs the action once, on the goal that the page showed and no other. */
  async act(action: Action, shown: Pair): Promise<ActionOutcome> {
    if (!this.source.reading) await this.refresh()
    const conversation = this.#conversation
    const { goal, failure } = this.source.reading ?? {}
    const earlier = this.#acting
    // A Pause is never refused for a Start that is still under way.
    if (earlier && !(action === 'pause' && earlier.action === 'start')) return 'action_in_flight'
    if (goal ? !samePair(goal, shown) : !failure) return 'binding_mismatch'
    if (action === 'start' && conversation.agent.status === 'running') return 'not_actionable'
    const { promise: ended, resolve: end } = Promise.withResolvers<void>()
    this.#acting = { action, ended }
    this.#changed()
    try {
      if (action === 'pause') await this.#pause(shown, earlier?.ended)
      else await this.#start(shown)
      return 'applied'
    } catch (error) {
      await this.refresh()
      return ActionOutcome.catch('failed').parse(asFailure(error).code)
    } finally {
      if (this.#acting?.ended === ended) this.#acting = undefined
      end()
      this.#changed()
    }
  }

  #pause(shown: Pair, startEnded: Promise<void> | undefined): Promise<void> {
    return this.#conversation.pause(async () => {
      // LoopX must hear the two in the order in which they were pressed.
      await startEnded
      await this.#setActive(shown, false)
    })
  }

  async #start(shown: Pair): Promise<void> {
    const before = lastStopAt(this.#conversation)
    await this.#setActive(shown, true)
    // A Stop or Pause pressed while LoopX was answering is the person's later word.
    if (lastStopAt(this.#conversation) === before && this.#acting?.action === 'start') this.#conversation.start()
  }

  async #setActive(shown: Pair, active: boolean): Promise<void> {
    // No signal: an action that has begun runs to its end. Nor does it trust an earlier answer about the binding.
    const project = { ...this.#reader.project, signal: undefined, urgent: true }
    const binding = await resolveBinding(project, this.#conversation.id)
    if (binding.status !== 'bound' || !samePair(binding, shown)) {
      throw new Failure('binding_mismatch', "This conversation's goal has changed.", 'Check the row, then try again.')
    }
    const { goalId } = binding
    if ((await this.#reader.isActive(goalId, { urgent: true })) !== active) await setActive(project, goalId, active)
    this.source.confirmed(active)
  }
}
