// A running DSH as its browser page sees it, with the two hosts' HTTP APIs behind one set of calls.
import { randomUUID } from 'node:crypto'
import type { Host } from './hosts.ts'
import { type WaitOptions, waitFor } from './wait.ts'

// biome-ignore lint/suspicious/noExplicitAny: DSH's replies differ by host, and scenarios assert on them
type Json = any

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: Json
}

export type Client = Awaited<ReturnType<typeof connect>>

/** Newer hosts trade the token in the printed URL for a cookie, and accept nothing else. */
async function signIn(url: string): Promise<string> {
  if (!new URL(url).searchParams.has('token')) return ''
  const response = await fetch(url, { redirect: 'manual' })
  await response.body?.cancel()
  return response.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ')
}

export async function connect(host: Host, url: string, workspace: string) {
  const old = host.kind === 'npm'
  const cookie = await signIn(url)

  function request(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers)
    if (cookie && !headers.has('cookie')) headers.set('cookie', cookie)
    return fetch(new URL(path, url), { ...init, headers })
  }

  async function rpc(method: string, payload: unknown = {}, channel = '/api'): Promise<Json> {
    const response = await request(`${channel}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = await response.json()
    if (result.ok) return result.value
    throw Object.assign(new Error(`${method}: ${result.error.code}: ${result.error.message}`), { rpc: result.error })
  }

  /** A call that both hosts have: `session.create` with a bare payload, or `session/create` with a wrapped one. */
  const call = (method: string, body: object) =>
    old ? rpc(method, body) : rpc(method.replace('.', '/'), { args: { request: body } })

  /** The last event's number. 0.1.5 has no call that gives it, but names it when asked for a page beyond it. */
  async function cursor(address: { sessionId: string }): Promise<number> {
    if (!host.name.startsWith('0.1.')) {
      return (await call('session.projections', { sessionId: address.sessionId }))?.asOfSeq ?? -1
    }
    const refusal = await call('session.page', { address, throughSeq: 2 ** 31 }).catch((error) => error)
    const last = /past cursor (-?\d+)/.exec(refusal.message)?.[1]
    if (last === undefined) throw refusal
    return Number(last)
  }

  async function page(sessionId: string, beforeSeq?: number): Promise<{ entries: Json[]; hasMore: boolean }> {
    if (old) {
      const { events, hasMore } = await call('session.history', { sessionId, beforeSeq, maxMessages: 500 })
      return { entries: events, hasMore }
    }
    const address = { kind: 'session', sessionId }
    const throughSeq = await cursor(address)
    const { records, hasMore } = await call('session.page', { address, throughSeq, beforeSeq, maxMessages: 500 })
    return { entries: records, hasMore }
  }

  async function events(sessionId: string): Promise<SessionEvent[]> {
    const all: SessionEvent[] = []
    for (;;) {
      const { entries, hasMore } = await page(sessionId, all[0]?.seq)
      all.unshift(...entries.map(({ event }) => event))
      if (!hasMore) return all
    }
  }

  function prompt(sessionId: string, text: string, mode: 'queue' | 'steer' = 'queue'): Promise<Json> {
    const identity = old ? {} : { requestId: randomUUID() }
    return call('session.prompt', { ...identity, sessionId, mode, content: [{ type: 'text', text }] })
  }

  function waitForEvent(
    sessionId: string,
    match: string | ((event: SessionEvent) => unknown),
    { afterSeq = -1, ...options }: WaitOptions & { afterSeq?: number } = {},
  ): Promise<SessionEvent> {
    const accepts = typeof match === 'string' ? (event: SessionEvent) => event.type === match : match
    const probe = async () => (await events(sessionId)).find((event) => event.seq > afterSeq && accepts(event))
    return waitFor(probe, { what: `the event ${match}`, ...options })
  }

  const lastSeq = async (sessionId: string) => (await events(sessionId)).at(-1)?.seq ?? -1

  async function skills(sessionId: string): Promise<string[]> {
    const listed = await call(old ? 'skill.list' : 'skills.list', { sessionId })
    return listed.skills.map(({ name }: { name: string }) => name)
  }

  return {
    /** The `Cookie` header that signs a request in; empty on a host with no sign-in. */
    cookie,
    /** `fetch` against this DSH, signed in unless `init` has its own `cookie` header. */
    fetch: request,
    /** One raw call on a Connection channel. Resolves with the value; a refusal rejects with `.rpc` set. */
    rpc,
    /** A `namespace.method` call of DSH's own API, in whichever spelling this host takes. */
    call,
    /** Every event of a conversation, oldest first. Reading does not wake it. */
    events,
    lastSeq,
    /** Send text as the person. A skill's `/name` goes here; a slash command goes to `command`. */
    prompt,
    /** The first event after `afterSeq` that has this type, or that the predicate accepts. */
    waitForEvent,
    /** The names of the skills that a conversation can invoke. */
    skills,
    /** Wait until a skill is listed: a slow first install goes on after DSH has printed its URL. */
    async waitForSkill(sessionId: string, name = 'loopx', options: WaitOptions = {}): Promise<void> {
      await waitFor(async () => (await skills(sessionId)).includes(name), { what: `the ${name} skill`, ...options })
    },
    /** Register `cwd` as a workspace, so that the sidebar lists it, and open a conversation in it. */
    async createSession(cwd = workspace, { agentPreset }: { agentPreset?: string } = {}): Promise<string> {
      const { workspaceId } = (await call('workspace.create', { path: cwd })).workspace
      return (await call('session.create', { workspaceId, agentPreset })).sessionId
    },
    /** Run a slash command. Resolves with undefined when there is no such command. */
    async command(sessionId: string, line: string): Promise<{ kind: 'success' | 'error'; text?: string } | undefined> {
      const attachments = old ? { images: [] } : { submittedAttachments: [] }
      return (await rpc('commands/execute', { args: { agentId: sessionId, line, ...attachments } }))?.result
    },
    /** Prompt an idle conversation and resolve with the new events, up to the end of that message's turn. */
    async turn(sessionId: string, text: string, options: WaitOptions = {}): Promise<SessionEvent[]> {
      const afterSeq = await lastSeq(sessionId)
      await prompt(sessionId, text)
      // Another turn may end first, such as one that a job's end began.
      const isTyped = ({ type, data }: SessionEvent) => type === 'user/message' && data.source?.kind === 'user'
      const typed = await waitForEvent(sessionId, isTyped, { afterSeq, ...options })
      const end = await waitForEvent(sessionId, 'turn/end', { afterSeq: typed.seq, ...options })
      return (await events(sessionId)).filter(({ seq }) => seq > afterSeq && seq <= end.seq)
    },
    /** Press Stop. */
    cancel: (sessionId: string): Promise<Json> => call('session.cancel', { sessionId }),
  }
}
