// A step's model request: which model it goes to, what is done when it fails, and the tokens that either host logs for it.

import { guarded } from '../row.ts'
import type { Agent, Context, Message, Session, SessionEvent } from '../types.ts'
import type { Step } from './activity.ts'
import { type ProviderError, providerErrorOf } from './facts.ts'

/** A route with whatever else DSH keeps for it, such as the reasoning effort. */
export type RequestConfig = Route & Record<string, unknown>

export interface FailedRequest {
  agent: Agent
  error: ProviderError
  signal: AbortSignal
}

/** Each resolves with whether to make the request again in the same turn. */
interface Recovery {
  beforeRetries?(request: FailedRequest): Promise<boolean>
  /** When DSH's own retries have run out. */
  afterRetries?(request: FailedRequest): Promise<boolean>
}

const RETRY = { kind: 'retry' }

export function recoverRequests(ctx: Context, { beforeRetries, afterRetries }: Recovery): void {
  async function failed(
    { agent, failure, signal }: { agent: Agent; failure: object; signal: AbortSignal },
    next: () => Promise<unknown>,
  ): Promise<unknown> {
    async function retries(recover: Recovery['beforeRetries']): Promise<boolean> {
      const answer = signal.aborted ? undefined : recover?.({ agent, error: providerErrorOf(failure), signal })
      if (answer)
        guarded('Recovering a request', () => answer.catch((error) => signal.aborted || Promise.reject(error)))()
      return (await answer?.catch(() => false)) ?? false
    }
    if (await retries(beforeRetries)) return RETRY
    return (await next()) ?? ((await retries(afterRetries)) ? RETRY : undefined)
  }
  ctx.on('agent/request-error', failed, { prepend: true })
}

interface ModelChoice {
  current(): RequestConfig | undefined
  select(selection: Route & { reasoningEffort?: unknown }): void
}

function modelChoiceOf(agent: Agent): ModelChoice | undefined {
  const { model } = agent as { model?: Partial<ModelChoice> }
  return model?.select ? (model as ModelChoice) : undefined
}

/** Later hosts fix the model before a step begins, and fail the turn if `routeRequests` names another. */
export const canReroute = (agent: Agent): boolean => modelChoiceOf(agent) === undefined

/** How such a host ends a turn whose conversation does not fit the model that was selected for it. */
export const SWITCH_FAILED = 'MODEL_SWITCH_COMPACTION_FAILED'

/** On such a host, asks `choose` as a step takes each message, which is the last moment before the model is fixed. */
export function selectModels(
  ctx: Context,
  choose: (agent: Agent, current: RequestConfig, message: Message) => RequestConfig,
): void {
  function select({ agent, message }: { agent: Agent; message: Message }): void {
    const choice = modelChoiceOf(agent)
    const current = choice?.current()
    if (!choice || !current) return
    const { provider, model, reasoningEffort } = choose(agent, current, message)
    if (provider === current.provider && model === current.model) return
    choice.select({ provider, model, ...(reasoningEffort !== undefined && { reasoningEffort }) })
  }
  ctx.on('agent/inbox/claimed', guarded('Choosing a model', select))
}

/** DSH keeps what `choose` returns for the conversation's later requests, but never as the person's default. */
export function routeRequests(
  ctx: Context,
  choose: (agent: Agent, config: RequestConfig, step: number) => RequestConfig,
): void {
  async function route({ agent, step }: Step, next: () => Promise<RequestConfig>): Promise<RequestConfig> {
    let config = await next()
    guarded('Choosing a model', () => {
      config = choose(agent, config, step)
    })()
    return config
  }
  ctx.on('agent/request', route, { prepend: true })
}

export interface Request extends Route {
  sessionId?: string
  /** Absent for a step's request. */
  purpose?: 'compaction' | 'session-title'
  system?: string
  tools?: unknown
  messages: unknown
}

/**
 * Sends no request of a conversation for which `refusalFor` gives a reason. What the step had taken from the inbox is in
 * the log by then. Unless `refusalFor` ends the turn, a refused step fails it.
 */
export function refuseRequests(
  ctx: Context,
  refusalFor: (sessionId: string, purpose: Request['purpose']) => string | undefined,
): void {
  async function* stream({ sessionId, purpose }: Request, next: () => AsyncIterable<unknown>): AsyncGenerator<unknown> {
    let message: string | undefined
    guarded('Checking a request', () => {
      message = sessionId && refusalFor(sessionId, purpose)
    })()
    if (!message) return yield* next()
    yield { type: 'finish', reason: { kind: 'error', failure: { code: 'LOOPX_REFUSED', message } } }
  }
  ctx.on('llm/stream', stream, { prepend: true })
}

/** What DSH itself does, inside a turn, for an overflow that it recognises. Resolves with whether anything was compacted. */
export async function compactForOverflow(ctx: Context, { agent, signal }: FailedRequest): Promise<boolean> {
  type Compaction = { compactIfNeeded(agent: Agent, trigger: string, signal: AbortSignal): Promise<unknown> }
  const presets = ctx.get('agentPresets') as { serviceFor(agent: Agent, name: string): unknown } | undefined
  const compaction = (presets?.serviceFor(agent, 'compaction') ?? ctx.get('compaction')) as Compaction | undefined
  // DSH logs why a summary failed.
  return !!(await compaction?.compactIfNeeded(agent, 'context-overflow', signal).catch(() => undefined))
}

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
  /** The tokens are our estimate. */
  estimated?: true
}

interface Reported {
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

export interface Chunk {
  type?: string
  text?: string
  argumentsDelta?: string
  usage?: Reported
  reason?: { kind: string; failure?: { code: string } }
}

/** DSH's search asks a model of its own, which reads the results, and logs only the question. */
const WEB_SEARCH = { provider: 'deepseek-official', tokens: { input: 10_000, cached: 0, output: 1000 } }

interface Data extends Partial<Route> {
  usage?: Reported
  chunk?: Chunk
  stream?: readonly { chunk?: Chunk }[]
  message?: { source?: Partial<Route> }
  body?: { model?: string }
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
      case 'web/deepseek-search-llm-request':
        return { time, ...WEB_SEARCH, model: data.body?.model ?? 'unknown', estimated: true }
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
export function tokensOf(reported: Reported = {}): Tokens | undefined {
  const { inputTokens = 0, cacheWriteTokens = 0, cacheReadTokens = 0, outputTokens = 0 } = reported
  const tokens = { input: inputTokens + cacheWriteTokens, cached: cacheReadTokens, output: outputTokens }
  return tokens.input + tokens.cached > 0 ? tokens : undefined
}

export function loggedRoute(session: Session): Route | undefined {
  return (session as { requestHeader?(): { config?: Route } | undefined }).requestHeader?.()?.config
}

/** The model that this agent's next request will most likely go to. */
export function routeOf(ctx: Context, { session }: Agent): Route | undefined {
  type DefaultModel = { currentSelection(): Route } | undefined
  return loggedRoute(session) ?? (ctx.get('agentDefaultModel') as DefaultModel)?.currentSelection()
}
