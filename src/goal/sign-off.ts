// What the person does with a goal whose work has ended: have it proved again, accept it, or discard it.
import { personLanguage } from '../platform/system/language.ts'
import { branchNameOf } from '../wire/branches/branch.ts'
import { BRANCH_WORDS } from '../wire/branches/words.ts'
import { Failure } from '../wire/failure.ts'
import { type Refusal, translated } from '../wire/language.ts'
import { isProving } from '../wire/reasons/table.ts'
import { WORDS as REPORT_WORDS, verdictOf } from '../wire/report/words.ts'
import { type Goal, hasCopy } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { recordOf } from './record.ts'

/** What the Driver's row can do with a check. */
export interface ProofOffers {
  /** Runs the proof again on the files as they are, and records it. */
  recheck(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<void>
  /** The first word of a check, if the conversation's shell has no such command. */
  findMissingCommand(keeper: GoalKeeper, command: string): Promise<string | undefined>
}

/** What it can do with a goal's branch. Each resolves with what to tell the person, and refuses with a Failure. */
export interface BranchOffers {
  /** With `resolves`, a conflict goes to the agent. */
  accept(keeper: GoalKeeper, resolves: boolean): Promise<string>
  discard(goal: Goal): Promise<string>
}

const en = {
  noGoal: ['This conversation has had no goal.', 'Type /loopx and a task to start one.'] as Refusal,
  notEnded: [
    "The goal's work is not finished, so nothing was changed.",
    '/loopx-status says what it needs.',
  ] as Refusal,
  busy: ['The agent or the check is running, so nothing was changed.', 'Try again when it has ended.'] as Refusal,
  driverOff: ['The loopx-driver row is off, and it runs goals.', 'Enable it, or correct its settings.'] as Refusal,
  interrupted: 'The proof was interrupted, and the verdict is as it was.',
  accepted: 'You accepted the goal. Its verdict and its findings stay in the report.',
}

const WORDS = translated(en, {
  noGoal: ['此对话还没有目标。', '输入 /loopx 和任务即可开始。'],
  notEnded: ['目标的工作尚未完成，未作更改。', '/loopx-status 会说明它需要什么。'],
  busy: ['智能体或验收命令正在运行，未作更改。', '请在其结束后重试。'],
  driverOff: ['目标由 loopx-driver 运行，而它已关闭。', '请启用它，或更正其设置。'],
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

export async function accept(
  keeper: GoalKeeper,
  branches: BranchOffers | undefined,
  { goalSeq, resolves }: { goalSeq: number | undefined; resolves: boolean },
): Promise<string> {
  const words = WORDS[personLanguage()]
  const goal = chosenGoal(keeper, goalSeq)
  const merges = hasCopy(goal) && goal.seq === keeper.goal?.seq
  // After a merge the check may fail, and the person may take that too.
  if (merges ? goal.ended?.how !== 'done' : goal.state.reason !== 'done')
    throw new Failure('goal_not_finished', ...words.notEnded)
  if (merges) return offered(branches).accept(keeper, resolves)
  if (goal.branch && !goal.branch.isMerged && !hasCopy(goal))
    throw new Failure(
      'accept_refused',
      ...BRANCH_WORDS[words.language].refusals.copyRemoved(branchNameOf(goal.branch.id)),
    )
  if (!recordOf(goal, 'here').acceptedAt) keeper.decree(goal, { type: 'accepted' })
  return words.accepted
}

export async function discard(goal: Goal | undefined, branches: BranchOffers | undefined): Promise<string> {
  const { refusals } = BRANCH_WORDS[personLanguage()]
  if (!goal?.branch) throw new Failure('discard_refused', ...refusals.noBranch)
  if (goal.branch.isMerged) throw new Failure('discard_refused', ...refusals.alreadyMerged)
  return offered(branches).discard(goal)
}

export function offered<T>(offers: T | undefined): T {
  if (offers) return offers
  throw new Failure('driver_off', ...WORDS[personLanguage()].driverOff)
}
