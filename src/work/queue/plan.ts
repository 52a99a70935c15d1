// What the queue should do now. Pure.
import { HOUR_MS, QUEUE_BUDGET_HOURS } from '../../goal/branch-fold.ts'
import { type Goal, inLine } from '../../goal/goal.ts'
import { type Budget, budgetOf, defaultLimitIn, type Limits } from '../../goal/limits.ts'
import { addUp, type Prices, reachedLimits } from '../../goal/spend.ts'
import type { Language } from '../../wire/language.ts'
import { TRAITS } from '../../wire/reasons/table.ts'

/** The default is that of this many goals. */
const GOALS_A_DAY = 3

export interface QueueSettings {
  maxRunningGoals: number
  queueBudget: Limits
  prices: Prices
}

export interface Situation {
  goals: readonly Goal[]
  /** Whether a DSH is working on the goal, or is about to again. */
  isAttended(goal: Goal): boolean
  language: Language
  now: number
}

export interface QueuePlan {
  start: Goal[]
  /** All that wait, if only the budget keeps the first from starting. */
  heldByBudget: Goal[]
  /** Nothing runs or waits, and these have had their turn since that was last told. */
  toSumUp: Goal[]
}

export function planQueue({ goals: all, isAttended, language, now }: Situation, settings: QueueSettings): QueuePlan {
  const goals = all.filter(({ queue }) => queue && !queue.isAlone)
  const line = inLine(goals)
  const waiting = new Set(line)
  const running = goals.filter(
    (goal) => !waiting.has(goal) && ['moving', 'waiting'].includes(TRAITS[goal.state.reason].tone) && isAttended(goal),
  )
  const next = line.slice(0, Math.max(0, settings.maxRunningGoals - running.length))
  const isSpent =
    next.length > 0 && hasSpent(goals, queueBudgetOf(settings.queueBudget, language), settings.prices, now)
  const toldAt = Math.max(0, ...goals.map(({ queue }) => (queue?.news?.kind === 'dry' ? queue.news.at : 0)))
  const isDry = line.length + running.length === 0 && !goals.some(({ branch, ended }) => ended && branch?.isPending)
  const untold = goals.filter(({ queue, state }) => (queue?.dequeuedAt ?? 0) > toldAt && state.reason !== 'discarded')
  return { start: isSpent ? [] : next, heldByBudget: isSpent ? line : [], toSumUp: isDry ? untold : [] }
}

function queueBudgetOf(limits: Limits, language: Language): Budget {
  const { money, unpricedTokens } = defaultLimitIn(language)
  return budgetOf(limits, {
    money: { ...money, amount: money.amount * GOALS_A_DAY },
    unpricedTokens: unpricedTokens * GOALS_A_DAY,
  })
}

/** The hour in which the last 24 began counts whole. */
function hasSpent(goals: readonly Goal[], budget: Budget, prices: Prices, now: number): boolean {
  const firstHour = Math.floor(now / HOUR_MS) - QUEUE_BUDGET_HOURS
  const tallies = goals
    .flatMap(({ queue }) => Object.entries(queue?.spentByHour ?? {}))
    .flatMap(([hour, metered]) => (Number(hour) >= firstHour ? Object.values(metered) : []))
  const spend = addUp(Object.fromEntries(tallies.entries()), prices)
  // Money alone would never stop a model that has no price.
  const fallback =
    budget.money && budgetOf({ keepsDefault: true }, { money: budget.money, unpricedTokens: UNPRICED_TOKENS })
  return [budget, fallback].some((each) => each && reachedLimits(spend, each, now, now).length > 0)
}

const UNPRICED_TOKENS = defaultLimitIn('en').unpricedTokens * GOALS_A_DAY
