// What the panel's and the tab's routes answer.
import { z } from 'zod'
import { compactNow } from '../platform/host/loop/compaction.ts'
import { type Answer, json, type Visit } from '../platform/host/web/routes.ts'
import { languageOf } from '../wire/language.ts'
import { DATA_KINDS, HITS_A_PAGE } from '../wire/memory/panel.ts'
import { Scope } from '../wire/memory/wire.ts'
import { panelPage } from './page.ts'
import { buildOverview, buildStatus, type MemoryRow, placeOf } from './reports.ts'
import { PATIENCE } from './worker.ts'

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
        breakers.run('notes', () => worker.ask('forget', { ...what, session: sessionId })),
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
