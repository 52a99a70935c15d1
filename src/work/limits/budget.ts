// Holds a goal to its budget, before each automatic turn and before each request in one.
import { z } from 'zod'
import { type Limits, parseLimits } from '../../goal/limits.ts'
import { objectionOfBudget } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import type { Context } from '../../platform/host/types.ts'

/** The `budget` setting. */
export const DefaultBudget = z
  .union([z.string(), z.number(), z.literal(false)])
  .nullish()
  .transform((typed, issues): Limits => {
    const text = String(typed || '').trim()
    const limits = /^(off|none|)$/i.test(text) ? {} : parseLimits(text, 0)
    if (!limits) issues.addIssue('expected a budget such as "2M tokens", "$5" or "8h"')
    return limits ?? {}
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
