import type { Goals } from '../../goal/service.ts'
import { compactForOverflow, recoverRequests } from '../../platform/host/loop/requests.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Turn } from '../../turns/history.ts'
import { diagnose } from './diagnosis/index.ts'

/** DSH compacts by itself for this code. */
const KNOWN_TO_DSH = 'CONTEXT_WINDOW_EXCEEDED'

/** Compacts a goal's context for an overflow that DSH takes for something else, such as one that is sent as a 500. */
export function compactOverflows(ctx: Context, goals: Goals): void {
  /** How many calls each turn had made at its last try. Another needs some work in between. */
  const triedAt = new WeakMap<Turn, number>()
  recoverRequests(ctx, {
    async beforeRetries(request) {
      const keeper = goals.keeperOf(request.agent.id)
      const turn = keeper?.inGoalTurn ? keeper.conversation.history.open : undefined
      const overflowed =
        request.error.code !== KNOWN_TO_DSH && diagnose(request.error, [], Date.now()).cause === 'context'
      if (!turn || !overflowed || triedAt.get(turn) === turn.calls.length) return false
      triedAt.set(turn, turn.calls.length)
      const compacted = await compactForOverflow(ctx, request)
      if (compacted) keeper?.conversation.journal.record('compacted')
      return compacted
    },
  })
}
