// Reads a span of time in English or Chinese, as a person types it or a provider's error gives it.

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
