import { join } from 'node:path'
import { HAPPENING_TONES, type Happening, isReason, type Reason, TRAITS } from '../wire/reasons/table.ts'
import {
  type GoalPointer,
  type JournalContents,
  type Marks,
  noTotals,
  openJournalFile,
  type Totals,
  writeJournalFile,
} from './journal-file.ts'
import { Persistence } from './persist.ts'

const MAX_ENTRIES = 500

export interface Entry {
  time: number
  code: Reason | Happening
  turnId?: string | undefined
}

export type Summary = Totals & { since: number; entries: Entry[] }

/** One conversation's decisions: times, codes and ids, never what was said. A conversation with none has no file. */
export class Journal {
  onRecord: ((entry: Entry) => void) | undefined

  readonly #file: string
  readonly #belongsElsewhere: () => boolean
  readonly #target: string
  #contents: JournalContents
  readonly #persistence = new Persistence('write the journal')

  /** While `belongsElsewhere`, another DSH keeps the file, and only the person's marks are added to it. */
  constructor(folder: string, sessionId: string, belongsElsewhere = (): boolean => false) {
    this.#file = join(folder, `${encodeURIComponent(sessionId)}.json`)
    this.#belongsElsewhere = belongsElsewhere
    const { contents, target } = openJournalFile(this.#file)
    this.#contents = contents
    this.#target = target
  }

  get marks(): Readonly<Marks> {
    return this.#contents.marks
  }

  get goal(): Readonly<GoalPointer> | undefined {
    return this.#contents.goal
  }

  /** Without those that only a later release knows, which are kept in the file. */
  get entries(): Entry[] {
    return this.#contents.entries.filter(isKnown)
  }

  /** An undo ends no state, so the one before it is not recorded again. A revival does end one. */
  get lastCode(): Entry['code'] | undefined {
    const last = this.#contents.entries.findLast((entry): entry is Entry => isKnown(entry) && entry.code !== 'undone')
    return last?.time === this.marks.revivedAfter ? undefined : last?.code
  }

  mark(change: Partial<Marks>): void {
    if (this.#belongsElsewhere()) this.#contents = openJournalFile(this.#file).contents
    Object.assign(this.#contents.marks, change)
    this.#save()
  }

  /** A goal keeps the `request` that it was first noted with. */
  noteGoal(goal: GoalPointer | undefined): void {
    if (this.#belongsElsewhere() || (!goal && !this.goal && !this.marks.progress)) return
    if (goal && this.goal && isSameGoal(goal, this.goal)) {
      if (goal.invokedAt !== this.goal.invokedAt) this.amendGoal({ invokedAt: goal.invokedAt })
      return
    }
    // The counts were another goal's, unless 0.2.0 wrote them and so named none.
    if (!goal || this.goal) this.#contents.marks.progress = undefined
    this.#contents.goal = goal
    this.#save()
  }

  amendGoal(change: Pick<GoalPointer, 'request' | 'invokedAt'>): void {
    if (!this.goal || this.#belongsElsewhere()) return
    this.#contents.goal = { ...this.goal, ...change }
    this.#save()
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
    this.onRecord?.({ time, code })
  }

  /** Starts the summary afresh, if the person wrote after it began. */
  personWrote(time: number): void {
    if (time > this.#contents.since) Object.assign(this.#contents, { since: time, totals: noTotals() })
  }

  /** What happened since the person last wrote. */
  summary(): Summary {
    const { totals, since } = this.#contents
    const waitedMs = totals.waitedMs + this.#waitingFor(Date.now())
    return { ...totals, waitedMs, since, entries: this.entries.filter(({ time }) => time >= since) }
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

  #save(): void {
    this.#persistence.attempt(() => writeJournalFile(this.#target, this.#contents))
  }
}

function isSameGoal(a: GoalPointer, b: GoalPointer): boolean {
  return a.cwd === b.cwd && a.goalId === b.goalId && a.agentId === b.agentId
}

function isKnown<T extends { code: string }>(entry: T): entry is T & Entry {
  return isReason(entry.code) || Object.hasOwn(HAPPENING_TONES, entry.code)
}
