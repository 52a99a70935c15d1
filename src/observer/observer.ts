// Buffers one conversation's events, and accounts for every one: accepted, rejected or dropped.
import type { FeedListener, Happening, Sighting } from '../platform/host/loop/feed.ts'
import type { Env } from '../platform/system/environment.ts'
import { Failure } from '../wire/failure.ts'
import type { ObserverConfig } from '../wire/observer/config.ts'
import { appendBatch, type LedgerEnd, prepareLedger, Refusal } from './ledger.ts'
import {
  addTallies,
  emptyTally,
  envelopeWriter,
  newObserverId,
  type Observation,
  observationOf,
  type Rejection,
  statsLine,
  type Tally,
} from './records.ts'

// A step's start is among these because LoopX can suspect a stall only while the ledger ends inside a turn.
const FLUSH_AFTER = new Set<Happening>(['session_started', 'step_started', 'turn_ended', 'session_disposed'])

export class Observer implements FeedListener {
  readonly #config: ObserverConfig
  readonly #env: Env
  readonly #warn: (text: string) => void
  /** Set once the watched conversation has been seen. Until then this DSH writes nothing. */
  #conversation: { cwd: string | undefined } | undefined
  /** `offset` counts from the last batch, and skips the events that were dropped. */
  #buffer: { offset: number; observation: Observation }[] = []
  /** What no stats line has told yet. It follows the buffer to a new place. */
  #untold = emptyTally()
  /** What the present ledger holds under our id. */
  #told: { id: string; tally: Tally; end: LedgerEnd } | undefined
  #lastWarning: string | undefined

  constructor(config: ObserverConfig, env: Env, warn: (text: string) => void) {
    this.#config = config
    this.#env = env
    this.#warn = warn
  }

  seen(sighting: Sighting): void {
    if (sighting.sessionId !== this.#config.sessionId) {
      this.#reject('identity_invalid')
    } else {
      this.#conversation ??= { cwd: sighting.cwd }
      const observation = observationOf(sighting)
      if (typeof observation === 'string') this.#reject(observation)
      else this.#accept(observation)
    }
    if (FLUSH_AFTER.has(sighting.kind)) this.flush()
  }

  failed(): void {
    this.#reject('observer_internal_failure')
    this.#untold.failures++
  }

  /** Never throws. */
  flush(): void {
    const untold = this.#untold
    if (!this.#conversation || untold.accepted + untold.dropped + Object.keys(untold.rejected).length === 0) return
    untold.flushes++
    try {
      const path = prepareLedger(this.#config, this.#conversation.cwd, this.#env)
      if (!path) return
      this.#write(path)
      this.#untold = emptyTally()
    } catch (error) {
      untold.dropped += untold.accepted
      untold.accepted = 0
      untold.failures++
      this.#report(error)
    }
    this.#buffer = []
  }

  #reject(reason: Rejection): void {
    const { rejected } = this.#untold
    rejected[reason] = (rejected[reason] ?? 0) + 1
  }

  #accept(observation: Observation): void {
    if (this.#buffer.length >= this.#config.bufferBound) this.flush()
    const untold = this.#untold
    if (this.#buffer.length >= this.#config.bufferBound) {
      untold.dropped++
      return
    }
    const length = this.#buffer.push({ offset: untold.accepted + untold.dropped, observation })
    untold.accepted++
    untold.peak = Math.max(untold.peak, length)
  }

  #write(path: string): void {
    const told = this.#told
    let id = ''
    let tally = this.#untold
    const end = appendBatch(path, told?.end, (continued) => {
      // LoopX compares an observer's count with its envelopes in one file, so another file needs another id.
      const before = continued && told ? told : { id: newObserverId(), tally: emptyTally() }
      id = before.id
      tally = addTallies(before.tally, this.#untold)
      const envelope = envelopeWriter(this.#config, id)
      const first = before.tally.accepted + before.tally.dropped
      const lines = this.#buffer.map(({ offset, observation }) => envelope(first + offset, observation))
      return lines.join('') + statsLine(this.#config, id, tally)
    })
    this.#told = { id, tally, end }
  }

  #report(error: unknown): void {
    const warning = explain(error)
    if (warning !== this.#lastWarning) this.#warn(`The shadow observer is dropping events. ${warning}`)
    this.#lastWarning = warning
  }
}

function explain(error: unknown): string {
  if (error instanceof Refusal) return error.message
  if (error instanceof Failure) return error.line
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? 'unknown cause'
  return `The ledger cannot be written (${code}). Check its folder's permissions and the disk's free space.`
}
