// Every request to a model, counted once. The log says what a crash cannot lose, and the stream what the log leaves out.
import { guarded } from '../row.ts'
import type { Context, Session, SessionEvent } from '../types.ts'
import { liveAgent } from './agents.ts'
import { type Chunk, loggedRoute, type Request, type Tokens, tokensOf, type Usage, UsageFold } from './requests.ts'

const BYTES_PER_TOKEN = 4
/** After each of these, no request of the session is still to be logged. */
const ENDS_OF_REQUESTS = ['assistant/attempt', 'llm/retry', 'step/end', 'compaction/end', 'turn/end']
/** The model answered, though nothing of it may have reached the stream. */
const BILLED_FAILURES = ['MALFORMED_RESPONSE', 'EMPTY_RESPONSE']

/** Hears each request of every session, subagents' too. Returns the way to stop. */
export function followUsage(ctx: Context, hear: (session: Session, usage: Usage) => void): () => void {
  const folds = new WeakMap<Session, UsageFold>()
  /** What has passed the stream, and waits for its place in the log. */
  const unlogged = new WeakMap<Session, Usage[]>()

  function logged(session: Session, event: SessionEvent): void {
    const fold = folds.get(session) ?? new UsageFold(loggedRoute(session))
    folds.set(session, fold)
    const usage = fold.add(event)
    if (!usage && !ENDS_OF_REQUESTS.includes(event.type)) return
    for (const each of joined(unlogged.get(session) ?? [], usage)) hear(session, { ...each, seq: event.seq })
    unlogged.delete(session)
  }

  function streamed(request: Request, answer: Answer): void {
    const session = request.sessionId && liveAgent(ctx, request.sessionId)?.session
    const usage = session && usageOf(request, answer)
    if (!session || !usage) return
    // A title is asked for beside the step, and its usage is never logged.
    if (request.purpose === 'session-title') hear(session, usage)
    else unlogged.set(session, [...(unlogged.get(session) ?? []), usage])
  }

  async function* stream(request: Request, next: () => AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
    const answer = new Answer()
    try {
      for await (const chunk of next()) {
        answer.add(chunk)
        yield chunk
      }
    } finally {
      guarded('Counting tokens', streamed)(request, answer)
    }
  }

  const stops = [ctx.on('session/event', guarded('Counting tokens', logged)), ctx.on('llm/stream', stream)]
  return () => {
    for (const stop of stops) stop()
  }
}

/** The request that is `logged` is the last that was streamed, unless it is a web search, which passes no stream. */
function joined(streamed: readonly Usage[], logged: Usage | undefined): readonly Usage[] {
  if (!logged) return streamed
  if (logged.estimated) return [...streamed, logged]
  return logged.tokens || streamed.length === 0 ? [...streamed.slice(0, -1), logged] : streamed
}

/** What has come of a request so far. */
export class Answer {
  tokens: Tokens | undefined
  bytes = 0
  /** A request that failed before any answer was as a rule not billed. */
  isBilled = false

  add({ type, text, argumentsDelta, usage, reason }: Chunk): void {
    this.tokens = tokensOf(usage) ?? this.tokens
    this.bytes += Buffer.byteLength(String(text ?? argumentsDelta ?? ''))
    this.isBilled ||= type !== 'usage' && (!reason?.failure || BILLED_FAILURES.includes(reason.failure.code))
  }
}

/** Nothing is known of the provider's cache, so an estimate counts the whole prompt as uncached. */
export function usageOf({ provider, model, system, tools, messages }: Request, answer: Answer): Usage | undefined {
  const request = { provider, model, time: Date.now() }
  if (answer.tokens) return { ...request, tokens: answer.tokens }
  if (!answer.isBilled) return undefined
  const input = Math.ceil(Buffer.byteLength(JSON.stringify([system, tools, messages])) / BYTES_PER_TOKEN)
  return {
    ...request,
    tokens: { input, cached: 0, output: Math.ceil(answer.bytes / BYTES_PER_TOKEN) },
    estimated: true,
  }
}
