// Tells one target of each alert once, and decides on another try.

import { mkdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { sayFailure } from '../../platform/host/row.ts'
import { createSlots } from '../../platform/runtime/slots.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { namesIn, parseJson, readText, replaceFile } from '../../platform/system/files.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { withLock } from '../../platform/system/lock.ts'
import { asTyped, isWebAddress, KINDS, referenceIn } from '../../wire/alerts/kinds.ts'
import { FailedAlert, mayPass, type Problem } from '../../wire/alerts/problem.ts'
import type { Target } from '../../wire/alerts/target.ts'
import type { Alert } from './due.ts'
import type { Destination, Format } from './formats.ts'
import type { Message } from './message.ts'
import type { Reply } from './post.ts'

/** Together about two hours, which outlasts DingTalk's block of ten minutes and a router's restart. */
const RETRY_DELAYS_MS = [5, 30, 120, 600, 900, 1800, 3600].map((seconds) => seconds * 1000)
const MAX_ASKED_WAIT_MS = 3600_000

export class Delivery {
  readonly #file: string
  readonly #blank: Told
  readonly #closed: AbortSignal
  readonly #oneAtATime = createSlots(1)
  /** What a full disk would not take. Without it, each look at the goal would send its alert again. */
  #unsaved: Told | undefined

  /** `since` counts only where no earlier one is stored. */
  constructor(targetId: string, since: number, closed: AbortSignal) {
    this.#file = join(folder(), `${targetId}.json`)
    this.#blank = { version: 1, since, alerts: [] }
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
    return (await this.#stored())?.failure
  }

  async forgetFailure(): Promise<void> {
    if (await this.failure()) await this.#update((told) => ({ ...told, failure: undefined }))
  }

  /** No other DSH reads the file for a change while `change` runs, so two cannot both find an alert unsent. */
  #update(change: (told: Told) => Told | Promise<Told>): Promise<Told> {
    return this.#oneAtATime(async () => {
      await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 }).catch(() => undefined)
      return withLock(`${this.#file}.lock`, this.#closed, async () => {
        const before = await this.#stored()
        const after = await change(before ?? this.#blank)
        if (after !== before) await this.#save({ ...after, alerts: after.alerts.slice(-MAX_ALERTS) })
        return after
      })
    })
  }

  async #stored(): Promise<Told | undefined> {
    return this.#unsaved ?? parseJson(Told, await readText(this.#file))
  }

  async #save(told: Told): Promise<void> {
    this.#unsaved = told
    try {
      await replaceFile(this.#file, JSON.stringify(told), 0o600)
      this.#unsaved = undefined
    } catch (error) {
      sayFailure('Noting an alert', error)
    }
  }
}

function nextTry(problem: Undelivered, tries: number): number | undefined {
  const delay = RETRY_DELAYS_MS[tries - 1]
  const { waitMs = 0 } = problem
  if (delay === undefined || !mayPass(problem) || waitMs > MAX_ASKED_WAIT_MS) return undefined
  return Date.now() + Math.max(delay, waitMs)
}

// What one target has been told: `alerts-v1/<hash of the target>.json`, shared by every DSH on this home.

const MAX_ALERTS = 1000

/** With no `retryAt` it was delivered, given up or passed over. */
const Tried = z.object({ key: z.string(), tries: z.number(), retryAt: z.number().optional() })
export type Tried = z.infer<typeof Tried>

const Told = z.object({
  version: z.literal(1),
  /** When the target was first set. It is told of nothing earlier. */
  since: z.number(),
  alerts: z.array(Tried),
  /** Of the last try, if it failed. */
  failure: FailedAlert.optional().catch(undefined),
})
type Told = z.infer<typeof Told>

/** A new secret does not make a new target. */
export const targetId = ({ kind, url, chatId }: Target): string =>
  sha256(JSON.stringify([kind, url, chatId])).slice(0, 16)

const folder = (): string => join(stateFolder(), 'alerts-v1')

/** Of every target that was ever set on this home. */
export function storedTargetIds(): string[] {
  return namesIn(folder()).flatMap((name) => /^([\da-f]+)\.json$/.exec(name)?.[1] ?? [])
}

// One try to deliver one message to one target.

export type ReadSecret = (name: string) => Promise<string | undefined>

/** `waitMs` is how long the service asked to be left alone. */
type Undelivered = Problem & { waitMs?: number }

/** Resolves with undefined once the service has accepted it. */
export async function send(
  target: Target,
  message: Message,
  readSecret: ReadSecret,
  signal: AbortSignal,
): Promise<Undelivered | undefined> {
  const destination = await destinationOf(target, readSecret)
  if ('cause' in destination) return destination
  // Loaded here, so that DSH's start pays neither for the formats nor for an HTTP client.
  const [{ FORMATS }, { post }] = await Promise.all([import('./formats.ts'), import('./post.ts')])
  const format = FORMATS[target.kind]
  const text = clipBytes(message.text, format.maxBytes - Buffer.byteLength(`${message.title}\n`))
  const request = format.request(destination, { ...message, text }, Date.now())
  if (!request) return { cause: 'bad_url' }
  const reply = await post(request, signal)
  return 'cause' in reply ? reply : problemIn(reply, format)
}

async function destinationOf(target: Target, readSecret: ReadSecret): Promise<Destination | Problem> {
  const read = { ...target }
  for (const { name } of KINDS[target.kind].fields) {
    const reference = referenceIn(target[name] ?? '')
    if (!reference) continue
    read[name] = asTyped((await readSecret(reference)) ?? '')
    // The field, not the reference: a password may happen to start with `$`.
    if (!read[name]) return { cause: 'unset', codes: name }
  }
  if (/[^ -~]/.test(read.token ?? '')) return { cause: 'bad_token' }
  return isWebAddress(read.url) ? { ...read, url: new URL(read.url) } : { cause: 'bad_url' }
}

function clipBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - Buffer.byteLength('…')))
  return `${text.slice(0, read)}…`
}

/** Services have more codes for this than they document, and Feishu's 9499 is also a bad request. */
const SAYS_THROTTLED = /too many (request|message)|too fast|rate.?limit|频率|频繁|太快|限流/i

function problemIn(reply: Reply, format: Format): Undelivered | undefined {
  const { status, json } = reply
  if (status < 300 && format.isAccepted(reply)) return undefined
  const code = [json.errcode, json.code].find((each) => typeof each === 'number')
  const explained = code === undefined ? undefined : format.explain?.(code, reply)
  const codes = `HTTP ${status}${code === undefined ? '' : `, code ${code}`}`
  return { cause: explained ?? causeOf(reply), codes, waitMs: waitAskedFor(reply) }
}

function causeOf({ status, text }: Reply): Problem['cause'] {
  if (status === 429 || SAYS_THROTTLED.test(text)) return 'throttled'
  if (status === 408 || status >= 500) return 'down'
  return status >= 300 && status < 400 ? 'redirected' : 'refused'
}

/** The header holds seconds or a date. Discord and Telegram also give seconds in the body. */
function waitAskedFor({ retryAfter = '', json }: Reply): number {
  const inBody = json.retry_after ?? Object(json.parameters).retry_after
  const inHeader = /^[\d.]*$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()
  return Math.max(0, Number(inBody) * 1000 || 0, inHeader || 0)
}
