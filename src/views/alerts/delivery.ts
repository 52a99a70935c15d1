// Tells one target of each alert once, and decides on another try.
import { createSlots } from '../../platform/runtime/slots.ts'
import { mayPass } from '../../wire/alerts/problem.ts'
import type { Alert } from './due.ts'
import { Ledger, type Told, type Tried } from './ledger.ts'
import type { Undelivered } from './send.ts'

/** Together about two hours, which outlasts DingTalk's block of ten minutes and a router's restart. */
const RETRY_DELAYS_MS = [5, 30, 120, 600, 900, 1800, 3600].map((seconds) => seconds * 1000)
const MAX_ASKED_WAIT_MS = 3600_000

export class Delivery {
  readonly #ledger: Ledger
  readonly #closed: AbortSignal
  readonly #oneAtATime = createSlots(1)

  constructor(targetId: string, since: number, closed: AbortSignal) {
    this.#ledger = new Ledger(targetId, since)
    this.#closed = closed
  }

  /** Stores when the target was first set. */
  async open(): Promise<void> {
    await this.#update((told) => told)
  }

  /** Calls `send` if the alert is due to this target. Resolves with the time of its next try, if it has one. */
  async tell({ key, at }: Alert, send: () => Promise<Undelivered | undefined>): Promise<number | undefined> {
    const { alerts } = await this.#update(async (told) => {
      const before = told.alerts.find((each) => each.key === key)
      const isDue = before ? before.retryAt !== undefined && before.retryAt <= Date.now() : at > told.since
      if (!isDue) return told
      const problem = await send()
      const tries = (before?.tries ?? 0) + 1
      const tried: Tried = { key, tries, retryAt: problem && nextTry(problem, tries) }
      const failure = problem && { cause: problem.cause, codes: problem.codes, time: Date.now() }
      return { ...told, alerts: [...told.alerts.filter((each) => each !== before), tried], failure }
    })
    return alerts.find((each) => each.key === key)?.retryAt
  }

  async passOver({ key }: Alert): Promise<void> {
    await this.#update((told) =>
      told.alerts.some((each) => each.key === key) ? told : { ...told, alerts: [...told.alerts, { key, tries: 0 }] },
    )
  }

  async failure(): Promise<Told['failure']> {
    return (await this.#ledger.read()).failure
  }

  async forgetFailure(): Promise<void> {
    if (await this.failure()) await this.#update((told) => ({ ...told, failure: undefined }))
  }

  #update(change: (told: Told) => Told | Promise<Told>): Promise<Told> {
    return this.#oneAtATime(() => this.#ledger.update(this.#closed, change))
  }
}

function nextTry(problem: Undelivered, tries: number): number | undefined {
  const delay = RETRY_DELAYS_MS[tries - 1]
  const { waitMs = 0 } = problem
  if (delay === undefined || !mayPass(problem) || waitMs > MAX_ASKED_WAIT_MS) return undefined
  return Date.now() + Math.max(delay, waitMs)
}
