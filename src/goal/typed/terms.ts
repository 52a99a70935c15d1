// A term as the person typed it, in a command, a form or a terminal. What cannot be used is refused with a Failure.
import type { Route } from '../../platform/host/loop/requests.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { Failure } from '../../wire/failure.ts'
import { formatDate } from '../../wire/format.ts'
import { type Limits, withLimits } from '../limits.ts'
import { hasPrice, nameOf, type Prices } from '../spend.ts'
import { TERMS_WORDS } from '../terms-text.ts'
import { meansNoBudget, readBudget } from './budget.ts'

const MAX_COMMAND_CHARS = 2000

/** People wrap a command in backticks or quotes, which a shell would take as a substitution or as one word. */
export function unquoted(typed: string): string {
  const inner = /^(?:`{1,3}([^`]+)`{1,3}|"([^"]+)"|'([^']+)'|“([^“”]+)”)$/.exec(typed)?.slice(1).find(Boolean)
  return (inner ?? typed)
    .replaceAll('\r\n', '\n')
    .replaceAll(/[\u00a0\u3000]/g, ' ')
    .trim()
}

/** A check or a set-up: null for `off`, and undefined for nothing. */
export function typedCommand(typed: string): string | null | undefined {
  const command = unquoted(typed)
  if (command.length > MAX_COMMAND_CHARS)
    throw new Failure('too_large', ...TERMS_WORDS[personLanguage()].tooLong(MAX_COMMAND_CHARS))
  return /^(?:off|none|关闭|取消)$/i.test(command) ? null : command || undefined
}

export interface BudgetSetting {
  /** What would hold otherwise. A kind of limit that is not named stays as it is here. */
  before: Limits
  /** Fixes a deadline. Without it, a time counts from each goal's start. */
  typedAt?: number
  /** Money is refused where this model has no price in its currency. */
  route?: Route | undefined
  prices?: Prices | undefined
}

/** No limit at all for `off`. */
export function typedBudget(typed: string, { before, typedAt, route, prices = {} }: BudgetSetting): Limits {
  if (meansNoBudget(typed)) return {}
  const words = TERMS_WORDS[personLanguage()]
  const { limits, readings } = readBudget(typed, typedAt)
  if (!limits && !readings && readBudget(typed, Date.now()).limits) throw new Failure('usage', ...words.dayForEveryGoal)
  if (!limits) throw new Failure('usage', words.unclearBudget, readings ? words.readings(readings) : words.waysToType)
  const deadline = limits.time?.at
  if (deadline !== undefined && deadline <= Date.now())
    throw new Failure('usage', ...words.pastDeadline(formatDate(deadline, words.language, 'dayWithZone')))
  if (limits.money && route && !hasPrice(route, limits.money.currency, prices))
    throw new Failure('price_missing', ...words.priceMissing(nameOf(route), limits.money.currency.toUpperCase()))
  return withLimits(before, limits)
}
