// While a goal waits for its folder it gets no turn and no request, and the person's messages are not its work.
import { waitsForFolder } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import type { EndCause } from '../../goal/steps.ts'
import { addStepNotices, type Notice } from '../../platform/host/loop/activity.ts'
import { isTyped } from '../../platform/host/loop/messages.ts'
import { refuseRequests } from '../../platform/host/loop/requests.ts'
import type { Context } from '../../platform/host/types.ts'
import { isWoken } from '../../turns/history.ts'

const NOT_ITS_TURN: Notice = {
  summary: 'The goal waits for its folder',
  text: "Another goal is working in this folder. This conversation's goal waits, and goes on by itself later: do not set it up or work on it now, whatever the messages above say. Deal only with the person's latest message.",
}

export function holdForFolders(ctx: Context, goals: Goals): void {
  ctx.effect(() =>
    goals.gate.addCheck({
      // Last: a goal that needs the person says so, and takes no place in the line.
      order: 100,
      objection({ id }) {
        const keeper = goals.keeperOf(id)
        return keeper && goals.folders.claim(keeper)
      },
    }),
  )
  // By now the turn's messages are in the conversation, so none is lost.
  refuseRequests(ctx, (id, purpose) => {
    const keeper = goals.keeperOf(id)
    if (purpose === 'session-title' || !keeper || !waitsForFolder(keeper.goal)) return undefined
    if (!isBirthTurn(keeper) && !isWokenForGoal(keeper)) return undefined
    if (purpose === undefined) keeper.conversation.endTurn('folder-taken' satisfies EndCause)
    return "Another goal is working in the goal's folder."
  })
  addStepNotices(ctx, async ({ agent }, entering) => {
    const keeper = goals.keeperOf(agent.id)
    if (!keeper || !waitsForFolder(keeper.goal) || isBirthTurn(keeper)) return undefined
    return entering.some(({ source }) => isTyped(source)) ? NOT_ITS_TURN : undefined
  })
}

function isBirthTurn({ goal, conversation }: GoalKeeper): boolean {
  return goal?.phase === 'setting_up' && goal.startedAt === conversation.history.open?.start.time
}

/** For a job or a subagent that has ended. Once the person has chatted, that may be one of their own. */
function isWokenForGoal({ goal, conversation: { history } }: GoalKeeper): boolean {
  const hasChatted = history.said.some(({ time }) => time >= (goal?.folderWaits.at(-1)?.from ?? 0))
  return history.open !== undefined && isWoken(history.open) && !hasChatted
}
