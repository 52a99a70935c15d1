// A budget, as people type it.

import { z } from 'zod'
import { sumSpan, UNIT_MS } from '../wire/format.ts'

const positive = z.number().positive()

export const Limits = z.object({
  tokens: positive.optional(),
  money: z.object({ amount: positive, currency: z.enum(['usd', 'cny']) }).optional(),
  /** A span, or a time of day in minutes after midnight. Either counts from `since`, or from the goal's start if later. */
  time: z.object({ since: z.number(), spanMs: positive.optional(), clock: z.number().optional() }).optional(),
})
export type Limits = z.infer<typeof Limits>

const MAX_TYPED_CHARS = 200
const MAX_SPAN_MS = 366 * UNIT_MS.day
/** A smaller number alone could be anything. */
const MIN_BARE_TOKENS = 10_000
const NUMBER = String.raw`(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)`
const SCALES: Record<string, number> = {
  k: 1e3,
  m: 1e6,
  million: 1e6,
  b: 1e9,
  千: 1e3,
  w: 1e4,
  万: 1e4,
  百万: 1e6,
  千万: 1e7,
  亿: 1e8,
}
const HOURS = '(?:[Hh]ours?|hrs?|[Hh]|个?小时)'

type Match = (string | undefined)[]
type Form = [pattern: RegExp, read: (match: Match, since: number) => Limits | undefined]

const form = (source: string, flags = 'i'): RegExp => new RegExp(String.raw`^(?:${source})(?![\dA-Za-z.:])`, flags)
const numberOf = (text: string | undefined): number => Number(text?.replaceAll(',', '') ?? 0)
const tokens = ([, count, scale = '']: Match): Limits => ({
  tokens: Math.floor(numberOf(count) * (SCALES[scale.toLowerCase()] ?? 1)),
})
const money =
  (currency: 'usd' | 'cny') =>
  ([, before, after]: Match): Limits => ({ money: { amount: numberOf(before ?? after), currency } })

// Tried in order. "30m" alone is in none: it may be minutes or millions. In "8h 20m" and "8h 20M" the case decides.
const FORMS: Form[] = [
  [
    form(
      String.raw`(?:until|till|by|到|直到|截至) ?(?:明天|明)?(早上|早|上午|凌晨|下午|晚上)? ?(\d{1,2})(?:[:点](\d\d|半)?分?)? ?([ap]m)?`,
    ),
    clock,
  ],
  [form(String.raw`(?:us)?\$ ?${NUMBER}|${NUMBER} ?(?:\$|usd|dollars?|美元|美金)`), money('usd')],
  [form(`(?:¥|cny|rmb) ?${NUMBER}|${NUMBER} ?(?:¥|cny|rmb|yuan|元|块钱?)`), money('cny')],
  [form(`${NUMBER} ?(million|[kmbw]|百万|千万|[千万亿])? ?个? ?tokens?`), tokens],
  [form(`(?:for )?${NUMBER} ?${HOURS}(?: ?(\\d{1,2}) ?(?:minutes?|mins?|分钟?|m(?! ?token)))?`, ''), span],
  [form(`(?:for )?${NUMBER} ?(?:minutes?|mins?|分钟|days?|d|天|seconds?|secs?|s|秒)`), span],
  [form(`${NUMBER} ?(million|[kKMBwW]|百万|千万|[千万亿])(?! ?[元块美])`, ''), tokens],
  [form(`${NUMBER}(?![,\\d])`), (match) => (numberOf(match[1]) >= MIN_BARE_TOKENS ? tokens(match) : undefined)],
]

function span([whole = '']: Match, since: number): Limits | undefined {
  const spanMs = sumSpan(whole.replaceAll(',', ''))
  return spanMs <= MAX_SPAN_MS ? { time: { since, spanMs } } : undefined
}

function clock([whole = '', dayPart, hour, minute, half]: Match, since: number): Limits | undefined {
  const [hours, minutes] = [numberOf(hour), minute === '半' ? 30 : numberOf(minute)]
  const twelveHour = half !== undefined || dayPart !== undefined
  const isTime = (twelveHour || /[:点]/.test(whole)) && minutes < 60 && hours <= (twelveHour ? 12 : 23)
  if (!isTime || (dayPart === '晚上' && hours === 12)) return undefined
  const afternoon = half?.toLowerCase() === 'pm' || dayPart === '下午' || dayPart === '晚上'
  return { time: { since, clock: ((twelveHour ? hours % 12 : hours) + (afternoon ? 12 : 0)) * 60 + minutes } }
}

/** Undefined for anything unclear, such as two amounts of money. */
export function parseLimits(typed: string, since: number): Limits | undefined {
  if (typed.length > MAX_TYPED_CHARS) return undefined
  const limits: Limits = {}
  let rest = typed
    .normalize('NFKC')
    .replace(/["'“”‘’`]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
  while (rest) {
    const [pattern, read] = FORMS.find(([each]) => each.test(rest)) ?? []
    const match = pattern?.exec(rest)
    const part = match && Limits.safeParse(read?.(match, since)).data
    if (!part || Object.keys(part).some((kind) => kind in limits)) return undefined
    Object.assign(limits, part)
    rest = rest.slice(match[0].length).replace(/^(?:[ ,;、]|and |or |和|或)+/, '')
  }
  return Object.keys(limits).length > 0 ? limits : undefined
}

/** A time of day is the next one, on this machine's clock. */
export function deadlineOf({ time }: Limits, goalStartedAt: number): number | undefined {
  if (!time) return undefined
  const from = Math.max(time.since, goalStartedAt)
  if (time.clock === undefined) return from + (time.spanMs ?? 0)
  const date = new Date(from)
  date.setHours(0, time.clock, 0, 0)
  if (date.getTime() <= from) date.setHours(24, time.clock, 0, 0)
  return date.getTime()
}
