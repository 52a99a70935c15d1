import { formatDate } from '../../../wire/format.ts'
import type { BarView, State } from '../../../wire/goalbar/wire.ts'
import { type Cause, HAPPENING_TONES, isReason, type Tone, TRAITS } from '../../../wire/reasons/table.ts'
import type { BarWords } from './words.ts'

type Code = State | BarView['timeline'][number]['code']

export function toneOf(code: Code): Tone {
  if (code === 'starting') return 'moving'
  return isReason(code) ? TRAITS[code].tone : HAPPENING_TONES[code]
}

export function needsPerson(code: Code): boolean {
  return isReason(code) && TRAITS[code].needsPerson
}

export function labelOf(code: Code, t: BarWords): string {
  const label = code === 'starting' || isReason(code) ? t.states[code].label : t[code]
  return needsPerson(code) ? t.needsYou(label) : label
}

export function hintOf(state: keyof BarWords['states'], cause: Cause | undefined, t: BarWords): string {
  return [cause && t.causes[cause].hint, t.states[state].hint].filter(Boolean).join(' ')
}

/** Empty where the state's own label says it. */
export function causeOf(code: Code, cause: Cause | undefined, t: BarWords): string {
  return cause && code !== 'needs_balance' && code !== 'needs_credentials' ? t.causes[cause].label : ''
}

/** The attempt, and the time left until the gate looks again. */
export function countdownOf({ state, until, attempt }: BarView, now: number, t: BarWords): string {
  if (until === undefined) return ''
  const time = clock(until - now)
  if (state === 'retrying' && attempt) return t.attemptIn(attempt, time)
  return t.checkIn(time)
}

export function clock(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  const two = (part: number): string => String(Math.floor(part) % 60).padStart(2, '0')
  const head = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`
  return `${head}:${two(seconds)}`
}

export function timeOf(time: number, { language }: BarWords): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString()
  return formatDate(time, language, isToday ? 'clock' : 'day')
}
