// One try to deliver one message to one target.
import { asTyped, isWebAddress, KINDS, referenceIn } from '../../wire/alerts/kinds.ts'
import type { Problem } from '../../wire/alerts/problem.ts'
import type { Target } from '../../wire/alerts/target.ts'
import type { Destination, Format } from './formats.ts'
import type { Message } from './message.ts'
import type { Reply } from './post.ts'

export type ReadSecret = (name: string) => Promise<string | undefined>

/** `waitMs` is how long the service asked to be left alone. */
export type Undelivered = Problem & { waitMs?: number }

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

function problemIn(reply: Reply, format: Format): Undelivered | undefined {
  const { status, json } = reply
  if (status < 300 && format.isAccepted(reply)) return undefined
  const code = [json.errcode, json.code].find((each) => typeof each === 'number')
  const explained = code === undefined ? undefined : format.explain?.(code, reply)
  const codes = `HTTP ${status}${code === undefined ? '' : `, code ${code}`}`
  return { cause: explained ?? causeOfStatus(status), codes, waitMs: waitAskedFor(reply) }
}

function causeOfStatus(status: number): Problem['cause'] {
  if (status === 429) return 'throttled'
  if (status === 408 || status >= 500) return 'down'
  return status >= 300 && status < 400 ? 'redirected' : 'refused'
}

/** The header holds seconds or a date. Discord and Telegram also give seconds in the body. */
function waitAskedFor({ retryAfter = '', json }: Reply): number {
  const inBody = json.retry_after ?? Object(json.parameters).retry_after
  const inHeader = /^[\d.]*$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()
  return Math.max(0, Number(inBody) * 1000 || 0, inHeader || 0)
}
