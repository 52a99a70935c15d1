// What each service wants to be sent, and how it says that it took the message.
import { createHmac } from 'node:crypto'
import type { Kind } from '../../wire/alerts/kinds.ts'
import type { Problem } from '../../wire/alerts/problem.ts'
import type { Target } from '../../wire/alerts/target.ts'
import type { Message } from './message.ts'
import type { Reply, Request } from './post.ts'

/** A target whose references have been read. A format may change its `url`. */
export type Destination = Omit<Target, 'url'> & { url: URL }

export interface Format {
  /** For the title and the text together, in UTF-8. */
  maxBytes: number
  /** Undefined when the URL lacks a part that the service needs. */
  request(to: Destination, message: Message, now: number): Request | undefined
  /** Asked of a reply with a 2xx status. */
  isAccepted(reply: Reply): boolean
  /** What one of the service's own codes means, where the HTTP status does not say. */
  explain?(code: number, reply: Reply): Problem['cause'] | undefined
}

const whole = ({ title, text }: Message): string => `${title}\n${text}`
const segmentsOf = (url: URL): string[] => url.pathname.split('/').filter(Boolean)
const hmac = (key: string, text: string, encoding: 'base64' | 'hex'): string =>
  createHmac('sha256', key).update(text).digest(encoding)
const bearer = (token: string | undefined): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {}

function json(url: URL, body: object, headers: Record<string, string> = {}): Request {
  return { url, body: JSON.stringify(body), headers: { 'content-type': 'application/json; charset=utf-8', ...headers } }
}

const FEISHU_CODES: Record<number, Problem['cause']> = {
  11232: 'throttled',
  19021: 'signature',
  19022: 'ip_address',
  19024: 'keyword',
}
const WECOM_CODES: Record<number, Problem['cause']> = { [-1]: 'down', 45009: 'throttled', 45033: 'throttled' }
const DINGTALK = { down: -1, security: 310000, throttled: [130101, 410100, 660026] }
const DISCORD_SUPPRESS_EMBEDS = 4
const BARK_KEY = /^[a-z\d]{22}$/i

function explainDingtalk(code: number, { text }: Reply): Problem['cause'] | undefined {
  if (DINGTALK.throttled.includes(code)) return 'throttled'
  if (code !== DINGTALK.security) return code === DINGTALK.down ? 'down' : undefined
  // One code stands for all three of a bot's security settings.
  if (/keyword|关键词/i.test(text)) return 'keyword'
  return /whitelist|白名单/i.test(text) ? 'ip_address' : 'signature'
}

export const FORMATS: Record<Kind, Format> = {
  feishu: {
    maxBytes: 18_000,
    request({ url, secret }, message, now) {
      const timestamp = String(Math.floor(now / 1000))
      // The time and the secret make the key, and what is signed is empty.
      const signature = secret ? { timestamp, sign: hmac(`${timestamp}\n${secret}`, '', 'base64') } : {}
      return json(url, { ...signature, msg_type: 'text', content: { text: whole(message) } })
    },
    isAccepted: ({ json }) => (json.code ?? json.StatusCode) === 0,
    explain: (code) => FEISHU_CODES[code],
  },
  dingtalk: {
    maxBytes: 18_000,
    request({ url, secret }, message, now) {
      if (secret) {
        url.searchParams.set('timestamp', String(now))
        url.searchParams.set('sign', hmac(secret, `${now}\n${secret}`, 'base64'))
      }
      return json(url, { msgtype: 'text', text: { content: whole(message) } })
    },
    isAccepted: ({ json }) => json.errcode === 0,
    explain: explainDingtalk,
  },
  wecom: {
    maxBytes: 2048,
    request: ({ url }, message) => json(url, { msgtype: 'text', text: { content: whole(message) } }),
    isAccepted: ({ json }) => json.errcode === 0,
    explain: (code) => WECOM_CODES[code],
  },
  serverchan: {
    maxBytes: 16_000,
    request: ({ url }, { title, text }) => ({
      url,
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      // It shows Markdown, which would join single lines.
      body: String(new URLSearchParams({ title, desp: text.replaceAll('\n', '\n\n') })),
    }),
    isAccepted: ({ json }) => json.code === 0,
  },
  telegram: {
    maxBytes: 4096,
    request({ url, chatId }, message) {
      url.pathname = url.pathname.replace(/(\/sendMessage)?\/?$/i, '/sendMessage')
      return json(url, { chat_id: chatId, text: whole(message), link_preview_options: { is_disabled: true } })
    },
    isAccepted: ({ json }) => json.ok === true,
  },
  slack: {
    maxBytes: 4000,
    request: ({ url }, message) => json(url, { text: whole(message), mrkdwn: false }),
    isAccepted: ({ text }) => text.trim() === 'ok',
  },
  discord: {
    maxBytes: 2000,
    request({ url }, message) {
      // Without it, Discord answers before it knows whether the message was saved.
      url.searchParams.set('wait', 'true')
      return json(url, { content: whole(message), allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS })
    },
    isAccepted: ({ json }) => json.id !== undefined,
  },
  ntfy: {
    maxBytes: 3500,
    request({ url, token }, { title, text }) {
      const path = segmentsOf(url)
      const topic = path.pop()
      // JSON goes to the server's root. It spares encoding a Chinese title for a header.
      url.pathname = `${path.join('/')}/`
      return topic ? json(url, { topic, title, message: text }, bearer(token)) : undefined
    },
    isAccepted: ({ json }) => json.id !== undefined,
  },
  bark: {
    // Apple's 4,096 are for its whole payload.
    maxBytes: 3000,
    request({ url }, { title, text }) {
      const path = segmentsOf(url)
      // The app's examples have a sample text after the key, and one's own server may have a prefix before it.
      const key = path.find((segment) => BARK_KEY.test(segment)) ?? path.at(-1)
      if (!key) return undefined
      url.pathname = [...path.slice(0, path.indexOf(key)), 'push'].join('/')
      return json(url, { device_key: key, title, body: text, group: 'LoopX' })
    },
    isAccepted: ({ json }) => json.code === 200,
  },
  webhook: {
    maxBytes: 16_000,
    request({ url, secret, token }, message, now) {
      const request = json(url, { version: 1, sentAt: now, ...message }, bearer(token))
      if (secret) request.headers['x-loopx-signature'] = `sha256=${hmac(secret, request.body, 'hex')}`
      return request
    },
    isAccepted: () => true,
  },
}
