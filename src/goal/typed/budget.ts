// A budget, as people type it.

import { sumSpan, UNIT_MS } from '../../wire/format.ts'
import { Limits } from '../limits.ts'
import { DEADLINE, readDeadline } from './deadline.ts'
import { withDigits } from './numerals.ts'

const MAX_TYPED_CHARS = 200
const MAX_SPAN_MS = 366 * UNIT_MS.day
/** A smaller number alone could be anything. */
const MIN_BARE_TOKENS = 10_000
const NUMBER = String.raw`(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)`
const SCALES: Record<string, number> = {
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  b: 1e9,
  billion: 1e9,
  千: 1e3,
  w: 1e4,
  万: 1e4,
  百万: 1e6,
  千万: 1e7,
  亿: 1e8,
}
const SCALE = 'thousand|million|billion|百万|千万|[kmbw千万亿]'
const HOURS = 'hours?|hrs?|h|个?小时'
/** Largest first, so that a span names each at most once. A bare "m" is minutes only after hours. */
const SPAN_UNITS = [
  'days?|d|天',
  HOURS,
  `minutes?|mins?|分钟?|(?<=(?:${HOURS}) ?\\d\\d? ?)m(?! ?token)`,
  'seconds?|secs?|s|秒钟?',
]
const SPAN = SPAN_UNITS.map((unit) => `(?:(?:(?<=[^\\d ])(?:,? (?:and )?|,|零|又))?${NUMBER} ?(?:${unit}))?`).join('')

/** Several strings are the ways to read it, each as it could be typed. Undefined is no way at all. */
type Reading = Limits | string[] | undefined
type Form = [pattern: RegExp, read: (match: RegExpExecArray, typedAt: number | undefined) => Reading]

const form = (source: string, flags = 'i'): RegExp => new RegExp(String.raw`^(?:${source})(?![\dA-Za-z.:])`, flags)
const numberOf = (text: string | undefined): number => Number(text?.replaceAll(',', '') ?? 0)
const tokens = ([, count, scale = '']: RegExpExecArray): Limits => ({
  tokens: Math.round(numberOf(count) * (SCALES[scale.toLowerCase()] ?? 1)),
})
const money =
  (currency: 'usd' | 'cny') =>
  ([, before, after]: RegExpExecArray): Limits => ({ money: { amount: numberOf(before ?? after), currency } })

// Tried in order. "30m" may be minutes or millions. In "8h 20m" and "8h 20M" the case decides, unless all is upper case.
const FORMS: Form[] = [
  [form(String.raw`(?:us)?\$ ?${NUMBER}|${NUMBER} ?(?:\$|usd|dollars?|bucks|美元|美金|刀)`), money('usd')],
  [form(`(?:¥|cny|rmb|人民币) ?${NUMBER}|${NUMBER} ?(?:¥|cny|rmb|yuan|元(?:人民币)?|块钱?|人民币)`), money('cny')],
  [form(`${NUMBER} ?(${SCALE})? ?个? ?tokens?`), tokens],
  [
    form(String.raw`(\d+) ?H (\d\d?)M(?! ?(?:token|TOKEN))`, ''),
    ([, h, m]) => [`${h}h ${m}min`, `${h}h, ${m}M tokens`],
  ],
  [form(String.raw`(?:for )?${NUMBER} ?(?:${HOURS})(?= \d+ ?M\b)`, ''), span],
  [form(String.raw`(?:for )?(?=[\d.])${SPAN}(?<=[^\d ])`), span],
  [form(`${NUMBER} ?m`, ''), ([, count]) => [`${count}min`, `${count}M tokens`]],
  [form(`${NUMBER} ?(${SCALE})(?! ?[元块美])`), tokens],
  [form(`${NUMBER}(?=$|[,;、](?!\\d)| ?[$¥和或到直截]| (?:\\d|and |or |for |until|till|by |us|cny|rmb))`), bareNumber],
  [form(DEADLINE), ({ groups = {} }, typedAt) => readDeadline(groups, typedAt)],
]

function span([whole]: RegExpExecArray, typedAt = 0): Reading {
  const spanMs = sumSpan(whole.replace(/(?<=\d),/g, ''))
  return spanMs <= MAX_SPAN_MS ? { time: { since: typedAt, spanMs } } : undefined
}

function bareNumber(match: RegExpExecArray): Reading {
  const [count] = match
  if (numberOf(count) >= MIN_BARE_TOKENS) return tokens(match)
  return numberOf(count) > 0 ? [`$${count}`, `¥${count}`, `${count}h`] : undefined
}

function normalized(typed: string): string {
  const plain = typed
    .normalize('NFKC')
    .replace(/["'“”‘’`「」]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=.)[.。] ?$/, '')
  return withDigits(plain).replaceAll('钟头', '小时').trim()
}

export const meansNoBudget = (typed: string): boolean => /^(?:off|none|关闭|取消)$/i.test(normalized(typed))

/** What is unclear has no `limits`, and has `readings` if it could mean several things. */
export interface TypedBudget {
  limits?: Limits
  readings?: string[]
}

/** A deadline is fixed at `typedAt`. Without that it is the setting's, and so the next one after each goal's start. */
export function readBudget(typed: string, typedAt?: number): TypedBudget {
  if (typed.length > MAX_TYPED_CHARS) return {}
  const limits: Limits = {}
  let rest = normalized(typed)
  while (rest) {
    const [pattern, read] = FORMS.find(([each]) => each.test(rest)) ?? []
    const match = pattern?.exec(rest)
    const reading = match && read?.(match, typedAt)
    if (Array.isArray(reading)) return { readings: reading }
    const part = Limits.safeParse(reading).data
    if (!match || !part || Object.keys(part).some((kind) => kind in limits)) return {}
    Object.assign(limits, part)
    rest = rest.slice(match[0].length).replace(/^(?:[ ,;、]|and |or |和|或)+/i, '')
  }
  return Object.keys(limits).length > 0 ? { limits } : {}
}
