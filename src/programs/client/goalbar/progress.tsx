import type { ReactNode } from 'react'
import type { T } from './describe.ts'

export function Progress({ done, total, t }: { done: number; total: number; t: T }): ReactNode {
  const text = t('progress', { done, total })
  return (
    <span
      className="loopx-progress"
      role="progressbar"
      title={text}
      aria-label={t('todos')}
      aria-valuemin={0}
      aria-valuemax={total}
      aria-valuenow={done}
      aria-valuetext={text}
    >
      <span className="loopx-track">
        <span style={{ width: `${total > 0 ? (100 * done) / total : 0}%` }} />
      </span>
      {done}/{total}
    </span>
  )
}
