import { type ReactNode, useState, useSyncExternalStore } from 'react'
import type { ListedGoal } from '../../../wire/board/wire.ts'
import { formatBytes } from '../../../wire/format.ts'
import type { Attention } from '../attention.ts'
import { type Followed, useTellLanguage } from '../board-channel.tsx'
import { labelOf, needsPerson, toneOf } from '../goalbar/describe.ts'
import { NotifyOption } from '../goalbar/panels.tsx'
import { Icon } from '../goalbar/parts.tsx'
import { EditGoal, NewGoal } from './goal-form.tsx'
import { GoalList, type ListChannels, listedState } from './goal-list.tsx'
import { GoalReport } from './goal-tab.tsx'
import { Dialog, takeFocus } from './parts.tsx'
import { controlOf } from './queued.tsx'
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

/** What the dialog shows in place of the list. */
type Subpage = { shows: 'new' } | { shows: 'report' | 'edit'; goal: ListedGoal }

function GoalsDialog({ goals, offline, channels, closed, t }: DialogProps): ReactNode {
  const [subpage, show] = useState<Subpage>()
  const [answer, setAnswer] = useState('')
  useTellLanguage(channels.bar, t.language)

  function turnTo(next: Subpage | undefined, said = ''): void {
    show(next)
    setAnswer(said)
  }

  function open(goal: ListedGoal, close: () => void): void {
    // An earlier goal's conversation shows another goal by now.
    if (goal.isEarlier || goal.lacksConversation) return void turnTo({ shows: 'report', goal })
    close()
    channels.open(goal)
  }

  return (
    <Dialog title={t.goals} closed={closed} t={t}>
      {(close) => (
        <>
          {offline && <p role="alert">{t.boardOffline}</p>}
          <div className="loopx-form loopx-tools">
            <button
              key={subpage?.shows}
              ref={takeFocus}
              type="button"
              className="loopx-button"
              onClick={() => turnTo(subpage ? undefined : { shows: 'new' })}
            >
              {subpage ? t.allGoals : t.newGoal}
            </button>
            {!subpage && <DiskInUse goals={goals} t={t} />}
            <p className="loopx-lines" role="status">
              {answer}
            </p>
          </div>
          {subpage ? (
            <div className="loopx-subpage">
              <SubpageView subpage={subpage} channels={channels} done={(said) => turnTo(undefined, said)} t={t} />
            </div>
          ) : (
            <GoalList
              goals={goals}
              channels={{ ...channels, open: (goal) => open(goal, close) }}
              edit={(goal) => turnTo({ shows: 'edit', goal })}
              t={t}
            />
          )}
          <footer>
            <NotifyOption t={t} />
          </footer>
        </>
      )}
    </Dialog>
  )
}

interface SubpageProps extends Pick<DialogProps, 'channels' | 't'> {
  subpage: Subpage
  done(answer: string): void
}

function SubpageView({ subpage, channels: { board, changed }, done, t }: SubpageProps): ReactNode {
  if (subpage.shows === 'new') return <NewGoal control={{ board, changed, t }} done={done} t={t} />
  const { sessionId, goalSeq, isEarlier } = subpage.goal
  if (subpage.shows === 'edit')
    return <EditGoal control={controlOf(subpage.goal, { board, changed }, t)} done={done} t={t} />
  return <GoalReport sessionId={sessionId} goalSeq={isEarlier ? goalSeq : undefined} board={board} t={t} />
}

function DiskInUse({ goals, t }: Pick<DialogProps, 'goals' | 't'>): ReactNode {
  const bytes = goals.reduce((sum, { branch }) => sum + (branch?.bytes ?? 0), 0)
  return bytes > 0 && <span>{t.diskInUse(formatBytes(bytes, t.language))}</span>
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
