// A turn that DSH starts by itself, for a job, a subagent or its own goal, never passes the gate. It has the same limits.
import type { Goals } from '../../goal/service.ts'
import type { StepCheck } from '../../goal/steps.ts'
import { hasReachedCap, noteProgress, type Pacing } from './progress.ts'

/** The gate then finds the same limit, and shows it. */
export function checkWokenTurns(goals: Goals, pacing: Pacing): StepCheck {
  return async (keeper, { isWaking, signal }) => {
    if (!isWaking) return undefined
    if (hasReachedCap(keeper, pacing)) return { end: 'turn-limit' }
    // While such turns follow one another, nobody else asks LoopX.
    await goals.watchOf(keeper.conversation.id)?.refresh()
    const { goal } = keeper
    if (goal?.phase === 'paused') return { end: 'paused' }
    if (!goal || goal.ended) return undefined
    const idleTurns = await noteProgress(keeper, { todos: goal.todos, untilNow: true }, pacing, signal)
    return idleTurns >= pacing.limits.maxIdleTurns ? { end: 'no-progress' } : undefined
  }
}
