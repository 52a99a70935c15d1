import type { Tokens, Usage } from '../../platform/host/loop/usage.ts'
import { deadlineOf, type Limits } from './limits.ts'
import { type Currency, costOf, nameOf, type Prices } from './prices.ts'

export interface Spend extends Tokens {
  total: number
  requests: number
  /** What the requests that have a price cost, and the models that have none. */
  money: Record<Currency, { amount: number; unpriced: Set<string> }>
  /** How many requests to each model reported no usage. */
  unreported: Map<string, number>
  /** Models of which nothing is known, so that no estimate stands in for those requests. */
  uncounted: Set<string>
}

const totalOf = ({ input, cached, output }: Tokens): number => input + cached + output

/** A request with no usage is never free: it counts as the largest that its model did report. */
export function addUp(requests: readonly Usage[], prices: Prices): Spend {
  const largest = new Map<string, Tokens>()
  for (const { tokens, ...route } of requests) {
    const known = largest.get(nameOf(route))
    if (tokens && (!known || totalOf(tokens) > totalOf(known))) largest.set(nameOf(route), tokens)
  }
  const money = { usd: { amount: 0, unpriced: new Set<string>() }, cny: { amount: 0, unpriced: new Set<string>() } }
  const spend: Spend = {
    input: 0,
    cached: 0,
    output: 0,
    total: 0,
    requests: requests.length,
    money,
    unreported: new Map(),
    uncounted: new Set(),
  }
  for (const request of requests) {
    const name = nameOf(request)
    if (!request.tokens) spend.unreported.set(name, (spend.unreported.get(name) ?? 0) + 1)
    const tokens = request.tokens ?? largest.get(name)
    if (tokens) add(spend, request, tokens, prices)
    else spend.uncounted.add(name)
  }
  return spend
}

function add(spend: Spend, request: Usage, tokens: Tokens, prices: Prices): void {
  for (const kind of ['input', 'cached', 'output'] as const) spend[kind] += tokens[kind]
  spend.total += totalOf(tokens)
  for (const currency of ['usd', 'cny'] as const) {
    const cost = costOf(request, tokens, currency, prices)
    if (cost === undefined) spend.money[currency].unpriced.add(nameOf(request))
    else spend.money[currency].amount += cost
  }
}

/** A limit that cannot be counted holds the goal, as one that is reached does. */
export function budgetObjection(
  spend: Spend,
  limits: Limits,
  goalStartedAt: number,
  now: number,
): 'budget_limit' | 'budget_unknown' | undefined {
  const { tokens, money } = limits
  const spent = money && spend.money[money.currency]
  const reached = [
    tokens !== undefined && spend.total >= tokens,
    money && spent && spent.amount >= money.amount,
    now >= (deadlineOf(limits, goalStartedAt) ?? Number.POSITIVE_INFINITY),
  ]
  if (reached.some(Boolean)) return 'budget_limit'
  const unknown = ((tokens || money) && spend.uncounted.size > 0) || (spent && spent.unpriced.size > 0)
  return unknown ? 'budget_unknown' : undefined
}
