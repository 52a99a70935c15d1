// What opens under the GoalBar: the goal's details, and what it asks of the person.
import { type FormEvent, type ReactNode, useState } from 'react'
import type { RequestOf } from '../../../wire/board/wire.ts'
import { formatSpan, UNIT_MS } from '../../../wire/format.ts'
import type { BarView, Quota } from '../../../wire/goalbar/wire.ts'
import { formatLimit, MORE_TIME_MS } from '../../../wire/report/budget-words.ts'
import { MAX_TYPED_CHARS } from '../../../wire/text.ts'
import { setNotifications, wantsNotifications } from '../attention.ts'
import { type GoalControl, useBoardAction, useFollowed } from '../board-channel.tsx'
import { causeOf, labelOf, timeOf, toneOf } from './describe.ts'
import { Button } from './parts.tsx'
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
    const label = code === 'started' && cause ? t.retried : labelOf(code, t)
    return { key: `${time}-${index}`, time, code, label, detail }
  })
  if (lines.length === 0) return null
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must reach it
    <ol className="loopx-timeline" aria-label={t.timeline} tabIndex={0}>
      {lines.reverse().map(({ key, time, code, label, detail }) => (
        <li key={key}>
          <time dateTime={new Date(time).toISOString()}>{timeOf(time, t)}</time>
          <span className="loopx-dot" data-tone={toneOf(code)} />
          <span>{label}</span>
          <span className="loopx-countdown">{detail}</span>
        </li>
      ))}
    </ol>
  )
}

/** What the goal is asking. With the board's row off there is nothing, and the bar's hint says how else to answer. */
export function OpenQuestion(control: GoalControl): ReactNode {
  const { board, goal, t } = control
  const { value: question, refresh } = useFollowed(board, 'question', { sessionId: goal.sessionId })
  if (!question) return null
  const { gateId, text, holdsTodo } = question
  return (
    <div className="loopx-asking">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <blockquote tabIndex={0}>{text ?? t.questionHidden}</blockquote>
      {gateId && <AnswerForm key={gateId} {...control} gateId={gateId} changed={refresh} />}
      {holdsTodo && <small>{t.declineDrops}</small>}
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

/** Its answer stays after the goal has left the folder. */
export function OwnBranchOffer({ isWaiting, ...control }: GoalControl & { isWaiting: boolean }): ReactNode {
  const { t } = control
  const { isBusy, problem, run } = useBoardAction(control)
  const [answer, setAnswer] = useState<string>()
  if (!isWaiting && !isBusy && !answer) return null
  return (
    <div className="loopx-asking loopx-form">
      <span className="loopx-lines" role="status">
        {answer ?? t.folderTaken}
      </span>
      {!answer && (
        <Button label={t.ownBranch} isOff={isBusy} press={async () => setAnswer(await run('moveToBranch', {}))} />
      )}
      {problem}
    </div>
  )
}

/** A button for each limit that is reached. The bar's hint says which those are. */
export function BudgetRaises({ row, ...control }: GoalControl & { row: BarView }): ReactNode {
  const { t } = control
  const { isBusy, problem, run } = useBoardAction(control)
  const limits = row.account?.budget.reached
  if (row.state !== 'budget_limit' || !limits?.length) return null
  return (
    <div className="loopx-asking loopx-form">
      {limits.map((reached) => (
        <button
          key={reached.kind}
          type="button"
          className="loopx-button"
          aria-disabled={isBusy}
          onClick={() => run('raiseBudget', { reached })}
        >
          {reached.raiseTo === undefined
            ? t.moreTime(formatSpan(MORE_TIME_MS, t.language))
            : t.raiseLimit(formatLimit(reached.kind, reached.raiseTo, t.language))}
        </button>
      ))}
      {problem}
    </div>
  )
}
