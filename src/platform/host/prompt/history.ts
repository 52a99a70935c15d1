// What DSH sends the model again at each step, from its own history.

import { Failure } from '../../../wire/failure.ts'
import { liveAgent } from '../loop/agents.ts'
import { factsOf, ownEvents } from '../loop/facts.ts'
import { isTyped } from '../loop/messages.ts'
import type { Agent, ContentBlock, Context, Message, MessageSource, Session } from '../types.ts'

interface SentMessage {
  id: string
  role: string
  source?: MessageSource
  content: readonly ContentBlock[]
}

export interface SentHistory {
  /** System prompts. From DSH 0.1.5 they are part of the history, and a changed one may be added to the earlier ones. */
  prompts: string[]
  /** Tools' results and plugins' context. */
  context: string[]
  /** The ids of the person's messages. */
  typed: string[]
  /** The model's calls that succeeded. */
  calls: { name: string; args: string }[]
}

export function sentHistory(session: Session): SentHistory {
  const messages = (session as { deriveMessages?(): SentMessage[] }).deriveMessages?.() ?? []
  const events = ownEvents(session)
  const isFromPerson = ({ source }: SentMessage): boolean => source !== undefined && isTyped(source)
  const others = messages.filter((each) => !isFromPerson(each) && each.role !== 'assistant' && each.role !== 'system')
  const succeeded = new Set(
    events.flatMap(factsOf).flatMap((fact) => (fact.kind === 'tool-result' && fact.outcome === 'ok' ? [fact.id] : [])),
  )
  // The first step after a compaction replaces every earlier prompt.
  const latest = events.findLast(({ type }) => type === 'compaction/summary' || type === 'step/start')
  const prompts = latest?.type === 'compaction/summary' ? [] : messages.filter(({ role }) => role === 'system')
  return {
    prompts: prompts.flatMap(({ content }) => textsIn(content)),
    context: others.flatMap(({ content }) => textsIn(content)),
    typed: messages.filter(isFromPerson).map(({ id }) => id),
    calls: messages
      .flatMap(({ content }) => content)
      .filter(({ type, id }) => type === 'tool-call' && succeeded.has(id ?? ''))
      .map((block) => ({ name: block.name ?? '', args: block.arguments ?? '' })),
  }
}

function textsIn(content: readonly ContentBlock[]): string[] {
  return content.flatMap((block) => (block.content ? textsIn(block.content) : (block.text ?? [])))
}

interface SinceCompaction {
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
