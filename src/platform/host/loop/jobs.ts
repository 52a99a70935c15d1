import type { Agent, Context } from '../types.ts'
import { childrenOf, liveAgent } from './agents.ts'

const KILL_WAIT_MS = 5000

interface Job {
  id: string
  status: string
  startedAt: number
  owner?: string
  /** Before DSH 0.2. */
  ownerSession?: string
}

interface Jobs {
  list(caller: unknown): Job[]
  kill(id: string, caller: unknown, reason: string): unknown
  wait(id: string, timeoutMs: number, caller: unknown): Promise<unknown>
}

type Drain = (parent: Agent, childIds: string[]) => Promise<void>

function jobsOf(ctx: Context, id: string): { job: Job; caller: unknown }[] {
  const jobs = ctx.get('jobs') as Jobs | undefined
  // Older hosts want the agent and newer ones its id. For the wrong one, each lists only jobs that have no owner.
  return [liveAgent(ctx, id), id]
    .flatMap((caller) => jobs?.list(caller).map((job) => ({ job, caller })) ?? [])
    .filter(({ job }) => job.status === 'running' && (job.owner ?? job.ownerSession) === id)
}

/** When each background job of this conversation that still runs was started. */
export function runningJobs(ctx: Context, id: string): number[] {
  return jobsOf(ctx, id).map(({ job }) => job.startedAt)
}

/** Ends the agent's jobs and subagents that were started at a `chosen` time, with all that those started in turn. */
export async function endBackgroundWork(ctx: Context, agent: Agent, chosen: (time: number) => boolean): Promise<void> {
  const withDescendants = (each: Agent): Agent[] => [each, ...childrenOf(ctx, each.id).flatMap(withDescendants)]
  const children = childrenOf(ctx, agent.id).filter(({ session }) => chosen(session.header.createdAt ?? 0))
  const doomed = [
    ...jobsOf(ctx, agent.id).filter(({ job }) => chosen(job.startedAt)),
    ...children.flatMap(withDescendants).flatMap(({ id }) => jobsOf(ctx, id)),
  ]
  const jobs = ctx.get('jobs') as Jobs
  const kills = doomed.map(async ({ job, caller }) => {
    // Newer hosts wake the owner at a job's end, unless somebody is waiting for it.
    const ended = jobs.wait(job.id, KILL_WAIT_MS, caller)
    jobs.kill(job.id, caller, 'The goal was cancelled.')
    await ended
  })
  // The second name is that before DSH 0.2.
  const subagents = ctx.get('subagents') as { drainChildren?: Drain; drainContinuableChildren?: Drain } | undefined
  const drain = subagents?.drainChildren ?? subagents?.drainContinuableChildren
  await Promise.all([
    ...kills,
    drain?.call(
      subagents,
      agent,
      children.map(({ id }) => id),
    ),
  ])
}
