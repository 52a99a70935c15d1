import type { GoalReaders } from '../../platform/loopx/reader.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import type { Action, ActionReply, ActionRequest, ReadRequest, Snapshot } from '../../wire/goalbar/wire.ts'
import { Bar, type Ledgers } from './bar.ts'

/** How long a watch is held when nothing changes. */
const LEASE_MS = 10_000
/** How often LoopX's files are compared while any tab watches. */
const CHECK_MS = 1000

/** Answers every tab. It has no timer of its own, so with no page open it costs nothing. */
export class GoalBars {
  readonly #gate: Pick<Gate, 'get' | 'on'>
  readonly #readers: GoalReaders
  readonly #ledgers: Ledgers
  readonly #bars = new WeakMap<Conversation, Bar>()
  readonly #waiting = new Set<{ id: string; wake(): void }>()
  readonly #closed = new AbortController()
  readonly #unsubscribe: () => void

  constructor(gate: Pick<Gate, 'get' | 'on'>, readers: GoalReaders, ledgers: Ledgers) {
    this.#ledgers = ledgers
    this.#gate = gate
    this.#readers = readers
    this.#unsubscribe = gate.on('stateChanged', ({ id }) => this.#wake(id))
  }

  /** The row. With `wait`, not before it differs from `cursor` or the lease has run out. */
  async read({ sessionId, cursor, wait }: ReadRequest, left: AbortSignal): Promise<Snapshot> {
    const signal = AbortSignal.any([left, this.#closed.signal])
    const end = performance.now() + (wait ? LEASE_MS : 0)
    for (;;) {
      const bar = this.#bar(sessionId)
      // Only a first read waits for LoopX, so a change of status is never held up behind a process.
      if (bar && !(cursor && bar.source.reading)) await bar.refresh()
      else if (bar) this.#check(sessionId, bar)
      const snapshot = this.#snapshot(sessionId)
      if (snapshot.cursor !== cursor || signal.aborted || performance.now() >= end) return snapshot
      await this.#waitForNews(sessionId, signal)
    }
  }

  async act(action: Action, { sessionId, ...shown }: ActionRequest): Promise<ActionReply> {
    const outcome = (await this.#bar(sessionId)?.act(action, shown)) ?? 'session_unavailable'
    return { outcome, snapshot: this.#snapshot(sessionId) }
  }

  close(): void {
    this.#unsubscribe()
    this.#closed.abort()
  }

  // A stored conversation is never woken from here: another DSH may be writing it, and DSH's page opens it anyway.
  #bar(id: string): Bar | undefined {
    const conversation = this.#gate.get(id)
    if (!conversation) return undefined
    const reader = this.#readers.of(conversation)
    const bar = this.#bars.get(conversation) ?? new Bar(conversation, reader, () => this.#wake(id))
    this.#bars.set(conversation, bar)
    return bar
  }

  #snapshot(id: string): Snapshot {
    const bar = this.#bar(id)
    const live = bar !== undefined
    const row = bar?.row(this.#ledgers) ?? null
    // The time waited grows by itself, which is no news.
    const news = JSON.stringify([live, row], (key, value) => (key === 'waitedMs' ? undefined : value))
    return { cursor: sha256(news).slice(0, 16), now: Date.now(), live, row }
  }

  #check(id: string, bar: Bar): void {
    const before = JSON.stringify(bar.source.reading)
    void bar.refresh(CHECK_MS / 2).then(() => {
      if (JSON.stringify(bar.source.reading) !== before) this.#wake(id)
    })
  }

  #wake(id: string): void {
    for (const waiter of this.#waiting) if (waiter.id === id) waiter.wake()
  }

  #waitForNews(id: string, signal: AbortSignal): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const waiter = { id, wake: () => resolve() }
    const timer = setTimeout(waiter.wake, CHECK_MS)
    this.#waiting.add(waiter)
    signal.addEventListener('abort', waiter.wake)
    return promise.finally(() => {
      clearTimeout(timer)
      this.#waiting.delete(waiter)
      signal.removeEventListener('abort', waiter.wake)
    })
  }
}
