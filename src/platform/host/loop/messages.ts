import { randomUUID } from 'node:crypto'
import type { Message, MessageSource, Session } from '../types.ts'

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

export function textOf(message: Pick<Message, 'content'>): string {
  return message.content.flatMap((block) => (block.type === 'text' && block.text ? [block.text] : [])).join('\n')
}
