// Holds a goal to its budget at every request, whoever began the turn, and leaves nothing running at a limit.
import { setImmediate as later } from 'node:timers/promises'
import { type Goal, isInTurnOf, isUnderWay } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { objectionOfBudget } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import type { EndCause, StepCheck } from '../../goal/steps.ts'
import type { Notice } from '../../platform/host/loop/activity.ts'
import {
  endBackgroundWork,
  hasWorkingSubagents,
  liveAgent,
  rootIdOf,
  runningJobs,
} from '../../platform/host/loop/agents.ts'
import { refuseRequests } from '../../platform/host/loop/requests.ts'
import { refuseOwnGoals } from '../../platform/host/loop/tool-calls.ts'
import type { Agent, Context } from '../../platform/host/types.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { TypedText } from '../../turns/history.ts'
import { translated } from '../../wire/language.ts'
import type { Reason } from '../../wire/reasons/table.ts'

/** How many requests a message of the person's may take once the budget is spent. */
const TYPED_ALLOWANCE = 20

const LIMITS: Reason[] = ['budget_limit', 'budget_unknown', 'turn_limit', 'no_progress', 'stuck']
const ENDED_AT_A_LIMIT: string[] = ['budget', 'turn-limit', 'no-progress', 'stuck'] satisfies EndCause[]

const USE_TODOS =
  "This conversation has a LoopX goal, which gets its turns by itself and within the person's limits. Do not start another. Plan with `loopx-goal start`, or add work with `loopx-goal add --todo TEXT`."

const WORDS = translated(
  { lastRequest: "The goal's budget is used up, so this turn ends. Raise it with /loopx-budget." },
  { lastRequest: '目标的预算已用完，本轮到此结束。可用 /loopx-budget 提高预算。' },
)

const lastRequest = (): Notice => ({
  summary: WORDS[personLanguage()].lastRequest,
  text: "The goal's budget is used up, and this is the last request of this turn. Call no tool. Answer the person now: say what is done and what is left, and that /loopx-budget with a higher limit lets the work go on.",
})

export function enforceLimits(ctx: Context, goals: Goals): void {
  enforceBudget(ctx, goals)
  endWorkAtLimits(ctx, goals)
  refuseOwnGoals(ctx, ({ session }) => {
    const keeper = goals.keeperOf(rootIdOf(ctx, session))
    return keeper?.inGoalTurn || isUnderWay(keeper?.goal) ? USE_TODOS : undefined
  })
}

function enforceBudget(ctx: Context, goals: Goals): void {
  const allowance = new Allowance()
  const isOverBudget = (keeper: GoalKeeper, agent: Agent): boolean => {
    const goal = keeper.goalOf(agent)
    return goal !== undefined && objectionOfBudget(goal) !== undefined
  }
  const beforeStep: StepCheck = (keeper, { agent, subagent }) => {
    if (!isOverBudget(keeper, agent)) return undefined
    const left = allowance.leftFor(keeper, agent)
    if (left <= 0) return { end: 'budget' }
    return left === 1 && !subagent ? { notice: lastRequest() } : undefined
  }
  ctx.effect(() => goals.addStepCheck(beforeStep))
  ctx.effect(() =>
    goals.gate.addCheck({
      order: 10,
      objection({ id }, turn) {
        const goal = turn.goal && goals.keeperOf(id)?.goal
        const reason = goal && objectionOfBudget(goal)
        return reason && { reason }
      },
    }),
  )
  // A step can make many requests: DSH retries one that fails, and summarises a full context.
  refuseRequests(ctx, (sessionId, purpose) => {
    const agent = liveAgent(ctx, sessionId)
    const keeper = agent && goals.keeperOf(rootIdOf(ctx, agent.session))
    if (!agent || !keeper || purpose === 'session-title') return undefined
    const isOver = isOverBudget(keeper, agent)
    if (!isOver || allowance.leftFor(keeper, agent) > 0)
      return void allowance.note(keeper, isOver, purpose === undefined)
    if (purpose === undefined) keeper.conversation.endTurnOf(agent, 'budget' satisfies EndCause)
    return "The goal's budget is used up."
  })
}

/** What the person's last message may still take past the budget. The log cannot tell, and a crash ends their turn anyway. */
class Allowance {
  readonly #tallies = new WeakMap<TypedText, { pastBudget: number; wasSent: boolean }>()

  leftFor(keeper: GoalKeeper, agent: Agent): number {
    const { conversation, goal } = keeper
    const tally = this.#tallyOf(keeper)
    if (!tally) return 0
    // They gave `/loopx TASK` its budget, so that turn gets no more than the request that carries their message.
    const isBirth = conversation.history.open?.start.time === goal?.startedAt
    const left = isBirth ? Number(!tally.wasSent) : TYPED_ALLOWANCE - tally.pastBudget
    // The last one is for the answer.
    return agent.id === conversation.id ? left : left - 1
  }

  note(keeper: GoalKeeper, isPastBudget: boolean, isStep: boolean): void {
    const tally = this.#tallyOf(keeper)
    if (tally)
      Object.assign(tally, { pastBudget: tally.pastBudget + Number(isPastBudget), wasSent: tally.wasSent || isStep })
  }

  #tallyOf({ conversation: { history } }: GoalKeeper): { pastBudget: number; wasSent: boolean } | undefined {
    const message = history.open?.typed ? history.said.at(-1) : undefined
    if (message && !this.#tallies.has(message)) this.#tallies.set(message, { pastBudget: 0, wasSent: false })
    return message && this.#tallies.get(message)
  }
}

function endWorkAtLimits(ctx: Context, goals: Goals): void {
  async function endIf(id: string, isAtLimit: (goal: Goal) => boolean): Promise<void> {
    const keeper = goals.keeperOf(id)
    const goal = keeper?.goal
    if (!keeper || !goal || goal.ended || !isAtLimit(goal)) return
    // Ending them puts messages in the inbox, which the gate's listeners may not.
    await later()
    if (!hasWorkingSubagents(ctx, id) && runningJobs(ctx, id).length === 0) return
    await endBackgroundWork(
      ctx,
      keeper.conversation.agent,
      (time) => isInTurnOf(goal, time),
      'The goal has reached a limit.',
    )
  }
  ctx.effect(() => goals.gate.on('stateChanged', ({ id, status }) => endIf(id, () => LIMITS.includes(status.reason))))
  // The gate would wait for them before it finds the limit.
  ctx.effect(() =>
    goals.gate.on('turnEnded', ({ id }, { ending }) =>
      endIf(
        id,
        (goal) =>
          (ending.kind === 'ended-by-us' && ENDED_AT_A_LIMIT.includes(ending.cause)) ||
          objectionOfBudget(goal) !== undefined,
      ),
    ),
  )
}
