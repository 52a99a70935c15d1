import type { BarView, State } from '../../../wire/goalbar/wire.ts'
import type { Cause } from '../../../wire/reasons/causes.ts'
import { HAPPENING_TONES, isReason, type Tone, TRAITS } from '../../../wire/reasons/table.ts'
import type { Translate } from '../page.ts'
import type { Key } from './text.en.ts'

export type T = Translate<Key>
type Code = State | BarView['timeline'][number]['code']

export function toneOf(code: Code): Tone {
  if (code === 'starting') return 'moving'
  return isReason(code) ? TRAITS[code].tone : HAPPENING_TONES[code]
}

export function needsPerson(code: Code): boolean {
  return isReason(code) && TRAITS[code].needsPerson
}

export function labelOf(code: Code, t: T): string {
  return needsPerson(code) ? t('needsYou', { what: t(code) }) : t(code)
}

/** Empty where the state's own label says it. */
export function causeOf(code: Code, cause: Cause | undefined, t: T): string {
  return cause && code !== 'needs_balance' && code !== 'needs_credentials' ? t(`cause.${cause}`) : ''
}

/** The attempt, and the time left until the gate looks again. */
export function countdownOf({ state, until, attempt }: BarView, now: number, t: T): string {
  if (until === undefined) return ''
  const time = clock(until - now)
  if (state === 'retrying' && attempt) return t('attemptIn', { attempt, time })
  return t('checkIn', { time })
}

export function clock(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  const two = (part: number): string => String(Math.floor(part) % 60).padStart(2, '0')
  const head = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`
  return `${head}:${two(seconds)}`
}

export function duration(ms: number, t: T): string {
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return t('seconds', { s: seconds })
  const minutes = Math.round(seconds / 60)
  return minutes < 60 ? t('minutes', { m: minutes }) : t('hours', { h: Math.floor(minutes / 60), m: minutes % 60 })
}

export function timeOf(time: number, locale: string): string {
  const date = new Date(time)
  const today = date.toDateString() === new Date().toDateString()
  const day = today ? {} : ({ month: 'short', day: 'numeric' } as const)
  return date.toLocaleString(locale, { ...day, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
}
