import { randomUUID } from 'node:crypto'
import { guarded } from '../row.ts'
import type { Agent, Context, Message, MessageSource, Session, SessionEvent, SessionHeader } from '../types.ts'
import { isRoot } from './agents.ts'

const PLUGIN = 'dsh-loopx-plugin'
/** Newer hosts refuse a longer summary. */
const MAX_SUMMARY_CHARS = 120

/** A message marked as this plugin's, in the one source shape that this log accepts and later upgrades keep. */
export function pluginMessage(session: Session, summary: string, text: string): Message {
  const owner = session.header.version >= 4 ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN }
  const source = { ...owner, form: 'notice', summary: summary.slice(0, MAX_SUMMARY_CHARS).toWellFormed() }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

export function isOurs(source: MessageSource): boolean {
  return source.kind === `plugin:${PLUGIN}` || (source.kind === 'plugin' && source.plugin === PLUGIN)
}

export function isTyped(source: MessageSource): boolean {
  return source.kind === 'user'
}

/** Whether it starts a round of DSH's own goal loop. */
export const isGoalRound = (source: MessageSource): boolean => source.kind === 'goal'

/** Whether this message is DSH's answer to a typed `/name`. */
export function invokesSkill(source: MessageSource, name: string): boolean {
  return source.kind === 'skill-invocation' && source.form === 'instructions' && source.name === name
}

export function textOf(message: Pick<Message, 'content'>): string {
  return message.content.flatMap((block) => (block.type === 'text' && block.text ? [block.text] : [])).join('\n')
}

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

interface PersonListener {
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
