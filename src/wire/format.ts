// Counts, money, spans of time and dates, as the page and the commands write them.
import type { Language } from './language.ts'
import { UNIT_MS } from './spans.ts'

const SYMBOLS = { usd: '$', cny: '¥' }

/** Both languages group digits alike. */
export const formatNumber = (count: number): string => new Intl.NumberFormat('en').format(count)

/** The English form that goes with a count. Chinese has only one. */
export function plural(count: number, one: string, other = `${one}s`): string {
  return new Intl.PluralRules('en').select(count) === 'one' ? one : other
}

/** As in "1 file" and "1,200 files". */
export function counted(count: number, one: string, other?: string): string {
  return `${formatNumber(count)} ${plural(count, one, other)}`
}

export function formatTokens(count: number, language: Language = 'en'): string {
  return new Intl.NumberFormat(language, { notation: 'compact', maximumSignificantDigits: 3 }).format(count)
}

/** Small sums keep two digits, so that they never read as nothing. */
export function formatMoney(amount: number, currency: keyof typeof SYMBOLS): string {
  const digits =
    amount > 0 && amount < 0.1
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return `${SYMBOLS[currency]}${new Intl.NumberFormat('en', digits).format(amount)}`
}

type Amounts = { [Currency in keyof typeof SYMBOLS]?: number | undefined }

/** The budget's currency, or else the language's. Undefined where no cost is known. */
export function shownCurrency(spend: Amounts, budget: Amounts, language: Language): keyof Amounts | undefined {
  const usual = language === 'en' ? (['usd', 'cny'] as const) : (['cny', 'usd'] as const)
  return usual.find((each) => budget[each] !== undefined) ?? usual.find((each) => spend[each] !== undefined)
}

/** Every unit that is not zero, as in "1 hr 30 min". `parseSpan` reads it back. */
export function formatExactSpan(ms: number, language: Language): string {
  const inUnit = (count: number, unit: string): string =>
    new Intl.NumberFormat(language, { style: 'unit', unit, useGrouping: false }).format(count)
  const parts: string[] = []
  let restMs = ms
  for (const [unit, unitMs] of Object.entries(UNIT_MS)) {
    if (restMs >= unitMs) parts.push(inUnit(Math.floor(restMs / unitMs), unit))
    restMs %= unitMs
  }
  return new Intl.ListFormat(language, { type: 'unit', style: 'narrow' }).format(parts) || inUnit(0, 'second')
}

/** To the second, and from two minutes on to the minute. */
export function formatSpan(ms: number, language: Language): string {
  const stepMs = ms < 2 * UNIT_MS.minute ? UNIT_MS.second : UNIT_MS.minute
  return formatExactSpan(Math.max(0, Math.round(ms / stepMs)) * stepMs, language)
}

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const DAY = { ...CLOCK, month: 'short', day: 'numeric' } as const
const DATE_STYLES = {
  clock: CLOCK,
  clockWithSeconds: { ...CLOCK, second: '2-digit' },
  day: DAY,
  dayWithZone: { ...DAY, timeZoneName: 'short' },
} as const

/** In this machine's time zone. */
export function formatDate(time: number, language: Language, style: keyof typeof DATE_STYLES = 'day'): string {
  return new Date(time).toLocaleString(language, DATE_STYLES[style])
}
