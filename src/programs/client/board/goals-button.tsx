import { type ReactNode, useEffect, useId, useRef, useState, useSyncExternalStore } from 'react'
import type { ListedGoal } from '../../../wire/board/wire.ts'
import type { Attention } from '../attention.ts'
import type { Followed } from '../board-channel/followed.ts'
import { needsPerson } from '../goalbar/describe.ts'
import { NotifyOption } from '../goalbar/details.tsx'
import { Icon } from '../goalbar/icon.tsx'
import { GoalList, type ListChannels } from './goal-list.tsx'
import { NeedsYouDots } from './row-badge.tsx'
import type { T } from './text.en.ts'

interface Props {
  wide?: boolean
  list: Followed<'list'>
  channels: ListChannels
  attention: Attention
  t: T
}

/** It is absent until the board has answered, and so always while its row is off. */
export function GoalsButton({ wide, list, channels, attention, t }: Props): ReactNode {
  const { value: goals, offline } = useSyncExternalStore(list.subscribe, list.get)
  const [isOpen, setOpen] = useState(false)
  if (!goals) return null
  const needy = goals.filter(({ state }) => needsPerson(state.reason))
  const label = needy.length > 0 ? t('goalsNeedYou', { n: needy.length }) : t('goals')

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
        {wide && <span>{t('goals')}</span>}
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
  t: T
}

/** The browser's own dialog traps the focus, closes on Escape and gives the focus back. */
function GoalsDialog({ goals, offline, channels, closed, t }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useEffect(() => dialog.current?.showModal(), [])
  const close = (): void => dialog.current?.close()

  function open(sessionId: string): void {
    close()
    channels.open(sessionId)
  }

  return (
    <dialog ref={dialog} className="loopx-goals" aria-labelledby={titleId} closedby="any" onClose={closed}>
      <header>
        <h2 id={titleId}>{t('goals')}</h2>
        <button type="button" className="loopx-button" aria-label={t('close')} onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      {offline && <p role="alert">{t('boardOffline')}</p>}
      <GoalList goals={goals} channels={{ ...channels, open }} t={t} />
      <footer>
        <NotifyOption t={t} />
      </footer>
    </dialog>
  )
}
