import { compactForOverflow, recoverRequests } from '../../platform/host/loop/requests.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Gate } from '../../turns/gate.ts'
import { inGoalTurn } from '../../turns/goal-span.ts'
import type { Turn } from '../../turns/history.ts'
import { diagnose } from './diagnosis/index.ts'

/** DSH compacts by itself for this code. */
const KNOWN_TO_DSH = 'CONTEXT_WINDOW_EXCEEDED'

/** Compacts a goal's context for an overflow that DSH takes for something else, such as one that is sent as a 500. */
export function compactOverflows(ctx: Context, gate: Gate): void {
  /** How many calls each turn had made at its last try. Another needs some work in between. */
  const triedAt = new WeakMap<Turn, number>()
  recoverRequests(ctx, {
    async beforeRetries(request) {
      const subject = gate.get(request.agent.id)
      const turn = subject && inGoalTurn(subject) ? subject.history.open : undefined
      const overflowed =
        request.error.code !== KNOWN_TO_DSH && diagnose(request.error, [], Date.now()).cause === 'context'
      if (!turn || !overflowed || triedAt.get(turn) === turn.calls.length) return false
      triedAt.set(turn, turn.calls.length)
      const compacted = await compactForOverflow(ctx, request)
      if (compacted) subject?.journal.record('compacted')
      return compacted
    },
  })
}
