import type { ReactNode } from 'react'
import type { Quota } from '../../../wire/goalbar/quota.ts'
import { type GoalControl, useBoardAction } from '../board-channel/use-action.tsx'
import { timeOf } from './describe.ts'

export function QuotaWait({ quota, ...control }: GoalControl & { quota: Quota }): ReactNode {
  const { t } = control
  const { spent, allowed, windowHours, returnsAt, raised } = quota
  const { isBusy, problem, run } = useBoardAction(control)
  return (
    <div className="loopx-asking loopx-form">
      <span>
        {t('quotaUsed', { spent, allowed, hours: windowHours })}{' '}
        {returnsAt !== undefined && t('quotaReturns', { time: timeOf(returnsAt, t('locale')) })}
      </span>
      {raised && (
        <button
          type="button"
          className="loopx-button"
          aria-disabled={isBusy}
          onClick={() => run('raiseQuota', { allowed: raised.allowed })}
        >
          {t('raiseQuota', { n: raised.allowed })}
        </button>
      )}
      {problem}
    </div>
  )
}
