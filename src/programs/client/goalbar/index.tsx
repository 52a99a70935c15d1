import { type ReactNode, useEffect, useId, useState, useSyncExternalStore } from 'react'
import type { Action, BarView, State } from '../../../wire/goalbar/wire.ts'
import type { Tone } from '../../../wire/reasons/table.ts'
import { FILE_WORDS } from '../../../wire/report/file-words.ts'
import { describeStart } from '../../../wire/report/start-words.ts'
import type { Attention } from '../attention.ts'
import { WhyCheckFailed } from '../board/check.tsx'
import { type Followed, type GoalControl, useTellLanguage } from '../board-channel.tsx'
import { type Call, openChannel } from '../channel.ts'
import { addView, type Page, type ViewProps } from '../page.ts'
import {
  countdownOf,
  detailOf,
  hintOf,
  labelOf,
  needsPerson,
  type ShownState,
  shownStateOf,
  toneOf,
} from './describe.ts'
import { BudgetRaises, Details, OpenQuestion, OwnBranchOffer, QuotaWait } from './panels.tsx'
import { ActionButton, Icon, Progress, Spend } from './parts.tsx'
import { announceTab, RowStore, type Shown } from './store.ts'
import { css } from './style.ts'
import { BAR_WORDS, type BarWords } from './words.ts'

export function addGoalBar(page: Page, attention: Attention, list: Followed<'list'>): void {
  const call = openChannel(page.connection, 'loopx')
  const board = openChannel(page.connection, 'loopx-board')
  page.effect(announceTab)
  addView(page, {
    id: 'loopx-goalbar',
    slot: 'conversation.input.dock',
    // DSH's own goal bar is 10, and its queue 20.
    order: 15,
    words: BAR_WORDS,
    css,
    component: (props) => <GoalBar {...props} call={call} board={board} list={list} attention={attention} />,
  })
}

const ACTION_UNDER_WAY: Partial<Record<ShownState, Action>> = { pausing: 'pause', starting: 'start' }

const ASKING: State[] = ['needs_gate', 'needs_answer', 'needs_approval']

interface BarWiring {
  call: Call
  /** The channel that carries texts. */
  board: Call
  list: Followed<'list'>
  attention: Attention
}

function GoalBar({ sessionId, t, call, board, list, attention }: ViewProps<BarWords> & BarWiring): ReactNode {
  const [store] = useState(() => new RowStore(call, sessionId))
  const { row, skewMs, offline, pending, notice } = useSyncExternalStore(store.subscribe, store.get)
  const [open, setOpen] = useState(false)
  const detailsId = useId()
  useEffect(() => attention.show(sessionId), [attention, sessionId])
  useEffect(() => {
    if (row) attention.note({ sessionId, state: row.state, goalId: row.goal?.goalId, judged: row }, t)
  }, [attention, sessionId, row, t])
  const isAsking = useIsAsking(row)
  useTellLanguage(call, t.language)
  useEffect(() => {
    const unmounted = new AbortController()
    void store.follow(unmounted.signal)
    return () => unmounted.abort()
  }, [store])
  if (!row) return null

  const { goal, problem } = row
  const { state, label, hint, tone, urgent, action, busy } = present(row, { offline, pending }, t)
  const isCurrent = state === shownStateOf(row.state, row)
  const control = goal && { board, goal: { sessionId, goalId: goal.goalId }, t }

  return (
    <section className="loopx-bar" aria-label={t.region} data-state={state}>
      <div className="loopx-line">
        <span className="loopx-dot" data-tone={tone} />
        <span className="loopx-words" title={hint}>
          <span className="loopx-state" role="status">
            {label}
          </span>
          {isCurrent && <Particulars row={row} skewMs={skewMs} t={t} />}
          <GoalName sessionId={sessionId} goalId={goal?.goalId} list={list} />
          {row.account && <Spend account={row.account} t={t} />}
        </span>
        {isCurrent && row.offersRetry && (
          <button type="button" className="loopx-button loopx-retry" onClick={() => store.press('start')}>
            {t.retryNow}
          </button>
        )}
        {goal && goal.total > 0 && <Progress todos={goal} t={t} />}
        {action && <ActionButton action={action} disabled={busy} press={() => store.press(action)} t={t} />}
        <button
          type="button"
          className="loopx-button loopx-toggle"
          aria-label={t.timeline}
          title={t.timeline}
          aria-expanded={open}
          aria-controls={open ? detailsId : undefined}
          onClick={() => setOpen(!open)}
        >
          <Icon name="chevron" />
        </button>
      </div>
      <StartNotes row={row} t={t} />
      {(urgent || open) && <p className="loopx-note">{hint}</p>}
      {control && <Panels {...control} row={row} state={state} isAsking={isAsking} />}
      {problem && !offline && <p className="loopx-note">{t[`problem.${problem}`]}</p>}
      {notice && <Notice text={t[`outcome.${notice}`]} dismiss={() => store.dismiss()} t={t} />}
      {open && <Details id={detailsId} row={row} t={t} />}
    </section>
  )
}

/** What the goal's state lets the person see or settle without leaving the bar. */
function Panels({
  row,
  state,
  isAsking,
  ...control
}: GoalControl & { row: BarView; state: Presentation['state']; isAsking: boolean }): ReactNode {
  const { board, goal, t } = control
  return (
    <>
      {state === 'check_failed' && <WhyCheckFailed board={board} sessionId={goal.sessionId} language={t.language} />}
      {isAsking && <OpenQuestion {...control} />}
      <OwnBranchOffer key={goal.goalId} {...control} isWaiting={state === 'waiting_folder'} />
      {row.quota && <QuotaWait {...control} quota={row.quota} />}
      <BudgetRaises key={state} {...control} row={row} />
    </>
  )
}

function Notice({ text, dismiss, t }: { text: string; dismiss(): void; t: BarWords }): ReactNode {
  return (
    <div className="loopx-note loopx-notice">
      <span role="alert">{text}</span>
      <button type="button" className="loopx-button" aria-label={t.dismiss} onClick={dismiss}>
        <Icon name="close" />
      </button>
    </div>
  )
}

/** The gate passes through `deciding` whenever it looks, which must not take away an answer that is half typed. */
function useIsAsking(row: BarView | null | undefined): boolean {
  const state = row?.state
  const [wasAsking, setAsking] = useState(false)
  const isAsking = state === 'deciding' ? wasAsking : state !== undefined && ASKING.includes(state)
  if (isAsking !== wasAsking) setAsking(isAsking)
  return isAsking || row?.asking === true
}

interface Presentation {
  state: ShownState | 'offline'
  label: string
  hint: string
  tone: Tone
  /** The hint shows without being asked for. */
  urgent: boolean
  action: Action | undefined
  busy: boolean
}

/** A click shows at once, before the host has answered. */
function present(row: BarView, { offline, pending }: Pick<Shown, 'offline' | 'pending'>, t: BarWords): Presentation {
  const state = pending ? ({ pause: 'pausing', start: 'starting' } as const)[pending] : shownStateOf(row.state, row)
  // While a chat runs in a paused goal, Start stays in place but cannot be pressed.
  const unavailable = ACTION_UNDER_WAY[state] ?? (state === 'paused' && !row.action ? 'start' : undefined)
  const button = { action: unavailable ?? row.action, busy: offline || unavailable !== undefined }
  if (offline)
    return { ...button, state: 'offline', label: t.offline, hint: t['offline.hint'], tone: 'held', urgent: false }
  const hint = hintOf(state, pending ? undefined : row.cause, row, t)
  return { ...button, state, label: labelOf(state, t), hint, tone: toneOf(state), urgent: needsPerson(state) }
}

type ClockedRow = { row: BarView; skewMs: number; t: BarWords }

/** What stands beside the state, unless a click is under way. */
function Particulars({ row, skewMs, t }: ClockedRow): ReactNode {
  const { state, until } = row
  const shown = shownStateOf(state, row)
  const detail = shown === 'asking' ? labelOf(state, t) : detailOf(shown, row.cause, row, t)
  // When a gate is next looked at means nothing to the person, and a quota has a time of its own.
  const countsDown = until !== undefined && state !== 'needs_gate' && !row.quota
  return (
    <>
      {detail && <span className="loopx-detail">{detail}</span>}
      {countsDown && <Countdown row={row} skewMs={skewMs} t={t} />}
    </>
  )
}

/** The bar's own channel holds no text, so the person's words come from the list. With its row off, the id stands in. */
function GoalName({
  sessionId,
  goalId,
  list,
}: {
  sessionId: string
  goalId: string | undefined
  list: Followed<'list'>
}): ReactNode {
  const task = useSyncExternalStore(
    list.subscribe,
    () =>
      list.get().value?.find((each) => each.sessionId === sessionId && each.goal?.goalId === goalId && !each.isEarlier)
        ?.objective,
  )
  return (
    <span className="loopx-goal" title={[task, goalId].filter(Boolean).join('\n')}>
      {task || (goalId && `LoopX · ${goalId}`)}
    </span>
  )
}

function Countdown({ row, skewMs, t }: ClockedRow): ReactNode {
  const [, tick] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  return (
    <span className="loopx-countdown" role="timer">
      {countdownOf(row, Date.now() + skewMs, t)}
    </span>
  )
}

function StartNotes({ row, t }: { row: BarView; t: BarWords }): ReactNode {
  const notes = [row.start && describeStart(row.start, t.language), row.isInHome && FILE_WORDS[t.language].inHome]
  return notes.filter(Boolean).map((note) => (
    <p key={note} className="loopx-note" aria-live="polite">
      {note}
    </p>
  ))
}
