// Recovers what the provider sent from what DSH logged. `llm-deepseek` keeps the status and the body's message.
// `llm-pi-ai` keeps no status, but writes `402: {the body's error}`.
import type { ProviderError } from '../../../platform/host/loop/facts.ts'

export interface Evidence {
  status: number | undefined
  /** In lower case: the provider's own codes and types, then DSH's code. */
  codes: string[]
  /** The provider's sentences, without what they quote, which may be the model's own words. */
  words: string
  /** The message as it was logged, up to `MAX_CHARS`. */
  text: string
  /** The adapter found no body to pass on. */
  bodiless?: true
  /** It came from the provider, not from this machine. */
  relayed: boolean
}

type Said = Pick<Evidence, 'codes' | 'words'>

/** Stands among the codes when the reply was a web page. */
export const HTML_PAGE = 'html_page'
/** Stands for the stop reason `error`. As a body's type, that word says nothing. */
export const STOPPED_ON_ERROR = 'stopped_on_error'

const MAX_CHARS = 4000
const LEADING_STATUS = /^(?:[\w ]{1,30} API error \()?([45]\d\d)\)?:? /
/** What each adapter writes when it cannot read the body. */
const DEEPSEEK_NO_MESSAGE = /^DeepSeek (?:API error \(HTTP |Messages request failed \()(\d{3})\)$/
const PI_AI_NO_BODY = /^\d{3} status code \(no body\)$/
const STOP_REASON =
  /^(?:DeepSeek Messages stream: unsupported stop reason|Provider finish_reason:|model stopped:) (\w+)$/
/** DSH's codes for an error that arrived inside a stream, and so without a status. */
const STREAM_ERROR_CODES = ['SERVER', 'PI_AI_ERROR', 'INVALID_REQUEST', 'QUOTA']

export function readEvidence({ code, status: given, message }: ProviderError): Evidence {
  const text = message.slice(0, MAX_CHARS).trim()
  const written = /^HTTP_(\d{3})$/.exec(code) ?? LEADING_STATUS.exec(text) ?? DEEPSEEK_NO_MESSAGE.exec(text)
  const status = given ?? (written ? Number(written[1]) : undefined)
  const relayed = status !== undefined || STREAM_ERROR_CODES.includes(code)
  const known = { status, text, relayed }

  // DSH's code is left out of the next three, where it is known to mislead.
  const stopReason = STOP_REASON.exec(text)?.[1]?.toLowerCase()
  if (stopReason) return { ...known, codes: [stopReason === 'error' ? STOPPED_ON_ERROR : stopReason], words: '' }
  if (PI_AI_NO_BODY.test(text)) return { ...known, codes: [], words: '', bodiless: true }
  // An API that refuses a key says so in JSON. A 403 that does not is most often a firewall's page.
  if (status === 403 && DEEPSEEK_NO_MESSAGE.test(text)) return { ...known, codes: [HTML_PAGE], words: '' }

  const { codes, words } = readBody(text.replace(LEADING_STATUS, ''))
  // `llm-pi-ai` says AUTH of any text that holds one of these numbers.
  const strayAuth = code === 'AUTH' && /\b40[13]\b/.test(text)
  return { ...known, words, codes: [...codes, ...(strayAuth ? [] : [code])].map((name) => name.toLowerCase()) }
}

function readBody(body: string): Said {
  if (/^<(?:!doctype|html|head|body)\b/i.test(body)) return { codes: [HTML_PAGE], words: '' }
  return body.startsWith('{') ? readFields(body) : readSentence(body.replace(/^"([^"]*)"$/, '$1'))
}

/** By pattern, since the JSON may have been cut short, or printed by Python with single quotes. */
function readFields(json: string): Said {
  const codes = [...json.matchAll(/[{,]\s*["'](?:code|type|error_type)["']:\s*["']?([\w.:-]+)/g)]
  const texts = [...json.matchAll(/[{,]\s*["'](?:message|raw|error|detail)["']:\s*(["'])((?:\\.|(?!\1)[^\\])*)/g)]
  const inner = texts.map(([, , escaped = '']) => readSentence(unescapeJson(escaped)))
  return {
    codes: [...codes.map(([, code = '']) => code), ...inner.flatMap((said) => said.codes)],
    words: inner.map((said) => said.words).join('\n'),
  }
}

function unescapeJson(escaped: string): string {
  return escaped.replace(/\\(?:u([\da-f]{4})|([nrt])|(.))/gi, (_all, hex, space, other) => {
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16))
    return space ? ' ' : other
  })
}

/** A gateway may pass on its upstream's whole error. Any other JSON, and anything in quotes, is an echo. */
function readSentence(sentence: string): Said {
  const [, own = '', json = ''] = /^([^{]*)(.*)$/s.exec(sentence) ?? []
  const isUpstreamError = /^\{\s*["'](?:error["']:\s*\{|type["']:\s*["']error["'])/.test(json)
  const upstream = isUpstreamError ? readFields(json) : { codes: [], words: '' }
  // In a stream, Zhipu leads the message with its code: `[1302][...]`.
  const leadingCode = /^\[(\d{4})\]/.exec(own)?.slice(1) ?? []
  const unquoted = own.replace(/"[^"]*"|`[^`]*`|“[^”]*”|(?<!\w)'[^']*'/g, ' ')
  return { codes: [...leadingCode, ...upstream.codes], words: `${unquoted}\n${upstream.words}`.trim() }
}
