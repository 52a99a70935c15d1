import type { ProviderError } from '../../../platform/host/loop/facts.ts'
import { SPAN_IN_PROSE, sumSpan, UNIT_MS } from '../../../wire/format.ts'
import type { Cause } from '../../../wire/reasons/table.ts'
import { type Evidence, readEvidence } from './evidence.ts'
import { SIGNS, type Signs } from './table.ts'

interface Diagnosis {
  cause: Cause
  /** When the provider says that its limit lifts, in epoch milliseconds. */
  resetAt?: number
}

const RESCUABLE: readonly Cause[] = ['unknown', 'refusal', 'context', 'credentials']
const LIMITS: readonly Cause[] = ['rate_limit', 'usage_window', 'balance']

/** Why a request failed. The error may also be bare text, with an empty code. */
export function diagnose(error: ProviderError, retryablePatterns: readonly string[], failedAt: number): Diagnosis {
  const evidence = readEvidence(error)
  const cause = findSigns(evidence)?.cause ?? 'unknown'
  const rescuable = RESCUABLE.includes(cause) && evidence.status !== 401
  if (rescuable && isListed(error, retryablePatterns)) return { cause: 'listed' }
  const resetAt = LIMITS.includes(cause) ? findResetTime(evidence.text, failedAt) : undefined
  return resetAt === undefined ? { cause } : { cause, resetAt }
}

/** The status says which causes are possible. Among them a code decides, then wording, then a hint. */
function findSigns(evidence: Evidence): Signs | undefined {
  const { status, codes, words, text, bodiless } = evidence
  const possible = SIGNS.filter((signs) => isPossible(signs, evidence))
  const withCode = (rows: Signs[], list: 'codes' | 'hints') =>
    codes.map((code) => rows.find((signs) => signs[list]?.includes(code))).find(Boolean)
  const saying = (list: 'wording' | 'looseWording') =>
    possible.find((signs) => signs[list]?.some((phrase) => phrase.test(words)))
  // DSH makes its guess from the whole text, so wording that stands only in a quotation may have misled it.
  const unquoted = possible.filter(({ wording }) => !wording?.some((phrase) => phrase.test(text)))

  const found = withCode(possible, 'codes') ?? saying('wording') ?? withCode(unquoted, 'hints')
  if (found) return found
  if (status === undefined) return saying('looseWording')
  // Nothing in an empty 403 says that the key is at fault.
  if (bodiless && status === 403) return undefined
  return possible.find(({ statuses }) => statuses?.includes(status))
}

function isPossible({ statuses = [], alsoUnder = [], local }: Signs, { status, relayed }: Evidence): boolean {
  if (local) return !relayed
  return status === undefined || statuses.includes(status) || alsoUnder.includes(status)
}

function isListed({ code, status, message }: ProviderError, patterns: readonly string[]): boolean {
  const text = `${code} ${status ?? ''} ${message}`.toLowerCase()
  return patterns.some((pattern) => text.includes(pattern.toLowerCase()))
}

// Finds the time at which an error's text says that a limit lifts.

const FURTHEST_MS = 8 * UNIT_MS.day
const CLOCK_SKEW_MS = 10 * UNIT_MS.minute

/** A time counts only beside one of these: "100 requests in 1 hour" and "expires on ..." lift nothing. */
const CUE_BEFORE =
  /(?:reset|refill|refresh|renew|retry|again|until|lift|resume|regain|wait|available|reached\||重置|恢复|刷新|解除)[^.;。；\d]{0,40}$/i
const CHINESE_CUE_AFTER = /^[^，。；,.;]{0,8}(?:重置|恢复|刷新|解除|重试|再试)/

const CLOCK = String.raw`(?:(?:T|,? at |,? ?)(?<clock>\d\d?:\d\d(?::\d\d)?)(?:\.\d+)?(?<half> ?[AP]M)?)?`
const ZONE = String.raw`(?: ?\(?(?<zone>(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|(?:Z|UTC|GMT|[ECMP][SD]T)\b))?`
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}'
const DATE = String.raw`(?<date>\d{4}[-/年]\d\d?[-/月]\d\d?日?|(?:\d\d? ${MONTH}|${MONTH} \d\d?),? \d{4})`

interface Form {
  pattern: RegExp
  read(match: RegExpExecArray, failedAt: number): number
}

const FORMS: Form[] = [
  { pattern: new RegExp(`${DATE}${CLOCK}${ZONE}`, 'gi'), read: readDate },
  { pattern: /\b\d{13}\b/g, read: ([digits]) => Number(digits) },
  { pattern: /\b\d{10}\b/g, read: ([digits]) => Number(digits) * UNIT_MS.second },
  {
    pattern: new RegExp(
      String.raw`(?<=\b(?:in|after|wait|for) (?:about |~)?|delay\W{1,6})${SPAN_IN_PROSE}|${SPAN_IN_PROSE}[之以]?后`,
      'gi',
    ),
    read: ([span], failedAt) => failedAt + sumSpan(span),
  },
  {
    pattern: /(?<=(?:_in_seconds|retry_after(?:_seconds)?)\W{1,4})\d+/gi,
    read: ([seconds], failedAt) => failedAt + Number(seconds) * UNIT_MS.second,
  },
]

/** In epoch milliseconds. A time that has passed, or is more than 8 days ahead, is not believed. */
function findResetTime(text: string, failedAt: number): number | undefined {
  return FORMS.flatMap(({ pattern, read }) =>
    [...text.matchAll(pattern)].filter(hasCue).map((match) => Math.ceil(read(match, failedAt))),
  ).find((time) => time > failedAt && time <= failedAt + FURTHEST_MS)
}

function hasCue({ input, index, 0: found }: RegExpExecArray): boolean {
  // 后 means "from now", so it is its own cue.
  if (found.endsWith('后')) return true
  return CUE_BEFORE.test(input.slice(0, index)) || CHINESE_CUE_AFTER.test(input.slice(index + found.length))
}

/** With no zone it is China's time, unless that has passed, and then UTC: to ask too early costs only one request. */
function readDate({ groups = {} }: RegExpExecArray, failedAt: number): number {
  const { date = '', clock = '00:00', half = '', zone } = groups
  const day = date.replace(/[-年月]/g, '/').replace('日', '')
  const inZone = (name: string) => Date.parse(`${day} ${clock} ${half} ${name}`)
  // CST is China's time or Chicago's, so it says no more than no zone.
  if (zone && zone.toUpperCase() !== 'CST') return inZone(zone)
  const inChina = inZone('+08:00')
  return inChina > failedAt - CLOCK_SKEW_MS ? inChina : inZone('UTC')
}
