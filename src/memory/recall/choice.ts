import { existsSync } from 'node:fs'
import pTimeout from 'p-timeout'
import { z } from 'zod'
import { isTyped, textOf } from '../../platform/host/loop/messages.ts'
import { sinceCompaction } from '../../platform/host/prompt/history.ts'
import type { Assembling } from '../../platform/host/prompt/system-prompt.ts'
import type { Message, Session } from '../../platform/host/types.ts'
import { memoryFailure } from '../breakers.ts'
import { forgettingMark, type Item, type Part, type Value } from '../protocol.ts'
import { placesOf } from '../settings.ts'
import type { Memory } from '../worker.ts'
import { isNoteLine, itemsOf, itemsOfSection, NO_PART, noteBudgets, roomIn, sectionText } from './section.ts'

/** Long enough for Python to start on a busy machine. */
const STARTING_MS = 8000
/** For the notes, and for any answer while a conversation has no recalled text to go on with. */
const NOTES_MS = 2000
const WARM_MS = 300
/** In `auto` mode a late answer leaves the very question that was asked without one, which is worth a longer wait. */
const WARM_AUTO_MS = 1000
/** Search uses only a query's rarest words, and a longer one would spend the wait on being read. */
const MAX_QUERY_CHARS = 16_000

export interface Recalled {
  text: string
  truncated: boolean
  /** The id of each note and message in the text, in order. */
  holds: string[]
}

interface Fresh extends Recalled {
  found: Item[]
  revision: unknown
}

/** How long a turn waits for one answer. Stop ends the wait. */
interface Wait {
  milliseconds: number
  signal?: AbortSignal | undefined
}

const NO_HURRY: Wait = { milliseconds: Number.POSITIVE_INFINITY }

const Tag = z
  .object({ version: z.literal(1), compaction: z.int(), truncated: z.boolean() })
  .catch({ version: 1, compaction: Number.NaN, truncated: false })

/** What one conversation recalls. The store pins the text, so that the prompt stays the same across restarts. */
export class Choice {
  /** Undefined until the store has answered once. */
  recalled: Recalled | undefined
  asking = false
  readonly #memory: Memory
  readonly #session: Session
  readonly #place: { session: string; cwd: string | undefined }
  #pinning: Promise<unknown> = Promise.resolve()
  /** The store's `forgettingMark` from just before `recalled` was chosen. */
  #mark = ''

  constructor(memory: Memory, session: Session) {
    this.#memory = memory
    this.#session = session
    this.#place = { session: session.id, cwd: session.header.cwd }
  }

  /** Brings `recalled` up to date for a step. A fault or a delay in the store leaves it as it was. */
  async update({ claimed, startsTurn, signal }: Assembling): Promise<void> {
    const typed = claimed.filter(({ source }) => isTyped(source))
    const { settings, breakers } = this.#memory
    const { storeRoot } = placesOf(settings)
    const mark = forgettingMark(storeRoot)
    // A goal may run all night with no typed message, and must not keep what was forgotten.
    const mayHoldForgotten = Boolean(this.recalled?.text) && mark !== this.#mark
    if (typed.length === 0 && !mayHoldForgotten && (this.recalled || !startsTurn)) return
    if (!existsSync(storeRoot)) return this.#startEmpty()
    this.asking = true
    const chosen = await breakers.attempt('recall', () => this.#choose(typed, mayHoldForgotten, signal), signal)
    if (chosen) {
      this.recalled = chosen
      this.#mark = mark
    }
    this.asking = false
  }

  /** With no store there is nothing to wait for. Capture is about to make one, and the pin keeps the prompt as it is. */
  #startEmpty(): void {
    const { settings, breakers } = this.#memory
    if (!this.recalled && settings.capture) {
      const { seq } = sinceCompaction(this.#session)
      this.#pinning = breakers.attempt('recall', async () => this.#pin(await this.#read('', [], NO_HURRY), seq))
    }
    this.recalled = { text: '', truncated: false, holds: [] }
  }

  async #choose(
    typed: readonly Message[],
    mayHoldForgotten: boolean,
    signal: AbortSignal | undefined,
  ): Promise<Recalled> {
    const { settings, worker, breakers } = this.#memory
    const warmMs = settings.recall === 'auto' ? WARM_AUTO_MS : WARM_MS
    const isStarting = !worker.ready
    const totalMs = isStarting ? STARTING_MS : NOTES_MS
    const deadline = performance.now() + totalMs
    const milliseconds = this.recalled && !isStarting && !mayHoldForgotten ? warmMs : totalMs
    const { pin, found } = await this.#inTime('recall', this.#pinned(), { milliseconds, signal })
    const { seq, messages } = sinceCompaction(this.#session)
    const { compaction, truncated } = Tag.parse(pin?.tag)
    const isSettled = typed.length === 0 || (settings.recall === 'conversation' && compaction === seq)
    if (pin && isSettled) return { text: pin.text, truncated, holds: pin.holds }

    const held = settings.recall === 'auto' ? (found ?? itemsOfSection(pin).matches) : []
    const wait = { signal, milliseconds: Math.max(warmMs, Math.round(deadline - performance.now())) }
    const fresh = await this.#read(this.#queryOf(messages, typed), held, wait, isStarting ? wait.milliseconds : warmMs)
    // After a Stop the matches are missing, which must not be pinned.
    signal?.throwIfAborted()
    // Not awaited: a write may wait for the store's lock.
    if (fresh.text !== pin?.text || compaction !== seq || fresh.holds.join() !== pin.holds.join()) {
      this.#pinning = breakers.attempt('pinning', () => this.#pin(fresh, seq))
    }
    return fresh
  }

  #queryOf(earlier: readonly Message[], typed: readonly Message[]): string {
    const { recall } = this.#memory.settings
    if (recall === 'auto' && typed.length > 0) return typed.map(textOf).join('\n')
    const said = [...earlier.filter(({ source }) => isTyped(source)), ...typed].map(textOf).filter(Boolean)
    return said.at(recall === 'conversation' ? 0 : -1) ?? ''
  }

  async #pinned(): Promise<Value<'pin.get'>> {
    await this.#pinning
    return this.#memory.worker.ask('pin.get', { session: this.#session.id })
  }

  /** `held` are the matches that the prompt has already. */
  async #read(query: string, held: readonly Item[], wait: Wait, searchMs = WARM_MS): Promise<Fresh> {
    const { settings, worker } = this.#memory
    const [{ session, project, leftOut, revision }, matches] = await Promise.all([
      this.#inTime('recall', worker.ask('recall.notes', { ...this.#place, ...noteBudgets(settings) }), wait),
      this.#matches(query, { milliseconds: searchMs, signal: wait.signal }),
    ])
    const room = roomIn('matches', settings.matchesInjectMax)
    const found = withNewMatches({ held, fresh: itemsOf(matches), leftOut, room })
    const lines = found.map(({ line }) => line).join('\n')
    return {
      text: sectionText({ session: session.text, project: project.text, matches: lines }),
      truncated: [session, project, matches].some(({ truncated }) => truncated),
      holds: [...session.ids, ...project.ids, ...found.map(({ id }) => id)],
      found,
      revision,
    }
  }

  /** Under a breaker of its own, so that a broken index does not cost the notes. */
  async #matches(text: string, wait: Wait): Promise<Part> {
    const { settings, worker, breakers } = this.#memory
    const bytes = roomIn('matches', settings.matchesInjectMax)
    const query = text.trim().slice(0, MAX_QUERY_CHARS).toWellFormed()
    if (bytes === 0 || !query) return NO_PART
    const request = { ...this.#place, ...noteBudgets(settings), query, bytes }
    const ask = (): Promise<Part> => this.#inTime('matching', worker.ask('recall.matches', request), wait)
    return (await breakers.attempt('matching', ask, wait.signal)) ?? NO_PART
  }

  /** Rejects with `memory_late` when the turn must go on. If `answer` fails after that, its breaker still hears of it. */
  #inTime<T>(breaker: string, answer: Promise<T>, wait: Wait): Promise<T> {
    const fallback = (): never => {
      answer.catch((error: unknown) => this.#memory.breakers.fail(breaker, error))
      throw memoryFailure('memory_late', `A turn went on without memory's answer after ${wait.milliseconds} ms.`)
    }
    return pTimeout(answer, { ...wait, fallback })
  }

  /** The store refuses if something was saved or forgotten meanwhile, and the next typed message then chooses again. */
  #pin({ text, holds, found, revision, truncated }: Fresh, compaction: number): Promise<unknown> {
    const tag = { version: 1, compaction, truncated }
    return this.#memory.worker.ask('pin.set', { ...this.#place, text, holds, found, revision, tag })
  }
}

interface Candidates {
  /** What the prompt has from earlier messages, the latest first. */
  held: readonly Item[]
  /** What matches this message, best first. */
  fresh: readonly Item[]
  /** The ids of the notes that do not fit their budget. */
  leftOut: readonly string[]
  /** In bytes. */
  room: number
}

/** The matches for the next prompt: as they were, unless one is new. New ones lead, and the oldest make room. */
function withNewMatches({ held, fresh, leftOut, room }: Candidates): Item[] {
  // A note may have been edited by hand, or have found room among the others.
  const kept = held.filter(({ id, line }) => !isNoteLine(line) || leftOut.includes(id))
  const isThere = (item: Item): boolean => kept.some((old) => saysTheSame(old, item))
  if (fresh.every(isThere)) return within(room, kept)
  const earlier = kept.filter((old) => !fresh.some((item) => item.id === old.id || item.line === old.line))
  return within(room, [...fresh, ...earlier])
}

/** Each question cuts a long text at a slightly different place. Only another passage of it is news. */
function saysTheSame(old: Item, { id, line }: Item): boolean {
  if (old.id !== id) return old.line === line
  return old.line.includes(line.slice(line.length / 4, line.length / 2 + 1))
}

function within(room: number, items: readonly Item[]): Item[] {
  let used = -1
  return items.filter(({ line }) => {
    used += Buffer.byteLength(line) + 1
    return used <= room
  })
}
