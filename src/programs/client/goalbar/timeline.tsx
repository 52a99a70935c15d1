import type { ReactNode } from 'react'
import type { BarView } from '../../../wire/goalbar/wire.ts'
import { causeOf, duration, labelOf, type T, timeOf, toneOf } from './describe.ts'

/** What happened, newest first, with the length of each wait. */
export function Timeline({ entries, t }: { entries: BarView['timeline']; t: T }): ReactNode {
  const lines = entries.map(({ time, code, cause }, index) => {
    const end = entries[index + 1]?.time
    const lasted = end !== undefined && toneOf(code) === 'waiting' ? duration(end - time, t) : ''
    return {
      key: `${time}-${index}`,
      time,
      code,
      detail: [causeOf(code, cause, t), lasted].filter(Boolean).join(' · '),
    }
  })
  if (lines.length === 0) return null
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must reach it
    <ol className="loopx-timeline" aria-label={t('timeline')} tabIndex={0}>
      {lines.reverse().map(({ key, time, code, detail }) => (
        <li key={key}>
          <time dateTime={new Date(time).toISOString()}>{timeOf(time, t('locale'))}</time>
          <span className="loopx-dot" data-tone={toneOf(code)} />
          <span>{labelOf(code, t)}</span>
          <span className="loopx-countdown">{detail}</span>
        </li>
      ))}
    </ol>
  )
}
