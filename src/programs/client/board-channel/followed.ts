import { useEffect, useState, useSyncExternalStore } from 'react'
import type { FollowedName, RequestOf, ValueOf } from '../../../wire/board/wire.ts'
import type { Call } from '../channel.ts'
import { Observable } from '../observable.ts'
import { sleep } from '../sleep.ts'
import { READ_TIMEOUT_MS } from '../timeouts.ts'

const POLL_MS = 2500
const SLOWEST_RETRY_MS = 30_000

export interface Seen<Value> {
  /** The last that arrived, kept through an outage. */
  value?: Value
  /** DSH does not answer, or the board's row is off. */
  offline: boolean
}

/** One of the board's readings, kept current. It polls, because held requests would use up the page's connections. */
export class Followed<Name extends FollowedName> extends Observable<Seen<ValueOf<Name>>> {
  readonly #read: (
    cursor: string | undefined,
    signal: AbortSignal,
  ) => Promise<{ cursor: string; value?: ValueOf<Name> }>
  #round = new AbortController()

  constructor(call: Call, name: Name, request: Omit<RequestOf<Name>, 'cursor'>) {
    super({ offline: false })
    this.#read = (cursor, signal) => call(name, { ...request, cursor }, signal)
  }

  /** Follows it until the function that this returns is called. */
  follow(): () => void {
    const stopped = new AbortController()
    void this.#poll(stopped.signal)
    return () => stopped.abort()
  }

  /** Asks at once, and discards an answer that is on its way. */
  readonly refresh = (): void => this.#round.abort()

  async #poll(stopped: AbortSignal): Promise<void> {
    let cursor: string | undefined
    let faults = 0
    while (!stopped.aborted) {
      this.#round = new AbortController()
      const signal = AbortSignal.any([stopped, this.#round.signal])
      try {
        const reply = await this.#read(cursor, AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]))
        signal.throwIfAborted()
        if (reply.value !== undefined) this.set({ value: reply.value, offline: false })
        cursor = reply.cursor
        faults = 0
      } catch {
        if (signal.aborted) continue
        this.set({ offline: true })
        cursor = undefined
        faults += 1
      }
      await sleep(Math.min(POLL_MS * (1 + faults), SLOWEST_RETRY_MS), signal)
    }
  }
}

/** Follows a conversation's report or question while the view is mounted. */
export function useFollowed<Name extends 'report' | 'question'>(
  call: Call,
  name: Name,
  sessionId: string,
): Seen<ValueOf<Name>> & { refresh(): void } {
  const [followed] = useState(() => new Followed(call, name, { sessionId } as RequestOf<Name>))
  useEffect(() => followed.follow(), [followed])
  return { ...useSyncExternalStore(followed.subscribe, followed.get), refresh: followed.refresh }
}
