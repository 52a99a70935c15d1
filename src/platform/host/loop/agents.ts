import type { Agent, Context, Session } from '../types.ts'

interface Agents {
  get(id: string): Agent | undefined
  list(): Agent[]
  withoutInitiator?<T>(operation: () => T): T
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

export function childrenOf(ctx: Context, id: string): Agent[] {
  return liveAgents(ctx).filter(({ session }) => !isRoot(session) && session.header.parentSession === id)
}

export function hasWorkingSubagents(ctx: Context, id: string): boolean {
  return childrenOf(ctx, id).some((child) => child.status === 'running' || hasWorkingSubagents(ctx, child.id))
}

export function isArchived(ctx: Context, id: string): boolean {
  const workspaces = ctx.get('workspaceRegistry') as { archivedSessionIds: readonly string[] } | undefined
  return workspaces?.archivedSessionIds.includes(id) ?? false
}

export function isHeadless(ctx: Context): boolean {
  return ctx.get('headlessStartup') !== undefined
}

/** Resolves when every row of the profile has been applied. */
export async function whenBooted(ctx: Context): Promise<void> {
  await (ctx.get('loader') as { await(): Promise<unknown> } | undefined)?.await()
}
