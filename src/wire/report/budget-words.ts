// A budget's limits in words, and which of them is reached. The page, the status, the report and alerts share them.

import { formatDate, formatMoney, formatTokens, UNIT_MS } from '../format.ts'
import type { AccountView, ReachedLimit } from '../goalbar/wire.ts'
import { type Language, translated } from '../language.ts'

type BudgetView = AccountView['budget']

/** What one click gives a goal whose deadline has passed. */
export const MORE_TIME_MS = UNIT_MS.hour

const en = {
  comma: ', ',
  and: ', and ',
  until: (time: string) => `until ${time}`,
  split: (money: string, tokens: string) => `${money}, and ${tokens} for models with no price`,
  asDefault: (limits: string) => `${limits} (the default)`,
  unpriced: (tokens: string) => `${tokens} for models with no price`,
  reached: (limit: string, isDefault: boolean) => `the ${isDefault ? 'default ' : ''}limit of ${limit} is reached`,
  passed: (time: string) => `the deadline, ${time}, has passed`,
  usedUp: (how: string) => `The goal's budget is used up: ${how}. Raise it with /loopx-budget to go on.`,
}

const BUDGET_WORDS = translated(en, {
  comma: '，',
  and: '，且',
  until: (time) => `截至 ${time}`,
  split: (money, tokens) => `${money}，没有价格的模型另计 ${tokens}`,
  asDefault: (limits) => `${limits}（默认）`,
  unpriced: (tokens) => `${tokens}（没有价格的模型）`,
  reached: (limit, isDefault) => `已达到${isDefault ? '默认' : ''}上限 ${limit}`,
  passed: (time) => `已过截止时间 ${time}`,
  usedUp: (how) => `目标的预算已用完：${how}。用 /loopx-budget 提高预算即可继续。`,
})

export function formatLimit(kind: ReachedLimit['kind'], limit: number, language: Language): string {
  if (kind === 'deadline') return formatDate(limit, language, 'dayWithZone')
  return kind === 'usd' || kind === 'cny' ? formatMoney(limit, kind) : `${formatTokens(limit, language)} tokens`
}

/** Empty where there are none. */
export function describeBudget(budget: BudgetView, language: Language): string {
  const words = BUDGET_WORDS[language]
  const limit = (kind: ReachedLimit['kind']): string =>
    budget[kind] === undefined ? '' : formatLimit(kind, budget[kind], language)
  const money = limit('usd') || limit('cny')
  const amounts = budget.unpricedTokens === undefined ? money : words.split(money, limit('unpricedTokens'))
  return [
    limit('tokens'),
    budget.isDefault ? words.asDefault(amounts) : amounts,
    budget.deadline !== undefined && words.until(limit('deadline')),
  ]
    .filter(Boolean)
    .join(words.comma)
}

/** One clause for each limit that is reached. Empty where none is. */
export function describeReached({ reached = [], isDefault }: BudgetView, language: Language): string {
  const words = BUDGET_WORDS[language]
  const clauses = reached.map(({ kind, limit }) => {
    const shown = formatLimit(kind, limit, language)
    if (kind === 'deadline') return words.passed(shown)
    return words.reached(kind === 'unpricedTokens' ? words.unpriced(shown) : shown, isDefault === true)
  })
  return clauses.join(words.and)
}

export interface Accounted {
  account?: Pick<AccountView, 'budget'> | undefined
}

/** What stands in for the hint of `budget_limit`. Undefined for any other state. */
export function hintAtLimit(state: string, { account }: Accounted, language: Language): string | undefined {
  const how = state === 'budget_limit' && account && describeReached(account.budget, language)
  return how ? BUDGET_WORDS[language].usedUp(how) : undefined
}
