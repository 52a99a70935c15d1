import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { say } from '../host/row.ts'
import { HAPPENINGS, REASONS, type Reason } from '../shared/reasons.ts'

const MAX_ENTRIES = 500
const WAITS: readonly Reason[] = [
  'waiting_subagents',
  'waiting_quota',
  'waiting_schedule',
  'retrying',
  'needs_balance',
  'loopx_unavailable',
]

const Entry = z.object({
  time: z.number(),
  code: z.enum([...REASONS, ...HAPPENINGS]),
  turnId: z.string().optional(),
})
export type Entry = z.infer<typeof Entry>

const Totals = z.object({ turns: z.number(), resumes: z.number(), todosDone: z.number(), waitedMs: z.number() })
export type Totals = z.infer<typeof Totals>

/** What the person did, and what the Driver saw, that DSH's log has no event for. Each `seq` is a place in that log. */
const Marks = z.object({
  startSeq: z.number().default(-1),
  stopSeq: z.number().default(-1),
  progress: z
    .object({ judgedSeq: z.number(), idleTurns: z.number(), done: z.number(), total: z.number(), files: z.string() })
    .optional(),
})
export type Marks = z.infer<typeof Marks>

const Stored = z.object({
  version: z.literal(1),
  marks: Marks,
  entries: z.array(Entry),
  /** Kept apart from the entries, which are bounded. */
  totals: Totals,
  /** When the person last wrote. */
  since: z.number(),
})
type Stored = z.infer<typeof Stored>

const noTotals = (): Totals => ({ turns: 0, resumes: 0, todosDone: 0, waitedMs: 0 })

/** One conversation's decisions: times, codes and turn ids, never text. A conversation with none has no file. */
export class Journal {
  readonly #file: string
  readonly #stored: Stored
  #warned = false

  constructor(folder: string, sessionId: string) {
    this.#file = join(folder, `${encodeURIComponent(sessionId)}.json`)
    this.#stored = read(this.#file)
  }

  get marks(): Readonly<Marks> {
    return this.#stored.marks
  }

  get lastCode(): Entry['code'] | undefined {
    return this.#stored.entries.at(-1)?.code
  }

  mark(change: Partial<Marks>): void {
    Object.assign(this.#stored.marks, change)
    this.#save()
  }

  record(code: Entry['code'], turnId?: string): void {
    const { entries, totals } = this.#stored
    const time = Date.now()
    totals.waitedMs += this.#waitingFor(time)
    if (code === 'turn' || code === 'resumed') totals.turns += 1
    if (code === 'resumed') totals.resumes += 1
    if (code === 'todo_done') totals.todosDone += 1
    entries.push({ time, code, ...(turnId && { turnId }) })
    entries.splice(0, entries.length - MAX_ENTRIES)
    this.#save()
  }

  /** Starts the summary afresh, if the person wrote after it began. */
  personWrote(time: number): void {
    if (time > this.#stored.since) Object.assign(this.#stored, { since: time, totals: noTotals() })
  }

  /** What happened since the person last wrote. */
  summary(): Totals & { since: number; entries: Entry[] } {
    const { entries, totals, since } = this.#stored
    const waitedMs = totals.waitedMs + this.#waitingFor(Date.now())
    return { ...totals, waitedMs, since, entries: entries.filter(({ time }) => time >= since) }
  }

  #waitingFor(now: number): number {
    const last = this.#stored.entries.at(-1)
    const waiting = last && last.time >= this.#stored.since && WAITS.includes(last.code as Reason)
    return waiting ? Math.max(0, now - last.time) : 0
  }

  // Synchronous, so that a Pause is on disk before anything else can happen.
  #save(): void {
    const draft = `${this.#file}.${process.pid}.tmp`
    try {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 })
      writeFileSync(draft, JSON.stringify(this.#stored), { mode: 0o600 })
      renameSync(draft, this.#file)
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (!this.#warned) say(`Cannot write the journal (${code}). Work goes on; make DSH_HOME writable to keep it.`)
      this.#warned = true
    }
  }
}

function read(file: string): Stored {
  try {
    return Stored.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    // A missing or damaged journal must not keep a conversation from opening.
    return { version: 1, marks: Marks.parse({}), entries: [], totals: noTotals(), since: 0 }
  }
}
