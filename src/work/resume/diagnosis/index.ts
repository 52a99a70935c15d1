import type { ProviderError } from '../../../platform/host/loop/facts.ts'
import type { Cause } from '../../../wire/reasons/causes.ts'
import { type Evidence, readEvidence } from './evidence.ts'
import { findResetTime } from './reset-time.ts'
import { SIGNS, type Signs } from './table.ts'

export interface Diagnosis {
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
