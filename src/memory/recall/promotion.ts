import { isOurs, pluginMessage, textOf } from '../../platform/host/loop/messages.ts'
import { sinceCompaction } from '../../platform/host/prompt/history.ts'
import type { Entering } from '../../platform/host/prompt/system-prompt.ts'
import type { Message, Session } from '../../platform/host/types.ts'
import type { RecallStatus } from '../../wire/memory/wire.ts'

type BySender = Map<string, Carrier[]>

const ROUTES = { step: 'prompt', assembly: 'message_host', never: 'message_preset' } as const

/** One agent's carriers, from the step that brings them to the end of the turn. */
export class Promotion {
  route: RecallStatus['promotion'] = 'waiting'
  readonly #changing = new Set<string>()
  #turn: BySender = new Map()
  /** Those that no request has had yet. A step with nothing else in it may never start, and then they wait a turn. */
  #unsent: BySender = new Map()
  #sent: BySender = new Map()
  readonly #everSent = new Set<string>()
  #startsTurn = false

  get senders(): string[] {
    return [...this.#sent.keys()]
  }

  get changing(): string[] {
    return this.route === 'prompt' ? [...this.#changing] : []
  }

  enter({ agent, opening, startsTurn, messages, addSection }: Entering): readonly Message[] {
    this.route = ROUTES[opening]
    this.#startsTurn = startsTurn
    if (startsTurn) this.#turn = new Map(this.#unsent)
    const carriers = messages.map(asCarrier)
    const others = messages.filter((_, index) => !carriers[index])
    const arrived = carriers.filter((carrier) => carrier !== undefined)
    for (const [sender, group] of Map.groupBy(arrived, (carrier) => carrier.sender)) {
      this.#turn.set(sender, group)
      this.#unsent.set(sender, group)
    }
    if (this.#turn.size === 0) return messages
    if (opening === 'step') {
      for (const { section, text } of [...this.#turn.values()].flat()) addSection({ name: section, text })
      return others
    }
    // A message here would start a turn that nobody asked for, or one that the gate has just withdrawn.
    if (startsTurn && others.length === 0) return others
    return [...asMessages(agent.session, this.#turn), ...others]
  }

  started(): void {
    if (this.#startsTurn) this.#changing.clear()
    for (const sender of this.#everSent) {
      if (joined(this.#sent.get(sender)) !== joined(this.#turn.get(sender))) this.#changing.add(sender)
    }
    for (const sender of this.#turn.keys()) this.#everSent.add(sender)
    this.#sent = new Map(this.#turn)
    this.#unsent = new Map()
  }
}

/** The fall-back. A message stays in the history, so one is sent only when the history lacks its sender's text. */
function asMessages(session: Session, carriers: BySender): Message[] {
  const history = sinceCompaction(session).messages
  return [...carriers].flatMap(([sender, group]) => {
    const summary = `Context from ${sender}`
    const text = `${summary} (a plugin, not the person). It replaces any earlier context from there.\n\n${joined(group)}`
    const latest = history.findLast(({ source }) => isOurs(source) && source.summary === summary)
    // Under our own source: a carrier's is made for being removed, and DSH's log may refuse it.
    return latest && textOf(latest) === text ? [] : [pluginMessage(session, summary, text)]
  })
}

function joined(carriers: readonly Carrier[] = []): string {
  return carriers.map(({ text }) => text).join('\n\n')
}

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
