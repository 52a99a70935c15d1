// What the person does with a goal whose work has ended: have it proved again, or accept it.
import { personLanguage } from '../platform/system/language.ts'
import { Failure } from '../wire/failure.ts'
import { type Refusal, translated } from '../wire/language.ts'
import { isProving } from '../wire/reasons/table.ts'
import { WORDS as REPORT_WORDS, verdictOf } from '../wire/report/words.ts'
import type { Goal } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { recordOf } from './record.ts'

/** What the Driver's row can do with a check. */
export interface ProofOffers {
  /** Runs the proof again on the files as they are, and records it. */
  recheck(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<void>
  /** The first word of a check, if the conversation's shell has no such command. */
  findMissingCommand(keeper: GoalKeeper, command: string): Promise<string | undefined>
}

const en = {
  noGoal: ['This conversation has had no goal.', 'Type /loopx and a task to start one.'] as Refusal,
  notEnded: [
    "The goal's work is not finished, so nothing was changed.",
    '/loopx-status says what it needs.',
  ] as Refusal,
  busy: ['The agent or the check is running, so nothing was changed.', 'Try again when it has ended.'] as Refusal,
  driverOff: ['The loopx-driver row is off, and it runs the proof.', 'Enable it, or correct its settings.'] as Refusal,
  interrupted: 'The proof was interrupted, and the verdict is as it was.',
  accepted: 'You accepted the goal. Its verdict and its findings stay in the report.',
}

const WORDS = translated(en, {
  noGoal: ['此对话还没有目标。', '输入 /loopx 和任务即可开始。'],
  notEnded: ['目标的工作尚未完成，未作更改。', '/loopx-status 会说明它需要什么。'],
  busy: ['智能体或验收命令正在运行，未作更改。', '请在其结束后重试。'],
  driverOff: ['验收由 loopx-driver 运行，而它已关闭。', '请启用它，或更正其设置。'],
  interrupted: '验收被打断，结论保持不变。',
  accepted: '你已接受此目标。其结论和发现仍保留在报告中。',
})

function chosenGoal({ goal, goals }: GoalKeeper, goalSeq: number | undefined): Goal {
  const chosen = goalSeq === undefined ? goal : goals.find(({ seq }) => seq === goalSeq)
  if (chosen) return chosen
  throw new Failure('goal_not_found', ...WORDS[personLanguage()].noGoal)
}

export async function recheck(
  keeper: GoalKeeper,
  proof: ProofOffers | undefined,
  goalSeq: number | undefined,
  cancelled: AbortSignal = new AbortController().signal,
): Promise<string> {
  const words = WORDS[personLanguage()]
  const { conversation } = keeper
  const goal = chosenGoal(keeper, goalSeq)
  if (conversation.agent.status === 'running' || isProving(keeper.status.reason) || conversation.ownership.isLost())
    throw new Failure('recheck_refused', ...words.busy)
  if (!['done', 'check_failed'].includes(goal.state.reason)) throw new Failure('goal_not_finished', ...words.notEnded)
  if (!proof) throw new Failure('recheck_refused', ...words.driverOff)

  const isThrough = await keeper.whileChecking(() =>
    conversation.whileIdle(async (held) => {
      const signal = AbortSignal.any([held, cancelled])
      await proof.recheck(keeper, goal, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error
      })
      return !signal.aborted
    }),
  )
  conversation.decideSoon()
  if (!isThrough) return words.interrupted
  return verdictOf(recordOf(chosenGoal(keeper, goal.seq), 'here'), REPORT_WORDS[words.language])
}

export function accept(keeper: GoalKeeper, goalSeq: number | undefined): string {
  const words = WORDS[personLanguage()]
  const goal = chosenGoal(keeper, goalSeq)
  if (goal.state.reason !== 'done') throw new Failure('goal_not_finished', ...words.notEnded)
  if (!recordOf(goal, 'here').acceptedAt) keeper.decree(goal, { type: 'accepted' })
  return words.accepted
}
