// Which goal a conversation has, and whether it is the one to drive it.
import { endGoal } from '../../platform/loopx/ending.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { hasRegistry, readRegisteredGoal } from '../../platform/loopx/registry.ts'
import { watchRevision } from '../../platform/loopx/revision.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { Pair } from '../../platform/loopx/types.ts'
import type { Gate } from '../../turns/gate.ts'
import { noteGoal } from '../../turns/goal-span.ts'
import type { Hold, Subject } from '../../turns/proposals.ts'

export async function findOwnGoal(subject: Subject, reader: GoalReader, signal: AbortSignal): Promise<Pair | Hold> {
  const { id } = subject
  // Each watch is set before LoopX is asked, so that a change made meanwhile is seen.
  const rebound = await reader.watchBinding()
  const binding = await reader.binding()
  signal.throwIfAborted()
  if (binding.status === 'ambiguous') return { reason: 'binding_ambiguous', changed: rebound }
  if (binding.status === 'missing') return (await vanishedGoal(subject)) ?? withoutGoal(subject)

  const { project } = reader
  const pair = { goalId: binding.goalId, agentId: binding.agentId }
  if (isCancelled(subject, pair)) {
    // The command was cut short, or the goal's own set-up bound it afterwards.
    await endGoal(project, pair, id)
    return withoutGoal(subject)
  }
  noteGoal(subject, { cwd: project.cwd, ...pair })
  return pair
}

/**
 * A way to ask, with no process, whether another conversation has the goal: one that is bound to it too, and is in a
 * turn of it or invoked /loopx later. LoopX does not record who bound last.
 */
export async function watchRivals(
  { id, history }: Subject,
  cwd: string,
  { goalId }: Pair,
  gate: Pick<Gate, 'glanceAt'>,
): Promise<() => boolean> {
  const others = ((await readRegisteredGoal(cwd, goalId))?.threads ?? []).filter(({ threadId }) => threadId !== id)
  return () =>
    others.some(({ threadId }) => {
      const { goal, working } = gate.glanceAt(threadId)
      return working || (goal?.goalId === goalId && (goal.invokedAt ?? 0) > (history.invoked?.time ?? 0))
    })
}

function isCancelled({ journal, history }: Subject, pair: Pair): boolean {
  const { cancelled } = journal.marks
  if (!cancelled) return false
  if (cancelled.goalId === undefined) return cancelled.seq >= history.typed.seq
  // LoopX's own way gives every goal of a folder one id, so there a later /loopx means it anew.
  return cancelled.goalId === pair.goalId && (isShortWay(pair) || cancelledSinceInvoked({ journal, history }))
}

function cancelledSinceInvoked({ journal, history }: Pick<Subject, 'journal' | 'history'>): boolean {
  return (journal.marks.cancelled?.seq ?? -1) >= (history.invoked?.seq ?? 0)
}

function withoutGoal(subject: Subject): Hold {
  subject.journal.noteGoal(undefined)
  return { reason: cancelledSinceInvoked(subject) ? 'cancelled' : 'no_goal' }
}

/** An unfinished goal whose files have gone, as after `git clean -x` or `git stash --all`, may come back. */
async function vanishedGoal({ journal }: Subject): Promise<Hold | undefined> {
  const { goal } = journal
  const { progress, cancelled } = journal.marks
  const finished = progress !== undefined && progress.done === progress.total
  if (!goal || finished || cancelled?.goalId === goal.goalId) return undefined
  const { changed } = await watchRevision(goal.cwd)
  return (await hasRegistry(goal.cwd)) ? undefined : { reason: 'goal_files_missing', changed }
}
