// A step's model request: which model it goes to, and what is done when it fails.
import { guarded } from '../row.ts'
import type { Agent, Context } from '../types.ts'
import { type ProviderError, providerErrorOf } from './facts.ts'
import type { Route } from './usage.ts'

/** A route with whatever else DSH keeps for it, such as the reasoning effort. */
export type RequestConfig = Route & Record<string, unknown>

export interface FailedRequest {
  agent: Agent
  error: ProviderError
  signal: AbortSignal
}

/** Each resolves with whether to make the request again in the same turn. */
export interface Recovery {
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

/** Later hosts fix the model before a step begins, and fail the turn if `routeRequests` names another. */
export function canReroute(agent: Agent): boolean {
  return (agent as { model?: { select?: unknown } }).model?.select === undefined
}

/** DSH keeps what `choose` returns for the conversation's later requests, but never as the person's default. */
export function routeRequests(
  ctx: Context,
  choose: (agent: Agent, config: RequestConfig, step: number) => RequestConfig,
): void {
  async function route(
    { agent, step }: { agent: Agent; step: number },
    next: () => Promise<RequestConfig>,
  ): Promise<RequestConfig> {
    let config = await next()
    guarded('Choosing a model', () => {
      config = choose(agent, config, step)
    })()
    return config
  }
  ctx.on('agent/request', route, { prepend: true })
}

export async function offersModel(ctx: Context, { provider, model }: Route): Promise<boolean> {
  try {
    return !!(await (ctx.get('llm') as { resolveModelInfo(provider: string, model: string): unknown }).resolveModelInfo(
      provider,
      model,
    ))
  } catch {
    return false
  }
}

/** What DSH itself does, inside a turn, for an overflow that it recognises. Resolves with whether anything was compacted. */
export async function compactForOverflow(ctx: Context, { agent, signal }: FailedRequest): Promise<boolean> {
  type Compaction = { compactIfNeeded(agent: Agent, trigger: string, signal: AbortSignal): Promise<unknown> }
  const presets = ctx.get('agentPresets') as { serviceFor(agent: Agent, name: string): unknown } | undefined
  const compaction = (presets?.serviceFor(agent, 'compaction') ?? ctx.get('compaction')) as Compaction | undefined
  // DSH logs why a summary failed.
  return !!(await compaction?.compactIfNeeded(agent, 'context-overflow', signal).catch(() => undefined))
}
