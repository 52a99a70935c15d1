import { Failure } from '../../../wire/failure.ts'
import type { Agent, Context, Message, Session } from '../types.ts'
import { liveAgent } from './agents.ts'
import { factsOf, ownEvents } from './facts.ts'

export interface SinceCompaction {
  /** The `seq` of the latest summary, or -1 if DSH has not compacted this conversation. */
  seq: number
  /** The messages that entered after it, oldest first. */
  messages: Message[]
}

export function sinceCompaction(session: Session): SinceCompaction {
  const events = ownEvents(session)
  const index = events.findLastIndex(({ type }) => type === 'compaction/summary')
  const facts = events
    .slice(index + 1)
    .filter(({ type }) => type === 'user/message')
    .flatMap(factsOf)
  return {
    seq: events[index]?.seq ?? -1,
    messages: facts.flatMap((fact) => (fact.kind === 'message' ? [fact.message] : [])),
  }
}

interface Commands {
  execute(agent: Agent, line: string, attachments: [], signal: AbortSignal): Promise<unknown>
}

/** Runs DSH's own `/compact`, as if the person had typed it. */
export async function compactNow(ctx: Context, id: string): Promise<void> {
  const agent = liveAgent(ctx, id)
  if (agent?.status !== 'idle') {
    throw new Failure('not_compacted', 'The conversation is busy or closed.', 'Try again when its turn has ended.')
  }
  const before = sinceCompaction(agent.session).seq
  await (ctx.get('commands') as Commands | undefined)?.execute(agent, '/compact', [], new AbortController().signal)
  if (sinceCompaction(agent.session).seq !== before) return
  const hint =
    'It may be too short to summarise; the chat has any reason that DSH gave. A new conversation starts clean.'
  throw new Failure('not_compacted', 'DSH did not compact this conversation.', hint)
}
