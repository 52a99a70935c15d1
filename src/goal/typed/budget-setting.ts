import { z } from 'zod'
import { type Limits, withLimits } from '../limits.ts'
import { meansNoBudget, readBudget } from './budget.ts'

/** Unset, or with a time alone, it keeps the default limit. */
function budgetSetting(expected: string, { takesTime }: { takesTime: boolean }) {
  return z
    .union([z.string(), z.number(), z.literal(false)])
    .nullish()
    .transform((typed, issues): Limits => {
      const text = String(typed ?? '').trim()
      if (typed === false || typed === 0 || meansNoBudget(text)) return {}
      const limits = text ? readBudget(text).limits : {}
      if (!limits || (limits.time && !takesTime)) issues.addIssue(`expected ${expected}`)
      return withLimits({ keepsDefault: true }, limits ?? {})
    })
}

export const DefaultBudget = budgetSetting('a budget such as "2M tokens", "$5", "8h" or "off"', { takesTime: true })

export const QueueBudget = budgetSetting('money or tokens, such as "$30" or "300M tokens", or "off"', {
  takesTime: false,
})
