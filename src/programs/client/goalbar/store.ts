import type { Action, ActionOutcome, ActionReply, BarView, Snapshot } from '../../../wire/goalbar/wire.ts'
import { backoffMs, poll } from '../../../wire/waiting.ts'
import { ACTION_TIMEOUT_MS, type Call, Observable, pause, READ_TIMEOUT_MS } from '../channel.ts'

const POLL_MS = 1000
const RETRY = { firstMs: 500, longestMs: 5000 }

export interface Shown {
  row: BarView | null
  /** The host's clock less ours. */
  skewMs: number
  /** The host cannot be asked, so `row` is the last one known. */
  offline: boolean
  /** Clicked here and not yet answered. */
  pending?: Action | undefined
  /** Why the last click did not simply work. */
  notice?: Exclude<ActionOutcome, 'applied'> | undefined
}

/** One tab's copy of a conversation's row. */
export class RowStore extends Observable<Shown> {
  readonly #call: Call
  readonly #sessionId: string
  #cursor: string | undefined

  constructor(call: Call, sessionId: string) {
    super({ row: null, skewMs: 0, offline: false })
    this.#call = call
    this.#sessionId = sessionId
  }

  /** Keeps the row current until `signal` aborts, through any failure. */
  follow(signal: AbortSignal): Promise<void> {
    let faults = 0
    const look = async (): Promise<number> => {
      try {
        const wait = await mayHoldRequest()
        await this.#read(wait, signal)
        faults = 0
        return wait ? 0 : POLL_MS
      } catch {
        this.#cursor = undefined
        if (faults > 0) this.set({ offline: true })
        return backoffMs(RETRY, ++faults)
      }
    }
    return poll(signal, look, pause)
  }

  /** Sends the action once, whatever becomes of the reply. */
  async press(action: Action): Promise<void> {
    const goal = this.get().row?.goal
    if (!goal || this.get().pending) return
    this.set({ pending: action, notice: undefined })
    const request = { sessionId: this.#sessionId, goalId: goal.goalId, agentId: goal.agentId }
    try {
      const reply = await this.#call<ActionReply>(action, request, AbortSignal.timeout(ACTION_TIMEOUT_MS))
      this.#take(reply.snapshot)
      this.set({ pending: undefined, notice: reply.outcome === 'applied' ? undefined : reply.outcome })
    } catch {
      this.#cursor = undefined
      this.set({ pending: undefined, notice: 'operation_result_unknown' })
    }
  }

  dismiss(): void {
    this.set({ notice: undefined })
  }

  async #read(wait: boolean, signal: AbortSignal): Promise<void> {
    const request = { sessionId: this.#sessionId, cursor: this.#cursor, wait }
    const limit = AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)])
    this.#take(await this.#call<Snapshot>('read', request, limit))
  }

  #take({ cursor, now, live, row }: Snapshot): void {
    const before = this.get()
    // What a click met is old news once the fault behind it is mended, or the goal has moved on.
    const isOutdated = before.row?.problem !== row?.problem || before.row?.state !== row?.state
    const notice = isOutdated && before.notice !== 'operation_result_unknown' ? undefined : before.notice
    this.#cursor = cursor
    this.set(live ? { row, skewMs: now - Date.now(), offline: false, notice } : { offline: true })
  }
}

// A browser allows six connections to a host across all its tabs, and each DSH tab keeps one for itself.
// A held request of ours on top of that could take the last one and freeze DSH's page.
const LOCK = 'dsh-loopx-plugin.tab'
const MAX_TABS_THAT_HOLD = 2

/** Lets every tab count this one. Returns the way to stop. */
export function announceTab(): () => void {
  let release: (() => void) | undefined
  const released = new Promise<void>((resolve) => {
    release = resolve
  })
  // Web Locks exist only on loopback and HTTPS, and not where the browser blocks storage.
  navigator.locks?.request(LOCK, { mode: 'shared' }, () => released).catch(() => undefined)
  return () => release?.()
}

/** Whether there is surely a connection to spare for a held request. */
async function mayHoldRequest(): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined)
  return locks?.held !== undefined && locks.held.filter(({ name }) => name === LOCK).length <= MAX_TABS_THAT_HOLD
}
