import { appendFileSync, mkdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { orUndefined } from '../wire/failure.ts'
import { Persistence } from './persist.ts'
import { hasUnfinishedWork, type Status, type Subject } from './proposals.ts'
import type { Records } from './records.ts'
import { lastTurnWasStopped } from './stop.ts'

/**
 * This process's right to work on one open conversation. Two writers destroy a DSH log, and so does one whose copy
 * misses another's turns. A record says who has work now. A tally, one byte for each time that any process took the
 * conversation, says whether somebody else has had it since it was opened here.
 */
export class Ownership {
  readonly #records: Records
  readonly #id: string
  readonly #tallyFile: string
  #tally: number
  #held = false
  #lost = false
  readonly #persistence = new Persistence("note this DSH's work")

  constructor(records: Records, tallyFolder: string, id: string) {
    this.#records = records
    this.#id = id
    this.#tallyFile = join(tallyFolder, encodeURIComponent(id))
    this.#tally = this.#readTally()
    // Asked now, because the other DSH may have finished by our first attempt.
    this.isLost()
  }

  /** Whether another DSH has worked on it since it was opened here. Our copy is then out of date for good. */
  isLost(): boolean {
    this.#lost ||= this.#readTally() !== this.#tally || this.#records.heldByLiveOther(this.#id)
    return this.#lost
  }

  /** Takes or renews the conversation, unless it is lost. Of two that try at once, at most one succeeds. */
  take(dueAt?: number): boolean {
    if (this.isLost()) return false
    this.seize(dueAt)
    return !this.isLost()
  }

  /** For a turn that runs whatever we say, such as a typed one. Every other DSH then leaves the conversation alone. */
  seize(dueAt?: number): void {
    this.#persistence.attempt(() => {
      // First: it is an empty file, for which a full disk may still have room.
      this.#records.keep(this.#id, dueAt)
      if (this.#held) return
      mkdirSync(dirname(this.#tallyFile), { recursive: true, mode: 0o700 })
      appendFileSync(this.#tallyFile, '.', { mode: 0o600 })
      this.#tally += 1
      this.#held = true
    })
  }

  release(): void {
    this.#persistence.cancel()
    this.#held = false
    this.#records.drop(this.#id)
  }

  #readTally(): number {
    return orUndefined(() => statSync(this.#tallyFile).size) ?? 0
  }
}

interface Circumstances {
  running: boolean
  /** A turn of this conversation has run in this process. */
  ranHere: boolean
  resumeOn: boolean
}

type Conversation = Subject & { status: Status }

/** What a conversation's new state means for this process's record of it. Undefined leaves the record as it is. */
export function recordChange(conversation: Conversation, now: Circumstances): 'seize' | 'take' | 'release' | undefined {
  const { status, history, journal } = conversation
  // With auto-resume off, only a goal's turns ever start by themselves.
  const needsRecord = now.resumeOn || history.activated
  if (now.running) return needsRecord ? 'seize' : undefined
  if (status.reason === 'deciding' || status.reason === 'pausing') {
    // A crash while LoopX decides must not undo a Start; nor a Stop, which the log gets up to 200 ms late.
    if (status.reason === 'deciding' && journal.lastCode === 'started') return 'take'
    return lastTurnWasStopped(conversation) ? 'release' : undefined
  }
  if (mayBeShuttingDown(conversation, now)) return undefined
  if (!hasUnfinishedWork(status)) return 'release'
  return needsRecord ? 'take' : undefined
}

/** From inside, a shutdown looks like a cut turn or rows going off one by one. The next start decides. */
function mayBeShuttingDown({ status: { reason }, history }: Conversation, now: Circumstances): boolean {
  const leftByResume = !now.resumeOn && (reason === 'interrupted' || reason === 'turn_failed')
  return reason === 'driver_off' || leftByResume || (now.ranHere && history.last?.ending.kind === 'cut')
}
