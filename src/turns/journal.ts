// The gate's decisions about one conversation, on disk in format 1: times, codes and ids, never what was said.
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, readTextSync, replacePrivateFileSync } from '../platform/system/files.ts'
import { type Happening, isReason, isTimelineCode, type Reason, TRAITS } from '../wire/reasons/table.ts'
import { Persistence } from './persist.ts'

const MAX_ENTRIES = 500

export interface Entry {
  time: number
  code: Reason | Happening
  turnId?: string | undefined
}

/** Release 0.3.0 wrote most codes as `laterCode`. */
const StoredEntry = z
  .object({ time: z.number(), code: z.string(), laterCode: z.string().optional(), turnId: z.string().optional() })
  .transform(({ laterCode, ...entry }) => ({ ...entry, code: laterCode ?? entry.code }))

const Totals = z.object({ turns: z.number(), resumes: z.number(), todosDone: z.number(), waitedMs: z.number() })
export type Totals = z.infer<typeof Totals>
const noTotals = (): Totals => ({ turns: 0, resumes: 0, todosDone: 0, waitedMs: 0 })

const Route = z.object({ provider: z.string(), model: z.string() })

/** What DSH's log has no event for. Each `seq` is a place in that log. */
const Marks = z.object({
  startSeq: z.number().catch(-1),
  stopSeq: z.number().catch(-1),
  /** While a goal runs on a fallback model. With no `route`, the next request goes back to its own. */
  fallback: z.object({ own: Route.loose(), route: Route.optional(), tryOwnAt: z.number() }).optional().catch(undefined),
  /** Where the turns ended that failed only to make way for another model, on a DSH that cannot switch within one. */
  switchSeqs: z.array(z.number()).optional().catch(undefined),
})
export type Marks = z.infer<typeof Marks>

// Each part falls back alone, so that no damage elsewhere costs the marks. Unknown fields are kept for the migration.
const Contents = z.looseObject({
  marks: Marks.loose().catch(() => ({ startSeq: -1, stopSeq: -1 })),
  entries: z
    .array(StoredEntry.nullable().catch(null))
    .transform((entries) => entries.filter((entry): entry is Entry => entry !== null && isTimelineCode(entry.code)))
    .catch(() => []),
  /** Kept apart from the entries, which are bounded. */
  totals: Totals.catch(noTotals),
  /** When the person last wrote. */
  since: z.number().catch(0),
})

export type Summary = Totals & { since: number; entries: Entry[] }

/** A missing or damaged journal must not keep a conversation from opening. */
const readContents = (file: string): z.infer<typeof Contents> =>
  parseJson(Contents, readTextSync(file)?.trim()) ?? Contents.parse({})

/** A conversation with no decisions has no file. */
export class Journal {
  onRecord: ((code: Entry['code']) => void) | undefined
  onStopMark: (() => void) | undefined

  readonly #file: string
  readonly #belongsElsewhere: () => boolean
  #contents: z.infer<typeof Contents>
  readonly #persistence = new Persistence('write the journal')

  /** While `belongsElsewhere`, another DSH keeps the file, and only the person's marks are added to it. */
  constructor(folder: string, sessionId: string, belongsElsewhere = (): boolean => false) {
    this.#file = join(folder, `${encodeURIComponent(sessionId)}.json`)
    this.#belongsElsewhere = belongsElsewhere
    this.#contents = readContents(this.#file)
  }

  get marks(): Readonly<Marks> {
    return this.#contents.marks
  }

  get lastCode(): Entry['code'] | undefined {
    return this.#contents.entries.at(-1)?.code
  }

  readAgain(): void {
    this.#contents = readContents(this.#file)
  }

  mark(change: Partial<Marks>): void {
    if (this.#belongsElsewhere()) this.readAgain()
    Object.assign(this.#contents.marks, change)
    this.#save()
    if ('stopSeq' in change) this.onStopMark?.()
  }

  record(code: Entry['code'], turnId?: string): void {
    if (this.#belongsElsewhere()) return
    const { entries, totals } = this.#contents
    const time = Date.now()
    totals.waitedMs += this.#waitingFor(time)
    if (code === 'turn' || code === 'resumed') totals.turns += 1
    if (code === 'resumed') totals.resumes += 1
    if (code === 'todo_done') totals.todosDone += 1
    entries.push({ time, code, ...(turnId && { turnId }) })
    entries.splice(0, entries.length - MAX_ENTRIES)
    this.#save()
    this.onRecord?.(code)
  }

  /** Starts the summary afresh, if the person wrote after it began. */
  personWrote(time: number): void {
    if (time > this.#contents.since) Object.assign(this.#contents, { since: time, totals: noTotals() })
  }

  /** What happened since the person last wrote. */
  summary(): Summary {
    const { totals, since, entries } = this.#contents
    const waitedMs = totals.waitedMs + this.#waitingFor(Date.now())
    return { ...totals, waitedMs, since, entries: entries.filter(({ time }) => time >= since) }
  }

  /** Another Journal may keep the file from here on. */
  close(): void {
    this.#persistence.cancel()
  }

  #waitingFor(now: number): number {
    const last = this.#contents.entries.at(-1)
    if (!last || last.time < this.#contents.since) return 0
    return isReason(last.code) && TRAITS[last.code].isWait ? Math.max(0, now - last.time) : 0
  }

  /** Synchronous, so that a Pause is on disk before anything else can happen. */
  #save(): void {
    this.#persistence.attempt(() =>
      replacePrivateFileSync(this.#file, JSON.stringify({ ...this.#contents, version: 1 })),
    )
  }
}
