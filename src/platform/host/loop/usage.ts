// The tokens of each model request, as either host logs them.
import { guarded } from '../row.ts'
import type { Agent, Context, Session, SessionEvent } from '../types.ts'

export interface Route {
  provider: string
  model: string
}

export interface Tokens {
  /** Without the cached ones. */
  input: number
  cached: number
  output: number
}

export interface Usage extends Route {
  time: number
  /** Its place in the log. */
  seq?: number | undefined
  /** Absent when the provider reported none. */
  tokens?: Tokens | undefined
}

interface Reported {
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

interface Chunk {
  type?: string
  usage?: Reported
}

interface Data extends Partial<Route> {
  usage?: Reported
  chunk?: Chunk
  stream?: readonly { chunk?: Chunk }[]
  message?: { source?: Partial<Route> }
}

/** Reads one session's events in order, and gives each request once. */
export class UsageFold {
  #route: Route
  /** Before DSH 0.1.5, a failed request leaves its usage only in a chunk. */
  #unanswered: Reported | undefined

  /** `route` is the one in use where the events begin. */
  constructor(route: Route = { provider: 'unknown', model: 'unknown' }) {
    this.#route = { provider: route.provider, model: route.model }
  }

  add(event: SessionEvent): Usage | undefined {
    const usage = this.#usageIn(event)
    return usage && { ...usage, seq: event.seq }
  }

  #usageIn({ type, time, data: raw }: SessionEvent): Usage | undefined {
    const data = (raw ?? {}) as Data
    switch (type) {
      case 'request/context':
        this.#route = this.#routeIn(data)
        return undefined
      case 'assistant/chunk':
        this.#unanswered = data.chunk?.usage ?? this.#unanswered
        return undefined
      case 'assistant/message':
        this.#unanswered = undefined
        return { time, ...this.#routeIn(data.message?.source), tokens: tokensOf(data.usage) }
      case 'compaction/summary':
        return { time, ...this.#routeIn(data), tokens: tokensOf(data.usage) }
      case 'assistant/attempt':
        return this.#failed(time, data.stream?.findLast(({ chunk }) => chunk?.usage)?.chunk?.usage)
      case 'llm/retry':
      case 'step/end':
        return this.#failed(time, this.#unanswered)
      default:
        return undefined
    }
  }

  /** A failed request that reports nothing was as a rule not billed. */
  #failed(time: number, reported: Reported | undefined): Usage | undefined {
    this.#unanswered = undefined
    const tokens = tokensOf(reported)
    return tokens && { time, ...this.#route, tokens }
  }

  #routeIn({ provider, model }: Partial<Route> = {}): Route {
    return provider && model ? { provider, model } : this.#route
  }
}

/** Some adapters fill in zeros where the provider said nothing, and no request is free. */
function tokensOf({
  inputTokens = 0,
  cacheWriteTokens = 0,
  cacheReadTokens = 0,
  outputTokens = 0,
}: Reported = {}): Tokens | undefined {
  const tokens = { input: inputTokens + cacheWriteTokens, cached: cacheReadTokens, output: outputTokens }
  return tokens.input + tokens.cached > 0 ? tokens : undefined
}

/** Hears each request of every session, subagents' too, as it is logged. Returns the way to stop. */
export function followUsage(ctx: Context, hear: (session: Session, usage: Usage) => void): () => void {
  const folds = new WeakMap<Session, UsageFold>()
  function logged(session: Session, event: SessionEvent): void {
    const fold = folds.get(session) ?? new UsageFold(loggedRoute(session))
    folds.set(session, fold)
    const usage = fold.add(event)
    if (usage) hear(session, usage)
  }
  return ctx.on('session/event', guarded('Counting tokens', logged))
}

function loggedRoute(session: Session): Route | undefined {
  return (session as { requestHeader?(): { config?: Route } | undefined }).requestHeader?.()?.config
}

/** The model that this agent's next request will most likely go to. */
export function routeOf(ctx: Context, { session }: Agent): Route | undefined {
  return (
    loggedRoute(session) ??
    (ctx.get('agentDefaultModel') as { currentSelection(): Route } | undefined)?.currentSelection()
  )
}
