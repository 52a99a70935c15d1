// What the Driver's row knows of a goal, for the rows that show it.
import type { Context } from '../platform/host/types.ts'
import type { AccountView } from '../wire/goalbar/wire.ts'
import type { Language } from '../wire/language.ts'
import type { Account } from '../wire/report/goal-record.ts'
import type { Subject } from './proposals.ts'

export const GOAL_ACCOUNTS = 'loopxGoalAccounts'

export interface GoalAccounts {
  /** Numbers and codes alone. Undefined before the conversation's first goal. */
  view(subject: Subject): AccountView | undefined
  /** With the check's command as it was typed, which is still to be redacted. */
  forRecord(subject: Subject): Account | undefined
  /** Whole lines, whose only text of the project is redacted. */
  describe(subject: Subject, language: Language): Promise<string[]>
  /** As `/loopx-check` and `/loopx-budget` do, with their answers and their refusals. */
  set(term: 'check' | 'budget', sessionId: string, typed: string): string
}

/** Undefined while the Driver's row is off. */
export function goalAccounts(ctx: Context): GoalAccounts | undefined {
  return ctx.get(GOAL_ACCOUNTS) as GoalAccounts | undefined
}
