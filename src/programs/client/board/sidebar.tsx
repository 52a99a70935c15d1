import { type ReactNode, useEffect, useId, useRef, useState, useSyncExternalStore } from 'react'
import type { ListedGoal } from '../../../wire/board/wire.ts'
import type { Attention } from '../attention.ts'
import type { Followed } from '../board-channel.tsx'
import { labelOf, needsPerson, toneOf } from '../goalbar/describe.ts'
import { NotifyOption } from '../goalbar/panels.tsx'
import { Icon } from '../goalbar/parts.tsx'
import { GoalList, type ListChannels, listedState } from './goal-list.tsx'
import { GoalReport } from './goal-tab.tsx'
import type { BoardWords } from './words.ts'

interface Props {
  wide?: boolean
  list: Followed<'list'>
  channels: ListChannels
  attention: Attention
  t: BoardWords
}

/** It is absent until the board has answered, and so always while its row is off. */
export function GoalsButton({ wide, list, channels, attention, t }: Props): ReactNode {
  const { value: goals, offline } = useSyncExternalStore(list.subscribe, list.get)
  const [isOpen, setOpen] = useState(false)
  if (!goals) return null
  const needy = goals.filter((goal) => needsPerson(listedState(goal)))
  const label = needy.length > 0 ? t.goalsNeedYou(needy.length) : t.goals

  function open(): void {
    setOpen(true)
    list.refresh()
  }

  function close(): void {
    setOpen(false)
    attention.listSeen()
  }

  return (
    <>
      <button
        type="button"
        className="loopx-button loopx-goals-button"
        data-wide={wide}
        aria-haspopup="dialog"
        aria-label={label}
        title={label}
        onClick={open}
      >
        <Icon name="goals" />
        {wide && <span>{t.goals}</span>}
        {needy.length > 0 && <b>{needy.length}</b>}
      </button>
      <NeedsYouDots goals={needy} />
      {isOpen && <GoalsDialog goals={goals} offline={offline} channels={channels} closed={close} t={t} />}
    </>
  )
}

interface DialogProps {
  goals: ListedGoal[]
  offline: boolean
  channels: ListChannels
  closed(): void
  t: BoardWords
}

const takeFocus = (element: HTMLElement | null): void => element?.focus()

/** The browser's own dialog traps the focus, closes on Escape and gives the focus back. */
function GoalsDialog({ goals, offline, channels, closed, t }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useEffect(() => dialog.current?.showModal(), [])
  const close = (): void => dialog.current?.close()

  // Its conversation shows another goal by now, so an earlier one opens here.
  const [earlier, setEarlier] = useState<ListedGoal>()

  function open(goal: ListedGoal): void {
    if (goal.isEarlier) return void setEarlier(goal)
    close()
    channels.open(goal)
  }

  return (
    <dialog ref={dialog} className="loopx-goals" aria-labelledby={titleId} closedby="any" onClose={closed}>
      <header>
        <h2 id={titleId}>{t.goals}</h2>
        <button type="button" className="loopx-button" aria-label={t.close} onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      {offline && <p role="alert">{t.boardOffline}</p>}
      {earlier ? (
        <div className="loopx-earlier">
          <button
            ref={takeFocus}
            type="button"
            className="loopx-button loopx-action"
            onClick={() => setEarlier(undefined)}
          >
            {t.allGoals}
          </button>
          <GoalReport sessionId={earlier.sessionId} goalSeq={earlier.goalSeq} board={channels.board} t={t} />
        </div>
      ) : (
        <GoalList goals={goals} channels={{ ...channels, open }} t={t} />
      )}
      <footer>
        <NotifyOption t={t} />
      </footer>
    </dialog>
  )
}

/** A goal's state on its conversation's row. */
export function RowBadge({
  sessionId,
  list,
  t,
}: {
  sessionId: string
  list: Followed<'list'>
  t: BoardWords
}): ReactNode {
  const reason = useSyncExternalStore(list.subscribe, () => {
    const present = list.get().value?.find((goal) => goal.sessionId === sessionId && !goal.isEarlier)
    return present && listedState(present)
  })
  if (!reason) return null
  const label = t.goalState(labelOf(reason, t))
  return (
    <span className="loopx-dot loopx-badge" data-tone={toneOf(reason)} role="img" aria-label={label} title={label} />
  )
}

/** After a turn that nobody watched, DSH shows a green dot in the badge's place, however the goal stands. */
function NeedsYouDots({ goals }: { goals: ListedGoal[] }): ReactNode {
  const rules = goals.map(
    ({ sessionId }) =>
      `[data-row-key=${CSS.escape(`session:${sessionId}`)}] span[data-state=done] { color: var(--dsw-alias-state-error-primary); }`,
  )
  return <style>{rules.join('\n')}</style>
}
