import pTimeout from 'p-timeout'
import type { Agent, Context } from '../types.ts'

/** Lets each tool call wait for `prepare`. Its failure, like a Stop, only ends the wait. */
export function beforeToolCalls(ctx: Context, prepare: (agent: Agent) => Promise<unknown>): void {
  async function wait(
    { agent, signal }: { agent?: Agent; signal: AbortSignal },
    next: () => Promise<unknown>,
  ): Promise<unknown> {
    if (agent) await pTimeout(prepare(agent), { milliseconds: Number.POSITIVE_INFINITY, signal }).catch(() => undefined)
    return next()
  }
  ctx.on('tools/pre-execute', wait, { prepend: true })
}
