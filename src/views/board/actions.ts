// Each action of the page runs alone, and only on the goal that was shown.
import type { GoalRecords } from '../../goal/keeper.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import type { Refusal, ShownGoal } from '../../wire/board/wire.ts'
import { asFailure } from '../../wire/failure.ts'
import { failureLine } from '../../wire/failure-line.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'

export type Result<T> = { value: T } | { refused: Refusal }

export const STALE = { refused: 'stale' } as const

export class Actions {
  readonly #gate: Pick<Gate, 'get'>
  readonly #records: Pick<GoalRecords, 'of'>
  readonly #underWay = new Set<string>()

  constructor(gate: Pick<Gate, 'get'>, records: Pick<GoalRecords, 'of'>) {
    this.#gate = gate
    this.#records = records
  }

  /** For what needs no live conversation. A failure becomes its line. */
  async onRecord<T>(shown: ShownGoal, act: (record: GoalRecord) => Promise<Result<T>>): Promise<Result<T>> {
    const record = this.#records.of(shown.sessionId)
    if (record?.goalId !== shown.goalId || record.goalSeq !== (shown.goalSeq ?? record.goalSeq)) return STALE
    return act(record).catch((error: unknown) => ({
      refused: { line: failureLine(asFailure(error), personLanguage()) },
    }))
  }

  onGoal<T>(shown: ShownGoal, act: (conversation: Conversation) => Promise<Result<T>>): Promise<Result<T>> {
    return this.onRecord(shown, async ({ sessionId }) => {
      const conversation = this.#gate.get(sessionId)
      if (!conversation || conversation.ownership.isLost()) return STALE
      if (this.#underWay.has(sessionId)) return { refused: 'busy' }
      this.#underWay.add(sessionId)
      return act(conversation).finally(() => this.#underWay.delete(sessionId))
    })
  }
}
