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

/** `flushed` resolves once everything added so far is stored or dropped. */
export type Capture = ReturnType<typeof createCapture>

/** Pipes typed messages to the store, off the turn's path. What cannot be stored is dropped and counted. */
export function createCapture({ worker, breakers }: Memory, onDrop: () => void) {
  const counts = { messages: 0, writes: 0, dropped: 0 }
  let waiting: Waiting[] = []
  let waitingChars = 0
  let sent: Promise<void> = Promise.resolve()

  function add(message: TypedMessage, projectFolderId: string | undefined): void {
    counts.messages += 1
    if (waitingChars > MAX_WAITING_CHARS) {
      drop(1)
      return
    }
    waitingChars += message.text.length
    if (waiting.push({ ...message, projectFolderId }) === 1) sent = sent.then(() => send())
  }

  async function send(): Promise<void> {
    const batches = batchesOf(waiting)
    waiting = []
    waitingChars = 0
    for (const batch of batches) {
      const messages = batch.map(({ projectFolderId: _, ...message }) => message)
      // A cursor with no stamp: the backfill will look at this log, and could confirm its deletion.
      const cursors = Object.fromEntries(
        batch.map(({ session, projectFolderId }) => [session, toStoredCursor({ projectFolderId })]),
      )
      const reply = await breakers.attempt('capture', () => worker.ask('capture', { messages, cursors }))
      if (reply) counts.writes += reply.stored
      else drop(batch.length)
    }
  }

  function drop(count: number): void {
    counts.dropped += count
    onDrop()
  }

  return { counts, add, flushed: (): Promise<void> => sent }
}
