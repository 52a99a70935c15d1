// A read-only feed of what happens in conversations. A listener gets a few copied fields, never a session or an agent.

import type { Context, Session, SessionEvent } from '../types.ts'
import { factsOf } from './facts.ts'

export const FEED_HOOKS = ['session/created', 'session/event', 'session/disposed'] as const

/** Every field that the feed reads. */
export const FEED_FIELDS = [
  'session.id',
  'session.header.cwd',
  ...['type', 'seq', 'time'].map((field) => `event.${field}`),
  ...['turn', 'step', 'id', 'source.kind', 'reason.kind', 'name', 'callId', 'error.code', 'isError']
    .concat('message.source.callId', 'message.isError', 'message.content.0.isError')
    .map((field) => `event.data.${field}`),
]

export type Happening =
  | `session_${'started' | 'disposed'}`
  | `${'turn' | 'step'}_${'started' | 'ended'}`
  | 'user_message'
  | `tool_${'called' | 'completed'}`
  | 'unsupported'

/** The `unknown` fields are as DSH, another plugin or the model gave them. */
export interface Sighting {
  kind: Happening
  sessionId: string
  cwd: string | undefined
  time?: unknown
  seq?: unknown
  turn?: unknown
  step?: unknown
  /** Of an unsupported event. */
  type?: unknown
  reason?: unknown
  messageId?: unknown
  sourceKind?: unknown
  toolName?: unknown
  callId?: unknown
  status?: 'ok' | 'error'
  errorCode?: unknown
}

export interface FeedListener {
  seen(sighting: Sighting): void
  /** An event could not be read, or `seen` threw. */
  failed(): void
}

interface Data {
  turn?: unknown
  step?: unknown
  id?: unknown
  name?: unknown
  callId?: unknown
  source?: { kind?: unknown }
  reason?: { kind?: unknown }
  error?: { code?: unknown }
}

const KINDS = new Map<string, Happening>([
  ['turn/start', 'turn_started'],
  ['turn/end', 'turn_ended'],
  ['step/start', 'step_started'],
  ['step/end', 'step_ended'],
  ['user/message', 'user_message'],
  ['tool/call', 'tool_called'],
  ['tool/result', 'tool_completed'],
])

export function listenToFeed(ctx: Pick<Context, 'on'>, listener: FeedListener): void {
  const [created, logged, disposed] = FEED_HOOKS
  // A throw from a `session/created` listener would keep the conversation from opening.
  function hook(name: string, read: (session: Session, event: SessionEvent) => Sighting | undefined): void {
    ctx.on(name, (session: Session, event: SessionEvent) => {
      try {
        const sighting = read(session, event)
        if (sighting) listener.seen(sighting)
      } catch {
        listener.failed()
      }
    })
  }
  hook(created, (session) => sightingOf('session_started', session))
  hook(logged, (session, event) => (event.type === 'assistant/chunk' ? undefined : readEvent(session, event)))
  hook(disposed, (session) => sightingOf('session_disposed', session))
}

function sightingOf(kind: Happening, session: Session): Sighting {
  return { kind, sessionId: session.id, cwd: session.header.cwd }
}

function readEvent(session: Session, event: SessionEvent): Sighting {
  const data = (event.data ?? {}) as Data
  const seen = sightingOf(KINDS.get(event.type) ?? 'unsupported', session)
  seen.time = event.time
  seen.seq = event.seq
  seen.turn = data.turn
  seen.step = data.step
  switch (seen.kind) {
    case 'turn_ended':
      seen.reason = data.reason?.kind
      break
    case 'user_message':
      seen.messageId = data.id
      seen.sourceKind = data.source?.kind
      break
    case 'tool_called':
      seen.toolName = data.name
      seen.callId = data.callId
      break
    case 'tool_completed':
      for (const fact of factsOf(event)) {
        if (fact.kind !== 'tool-result') continue
        seen.callId = fact.id
        seen.status = fact.outcome === 'ok' ? 'ok' : 'error'
      }
      seen.errorCode = data.error?.code
      break
    case 'unsupported':
      seen.type = event.type
  }
  return seen
}
