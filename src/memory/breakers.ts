import { asFailure, Failure } from '../wire/failure.ts'
import type { CapabilityState, CountedError } from '../wire/memory/wire.ts'
import { backoffMs } from '../wire/waiting.ts'

const REST = { firstMs: 30_000, longestMs: 10 * 60_000 }
const KEPT_ERRORS = 20
/** A refusal of bad input, or a shutdown, says nothing about a capability's health. */
const HARMLESS = new Set(['bad_request', 'too_large', 'not_allowed', 'not_found', 'memory_closed', 'memory_paused'])

interface Capability {
  state: CapabilityState
  detail: string
  at: number
  /** In a row. */
  failures: number
  trippedAt: number | null
  retryAt: number
}

export interface Health {
  capabilities: { name: string; state: CapabilityState; detail: string; at: number }[]
  breakers: Record<string, { failures: number; tripped: boolean; reason: string | null; trippedAt: number | null }>
  /** Newest first. */
  recentErrors: CountedError[]
}

export interface BreakerListener {
  /** The first error with each code, unless it trips the breaker. */
  failed?(name: string, failure: Failure): void
  tripped?(name: string, failure: Failure): void
}

/**
 * One breaker per capability, made at first use. After `threshold` failures in a row it rests, for twice as long each
 * time, then lets work through again. It sets no timer.
 */
export class Breakers {
  errors = 0
  /** Waits that a turn gave up. A busy machine is enough for that, so they are no errors and trip nothing. */
  late = 0
  readonly #threshold: number
  readonly #listener: BreakerListener
  readonly #seenCodes = new Set<string>()
  readonly #all = new Map<string, Capability>()
  readonly #recent: Health['recentErrors'] = []

  constructor(threshold: number, listener: BreakerListener = {}) {
    this.#threshold = threshold
    this.#listener = listener
  }

  /** For work that a person or the model waits on: rethrows, and rejects with `memory_paused` while resting. */
  async run<T>(name: string, action: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.restMs(name) > 0) {
      throw memoryFailure('memory_paused', `Memory's ${name} is paused. ${this.#get(name).detail}`)
    }
    try {
      const result = await action()
      this.setState(name, 'ok')
      return result
    } catch (error) {
      if (!signal?.aborted) this.fail(name, error)
      throw error
    }
  }

  /** For work beside a turn: never rejects, and gives undefined on a fault or while resting. */
  attempt<T>(name: string, action: () => T | Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
    return this.run(name, action, signal).catch(() => undefined)
  }

  /** How much longer a tripped breaker refuses work. */
  restMs(name: string): number {
    return Math.max(0, (this.#all.get(name)?.retryAt ?? 0) - Date.now())
  }

  /** Sets a state and closes the breaker. `detail` is shown in the panel. */
  setState(name: string, state: Exclude<CapabilityState, 'tripped'>, detail = ''): void {
    this.#all.set(name, { state, detail, at: Date.now(), failures: 0, trippedAt: null, retryAt: 0 })
  }

  /** Counts a fault that happened outside `run`. */
  fail(name: string, error: unknown): void {
    const failure = asFailure(error)
    if (failure.code === 'memory_late') this.#countLate(name, failure)
    else if (!HARMLESS.has(failure.code)) this.#countError(name, failure)
  }

  health(): Health {
    const all = [...this.#all]
    const breaker = ({ failures, detail, trippedAt }: Capability): Health['breakers'][string] => ({
      failures,
      tripped: trippedAt !== null,
      reason: failures > 0 ? detail : null,
      trippedAt,
    })
    return {
      capabilities: all.map(([name, { state, detail, at }]) => ({ name, state, detail, at })),
      breakers: Object.fromEntries(all.map(([name, capability]) => [name, breaker(capability)])),
      recentErrors: [...this.#recent],
    }
  }

  #countLate(name: string, { line }: Failure): void {
    this.late += 1
    if (this.#get(name).failures === 0) this.setState(name, 'late', line)
  }

  #countError(name: string, failure: Failure): void {
    const { code, line } = failure
    const at = Date.now()
    this.errors += 1
    this.#recent.unshift({ at, where: name, code, message: line })
    this.#recent.splice(KEPT_ERRORS)
    const isNewCode = !this.#seenCodes.has(code)
    this.#seenCodes.add(code)

    const before = this.#get(name)
    const failures = before.failures + 1
    const next: Capability = { ...before, state: 'unavailable', detail: line, at, failures }
    this.#all.set(name, next)
    if (failures >= this.#threshold) {
      next.state = 'tripped'
      next.trippedAt ??= at
      next.retryAt = at + backoffMs(REST, failures - this.#threshold + 1)
    }
    if (before.trippedAt === null && next.trippedAt !== null) this.#listener.tripped?.(name, failure)
    else if (isNewCode) this.#listener.failed?.(name, failure)
  }

  #get(name: string): Capability {
    return this.#all.get(name) ?? { state: 'pending', detail: '', at: 0, failures: 0, trippedAt: null, retryAt: 0 }
  }
}

/** The cure for each fault that memory finds on this side of the pipe. */
export const CURES = {
  logs_unlisted: "Check the permissions of DSH's sessions folder; DSH's terminal may say more.",
  memory_closed: 'Try again in a moment.',
  memory_late: 'Nothing is lost. If this goes on, give the machine less to do.',
  memory_paused: 'It tries again by itself within ten minutes.',
  memory_protocol: 'Restart DSH.',
  memory_stopped: 'It starts afresh at the next use. If this goes on, run `dsh-loopx doctor`.',
  too_large: 'Use a shorter text.',
  bad_request: 'Type /remember [--project | --global | --conversation] <text>.',
} as const

export function memoryFailure(code: keyof typeof CURES, message: string): Failure {
  return new Failure(code, message, CURES[code])
}
