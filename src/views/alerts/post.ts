// One POST, through the proxy that the environment names, which Node's own fetch would ignore. It follows no redirect.
import { restoreFetchDispatchers } from './fetch-dispatchers.ts'

// That import must come before undici's.

import querystring from 'node:querystring'
import { EnvHttpProxyAgent } from 'undici'
import type { Problem } from '../../wire/alerts/problem.ts'
import { orUndefined } from '../../wire/failure.ts'
import { parseObject } from '../../wire/text.ts'

restoreFetchDispatchers()

const TIMEOUT_MS = 15_000
const MAX_REPLY_BYTES = 64 * 1024

export interface Request {
  url: URL
  headers: Record<string, string>
  body: string
}

export interface Reply {
  status: number
  retryAfter: string | undefined
  text: string
  /** Empty unless the text is a JSON object. */
  json: Record<string, unknown>
}

export async function post({ url, headers, body }: Request, cancel: AbortSignal): Promise<Reply | Problem> {
  const dispatcher = openDispatcher()
  if (!dispatcher) return { cause: 'bad_proxy' }
  const timeout = AbortSignal.timeout(TIMEOUT_MS)
  const signal = AbortSignal.any([cancel, timeout])
  // A request's own signal is not heard while it connects, or waits for a proxy's tunnel.
  const hangUp = (): void => void dispatcher.destroy().catch(() => undefined)
  signal.addEventListener('abort', hangUp)
  try {
    signal.throwIfAborted()
    const reply = await dispatcher.request({
      method: 'POST',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'user-agent': 'dsh-loopx-plugin', ...basicLogin(url), ...headers },
      body,
      signal,
    })
    const text = await readStart(reply.body)
    const retryAfter = reply.headers['retry-after']?.toString()
    return { status: reply.statusCode, retryAfter, text, json: parseObject(text) ?? {} }
  } catch (error) {
    cancel.throwIfAborted()
    if (timeout.aborted) return { cause: 'timed_out' }
    // Its message may hold the URL.
    return { cause: 'unreachable', codes: /^[A-Z_]+$/.exec(String((error as NodeJS.ErrnoException).code))?.[0] }
  } finally {
    signal.removeEventListener('abort', hangUp)
    hangUp()
  }
}

/** Undefined when a proxy variable cannot be used. */
function openDispatcher(): EnvHttpProxyAgent | undefined {
  const proxyFor = (scheme: string): string => {
    const names = [`${scheme}_proxy`, 'all_proxy'].flatMap((name) => [name, name.toUpperCase()])
    return proxyUrl(names.map((name) => process.env[name]).find(Boolean))
  }
  return orUndefined(() => new EnvHttpProxyAgent({ httpProxy: proxyFor('http'), httpsProxy: proxyFor('https') }))
}

/** People set what curl takes: a bare `127.0.0.1:7890`, or `socks5h:`, which is what undici's `socks5:` does. */
function proxyUrl(value = ''): string {
  const proxy = value.trim().replace(/^socks5h:/i, 'socks5:')
  return !proxy || proxy.includes('://') ? proxy : `http://${proxy}`
}

function basicLogin({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {}
  return { authorization: `Basic ${Buffer.from(querystring.unescape(`${username}:${password}`)).toString('base64')}` }
}

async function readStart(body: AsyncIterable<Buffer>): Promise<string> {
  let start = Buffer.alloc(0)
  for await (const chunk of body) {
    start = Buffer.concat([start, chunk])
    if (start.length > MAX_REPLY_BYTES) break
  }
  return start.toString()
}
