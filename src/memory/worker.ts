import pTimeout from 'p-timeout'
import type { StartResident } from '../platform/runtime/python.ts'
import { parseJson } from '../platform/system/files.ts'
import type { Resident } from '../platform/system/process.ts'
import { asFailure, Failure } from '../wire/failure.ts'
import { type Breakers, memoryFailure } from './breakers.ts'
import { type Op, Reply, type Requests, VALUES, type Value } from './protocol.ts'
import type { Settings } from './settings.ts'

const IDLE_MS = 3 * 60_000
/** Python itself gives up on the store's lock after 30 s, so a longer silence means that it hangs. */
const HUNG_MS = 90_000
/** These may wait two minutes for the index, and then have to rebuild it. */
const INDEX_OPS: ReadonlySet<Op> = new Set([
  'index',
  'search',
  'browse',
  'recall.matches',
  'forget',
  'note.change',
  'deleted',
])
const INDEX_HUNG_MS = 10 * 60_000
const MAX_REQUEST_BYTES = 60 * 2 ** 20

/** For the panel: a store that hangs must not hide the health report that says so. */
export const PATIENCE = { timeoutMs: 20_000 }

export interface AskOptions {
  signal?: AbortSignal | undefined
  /** Ends the wait, a cold start included, with `timed_out`. The worker still does what was asked. */
  timeoutMs?: number
}

interface Life {
  child: Promise<Resident>
  waiting: Map<number, PromiseWithResolvers<unknown>>
  /** The requests in `waiting` that use the index. */
  slow: Set<Promise<unknown>>
  hasAnswered: boolean
}

/** The Python process that owns the store. It starts at the first request and leaves after a few idle minutes. */
export class MemoryWorker {
  readonly #start: StartResident
  #life: Life | undefined
  #idle: NodeJS.Timeout | undefined
  #lastId = 0
  #closed = false

  constructor(start: StartResident) {
    this.#start = start
  }

  /** Python has started, so an answer need not wait for that. */
  get ready(): boolean {
    return this.#life?.hasAnswered ?? false
  }

  /** Rejects with a Failure, under Python's code where Python refused, or with the signal's reason. */
  async ask<O extends Op>(op: O, request: Requests[O], options: AskOptions = {}): Promise<Value<O>> {
    const { signal, timeoutMs: milliseconds = Number.POSITIVE_INFINITY } = options
    signal?.throwIfAborted()
    const hint = 'Try again when the machine is less busy.'
    const message = new Failure('timed_out', `Memory gave no answer in ${milliseconds} ms.`, hint)
    const answer = await pTimeout(this.#exchange(op, request), { milliseconds, signal, message })
    const parsed = VALUES[op].safeParse(answer)
    if (parsed.success) return parsed.data as Value<O>
    throw memoryFailure('memory_protocol', `The memory worker's answer to ${op} is malformed.`)
  }

  /** Stops waiting for good. What was already sent is still written. */
  close(): void {
    this.#closed = true
    if (this.#life) this.#retire(this.#life, 'end', closed())
  }

  async #exchange(op: Op, request: object): Promise<unknown> {
    if (this.#closed) throw closed()
    const id = ++this.#lastId
    const line = JSON.stringify({ ...request, id, op })
    if (Buffer.byteLength(line) > MAX_REQUEST_BYTES) {
      throw memoryFailure('too_large', 'The text is too large for memory.')
    }
    const life = this.#life ?? this.#begin()
    const reply = Promise.withResolvers<unknown>()
    life.waiting.set(id, reply)
    clearTimeout(this.#idle)
    const stopWatching = this.#watch(life, op, reply.promise)
    life.child.then((child) => child.send(line), ignore)
    try {
      return await reply.promise
    } finally {
      stopWatching()
      life.waiting.delete(id)
      if (this.#life === life && life.waiting.size === 0) {
        clearTimeout(this.#idle)
        this.#idle = setTimeout(() => this.#retire(life, 'end', closed()), IDLE_MS).unref()
      }
    }
  }

  /** Kills a worker that hangs. The timer is also what keeps this process alive until the answer is in. */
  #watch(life: Life, op: Op, answer: Promise<unknown>): () => void {
    const ahead = [...life.slow]
    const hung = (): void => this.#retire(life, 'kill', stopped('stopped answering'))
    let watchdog: NodeJS.Timeout | undefined
    const startClock = (): void => {
      watchdog = setTimeout(hung, INDEX_OPS.has(op) ? INDEX_HUNG_MS : HUNG_MS)
    }
    let isAnswered = false
    // It may be queued behind one of those, which have clocks of their own.
    if (ahead.length > 0) void Promise.allSettled(ahead).then(() => isAnswered || startClock())
    else startClock()
    if (INDEX_OPS.has(op)) life.slow.add(answer)
    return () => {
      isAnswered = true
      clearTimeout(watchdog)
      life.slow.delete(answer)
    }
  }

  #begin(): Life {
    const waiting: Life['waiting'] = new Map()
    const child = this.#start({
      line(line) {
        life.hasAnswered = true
        const reply = parseJson(Reply, line)
        if (reply?.ok) waiting.get(reply.id)?.resolve(reply.value)
        else if (reply)
          waiting.get(reply.id)?.reject(new Failure(reply.error.code, reply.error.message, reply.error.hint))
      },
      gone: (how) => this.#retire(life, 'end', stopped(how)),
    })
    const life: Life = { child, waiting, slow: new Set(), hasAnswered: false }
    child.catch((error: unknown) => this.#retire(life, 'end', asFailure(error)))
    this.#life = life
    return life
  }

  #retire(life: Life, how: 'end' | 'kill', failure: Failure): void {
    if (this.#life === life) this.#life = undefined
    for (const reply of life.waiting.values()) reply.reject(failure)
    life.child.then((child) => child[how](), ignore)
  }
}

function ignore(): void {}

function closed(): Failure {
  return memoryFailure('memory_closed', 'Memory is shutting down.')
}

function stopped(how: string): Failure {
  return memoryFailure('memory_stopped', `The memory worker ${how}.`)
}

/** What the parts of the memory row share. */
export interface Memory {
  settings: Settings
  worker: MemoryWorker
  breakers: Breakers
}
