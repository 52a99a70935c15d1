import type { TypedMessage } from '../platform/host/loop/messages.ts'
import { toStoredCursor } from './protocol.ts'
import type { Memory } from './worker.ts'

const BATCH_CHARS = 2 ** 20
const MAX_WAITING_CHARS = 32 * 2 ** 20

/** `messages` in order, in groups of about a million characters. No message is cut: redaction needs it whole. */
export function batchesOf<M extends TypedMessage>(messages: readonly M[]): M[][] {
  const batches: M[][] = []
  let room = 0
  for (const message of messages) {
    if (message.text.length > room) {
      batches.push([])
      room = BATCH_CHARS
    }
    batches.at(-1)?.push(message)
    room -= message.text.length
  }
  return batches
}

type Waiting = TypedMessage & { projectFolderId: string | undefined }

/** Pipes typed messages to the store, off the turn's path. What cannot be stored is dropped and counted. */
export class Capture {
  readonly counts = { messages: 0, writes: 0, dropped: 0 }
  readonly #memory: Memory
  readonly #onDrop: () => void
  #waiting: Waiting[] = []
  #waitingChars = 0
  #sent: Promise<void> = Promise.resolve()

  constructor(memory: Memory, onDrop: () => void) {
    this.#memory = memory
    this.#onDrop = onDrop
  }

  add(message: TypedMessage, projectFolderId: string | undefined): void {
    this.counts.messages += 1
    if (this.#waitingChars > MAX_WAITING_CHARS) {
      this.#drop(1)
      return
    }
    this.#waitingChars += message.text.length
    if (this.#waiting.push({ ...message, projectFolderId }) === 1) this.#sent = this.#sent.then(() => this.#send())
  }

  /** Resolves once everything added so far is stored or dropped. */
  flushed(): Promise<void> {
    return this.#sent
  }

  async #send(): Promise<void> {
    const { worker, breakers } = this.#memory
    const batches = batchesOf(this.#waiting)
    this.#waiting = []
    this.#waitingChars = 0
    for (const batch of batches) {
      const messages = batch.map(({ projectFolderId: _, ...message }) => message)
      // A cursor with no stamp: the backfill will look at this log, and could confirm its deletion.
      const cursors = Object.fromEntries(
        batch.map(({ session, projectFolderId }) => [session, toStoredCursor({ projectFolderId })]),
      )
      const reply = await breakers.attempt('capture', () => worker.ask('capture', { messages, cursors }))
      if (reply) this.counts.writes += reply.stored
      else this.#drop(batch.length)
    }
  }

  #drop(count: number): void {
    this.counts.dropped += count
    this.#onDrop()
  }
}
