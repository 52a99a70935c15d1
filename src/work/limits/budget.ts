// Holds a goal to its budget, before each automatic turn and before each request in one.
import { z } from 'zod'
import { type Limits, withLimits } from '../../goal/limits.ts'
import { objectionOfBudget } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { meansNoBudget, readBudget } from '../../goal/typed/budget.ts'
import type { Context } from '../../platform/host/types.ts'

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

export function enforceBudget(ctx: Context, goals: Goals): void {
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
  ctx.effect(() =>
    goals.addStepCheck(({ workingGoal }) => workingGoal && objectionOfBudget(workingGoal) && { end: 'budget' }),
  )
}
