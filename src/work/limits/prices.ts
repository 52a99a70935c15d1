import { z } from 'zod'
import type { Route, Tokens } from '../../platform/host/loop/usage.ts'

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
export function costOf(
  request: Route & { time: number },
  tokens: Tokens,
  currency: Currency,
  own: Prices,
): number | undefined {
  const rates = own[nameOf(request)]?.[currency] ?? own[request.model]?.[currency]
  if (rates) return at(rates, tokens)
  const peak = DEEPSEEK_PROVIDERS.includes(request.provider) ? DEEPSEEK_PEAK[request.model]?.[currency] : undefined
  return peak && at(peak, tokens) * (isPeak(request.time) ? 1 : 0.5)
}

export function hasPrice(route: Route, currency: Currency, own: Prices): boolean {
  return costOf({ ...route, time: 0 }, { input: 0, cached: 0, output: 0 }, currency, own) !== undefined
}

function at({ input, cached = input, output }: Rates, tokens: Tokens): number {
  return (tokens.input * input + tokens.cached * cached + tokens.output * output) / 1e6
}
