import type { Agent, Context, Session } from '../types.ts'

interface Agents {
  get(id: string): Agent | undefined
  list(): Agent[]
}

function registry(ctx: Context): Agents | undefined {
  return ctx.get('agents') as Agents | undefined
}

export function liveAgent(ctx: Context, id: string): Agent | undefined {
  return registry(ctx)?.get(id)
}

export function liveAgents(ctx: Context): Agent[] {
  return registry(ctx)?.list() ?? []
}

/** Brings a stored conversation to life as the web API does, so that its preset, model and permissions come back. */
export async function wakeAgent(ctx: Context, id: string): Promise<Agent> {
  const typert = ctx.get('typert') as { lookups: { get(kind: string): { resolve(id: string): Promise<Agent> } } }
  return typert.lookups.get('agent').resolve(id)
}

export function isRoot(session: Session): boolean {
  return session.header.origin !== 'subagent'
}

/** The id of the main conversation that this session works for. */
export function rootIdOf(ctx: Context, session: Session): string {
  const parentId = isRoot(session) ? undefined : session.header.parentSession
  const parent = parentId === undefined ? undefined : liveAgent(ctx, parentId)
  return parent ? rootIdOf(ctx, parent.session) : (parentId ?? session.id)
}

/** The folder that a conversation was opened in. */
export function projectOf(session: Session): string {
  return session.header.cwd ?? process.cwd()
}

function childrenOf(ctx: Context, id: string): Agent[] {
  return liveAgents(ctx).filter(({ session }) => !isRoot(session) && session.header.parentSession === id)
}

export function hasWorkingSubagents(ctx: Context, id: string): boolean {
  return childrenOf(ctx, id).some((child) => child.status === 'running' || hasWorkingSubagents(ctx, child.id))
}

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

/** The same with its subagents'. */
export function jobsUnder(ctx: Context, id: string): number[] {
  return [...runningJobs(ctx, id), ...childrenOf(ctx, id).flatMap((child) => jobsUnder(ctx, child.id))]
}

type Chosen = (time: number) => boolean

const childrenStartedAt = (ctx: Context, agent: Agent, chosen: Chosen): Agent[] =>
  childrenOf(ctx, agent.id).filter(({ session }) => chosen(session.header.createdAt ?? 0))

/** Ends the agent's jobs that were started at a `chosen` time, and all jobs of the subagents that were. */
export async function endJobs(ctx: Context, agent: Agent, chosen: Chosen, reason: string): Promise<void> {
  const withDescendants = (each: Agent): Agent[] => [each, ...childrenOf(ctx, each.id).flatMap(withDescendants)]
  const doomed = [
    ...jobsOf(ctx, agent.id).filter(({ job }) => chosen(job.startedAt)),
    ...childrenStartedAt(ctx, agent, chosen)
      .flatMap(withDescendants)
      .flatMap(({ id }) => jobsOf(ctx, id)),
  ]
  const jobs = ctx.get('jobs') as Jobs
  const kills = doomed.map(async ({ job, caller }) => {
    // Newer hosts wake the owner at a job's end, unless somebody is waiting for it.
    const ended = jobs.wait(job.id, KILL_WAIT_MS, caller)
    jobs.kill(job.id, caller, reason)
    await ended
  })
  await Promise.all(kills)
}

/** The same, and those subagents too. */
export async function endBackgroundWork(ctx: Context, agent: Agent, chosen: Chosen, reason: string): Promise<void> {
  const jobsEnded = endJobs(ctx, agent, chosen, reason)
  // The second name is that before DSH 0.2.
  const subagents = ctx.get('subagents') as { drainChildren?: Drain; drainContinuableChildren?: Drain } | undefined
  const drain = subagents?.drainChildren ?? subagents?.drainContinuableChildren
  const childIds = childrenStartedAt(ctx, agent, chosen).map(({ id }) => id)
  await Promise.all([jobsEnded, drain?.call(subagents, agent, childIds)])
}

interface Skills {
  get(name: string, lookup: { cwd: string | undefined; scope: unknown; signal: AbortSignal }): Promise<unknown>
}

/** Whether DSH has yet to list this skill for the agent. False in a profile with no skills, where it never will. */
export async function isUnlisted(ctx: Context, name: string, agent: Agent, signal: AbortSignal): Promise<boolean> {
  const skills = ctx.get('skills') as Skills | undefined
  return !!skills && !(await skills.get(name, { cwd: agent.session.header.cwd, scope: agent, signal }))
}
