// Buffers one conversation's events, and accounts for every one: accepted, rejected or dropped.
import type { FeedListener, Happening, Sighting } from '../platform/host/loop/feed.ts'
import type { Env } from '../platform/system/environment.ts'
import { Failure } from '../wire/failure.ts'
import type { ObserverConfig } from '../wire/observer/config.ts'
import { appendBatch, type LedgerEnd, prepareLedger, Refusal } from './ledger.ts'
import type { Observation, Rejection, Tally } from './records.ts'
import { addTallies, emptyTally, envelopeWriter, newObserverId, observationOf, statsLine } from './records.ts'

// A step's start is among these because LoopX can suspect a stall only while the ledger ends inside a turn.
const FLUSH_AFTER = new Set<Happening>(['session_started', 'step_started', 'turn_ended', 'session_disposed'])

type Observer = FeedListener & { flush(): void }

export function createObserver(config: ObserverConfig, env: Env, warn: (text: string) => void): Observer {
  /** Set once the watched conversation has been seen. Until then this DSH writes nothing. */
  let conversation: { cwd: string | undefined } | undefined
  /** `offset` counts from the last batch, and skips the events that were dropped. */
  let buffer: { offset: number; observation: Observation }[] = []
  /** What no stats line has told yet. It follows the buffer to a new place. */
  let untold = emptyTally()
  /** What the present ledger holds under our id. */
  let told: { id: string; tally: Tally; end: LedgerEnd } | undefined
  let lastWarning: string | undefined

  function seen(sighting: Sighting): void {
    if (sighting.sessionId !== config.sessionId) {
      reject('identity_invalid')
    } else {
      conversation ??= { cwd: sighting.cwd }
      const observation = observationOf(sighting)
      if (typeof observation === 'string') reject(observation)
      else accept(observation)
    }
    if (FLUSH_AFTER.has(sighting.kind)) flush()
  }

  function failed(): void {
    reject('observer_internal_failure')
    untold.failures++
  }

  /** Never throws. */
  function flush(): void {
    if (!conversation || untold.accepted + untold.dropped + Object.keys(untold.rejected).length === 0) return
    untold.flushes++
    try {
      const path = prepareLedger(config, conversation.cwd, env)
      if (!path) return
      write(path)
      untold = emptyTally()
    } catch (error) {
      untold.dropped += untold.accepted
      untold.accepted = 0
      untold.failures++
      report(error)
    }
    buffer = []
  }

  function reject(reason: Rejection): void {
    const { rejected } = untold
    rejected[reason] = (rejected[reason] ?? 0) + 1
  }

  function accept(observation: Observation): void {
    if (buffer.length >= config.bufferBound) flush()
    if (buffer.length >= config.bufferBound) {
      untold.dropped++
      return
    }
    const length = buffer.push({ offset: untold.accepted + untold.dropped, observation })
    untold.accepted++
    untold.peak = Math.max(untold.peak, length)
  }

  function write(path: string): void {
    let id = ''
    let tally = untold
    const end = appendBatch(path, told?.end, (continued) => {
      // LoopX compares an observer's count with its envelopes in one file, so another file needs another id.
      const before = continued && told ? told : { id: newObserverId(), tally: emptyTally() }
      id = before.id
      tally = addTallies(before.tally, untold)
      const envelope = envelopeWriter(config, id)
      const first = before.tally.accepted + before.tally.dropped
      const lines = buffer.map(({ offset, observation }) => envelope(first + offset, observation))
      return lines.join('') + statsLine(config, id, tally)
    })
    told = { id, tally, end }
  }

  function report(error: unknown): void {
    const warning = explain(error)
    if (warning !== lastWarning) warn(`The shadow observer is dropping events. ${warning}`)
    lastWarning = warning
  }

  return { seen, failed, flush }
}

function explain(error: unknown): string {
  if (error instanceof Refusal) return error.message
  if (error instanceof Failure) return error.line
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? 'unknown cause'
  return `The ledger cannot be written (${code}). Check its folder's permissions and the disk's free space.`
}
