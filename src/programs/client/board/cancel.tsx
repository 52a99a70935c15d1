import { type ReactNode, useState } from 'react'
import { type GoalControl, useBoardAction } from '../board-channel/use-action.tsx'
import type { T } from './text.en.ts'

export function CancelGoal({ control, isOver, t }: { control: GoalControl; isOver: boolean; t: T }): ReactNode {
  const { isBusy, problem, run } = useBoardAction(control)
  const [isAsked, setAsked] = useState(false)
  if (isOver) return problem
  return (
    <div className="loopx-form">
      <button type="button" className="loopx-button" aria-expanded={isAsked} onClick={() => setAsked(!isAsked)}>
        {t(isAsked ? 'keepGoal' : 'cancelGoal')}
      </button>
      {isAsked && (
        <>
          <span role="alert">{t('cancelWarning')}</span>
          <button
            type="button"
            className="loopx-button"
            data-danger
            aria-disabled={isBusy}
            onClick={() => run('cancel', {})}
          >
            {t('confirmCancel')}
          </button>
        </>
      )}
      {problem}
    </div>
  )
}
