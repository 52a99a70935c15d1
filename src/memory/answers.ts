// What the routes of the panel and the tab show and do.
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { liveAgent } from '../platform/host/loop/agents.ts'
import { dshVersion } from '../platform/host/profile.ts'
import { compactNow } from '../platform/host/prompt/history.ts'
import type { Context } from '../platform/host/types.ts'
import { type Answer, json, type Visit } from '../platform/host/web/routes.ts'
import type { Runtime } from '../platform/runtime/index.ts'
import { languageOf } from '../wire/language.ts'
import { DATA_KINDS, HITS_A_PAGE } from '../wire/memory/panel.ts'
import { Captured, type Overview, Scope } from '../wire/memory/wire.ts'
import type { Backfill, Upkeep } from './backfill.ts'
import type { Capture } from './capture.ts'
import { panelPage } from './page.ts'
import type { RecallState } from './recall/index.ts'
import { viewRecall } from './recall/view.ts'
import type { Places } from './settings.ts'
import { type Memory, PATIENCE } from './worker.ts'

const NO_ROUTE = json({ error: 'There is no such route.' }, 404)

const id = z.string().min(1).max(200)
const Here = z.strictObject({ sessionId: id })
const Search = Here.extend({ query: z.string(), allProjects: z.boolean(), limit: z.int().min(1).default(HITS_A_PAGE) })
const Add = Here.extend({ text: z.string(), scope: Scope })
const Change = Here.extend({ note: id, text: z.string().optional(), scope: Scope.optional() })
const Promote = Here.extend({ message: id, from: id })
const Forget = Here.extend({ what: z.union([z.strictObject({ note: id }), z.strictObject({ message: id })]) })

export async function read(row: MemoryRow, { path, query, headers }: Visit): Promise<Answer> {
  if (path === '/status.json') return json(await buildStatus(row))
  if (/^(\/panel)?\/?$/.test(path)) {
    const session = id.safeParse(query.get('session')).data
    const language = languageOf(query.get('lang') ?? headers['accept-language'] ?? '')
    const options = { language, theme: query.get('theme'), session, prefix: row.settings.routePrefix } as const
    return panelPage(await buildOverview(row, session), options)
  }
  const kind = DATA_KINDS.find((each) => path === `/data/${each}`)
  if (!kind) return NO_ROUTE
  const request = { kind, session: query.get('id') ?? undefined }
  return json(await row.breakers.run('panel', () => row.worker.ask('data', request, PATIENCE)))
}

export async function act(row: MemoryRow, { path, body }: Visit): Promise<Answer> {
  const { worker, breakers } = row
  async function given<S extends z.ZodType>(schema: S, run: (request: z.output<S>) => unknown): Promise<Answer> {
    const { data } = schema.safeParse(body)
    return data ? json((await run(data)) ?? {}) : json({ error: 'Malformed request. Reload the page.' }, 400)
  }

  switch (path) {
    case '/overview':
      return given(Here, ({ sessionId }) => buildOverview(row, sessionId))
    case '/search':
      return given(Search, ({ sessionId, ...rest }) =>
        breakers.run('index', () => worker.ask('browse', { ...placeOf(row, sessionId), ...rest })),
      )
    case '/add':
      return given(Add, ({ sessionId, ...rest }) =>
        breakers.run('notes', () => worker.ask('note', { ...placeOf(row, sessionId), ...rest, by: 'person' })),
      )
    case '/change':
      return given(Change, ({ sessionId, ...rest }) =>
        breakers.run('notes', () => worker.ask('note.change', { ...placeOf(row, sessionId), ...rest })),
      )
    case '/promote':
      return given(Promote, ({ sessionId, ...rest }) =>
        breakers.run('notes', () => worker.ask('note.promote', { ...placeOf(row, sessionId), ...rest })),
      )
    case '/compact':
      return given(Here, ({ sessionId }) => compactNow(row.ctx, sessionId))
    case '/forget':
      return given(Forget, ({ sessionId, what }) =>
        breakers.run('notes', () => worker.ask('forget', { ...placeOf(row, sessionId), ...what })),
      )
    case '/backfill':
      return given(Here, () => {
        row.backfill.retryUnreadable()
        row.upkeep.backfillNow()
      })
    default:
      return NO_ROUTE
  }
}

const WorkingSet = z.object({ items: z.array(Captured).default([]) })

export interface MemoryRow extends Memory {
  ctx: Context
  runtime: Runtime
  places: Places
  capture: Capture
  backfill: Backfill
  upkeep: Upkeep
  recall: RecallState
  tally: { startedAt: number; lastEventAt: number | null; events: number; statusRequests: number }
}

export function placeOf({ ctx }: MemoryRow, session: string | undefined): { session?: string; cwd?: string } {
  return { session, cwd: session && liveAgent(ctx, session)?.session.header.cwd }
}

export async function buildOverview(row: MemoryRow, sessionId: string | undefined): Promise<Overview> {
  const { worker, breakers, settings } = row
  row.upkeep.noticeActivity()
  const answers = await breakers.attempt('panel', async () => {
    const [hello, status, notes, human] = await Promise.all([
      worker.ask('hello', {}, PATIENCE),
      worker.ask('status', {}, PATIENCE),
      worker.ask('notes', placeOf(row, sessionId), PATIENCE),
      worker.ask('data', { kind: 'human' }, PATIENCE),
    ])
    const messages = WorkingSet.parse(human).items.filter(({ session }) => !sessionId || session === sessionId)
    const isLong = Number(status.agentsMdBytes) > settings.agentsWarnBytes
    const warnings = [
      ...status.warnings,
      ...(isLong ? [{ code: 'agents_file_large', message: 'AGENTS.md is larger than agentsWarnBytes.' }] : []),
      ...row.upkeep.warnings
        .filter((message) => !status.warnings.some((each) => each.message === message))
        .map((message) => ({ code: 'housekeeping', message })),
    ]
    return { hello, store: { conversations: status.conversations ?? 0, notes, messages, warnings } }
  })
  const recall = sessionId ? await viewRecall(row, sessionId, answers?.store.notes) : null
  const { capabilities, recentErrors } = breakers.health()
  return {
    versions: {
      [manifest.name]: manifest.version,
      DSH: dshVersion(row.ctx),
      Node: process.versions.node,
      Python: answers?.hello.python,
      SQLite: answers?.hello.sqlite ?? undefined,
      LoopX: (await row.runtime.versions().catch(() => undefined))?.loopx,
    },
    capture: settings.capture,
    dropped: row.capture.counts.dropped,
    backfill: row.backfill.state,
    capabilities,
    errors: { count: breakers.errors, latest: recentErrors[0] ?? null },
    recall,
    store: answers?.store ?? null,
  }
}

/** In the shape of dsh-agent-memory's `status.json`. */
async function buildStatus(row: MemoryRow): Promise<object> {
  const { worker, breakers, settings, places, tally } = row
  tally.statusRequests += 1
  const store = await breakers.attempt('panel', () => worker.ask('status', {}, PATIENCE))
  const { startedAt, lastEventAt, events, statusRequests } = tally
  return {
    plugin: { name: manifest.name, version: manifest.version },
    env: {
      node: process.version,
      dsh: dshVersion(row.ctx) ?? null,
      ...places,
      agentsWarnBytes: settings.agentsWarnBytes,
    },
    runtime: {
      startedAt,
      uptimeMs: Date.now() - startedAt,
      lastEventAt,
      counters: { events, ...row.capture.counts, errors: breakers.errors, late: breakers.late, statusRequests },
      ...breakers.health(),
      extras: { sessionMemory: row.recall.counters(), backfill: row.backfill.state },
    },
    store: store ?? { ...UNREADABLE, storeRoot: places.storeRoot },
  }
}

const UNREADABLE = {
  preferencesBytes: null,
  preferencesLines: null,
  skills: null,
  evidenceMessages: null,
  liveMessages: null,
  liveBytes: null,
  agentsMdBytes: null,
  agentsMdPath: null,
  signalsTotal: null,
  archived: 0,
  archiveEvents: 0,
  archiveLast: null,
}
