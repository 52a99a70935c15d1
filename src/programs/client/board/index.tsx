import type { Attention } from '../attention.ts'
import type { Followed } from '../board-channel.tsx'
import { openChannel } from '../channel.ts'
import { addPart, openConversation, type Page, shownLanguage } from '../page.ts'
import { DiscardAnswer } from './discard.tsx'
import { GoalTab } from './goal-tab.tsx'
import { GoalsButton, RowBadge } from './sidebar.tsx'
import { css } from './style.ts'
import { BOARD_WORDS } from './words.ts'

const ID = 'loopx-board'

export function addBoard(page: Page, attention: Attention, list: Followed<'list'>): void {
  const board = openChannel(page.connection, ID)
  const bar = openChannel(page.connection, 'loopx')
  const addView = addPart(page, { id: ID, words: BOARD_WORDS, css })
  const channels = {
    board,
    bar,
    changed: list.refresh,
    open: ({ sessionId }: { sessionId: string }) => openConversation(page, sessionId),
  }

  // Outside any view, since a narrow window unmounts the sidebar.
  page.effect(() => list.follow())
  page.effect(() =>
    list.subscribe(() => {
      const present = (list.get().value ?? []).filter(({ isEarlier }) => !isEarlier)
      const sightings = present.map((listed) => ({
        sessionId: listed.sessionId,
        state: listed.state.reason,
        goalId: listed.goal?.goalId,
        judged: listed,
      }))
      attention.noteListed(sightings, BOARD_WORDS[shownLanguage(page, ID)])
    }),
  )
  addView<{ wide?: boolean }>({
    slot: 'sidebar.footer.action',
    order: 10,
    component: (props) => <GoalsButton {...props} list={list} channels={channels} attention={attention} />,
  })
  addView({ slot: 'shell.overlay', order: 10, component: (props) => <DiscardAnswer {...props} page={page} /> })
  addView<{ sessionId: string }>({
    slot: 'sidebar.session.row.leading',
    order: 10,
    component: (props) => <RowBadge {...props} list={list} />,
  })
  addView<{ sessionId: string }>({
    slot: 'conversation.view',
    // Between DSH's Trajectory, which is 10, and Memory.
    order: 25,
    label: (t) => t.tab,
    component: (props) => <GoalTab {...props} board={board} list={list} />,
  })
}
