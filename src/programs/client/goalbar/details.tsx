import { type ReactNode, useState } from 'react'
import type { BarView } from '../../../wire/goalbar/wire.ts'
import { setNotifications, wantsNotifications } from '../notifications.ts'
import { duration, type T } from './describe.ts'
import { Timeline } from './timeline.tsx'

/** The goal's totals, then what happened. */
export function Details({ id, row: { totals, timeline }, t }: { id: string; row: BarView; t: T }): ReactNode {
  return (
    <div id={id} className="loopx-details">
      <p className="loopx-totals">
        <strong>{t('since')}</strong>
        <span>{t('totalTodos', { n: totals.todosDone })}</span>
        <span>{t('totalTurns', { n: totals.turns })}</span>
        <span>{t('totalResumes', { n: totals.resumes })}</span>
        <span>{t('totalWaited', { time: duration(totals.waitedMs, t) })}</span>
      </p>
      <Timeline entries={timeline} t={t} />
      <NotifyOption t={t} />
    </div>
  )
}

export function NotifyOption({ t }: { t: T }): ReactNode {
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
      <span aria-live="polite">{t(refused ? 'notifyRefused' : 'notify')}</span>
    </label>
  )
}
