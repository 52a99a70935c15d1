// A length of time, as people type it.
import { asTyped } from '../../wire/alerts/kinds.ts'

const UNITS: [name: string, ms: number, spellings: string][] = [
  ['d', 86_400_000, 'days?|d|天'],
  ['h', 3_600_000, 'hours?|hrs?|h|个?小时|时'],
  ['min', 60_000, 'minutes?|mins?|m|分钟?'],
  ['s', 1000, 'seconds?|secs?|s|秒钟?'],
  ['ms', 1, 'ms|毫秒'],
]
/** Each unit at most once, the largest first. */
const DURATION = new RegExp(
  `^${UNITS.map(([, , spellings]) => String.raw`(?:(\d+(?:\.\d+)?|\.\d+) ?(?:${spellings})(?:,? (?:and )?)?)?`).join('')}$`,
  'i',
)
const NO_LIMIT = /^(0|off|none|never|for ?ever|关闭?|不限|永不|永远)$/i

/** In milliseconds, with 0 for no limit. A bare number is unclear, and gives undefined. */
export function parseDuration(typed: string): number | undefined {
  const text = asTyped(typed)
    .replace(/\s+/g, ' ')
    .replace(/^半(?=个?小时$)/, '0.5')
  if (NO_LIMIT.test(text)) return 0
  const counts = text ? DURATION.exec(text)?.slice(1) : undefined
  return counts && Math.round(UNITS.reduce((sum, [, ms], index) => sum + ms * Number(counts[index] ?? 0), 0))
}

export function formatDuration(totalMs: number): string {
  const parts: string[] = []
  let restMs = totalMs
  for (const [name, ms] of UNITS) {
    if (restMs >= ms) parts.push(`${Math.floor(restMs / ms)} ${name}`)
    restMs %= ms
  }
  return parts.join(' ') || 'off'
}
