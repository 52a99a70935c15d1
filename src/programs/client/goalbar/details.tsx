import { type ReactNode, useState } from 'react'
import { formatSpan } from '../../../wire/format.ts'
import type { BarView } from '../../../wire/goalbar/wire.ts'
import { setNotifications, wantsNotifications } from '../attention.ts'
import { causeOf, labelOf, timeOf, toneOf } from './describe.ts'
import type { BarWords } from './words.ts'

/** The goal's totals, then what happened. */
export function Details({ id, row: { totals, timeline }, t }: { id: string; row: BarView; t: BarWords }): ReactNode {
  return (
    <div id={id} className="loopx-details">
      <p className="loopx-totals">
        <strong>{t.since}</strong>
        <span>{t.totalTodos(totals.todosDone)}</span>
        <span>{t.totalTurns(totals.turns)}</span>
        <span>{t.totalResumes(totals.resumes)}</span>
        <span>{t.totalWaited(formatSpan(totals.waitedMs, t.language))}</span>
      </p>
      <Timeline entries={timeline} t={t} />
      <NotifyOption t={t} />
    </div>
  )
}

export function NotifyOption({ t }: { t: BarWords }): ReactNode {
  const [on, setOn] = useState(wantsNotifications)
  const [refused, setRefused] = useState(false)
  async function change(wanted: boolean): Promise<void> {
    setOn(wanted)
    const granted = await setNotifications(wanted)
    setOn(granted)
    setRefused(wanted && !granted)
  }
  return (
    <label className="loopx-notify">
      <input type="checkbox" checked={on} onChange={({ target }) => change(target.checked)} />
      <span aria-live="polite">{refused ? t.notifyRefused : t.notify}</span>
    </label>
  )
}

/** What happened, newest first, with the length of each wait. */
export function Timeline({ entries, t }: { entries: BarView['timeline']; t: BarWords }): ReactNode {
  const lines = entries.map(({ time, code, cause }, index) => {
    const end = entries[index + 1]?.time
    const lasted = end !== undefined && toneOf(code) === 'waiting' ? formatSpan(end - time, t.language) : ''
    const detail = [causeOf(code, cause, t), lasted].filter(Boolean).join(' · ')
    return { key: `${time}-${index}`, time, code, detail }
  })
  if (lines.length === 0) return null
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must reach it
    <ol className="loopx-timeline" aria-label={t.timeline} tabIndex={0}>
      {lines.reverse().map(({ key, time, code, detail }) => (
        <li key={key}>
          <time dateTime={new Date(time).toISOString()}>{timeOf(time, t)}</time>
          <span className="loopx-dot" data-tone={toneOf(code)} />
          <span>{labelOf(code, t)}</span>
          <span className="loopx-countdown">{detail}</span>
        </li>
      ))}
    </ol>
  )
}
