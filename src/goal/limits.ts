// A budget, as it is stored and as it holds.

import { z } from 'zod'
import type { Language } from '../wire/language.ts'

const positive = z.number().positive()
const Money = z.object({ amount: positive, currency: z.enum(['usd', 'cny']) })

export const Limits = z.object({
  tokens: positive.optional(),
  money: Money.optional(),
  /**
   * The deadline `at`, or else a span or a time of day in minutes after midnight. Those two count from `since`, or from
   * the goal's start if that is later.
   */
  time: z
    .object({ since: z.number(), at: z.number().optional(), spanMs: positive.optional(), clock: z.number().optional() })
    .optional(),
  /** The goal's default limit holds too. */
  keepsDefault: z.literal(true).optional(),
})
export type Limits = z.infer<typeof Limits>

/** Each request counts against one of the two, so it can always be counted. */
export interface DefaultLimit {
  /** For the models that have a price in its currency. */
  money: z.infer<typeof Money>
  unpricedTokens: number
  isRaised?: true | undefined
}

/** All that holds a goal. `byDefault` never stands beside `tokens` or `money`. */
export interface Budget extends Limits {
  byDefault?: DefaultLimit | undefined
}

export function defaultLimitIn(language: Language): DefaultLimit {
  const money =
    language === 'zh' ? ({ amount: 70, currency: 'cny' } as const) : ({ amount: 10, currency: 'usd' } as const)
  return { money, unpricedTokens: 100_000_000 }
}

export function budgetOf(limits: Limits, defaultLimit: DefaultLimit | undefined): Budget {
  return limits.keepsDefault && defaultLimit ? { ...limits, byDefault: defaultLimit } : limits
}

/** A limit that is not named stays: raising the money must not lift the deadline. Money or tokens replace the default. */
export function withLimits(before: Limits, named: Limits): Limits {
  const { keepsDefault, ...limits } = { ...before, ...named }
  return keepsDefault && !limits.tokens && !limits.money ? { ...limits, keepsDefault } : limits
}

export function deadlineOf({ time }: Limits, goalStartedAt: number): number | undefined {
  if (!time || time.at !== undefined) return time?.at
  const from = Math.max(time.since, goalStartedAt)
  return time.clock === undefined ? from + (time.spanMs ?? 0) : nextTimeOfDay(time.clock, from)
}

/** On this machine's clock, `days` after the day of `from`. `minutes` may run on into the day after. */
export function timeOfDay(minutes: number, from: number, days = 0): number {
  return new Date(from).setHours(24 * days, minutes, 0, 0)
}

export function nextTimeOfDay(minutes: number, after: number): number {
  const today = timeOfDay(minutes, after)
  return today > after ? today : timeOfDay(minutes, after, 1)
}
