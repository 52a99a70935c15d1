// Counts, money, spans of time and dates as we write them, and a span as a person types it or a provider's error gives it.
import type { Language } from './language.ts'

/** The largest first, under Intl's names. */
export const UNIT_MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 }

const TYPED_UNITS: [spellings: string, ms: number][] = [
  ['days?|d|天', UNIT_MS.day],
  ['hours?|hrs?|h|个?小时', UNIT_MS.hour],
  ['minutes?|mins?|m|分钟?', UNIT_MS.minute],
  ['seconds?|secs?|s|秒钟?', UNIT_MS.second],
  ['ms|毫秒', UNIT_MS.millisecond],
]
const UNITS: typeof TYPED_UNITS = [...TYPED_UNITS, ['milliseconds?', 1], ['weeks?|周', 7 * UNIT_MS.day]]

const NUMBER = String.raw`\d+(?:\.\d+)?|\.\d+`
const ENGLISH_COUNTS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten']
const CHINESE_DIGITS = '一二三四五六七八九'
const OTHER_COUNTS: Record<string, number> = { a: 1, an: 1, 'half an': 0.5, 两: 2, 半: 0.5 }
const WORD_COUNT = String.raw`\b(?:half an|an?|${ENGLISH_COUNTS.join('|')})(?= )|[${CHINESE_DIGITS}十两半]{1,3}`

const countAndUnit = (number: string): string =>
  `(${number}|${WORD_COUNT}) ?(?:${UNITS.map(([spellings]) => `(${spellings})`).join('|')})(?![a-z])`

/** A pattern for a span within a sentence. It is bounded, since the sentence may be a stranger's. */
export const SPAN_IN_PROSE = `(?:${countAndUnit(String.raw`\d{1,9}(?:\.\d{1,9})?`)}(?:,? and |,? )?){1,4}`

/** Adds up every count with a unit, in a text that the caller has found to be a span. */
export function sumSpan(text: string): number {
  let totalMs = 0
  for (const [, count = '', ...units] of text.matchAll(new RegExp(countAndUnit(NUMBER), 'gi'))) {
    totalMs += countOf(count.toLowerCase()) * (UNITS[units.findIndex(Boolean)]?.[1] ?? 0)
  }
  return totalMs
}

/** A span typed alone: each unit at most once, the largest first. A bare number is unclear, and gives undefined. */
export function parseSpan(typed: string): number | undefined {
  const text = typed
    .replace(/\s+/g, ' ')
    .replace(/^半(?=个?小时$)/, '0.5')
    .replace(/(?<=[\d ])时/, '小时')
  const parts = TYPED_UNITS.map(([spellings]) => `(?:(?:${NUMBER}) ?(?:${spellings})(?:,? (?:and )?)?)?`)
  return text && new RegExp(`^${parts.join('')}$`, 'i').test(text) ? Math.round(sumSpan(text)) : undefined
}

function countOf(word: string): number {
  if (ENGLISH_COUNTS.includes(word)) return ENGLISH_COUNTS.indexOf(word) + 1
  if (/\d/.test(word)) return Number(word)
  const digit = (character: string) => (character ? CHINESE_DIGITS.indexOf(character) + 1 : 0)
  const [tens = '', ones] = word.split('十')
  return OTHER_COUNTS[word] ?? (ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones))
}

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

export function formatBytes(bytes: number, language: Language): string {
  const [unit, size] = bytes < 1e3 ? ['byte', 1] : bytes < 1e6 ? ['kilobyte', 1e3] : ['megabyte', 1e6]
  const unitDisplay = unit === 'byte' ? 'long' : 'short'
  return new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay, maximumSignificantDigits: 3 }).format(
    bytes / size,
  )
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
export function roundSpan(ms: number): number {
  const stepMs = ms < 2 * UNIT_MS.minute ? UNIT_MS.second : UNIT_MS.minute
  return Math.max(0, Math.round(ms / stepMs)) * stepMs
}

export const formatSpan = (ms: number, language: Language): string => formatExactSpan(roundSpan(ms), language)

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
