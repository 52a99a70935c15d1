// What the GoalBar asks of the person: an answer, or more quota.

import { type FormEvent, type ReactNode, useState } from 'react'
import type { RequestOf } from '../../../wire/board/wire.ts'
import { formatSpan, UNIT_MS } from '../../../wire/format.ts'
import type { Quota } from '../../../wire/goalbar/wire.ts'
import { MAX_TYPED_CHARS } from '../../../wire/text.ts'
import { type GoalControl, useBoardAction, useFollowed } from '../board-channel.tsx'
import { timeOf } from './describe.ts'

/** What the goal is asking. With the board's row off there is nothing, and the bar's hint says how else to answer. */
export function OpenQuestion(control: GoalControl): ReactNode {
  const { board, goal, t } = control
  const { value: question, refresh } = useFollowed(board, 'question', { sessionId: goal.sessionId })
  if (!question) return null
  const { gateId, text } = question
  return (
    <div className="loopx-asking">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <blockquote tabIndex={0}>{text ?? t.questionHidden}</blockquote>
      {gateId && <AnswerForm key={gateId} {...control} gateId={gateId} changed={refresh} />}
    </div>
  )
}

function AnswerForm({ gateId, ...control }: GoalControl & { gateId: string }): ReactNode {
  const { t } = control
  const { isBusy, problem, run } = useBoardAction(control)
  const [typed, setTyped] = useState('')
  const answer = (decision: RequestOf<'answer'>['decision']): void => void run('answer', { gateId, decision, typed })
  const hasWords = typed.trim() !== ''

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (hasWords) answer('words')
  }

  return (
    <form className="loopx-form" onSubmit={submit}>
      <input
        value={typed}
        maxLength={MAX_TYPED_CHARS}
        aria-label={t.yourAnswer}
        placeholder={t.yourAnswer}
        onChange={({ target }) => setTyped(target.value)}
      />
      {hasWords && (
        <button type="submit" className="loopx-button" aria-disabled={isBusy}>
          {t.sendAnswer}
        </button>
      )}
      <button type="button" className="loopx-button" aria-disabled={isBusy} onClick={() => answer('approve')}>
        {t.approve}
      </button>
      <button type="button" className="loopx-button" aria-disabled={isBusy} onClick={() => answer('decline')}>
        {t.decline}
      </button>
      {problem}
    </form>
  )
}

export function QuotaWait({ quota, ...control }: GoalControl & { quota: Quota }): ReactNode {
  const { t } = control
  const { spent, allowed, windowHours, returnsAt, raised } = quota
  const { isBusy, problem, run } = useBoardAction(control)
  return (
    <div className="loopx-asking loopx-form">
      <span>
        {t.quotaUsed(spent, allowed, formatSpan(windowHours * UNIT_MS.hour, t.language))}{' '}
        {returnsAt !== undefined && t.quotaReturns(timeOf(returnsAt, t))}
      </span>
      {raised && (
        <button
          type="button"
          className="loopx-button"
          aria-disabled={isBusy}
          onClick={() => run('raiseQuota', { allowed: raised.allowed })}
        >
          {t.raiseQuota(raised.allowed)}
        </button>
      )}
      {problem}
    </div>
  )
}
