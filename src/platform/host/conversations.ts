// A new conversation that nobody has opened in a page: its permissions, its model, its title, and its place in the archive.
import { randomUUID } from 'node:crypto'
import { Failure, orUndefined } from '../../wire/failure.ts'
import { liveAgent } from './loop/agents.ts'
import { loggedRoute, type RequestConfig, routeRequests, selectModels } from './loop/requests.ts'
import type { Agent, Context, Message, Session } from './types.ts'

/** What a conversation may do, and who does it. A part that is absent is left to the profile. */
export interface Access {
  permissions?: string | undefined
  agentPreset?: string | undefined
  route?: RequestConfig | undefined
}

interface Presets {
  defaultPreset: string
  set(session: Session, name: string): void
}

interface Projections {
  snapshot(session: Session): { values: { permissions?: { currentValue: string } } }
}

interface Workspaces {
  list(): { path: string }[]
  archiveSession(id: string, options: { stopActivity: boolean }): Promise<unknown>
}

const presetsOf = (ctx: Context): Presets | undefined => ctx.get('permissionPresets') as Presets | undefined

const permissionsOf = (ctx: Context, session: Session): string | undefined =>
  (ctx.get('sessionProjections') as Projections | undefined)?.snapshot(session).values.permissions?.currentValue

/** That of `agent`, or with none the profile's. Throws for permissions that no other conversation can be given. */
export function accessOf(ctx: Context, agent?: Agent): Access {
  const permissions = agent ? permissionsOf(ctx, agent.session) : presetsOf(ctx)?.defaultPreset
  if (agent && (permissions === undefined || permissions === 'custom')) throw cannotCarry()
  const selected = (
    ctx.get('agentDefaultModel') as { currentSelection(): RequestConfig } | undefined
  )?.currentSelection()
  const { provider, model, reasoningEffort } = ((agent && loggedRoute(agent.session)) ??
    selected ??
    {}) as RequestConfig
  const route =
    provider && model ? { provider, model, ...(reasoningEffort !== undefined && { reasoningEffort }) } : undefined
  return { permissions, agentPreset: (agent?.session.header as Access | undefined)?.agentPreset, route }
}

function cannotCarry(): Failure {
  const message = "This conversation's permissions are none of DSH's presets, so a new one cannot be given the same."
  return new Failure('permissions_custom', message, 'Choose a preset with /permission, then try again.')
}

export const newConversationId = (): string => `session-${randomUUID()}`

/** Safe to repeat. It is born with the profile's permissions, which may be wider, so it is of no use unless this resolves. */
export async function openConversation(
  ctx: Context,
  { sessionId, cwd, title, access }: { sessionId: string; cwd: string; title: string; access: Access },
): Promise<Agent> {
  const { agentPreset, permissions } = access
  const request = { sessionId, cwd, ...(agentPreset && { agentPreset }) }
  const controller = ctx.get('sessionController') as { create(request: object): Promise<unknown> } | undefined
  // Before DSH 0.1.5.
  const proxy = ctx.get('apiProxy') as { sessions: { create(call: object): Promise<unknown> } } | undefined
  await (controller ? controller.create(request) : proxy?.sessions.create({ rpcId: randomUUID(), payload: request }))
  const agent = liveAgent(ctx, sessionId)
  if (!agent)
    throw new Failure('no_conversation', 'DSH did not open a conversation.', 'Use a profile with the web page.')
  if (permissions) orUndefined(() => presetsOf(ctx)?.set(agent.session, permissions))
  if (permissions && permissionsOf(ctx, agent.session) !== permissions) {
    const message = `This DSH has no permission preset "${permissions}", which the goal was queued with.`
    throw new Failure('permissions_custom', message, 'Discard the goal, and queue it again.')
  }
  await (ctx.get('sessionTitle') as { rename(session: Session, title: string): unknown } | undefined)?.rename(
    agent.session,
    title,
  )
  return agent
}

export const canOpenConversations = (ctx: Context): boolean =>
  Boolean(ctx.get('sessionController') ?? ctx.get('apiProxy'))

/** Gives a conversation's first request its model. DSH keeps that for the later ones, and never as the person's default. */
export function routeFirstRequests(ctx: Context, routeFor: (agent: Agent) => RequestConfig | undefined): void {
  const firstRoute = (agent: Agent | undefined): RequestConfig | undefined =>
    agent && !loggedRoute(agent.session) ? routeFor(agent) : undefined
  routeRequests(ctx, (agent, config) => {
    const { reasoningEffort: _, ...others } = config
    const route = firstRoute(agent)
    return route ? { ...others, ...route } : config
  })
  selectModels(ctx, (agent, current) => firstRoute(agent) ?? current)
  async function nameInPrompt(
    _: unknown,
    { agent }: { agent?: Agent },
    next: () => Promise<{ variables: object }>,
  ): Promise<object> {
    const assembly = await next()
    const { provider, model } = orUndefined(() => firstRoute(agent)) ?? {}
    return model ? { ...assembly, variables: { ...assembly.variables, provider, model } } : assembly
  }
  ctx.on('system-prompt/assemble', nameInPrompt, { prepend: true })
}

/** As if the person had typed it, since only that loads a skill. */
export const personsMessage = (id: string, text: string): Message => ({
  id,
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'user' },
})

/** Resolves when the conversation's log is on the disk. */
export async function flushLog(ctx: Context, { session }: Agent): Promise<void> {
  await (ctx.get('sessions') as { flush(session: Session): Promise<unknown> }).flush(session)
}

export async function archiveConversation(ctx: Context, id: string): Promise<void> {
  await (ctx.get('workspaceRegistry') as Workspaces | undefined)?.archiveSession(id, { stopActivity: true })
}

/** The folders that the person has opened in DSH. */
export function workspaceFolders(ctx: Context): string[] {
  return (ctx.get('workspaceRegistry') as Workspaces | undefined)?.list().map(({ path }) => path) ?? []
}
