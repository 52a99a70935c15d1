// What the commands say of a check, a budget and the spend.
import { formatDate, formatMoney, formatNumber, formatSpan, formatTokens } from '../../wire/format.ts'
import type { Account } from './accounts.ts'
import { deadlineOf, type Limits } from './limits.ts'
import { PRICES_AS_OF } from './prices.ts'
import type { Terms } from './store.ts'
import type { TermsWords } from './words.ts'

/** `startedAt` is absent for a goal that is still to come. */
export function describeLimits(limits: Limits, startedAt: number | undefined, words: TermsWords): string {
  const { tokens, money, time } = limits
  const parts = [
    tokens && `${formatTokens(tokens, words.language)} tokens`,
    money && formatMoney(money.amount, money.currency),
  ]
  const deadline = deadlineOf(limits, startedAt ?? Date.now())
  if (startedAt === undefined && time?.spanMs) parts.push(words.fromStart(formatSpan(time.spanMs, words.language)))
  else if (deadline) parts.push(words.until(formatDate(deadline, words.language, 'dayWithZone')))
  return parts.filter(Boolean).join(words.comma) || words.noLimit
}

export function describeSpend({ spend, limits }: Account, words: TermsWords): string[] {
  const { total, input, cached, output, requests, unreported, uncounted } = spend
  const currency =
    limits.money?.currency ?? (spend.money.usd.unpriced.size > spend.money.cny.unpriced.size ? 'cny' : 'usd')
  const { amount, unpriced } = spend.money[currency]
  const cost = unpriced.size + uncounted.size === 0 ? words.cost(formatMoney(amount, currency), PRICES_AS_OF) : ''
  return [
    words.spent([total, input, cached, output].map(formatNumber), requests, cost),
    ...[...unreported].map(([model, count]) => words.unreported(model, count, uncounted.has(model))),
    ...[...unpriced].map((model) => words.unpriced(model, currency.toUpperCase())),
  ]
}

/** Without the command, which may hold a secret. */
export function describeCheck({ check, verdict }: Terms, words: TermsWords): string {
  if (!check?.command) return words.noCheck
  const whose = words.whose[check.by]
  if (!verdict || verdict.outcome === 'unchecked') return words.checkPending(whose)
  const outcome = verdict.outcome === 'passed' ? words.passed : words.failed(verdict)
  return words.checkRan(whose, outcome, formatDate(verdict.time, words.language, 'dayWithZone'))
}
