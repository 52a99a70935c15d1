import { z } from 'zod'
import { type Limits, withLimits } from '../../goal/limits.ts'
import { meansNoBudget, readBudget } from '../../goal/typed/budget.ts'

/** The `budget` setting. Unset, or with a time alone, it keeps the default limit. */
export const DefaultBudget = z
  .union([z.string(), z.number(), z.literal(false)])
  .nullish()
  .transform((typed, issues): Limits => {
    const text = String(typed ?? '').trim()
    if (typed === false || typed === 0 || meansNoBudget(text)) return {}
    const limits = text ? readBudget(text).limits : {}
    if (!limits) issues.addIssue('expected a budget such as "2M tokens", "$5", "8h" or "off"')
    return withLimits({ keepsDefault: true }, limits ?? {})
  })
