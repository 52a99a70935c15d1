import { formatDate } from '../../../wire/format.ts'
import type { BarView, State, VerdictView } from '../../../wire/goalbar/wire.ts'
import {
  type Cause,
  HAPPENING_TONES,
  isReason,
  namesItsCause,
  type Reason,
  type Tone,
  TRAITS,
} from '../../../wire/reasons/table.ts'
import type { Accounted } from '../../../wire/report/budget-words.ts'
import { asksMeanwhile, awaitsLook } from '../../../wire/report/urgency.ts'
import { describeVerdict, hintOfState, summarizeFindings, WORDS } from '../../../wire/report/words.ts'
import type { BarWords } from './words.ts'

/** The page has states of its own for a done goal that awaits the person's look, and for one that asks as it goes on. */
export type ShownState = Reason | 'starting' | 'needs_look' | 'asking'

type Code = ShownState | BarView['timeline'][number]['code']

export function shownStateOf<Given extends Reason | State>(
  state: Given,
  judged: VerdictView & Pick<BarView, 'asking'>,
): Given | 'needs_look' | 'asking' {
  if (isReason(state) && asksMeanwhile(state, judged)) return 'asking'
  return state === 'done' && awaitsLook(judged) ? 'needs_look' : state
}

export function toneOf(code: Code): Tone {
  if (code === 'starting') return 'moving'
  if (code === 'needs_look' || code === 'asking') return 'needs'
  return isReason(code) ? TRAITS[code].tone : HAPPENING_TONES[code]
}

export function needsPerson(code: Code): boolean {
  return code === 'needs_look' || code === 'asking' || (isReason(code) && TRAITS[code].needsPerson)
}

export function labelOf(code: Code, t: BarWords): string {
  if (code === 'needs_look') return t.needs_look
  if (code === 'asking') return labelOf('needs_gate', t)
  const label = code === 'starting' || isReason(code) ? t.states[code].label : t[code]
  return needsPerson(code) ? t.needsYou(label) : label
}

export function hintOf(
  state: ShownState,
  cause: Cause | undefined,
  judged: VerdictView & Accounted,
  t: BarWords,
): string {
  if (state === 'needs_look') return summarizeFindings(judged, WORDS[t.language])
  if (state === 'asking') return t['asking.hint']
  if (state === 'done') return describeVerdict(judged, WORDS[t.language])
  if (state === 'starting') return t.states.starting.hint
  return hintOfState({ reason: state, cause }, judged, WORDS[t.language])
}

/** What stands beside the label: the verdict in a word or two, or the cause of a failure. */
export function detailOf(state: ShownState, cause: Cause | undefined, judged: VerdictView, t: BarWords): string {
  if (state === 'needs_look') return t.findingCount(judged.findings.length)
  if (state !== 'done') return causeOf(state, cause, t)
  // With the Driver off, a goal is shown as done though nothing has judged it.
  const labels = { checked: t.checked, needs_look: t.neededLook, unchecked: t.unchecked, not_done: t.unchecked }
  return judged.acceptedAt === undefined ? labels[judged.verdict] : t.andAccepted(labels[judged.verdict])
}

/** Empty where the state's own label says it. */
export function causeOf(code: Code, cause: Cause | undefined, t: BarWords): string {
  return cause && !namesItsCause(code) ? t.causes[cause].label : ''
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
