// Where goals lie: `goals-v2/<conversation>/<place in its log>/`. Reading them opens no log and starts no process.
import { join } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { namesIn } from '../platform/system/files.ts'
import type { GoalRecord } from '../wire/report/report.ts'
import { EventFile } from './event-file.ts'
import { fold } from './fold.ts'
import { type Goal, presentGoal, unborn } from './goal.ts'
import { conversationIn, goalFolder, goalsFolder, mayHaveFormerGoals, nextTermsFolder } from './paths.ts'

/** `isEarlier`: its conversation has gone on to another goal. */
export type ListedRecord = GoalRecord & { isEarlier: boolean }

export class GoalStore {
  readonly #state = stateFolder()
  readonly #files = new Map<string, Map<number, EventFile>>()
  readonly #isHeldElsewhere: ((sessionId: string) => boolean) | undefined
  #mayHaveFormerGoals = mayHaveFormerGoals(this.#state)

  /** Without `isHeldElsewhere` it converts no file, since a DSH of an earlier release may still be running on them. */
  constructor(isHeldElsewhere?: (sessionId: string) => boolean) {
    this.#isHeldElsewhere = isHeldElsewhere
  }

  /** Finds and reads the conversation's goals. Resolves with whether its journal was converted on the way. */
  async open(sessionId: string): Promise<boolean> {
    const converts = this.#mayHaveFormerGoals && this.#isHeldElsewhere?.(sessionId) === false
    const converted = converts && (await (await import('./migration.ts')).migrate(this.#state, sessionId))
    await this.#load(sessionId)
    return converted
  }

  /** Those that `open` has found or that were born here, the oldest first. */
  goalsOf(sessionId: string): Goal[] {
    return [...(this.#files.get(sessionId)?.values() ?? [])].map(({ goal }) => goal).sort((a, b) => a.seq - b.seq)
  }

  /** Every goal of this home as `describe` gives it, the newest first. */
  async all(describe: (goal: Goal) => GoalRecord): Promise<ListedRecord[]> {
    const unconverted = this.#mayHaveFormerGoals ? await this.#convertAll() : new Map<string, Goal[]>()
    const stored = namesIn(goalsFolder(this.#state)).flatMap(conversationIn)
    const records: ListedRecord[] = []
    for (const sessionId of new Set([...stored, ...this.#files.keys(), ...unconverted.keys()])) {
      await this.#load(sessionId)
      const goals = unconverted.get(sessionId) ?? this.goalsOf(sessionId)
      const present = presentGoal(goals)
      records.push(...goals.map((goal) => ({ ...describe(goal), isEarlier: goal !== present })))
      await breathe()
    }
    return records.sort((a, b) => b.startedAt - a.startedAt)
  }

  /** Those in today's form, as they are on the disk now. */
  async every(): Promise<Goal[]> {
    const goals: Goal[] = []
    for (const sessionId of namesIn(goalsFolder(this.#state)).flatMap(conversationIn)) {
      await this.#load(sessionId)
      goals.push(...this.goalsOf(sessionId))
      await breathe()
    }
    return goals
  }

  fileOf({ sessionId, seq }: Pick<Goal, 'sessionId' | 'seq'>): EventFile {
    const files = this.#files.get(sessionId) ?? new Map<number, EventFile>()
    const file = files.get(seq) ?? new EventFile(goalFolder(this.#state, sessionId, seq), unborn(sessionId, seq))
    this.#files.set(sessionId, files.set(seq, file))
    return file
  }

  /** The terms that wait for the conversation's next goal. Its birth leaves them behind. */
  nextTerms(sessionId: string): EventFile {
    const lastSeq = this.goalsOf(sessionId).at(-1)?.seq
    return new EventFile(nextTermsFolder(this.#state, sessionId, lastSeq), unborn(sessionId, -1))
  }

  async #load(sessionId: string): Promise<void> {
    const folder = join(goalsFolder(this.#state), encodeURIComponent(sessionId))
    for (const name of namesIn(folder).filter((each) => /^\d+$/.test(each))) {
      await this.fileOf({ sessionId, seq: Number(name) }).load()
    }
  }

  /** Resolves with the goals that stay in their former files for now, read from there. */
  async #convertAll(): Promise<Map<string, Goal[]>> {
    const { formerConversations, markMigrated, readFormerGoals } = await import('./migration.ts')
    const unconverted = new Map<string, Goal[]>()
    for (const sessionId of formerConversations(this.#state)) {
      // A fault here is met again, and shown, when the conversation opens.
      await this.open(sessionId).catch(() => undefined)
      const { goals, remains } = readFormerGoals(this.#state, sessionId)
      const known = this.goalsOf(sessionId)
      const others = goals.filter(({ seq }) => !known.some((goal) => goal.seq === seq))
      if (remains)
        unconverted.set(sessionId, [...others.map(({ seq, events }) => fold(unborn(sessionId, seq), events)), ...known])
      await breathe()
    }
    if (this.#isHeldElsewhere && unconverted.size === 0) this.#mayHaveFormerGoals = !markMigrated(this.#state)
    return unconverted
  }
}
