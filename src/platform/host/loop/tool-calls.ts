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

interface Call {
  agent?: Agent
  name: string
  arguments?: { cd?: unknown }
}

/** Refuses the tools that move a conversation to another folder, wherever `refusalFor` gives the model a reason. */
export function refuseMoves(ctx: Context, refusalFor: (agent: Agent) => string | undefined): void {
  ctx.on('tools/pre-execute', async ({ agent, name, arguments: args }: Call, next: () => Promise<unknown>) => {
    const moves = name === 'working_directory' ? Boolean(args?.cd) : /^(enter|exit)_worktree$/.test(name)
    const reason = agent && moves ? refusalFor(agent) : undefined
    return reason ? { kind: 'deny', reason } : next()
  })
}
