// The words of a report, for commands, the terminal and the page alike.
import { failureLine } from '../failure-line.ts'
import { type Language, languageOf } from '../language.ts'
import { causesEn, reasonsEn } from '../reasons/text.en.ts'
import { causesZh, reasonsZh } from '../reasons/text.zh.ts'
import type { GoalRecord } from './goal-record.ts'
import type { Report } from './report.ts'
import { en } from './text.en.ts'
import { zh } from './text.zh.ts'

export type Words = (typeof WORDS)[Language]

export const WORDS = {
  en: { ...en, reasons: reasonsEn, causes: causesEn },
  zh: { ...zh, reasons: reasonsZh, causes: causesZh },
}

/** One line: done and checked, done and not checked, or why not and what to do. */
export function verdictOf({ state, account }: Pick<GoalRecord, 'state' | 'account'>, words: Words): string {
  const { reason, cause } = state
  if (reason === 'done') return account?.checked ? words.doneChecked : words.doneUnchecked
  const why = [cause && words.causes[cause].hint, words.reasons[reason].hint]
  return words.notDone(why.filter(Boolean).join(' '))
}

/** What stands under the verdict: an undo, and each failure with its cure. */
export function remarksOn({ state, problems, timeline }: Report, words: Words): string[] {
  const undone = timeline.findLast(({ code }) => code === 'undone')
  const failures = [state.failure, ...problems].map((line) => line && failureLine({ line }, languageOf(words.locale)))
  return [undone && words.undone(dateOf(undone.time, words)), ...failures].flatMap((line) => line || [])
}

export function spanOf(ms: number, words: Words): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 120) return words.seconds(seconds)
  const minutes = Math.round(seconds / 60)
  return minutes < 120 ? words.minutes(minutes) : words.hours(Math.floor(minutes / 60), minutes % 60)
}

export function dateOf(time: number, { locale }: Words): string {
  const format = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
  return new Date(time).toLocaleString(locale, format)
}
