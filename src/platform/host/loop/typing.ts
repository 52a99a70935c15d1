import { guarded } from '../row.ts'
import type { Agent, Context, Message, Session, SessionEvent, SessionHeader } from '../types.ts'
import { isRoot } from './agents.ts'
import { isTyped, textOf } from './messages.ts'

export interface TypedMessage {
  id: string
  session: string
  seq: number
  ts: number
  text: string
  cwd: string | undefined
}

/** What a person typed, if that is what this event records. A subagent's task has a person's source too. */
export function typedIn(header: SessionHeader, { type, seq, time, data }: SessionEvent): TypedMessage | undefined {
  if (type !== 'user/message' || header.origin === 'subagent') return undefined
  const { id, source, content } = (data ?? {}) as Partial<Message>
  if (typeof id !== 'string' || !source || !isTyped(source) || !Array.isArray(content)) return undefined
  const text = textOf({ content })
  return text.trim() ? { id, session: header.id, seq, ts: time, text, cwd: header.cwd } : undefined
}

export interface PersonListener {
  opened(): void
  logged(header: SessionHeader, event: SessionEvent): void
}

/** Hears of root conversations. It only listens, so it cannot hold up or break a turn. */
export function followConversations(ctx: Context, { opened, logged }: PersonListener): void {
  const onAgent = ({ agent }: { agent: Agent }): unknown => isRoot(agent.session) && opened()
  const onEvent = (session: Session, event: SessionEvent): unknown => isRoot(session) && logged(session.header, event)
  ctx.on('agent/created', guarded('Memory', onAgent))
  ctx.on('session/event', guarded('Memory', onEvent))
}
