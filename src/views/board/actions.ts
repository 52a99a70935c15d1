// Each action of the page runs alone, and only on the goal that was shown.
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Refusal, ShownGoal } from '../../wire/board/wire.ts'
import { asFailure } from '../../wire/failure.ts'
import { failureLine } from '../../wire/failure-line.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'

export type Result<T> = { value: T } | { refused: Refusal }

export const STALE = { refused: 'stale' } as const

export class Actions {
  readonly #goals: Pick<Goals, 'record' | 'keeperOf'>
  readonly #underWay = new Set<string>()

  constructor(goals: Pick<Goals, 'record' | 'keeperOf'>) {
    this.#goals = goals
  }

  /** For what needs no live conversation. A failure becomes its line. */
  async onRecord<T>(shown: ShownGoal, act: (record: GoalRecord) => Promise<Result<T>>): Promise<Result<T>> {
    const record = await this.#goals.record(shown.sessionId, shown.goalSeq)
    if (record?.goalId !== shown.goalId) return STALE
    return act(record).catch((error: unknown) => ({
      refused: { line: failureLine(asFailure(error), personLanguage()) },
    }))
  }

  /** For what can be done to an earlier goal of an open conversation too. */
  onGoal<T>(shown: ShownGoal, act: (keeper: GoalKeeper, goalSeq: number) => Promise<Result<T>>): Promise<Result<T>> {
    return this.onRecord(shown, async ({ sessionId, goalSeq }) => {
      const keeper = this.#goals.keeperOf(sessionId)
      if (!keeper || keeper.conversation.ownership.isLost()) return STALE
      if (this.#underWay.has(sessionId)) return { refused: 'busy' }
      this.#underWay.add(sessionId)
      return act(keeper, goalSeq).finally(() => this.#underWay.delete(sessionId))
    })
  }

  onPresentGoal<T>(shown: ShownGoal, act: (keeper: GoalKeeper) => Promise<Result<T>>): Promise<Result<T>> {
    return this.onGoal(shown, async (keeper, goalSeq) => (keeper.goal?.seq === goalSeq ? act(keeper) : STALE))
  }
}
