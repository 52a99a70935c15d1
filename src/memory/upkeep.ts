import { existsSync } from 'node:fs'
import type { Backfill } from './backfill.ts'
import type { Memory } from './worker.ts'

const HOUSEKEEPING_EVERY_MS = 3 * 60_000
const BACKFILL_EVERY_MS = 10 * 60_000

/** Background work follows the person's activity and no clock, so an idle DSH starts no process. */
export class Upkeep {
  /** What the latest housekeeping wants the person to know. */
  warnings: string[] = []
  readonly #memory: Memory
  readonly #backfill: Backfill
  readonly #storeRoot: string
  readonly #stopped = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #housekeepingDue = 0
  #backfillDue = Number.POSITIVE_INFINITY

  constructor(memory: Memory, backfill: Backfill, storeRoot: string) {
    this.#memory = memory
    this.#backfill = backfill
    this.#storeRoot = storeRoot
  }

  /** One backfill pass after `backfillDelayMs`, unless one is already waiting. */
  backfillSoon(): void {
    if (this.#timer || this.#stopped.signal.aborted) return
    this.#timer = setTimeout(() => this.backfillNow(), this.#memory.settings.backfillDelayMs).unref()
  }

  backfillNow(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#backfillDue = Date.now() + BACKFILL_EVERY_MS
    void this.#backfill.pass(this.#stopped.signal)
  }

  /** Messages were dropped, so the next activity brings a pass that recovers them. */
  missed(): void {
    this.#backfillDue = 0
  }

  /** Python starts while the person types, because a turn does not wait long for it. */
  warmUp(): void {
    const { settings, worker, breakers } = this.#memory
    if (settings.recall === 'off' || !existsSync(this.#storeRoot)) return
    void breakers.attempt('recall', () => worker.ask('hello', {}))
  }

  /** The person opened a conversation, typed, or looked at the panel. */
  noticeActivity(): void {
    if (Date.now() >= this.#backfillDue) this.backfillSoon()
    if (Date.now() < this.#housekeepingDue || !existsSync(this.#storeRoot)) return
    this.#housekeepingDue = Date.now() + HOUSEKEEPING_EVERY_MS
    void this.#housekeep()
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.#stopped.abort()
  }

  async #housekeep(): Promise<void> {
    const { worker, breakers } = this.#memory
    const done = await breakers.attempt('housekeeping', () => worker.ask('housekeep', {}))
    if (!done) return
    this.warnings = done.agentsMd === 'failed' ? done.warnings : []
    await breakers.attempt('index', () => worker.ask('index', {}))
  }
}
