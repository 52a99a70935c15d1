import type { ContentBlock, Message, MessageSource, Session, SessionEvent } from '../types.ts'

export interface ProviderError {
  code: string
  message: string
  status?: number | undefined
  retryAfterMs?: number | undefined
}

/** How a turn ended. `cut` is a crash or a shutdown; `aborted` is a cancellation by neither the person nor us. */
export type Ending =
  | { kind: 'completed' | 'max-tokens' | 'blocked' | 'stopped' | 'aborted' | 'cut' }
  | { kind: 'ended-by-us'; cause: string }
  | { kind: 'error'; error: ProviderError }

/** Leads the reason of each cancellation of ours. Logs hold it, so it never changes. */
export const OUR_CANCELLATION = 'dsh-loopx-plugin: '

export type Queue = 'next-turn' | 'next-step'

/** A log event in the one shape that we read, whichever host wrote it. */
export type LogFact =
  | { kind: 'turn-start' | 'step-start' | 'step-end' | 'reply' | 'compacted' }
  | { kind: 'turn-end'; ending: Ending }
  | { kind: 'inbox'; queue: Queue; start: number; removed: number; claimed: boolean; inserted: readonly Message[] }
  | { kind: 'message'; message: Message }
  | { kind: 'tool-call'; id: string; name: string; args: string }
  | { kind: 'tool-result'; id: string; outcome: 'ok' | 'failed' | 'unknown'; content: readonly ContentBlock[] }
  | { kind: 'approval'; id: string; open: boolean }
  | { kind: 'command'; id: string; open: boolean; name: string | undefined }
  | { kind: 'provider-retry'; attempt: number; delayMs: number }
  /** With `isRoot` the sandbox moves too, as into a worktree. */
  | { kind: 'moved'; folder: string; isRoot: boolean }
  | { kind: 'compaction-failed'; error: string }

/** Every field that `factsOf` reads, across event types. */
interface Data {
  id?: string
  commandId?: string
  callId?: string
  subCallId?: string
  name?: string
  arguments?: unknown
  isError?: boolean
  source?: MessageSource
  message?: { source?: MessageSource; isError?: boolean; content?: readonly ContentBlock[] }
  error?: { code?: string }
  reason?: RawEnding
  target?: Queue
  start?: number
  removedCount?: number
  inserted?: readonly Message[]
  outcome?: string
  retry?: number
  delayMs?: number
  cwd?: string
  content?: readonly ContentBlock[]
}

interface RawEnding {
  kind?: string
  reason?: { kind?: string; reason?: unknown }
  error?: { code?: string; message?: string; status?: number; providerRetryAfterMs?: number }
}

/** The events written in this conversation, without those that a fork copied from its parent. */
export function ownEvents(session: Session): readonly SessionEvent[] {
  if (session.ownEvents) return session.ownEvents()
  return (session.snapshotEvents?.() ?? session.events ?? []).slice(session.header.seedLength ?? 0)
}

export function factsOf(event: SessionEvent): LogFact[] {
  const data = (event.data ?? {}) as Data
  switch (event.type) {
    case 'turn/start':
      return [{ kind: 'turn-start' }]
    case 'step/start':
      return [{ kind: 'step-start' }]
    case 'step/end':
      return [{ kind: 'step-end' }]
    case 'assistant/message':
      return [{ kind: 'reply' }]
    case 'turn/end':
      return [{ kind: 'turn-end', ending: endingOf(data.reason ?? {}) }]
    case 'agent/inbox/spliced': {
      const { target: queue = 'next-turn', start = 0, removedCount: removed = 0, inserted = [] } = data
      return [{ kind: 'inbox', queue, start, removed, claimed: data.outcome === undefined, inserted }]
    }
    case 'user/message':
      return data.source ? [{ kind: 'message', message: event.data as Message }] : []
    case 'tool/call':
      return [callOf(data.callId, data)]
    case 'tool/result':
      return [resultOf(data.message?.source?.callId, data)]
    // In the code preset a tool is called from inside the model's script, and logged only like this.
    case 'tool/code-dispatch-start':
    case 'tool/ptc-dispatch-start':
      return [callOf(data.subCallId, data)]
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return [callOf(data.subCallId, data), resultOf(data.subCallId, data)]
    case 'approval/asked':
    case 'approval/decided':
      return [{ kind: 'approval', id: data.id ?? '', open: event.type === 'approval/asked' }]
    case 'command/run':
    case 'command/done':
      return [{ kind: 'command', id: data.commandId ?? '', open: event.type === 'command/run', name: data.name }]
    case 'llm/retry':
      return [{ kind: 'provider-retry', attempt: data.retry ?? 1, delayMs: data.delayMs ?? 0 }]
    case 'compaction/summary':
      return [{ kind: 'compacted' }]
    case 'compaction/end':
      return data.error ? [{ kind: 'compaction-failed', error: JSON.stringify(data.error) }] : []
    case 'working-directory/change':
    case 'workspace-root/change':
      return typeof data.cwd === 'string'
        ? [{ kind: 'moved', folder: data.cwd, isRoot: event.type === 'workspace-root/change' }]
        : []
    default:
      return []
  }
}

function callOf(id: string | undefined, { name = '', arguments: args }: Data): LogFact {
  return { kind: 'tool-call', id: id ?? '', name, args: typeof args === 'string' ? args : JSON.stringify(args ?? {}) }
}

function resultOf(id: string | undefined, data: Data): LogFact {
  const content = data.message?.content ?? data.content ?? []
  return { kind: 'tool-result', id: id ?? '', outcome: outcomeOf(data), content }
}

function outcomeOf({ error, isError, message }: Data): 'ok' | 'failed' | 'unknown' {
  if (error?.code === 'TOOL_OUTCOME_UNKNOWN') return 'unknown'
  return error || isError || message?.isError || message?.content?.[0]?.isError ? 'failed' : 'ok'
}

function endingOf({ kind, reason, error }: RawEnding): Ending {
  switch (kind) {
    case 'completed':
    case 'max-tokens':
    case 'blocked':
      return { kind }
    case 'interrupted':
      return { kind: 'cut' }
    case 'aborted':
      return abortOf(reason ?? {})
    case 'error':
      return { kind, error: providerErrorOf(error) }
    default:
      return { kind: 'aborted' }
  }
}

export function providerErrorOf(error: RawEnding['error']): ProviderError {
  const { code = 'UNKNOWN', message = '', status, providerRetryAfterMs: retryAfterMs } = error ?? {}
  return { code, message, status, retryAfterMs }
}

function abortOf({ kind, reason }: NonNullable<RawEnding['reason']>): Ending {
  // Newer hosts log a clean shutdown as an abort, which must not pass for a person's Stop.
  if (kind === 'disposed') return { kind: 'cut' }
  if (kind === 'user') return { kind: 'stopped' }
  const ours = kind === 'hook' && typeof reason === 'string' && reason.startsWith(OUR_CANCELLATION)
  return ours ? { kind: 'ended-by-us', cause: reason.slice(OUR_CANCELLATION.length) } : { kind: 'aborted' }
}
