// What a goal's requests add up to, in tokens and in money, and whether that is within its budget.
import { z } from 'zod'
import type { Route, Tokens } from '../platform/host/loop/requests.ts'
import type { AccountView, ReachedLimit } from '../wire/goalbar/wire.ts'
import { type Budget, deadlineOf } from './limits.ts'

export type Currency = 'usd' | 'cny'

const perMillion = z.number().nonnegative()
const Rates = z.strictObject({ input: perMillion, cached: perMillion.optional(), output: perMillion })
type Rates = z.infer<typeof Rates>

/** The person's own, by `provider/model` or by model alone. */
export const Prices = z.record(z.string(), z.strictObject({ usd: Rates.optional(), cny: Rates.optional() }))
export type Prices = z.infer<typeof Prices>

export const PRICES_AS_OF = '2026-12-08'

const FLASH = { usd: { input: 0.3, cached: 0.006, output: 1.2 }, cny: { input: 2, cached: 0.04, output: 8 } }
/** DeepSeek's own API at peak hours. A gateway that serves the same model has prices of its own. */
const DEEPSEEK_PEAK: Prices = {
  'deepseek-flash': FLASH,
  'deepseek-v4-flash': FLASH,
  'deepseek-v4-flash-vision-exp': FLASH,
  'deepseek-v4-pro': { usd: { input: 1.32, cached: 0.044, output: 3.96 }, cny: { input: 9, cached: 0.3, output: 27 } },
}
const DEEPSEEK_PROVIDERS = ['deepseek-official', 'deepseek-account']

/** Chinese holidays are off-peak too. They are not known here, so they count high. */
function isPeak(time: number): boolean {
  const date = new Date(time)
  const [day, hour] = [date.getUTCDay(), date.getUTCHours()]
  return day >= 1 && day <= 5 && ((hour >= 1 && hour < 4) || (hour >= 6 && hour < 10))
}

export const nameOf = ({ provider, model }: Route): string => `${provider}/${model}`

/** Undefined for a model with no price in this currency. */
function costOf(route: Route & { peak: boolean }, tokens: Tokens, currency: Currency, own: Prices): number | undefined {
  const at = ({ input, cached = input, output }: Rates): number =>
    (tokens.input * input + tokens.cached * cached + tokens.output * output) / 1e6
  const rates = own[nameOf(route)]?.[currency] ?? own[route.model]?.[currency]
  if (rates) return at(rates)
  const peak = DEEPSEEK_PROVIDERS.includes(route.provider) ? DEEPSEEK_PEAK[route.model]?.[currency] : undefined
  return peak && at(peak) * (route.peak ? 1 : 0.5)
}

export function hasPrice(route: Route, currency: Currency, own: Prices): boolean {
  return costOf({ ...route, peak: true }, NO_TOKENS, currency, own) !== undefined
}

/** The requests to one model at one tariff. They are priced when they are read, so a price that is added covers them. */
interface Tally extends Route {
  peak: boolean
  requests: number
  /** With no usage, and no estimate either. */
  unreported: number
  estimated: number
  tokens: Tokens
  largest: Tokens
}
export type Metered = Record<string, Tally>

const NO_TOKENS: Tokens = { input: 0, cached: 0, output: 0 }
const totalOf = ({ input, cached, output }: Tokens): number => input + cached + output
const larger = (a: Tokens, b: Tokens): Tokens => (totalOf(b) > totalOf(a) ? b : a)
const plus = (a: Tokens, b: Tokens, times = 1): Tokens => ({
  input: a.input + b.input * times,
  cached: a.cached + b.cached * times,
  output: a.output + b.output * times,
})

export interface SpentRequest extends Route {
  time: number
  tokens?: Tokens | undefined
  /** It reported no usage, so its `tokens` are our estimate. */
  estimated?: true | undefined
}

export function withRequest(metered: Metered, request: SpentRequest): Metered {
  const { provider, model, time, tokens = NO_TOKENS } = request
  const peak = isPeak(time)
  const key = `${nameOf(request)} ${peak}`
  const before = metered[key] ?? { requests: 0, unreported: 0, estimated: 0, tokens: NO_TOKENS, largest: NO_TOKENS }
  const tally = {
    provider,
    model,
    peak,
    requests: before.requests + 1,
    unreported: before.unreported + (request.tokens ? 0 : 1),
    estimated: before.estimated + (request.tokens && request.estimated ? 1 : 0),
    tokens: plus(before.tokens, tokens),
    largest: larger(before.largest, tokens),
  }
  return { ...metered, [key]: tally }
}

export interface Spend extends Tokens {
  total: number
  requests: number
  /** What the requests that have a price cost, and the models that have none with their tokens. */
  money: Record<Currency, { amount: number; unpriced: Set<string>; unpricedTokens: number }>
  /** How many requests to each model reported no usage: those that were `estimated` then, and the others. */
  estimated: Map<string, number>
  unreported: Map<string, number>
  /** Models of which nothing is known, so that no estimate stands in for those requests. */
  uncounted: Set<string>
}

/** A request with no tokens is never free: it counts as the largest of its model. */
export function addUp(metered: Metered, prices: Prices): Spend {
  const nothing = () => ({ amount: 0, unpriced: new Set<string>(), unpricedTokens: 0 })
  const money = { usd: nothing(), cny: nothing() }
  const unsure = { estimated: new Map(), unreported: new Map(), uncounted: new Set<string>() }
  const spend: Spend = { ...NO_TOKENS, total: 0, requests: 0, money, ...unsure }
  for (const [name, tallies] of Map.groupBy(Object.values(metered), nameOf)) {
    const largest = tallies.map((tally) => tally.largest).reduce(larger)
    for (const tally of tallies) {
      spend.requests += tally.requests
      for (const kind of ['estimated', 'unreported'] as const)
        if (tally[kind] > 0) spend[kind].set(name, (spend[kind].get(name) ?? 0) + tally[kind])
      if (totalOf(largest) > 0) add(spend, tally, plus(tally.tokens, largest, tally.unreported), prices)
      else spend.uncounted.add(name)
    }
  }
  return spend
}

function add(spend: Spend, tally: Tally, tokens: Tokens, prices: Prices): void {
  Object.assign(spend, plus(spend, tokens), { total: spend.total + totalOf(tokens) })
  for (const currency of ['usd', 'cny'] as const) {
    const cost = costOf(tally, tokens, currency, prices)
    const money = spend.money[currency]
    if (cost === undefined) {
      money.unpriced.add(nameOf(tally))
      money.unpricedTokens += totalOf(tokens)
    } else money.amount += cost
  }
}

/** Its limits under the names that they have on the wire. */
export function viewOfBudget(budget: Budget, goalStartedAt: number): AccountView['budget'] {
  const { tokens, byDefault, money = byDefault?.money } = budget
  return {
    tokens,
    ...(money && { [money.currency]: money.amount }),
    deadline: deadlineOf(budget, goalStartedAt),
    ...(byDefault && { unpricedTokens: byDefault.unpricedTokens }),
    ...(byDefault && !byDefault.isRaised && { isDefault: true }),
  }
}

export function reachedLimits(spend: Spend, budget: Budget, goalStartedAt: number, now: number): ReachedLimit[] {
  const limits = viewOfBudget(budget, goalStartedAt)
  const counts: [ReachedLimit['kind'], number][] = [
    ['tokens', spend.total],
    ['usd', spend.money.usd.amount],
    ['cny', spend.money.cny.amount],
    ['unpricedTokens', spend.money[budget.byDefault?.money.currency ?? 'usd'].unpricedTokens],
    ['deadline', now],
  ]
  return counts.flatMap(([kind, count]): ReachedLimit[] => {
    const limit = limits[kind]
    if (limit === undefined || count < limit) return []
    // Twice the limit, or more where the last requests went so far over that this would leave little.
    return [kind === 'deadline' ? { kind, limit } : { kind, limit, raiseTo: limit * (Math.round(count / limit) + 1) }]
  })
}

/** A limit of the person's that cannot be counted holds the goal, as one that is reached does. The default never does. */
export function budgetObjection(
  spend: Spend,
  budget: Budget,
  goalStartedAt: number,
  now: number,
): 'budget_limit' | 'budget_unknown' | undefined {
  if (reachedLimits(spend, budget, goalStartedAt, now).length > 0) return 'budget_limit'
  const { tokens, money } = budget
  const isUnpriced = money && spend.money[money.currency].unpriced.size > 0
  return ((tokens || money) && spend.uncounted.size > 0) || isUnpriced ? 'budget_unknown' : undefined
}
