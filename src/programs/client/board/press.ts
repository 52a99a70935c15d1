import type { ReplyOf } from '../../../wire/board/wire.ts'
import type { Action, ActionOutcome, ActionReply, ActionRequest } from '../../../wire/goalbar/wire.ts'
import type { Call } from '../channel.ts'
import { ACTION_TIMEOUT_MS } from '../timeouts.ts'

/** The GoalBar's own Start or Pause, on a conversation that may be asleep. Never rejects. */
export async function pressListed(
  { board, bar }: { board: Call; bar: Call },
  action: Action,
  request: ActionRequest,
): Promise<ActionOutcome> {
  const limit = AbortSignal.timeout(ACTION_TIMEOUT_MS)
  try {
    const woken = await board<ReplyOf<'wake'>>('wake', { sessionId: request.sessionId, goalId: request.goalId }, limit)
    if ('refused' in woken) return woken.refused === 'stale' ? 'binding_mismatch' : 'session_unavailable'
    return (await bar<ActionReply>(action, request, limit)).outcome
  } catch {
    return 'operation_result_unknown'
  }
}
