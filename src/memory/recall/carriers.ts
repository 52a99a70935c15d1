import type { Message } from '../../platform/host/types.ts'

/** Text that another plugin sent as a message only because it had no way into the system prompt. */
export interface Carrier {
  /** Who sent it, for people to read. A sender's newer snapshot replaces its older one. */
  sender: string
  section: string
  text: string
}

const MAX_SENDER_CHARS = 80

/** Matches the shape alone. DSH's own snapshots have content, so they never match. */
export function asCarrier({ source, content }: Partial<Message>): Carrier | undefined {
  if (source?.form !== 'snapshot' || hasContent(content)) return undefined
  const text = [source.sections].flat().map(textOfSection).filter(isText).join('\n\n')
  if (!text) return undefined
  const kind = isText(source.kind) ? source.kind : 'memory'
  const sender = (isText(source.plugin) ? source.plugin : kind).replace(/\s+/g, ' ').slice(0, MAX_SENDER_CHARS)
  return { sender: sender.toWellFormed(), section: `${kind}:system`, text }
}

function hasContent(content: unknown): boolean {
  if (!Array.isArray(content)) return isText(content)
  return content.some((block) => block?.type !== 'text' || isText(block.text))
}

function textOfSection(section: unknown): unknown {
  return typeof section === 'string' ? section : (section as { text?: unknown } | null | undefined)?.text
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== ''
}
