// `loopx-goal` rings when it misses the goal's files, and after each change, which the same command may go on to remove.
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { rootIdOf } from '../../platform/host/loop/agents.ts'
import { duringCommands } from '../../platform/host/loop/tool-calls.ts'
import { sayFailure } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import { bellOf, listen } from '../../platform/loopx/bell.ts'
import type { GoalJudge } from './goal-driver.ts'
import { pinProposedCheck } from './progress.ts'

export const loopxFolderOf = ({ conversation, reader, goal }: GoalKeeper): string =>
  conversation.history.root ?? (goal?.plan && goal.loopx?.cwd) ?? reader.project.cwd

export function answerBell(ctx: Context, goals: Goals, judge: Pick<GoalJudge, 'takeExplanations'>): void {
  async function answer(keeper: GoalKeeper, signal: AbortSignal): Promise<void> {
    await keeper.copier.restore()
    await goals.watchOf(keeper.conversation.id)?.lookNow()
    await pinProposedCheck(keeper)
    await judge.takeExplanations(keeper, signal)
  }

  duringCommands(ctx, async (agent, ended) => {
    const keeper = goals.keeperOf(rootIdOf(ctx, agent.session))
    if (!keeper?.conversation.history.activated) return
    await listen(bellOf(loopxFolderOf(keeper), keeper.conversation.id), ended, () =>
      answer(keeper, ended).catch((error: unknown) => {
        if (!ended.aborted) sayFailure("Keeping the goal's plan", error)
      }),
    )
  })
}
