import type { Context } from '../types.ts'
import { liveAgent } from './agents.ts'

interface Job {
  status: string
  startedAt: number
  owner?: string
  /** Before DSH 0.2. */
  ownerSession?: string
}

/** When each background job of this conversation that still runs was started. */
export function runningJobs(ctx: Context, id: string): number[] {
  const jobs = ctx.get('jobs') as { list(caller: unknown): Job[] } | undefined
  // Older hosts want the agent and newer ones its id. For the wrong one, each lists only jobs that have no owner.
  const listed = [liveAgent(ctx, id), id].flatMap((caller) => jobs?.list(caller) ?? [])
  return listed
    .filter((job) => job.status === 'running' && (job.owner ?? job.ownerSession) === id)
    .map(({ startedAt }) => startedAt)
}
