import { sleep } from '../../wire/waiting.ts'
import type { Connection } from './page.ts'

/** Longer than the host holds a request. It ends one that a sleeping laptop has left hanging. */
export const READ_TIMEOUT_MS = 60_000
export const ACTION_TIMEOUT_MS = 180_000

export type Call = <Reply>(endpoint: string, payload: object, signal?: AbortSignal) => Promise<Reply>

/** The page's end of `serveChannel`. The host has checked each reply against its schema. */
export function openChannel({ rpc }: Connection, channel: string): Call {
  let underApi = true
  const send = (api: boolean, endpoint: string, payload: object, signal?: AbortSignal) =>
    api
      ? rpc.call('/api', `${channel}/${endpoint}`, payload, signal)
      : rpc.call(`/${channel}`, endpoint, payload, signal)

  return async <Reply>(endpoint: string, payload: object, signal?: AbortSignal) => {
    const first = underApi
    const result = await send(first, endpoint, payload, signal).catch(async (error) => {
      // Nothing in the page says which carrier this host has. With no such route nothing ran, so the other is tried.
      if (!/HTTP 40[45]\b/.test(String(error))) throw error
      const second = await send(!first, endpoint, payload, signal)
      underApi = !first
      return second
    })
    if (!result.ok) throw new Error(result.error.message)
    return result.value as Reply
  }
}

/** The pause between two reads. It ends when the person comes back, since a hidden tab's timers may be a minute late. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (ms === 0) return
  const over = new AbortController()
  document.addEventListener('visibilitychange', () => over.abort(), { signal: over.signal })
  await sleep(ms, AbortSignal.any([signal, over.signal]))
  over.abort()
}

/** State that lives outside React, in the shape that `useSyncExternalStore` takes. */
export class Observable<State extends object> {
  readonly #listeners = new Set<() => void>()
  #state: State

  constructor(state: State) {
    this.#state = state
  }

  readonly get = (): State => this.#state

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  protected set(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change }
    for (const listener of this.#listeners) listener()
  }
}
