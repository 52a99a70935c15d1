// Which goal a conversation has, and whether it is the one to drive it.
import { isDamaged } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { noteBinding, notePause } from '../../goal/life.ts'
import type { Goals } from '../../goal/service.ts'
import type { EndCause } from '../../goal/steps.ts'
import type { Pair } from '../../platform/loopx/ask.ts'
import { endGoal } from '../../platform/loopx/goal.ts'
import { hasRegistry, readRegisteredGoal, watchRevision } from '../../platform/loopx/registry.ts'
import type { Hold } from '../../turns/proposals.ts'
import { Failure } from '../../wire/failure.ts'
import { unfinishedIn } from '../../wire/report/report.ts'

/** The wait for a goal whose files went while LoopX was being asked. */
const REMOVED_AGAIN_MS = 5000

/** What holds the present goal whatever LoopX says. */
export function findObstacle({ goal, conversation: { history } }: GoalKeeper): Hold | undefined {
  if (!goal || goal.ended) return undefined
  if (isDamaged(goal)) return { reason: 'record_damaged' }
  const isBack = (): boolean => (history.root ?? goal.project) === goal.project
  if (isBack()) return undefined
  const message = "The conversation has left the goal's folder, where its work, its check and its checkpoints belong."
  const failure = new Failure(
    'conversation_moved',
    message,
    'Move it back, or type /loopx-cancel and start the goal here.',
  )
  return { reason: 'folder_refused', failure, changed: async () => isBack() }
}

/** We ended the turn that was to set the goal up. */
export function wasSetUpCut({ goal, conversation: { history } }: GoalKeeper, cause: EndCause): boolean {
  const { ending } = history.last ?? {}
  return goal?.phase === 'setting_up' && ending?.kind === 'ended-by-us' && ending.cause === cause
}

/** For a conversation that LoopX does not bind to its goal. A turn that failed or was cut is resumed first, and may yet plan. */
export async function goesWithoutPlan(keeper: GoalKeeper, findsWork: () => Promise<boolean>): Promise<boolean> {
  const { goal, conversation } = keeper
  const ending = conversation.history.last?.ending.kind
  const mayHaveWorked = goal?.phase === 'setting_up' && ending !== 'cut' && ending !== 'error'
  if (mayHaveWorked && (await findsWork())) keeper.record(goal, { type: 'unplanned' })
  const { isUnplanned, loopx, ended } = keeper.goal ?? {}
  return isUnplanned === true && !loopx && (!ended || ended.how === 'done')
}

export async function findOwnGoal(keeper: GoalKeeper, signal: AbortSignal): Promise<Pair | Hold> {
  const { reader, conversation, copier, goal } = keeper
  const isAtRest = goal?.ended && goal.undosSettled === goal.undos.length
  if (isAtRest && (await copier.isLost())) return { reason: 'done' }
  await copier.restore()
  // Each watch is set before LoopX is asked, so that a change made meanwhile is seen.
  const rebound = await reader.watchBinding()
  const binding = await reader.binding()
  signal.throwIfAborted()
  if (binding.status === 'ambiguous') return { reason: 'binding_ambiguous', changed: rebound }
  if (binding.status === 'missing') return withoutBinding(keeper)

  const pair = { goalId: binding.goalId, agentId: binding.agentId }
  const whose = await noteBinding(keeper, pair)
  // The command was cut short, or the goal's own set-up bound it afterwards.
  if (whose === 'cancelled') await endGoal(reader.project, pair, conversation.id)
  return whose === 'present' ? pair : withoutGoal(keeper)
}

/**
 * A way to ask, with no process, whether another conversation has the goal: one that is bound to it too, and is in a
 * turn of it or invoked /loopx later. LoopX does not record who bound last.
 */
export async function watchRivals(goals: Goals, keeper: GoalKeeper, { goalId }: Pair): Promise<() => boolean> {
  const { id, history } = keeper.conversation
  const threads = (await readRegisteredGoal(keeper.reader.project.cwd, goalId))?.threads ?? []
  const others = threads.map(({ threadId }) => threadId).filter((threadId) => threadId !== id)
  const glances = await Promise.all(others.map((other) => goals.glanceAt(other)))
  const invokedLater = (glance: (typeof glances)[number]): boolean => {
    const goal = glance()
    return goal?.loopx?.goalId === goalId && goal.invokedAt > (history.invoked?.time ?? 0)
  }
  return () => others.some((other) => goals.keeperOf(other)?.inUnattendedTurn) || glances.some(invokedLater)
}

/** The files of a goal that cannot be set up again may yet come back, as after `git stash --all`. */
async function withoutBinding(keeper: GoalKeeper): Promise<Hold> {
  if (await keeper.copier.isLost()) return { reason: 'goal_files_missing', until: Date.now() + REMOVED_AGAIN_MS }
  const { loopx, ended, progress } = keeper.goal ?? {}
  const hasWork = loopx && !ended && (!progress || unfinishedIn(progress) > 0)
  const watch = hasWork ? await watchRevision(loopx.cwd) : undefined
  const isVanished = watch && loopx && !(await hasRegistry(loopx.cwd))
  notePause(keeper, isVanished ? 'goal_files_missing' : 'no_goal')
  return isVanished ? { reason: 'goal_files_missing', changed: watch.changed } : withoutGoal(keeper)
}

function withoutGoal({ goals, conversation: { history } }: GoalKeeper): Hold {
  const cancelledSeq = Math.max(-1, ...goals.map(({ ended }) => (ended?.how === 'cancelled' ? ended.seq : -1)))
  return {
    reason: cancelledSeq >= (history.invoked?.seq ?? 0) ? 'cancelled' : 'no_goal',
    abandonsLastTurn: history.last !== undefined && cancelledSeq >= history.last.start.seq,
  }
}
