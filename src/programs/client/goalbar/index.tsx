import type { Attention } from '../attention.ts'
import { openChannel } from '../channel.ts'
import { addView, type Page } from '../page.ts'
import { GoalBar } from './goal-bar.tsx'
import { css } from './style.ts'
import { announceTab } from './tabs.ts'
import { en } from './text.en.ts'
import { zh } from './text.zh.ts'

export function addGoalBar(page: Page, attention: Attention): void {
  const call = openChannel(page.connection, 'loopx')
  const board = openChannel(page.connection, 'loopx-board')
  page.effect(announceTab)
  addView(page, {
    id: 'loopx-goalbar',
    slot: 'conversation.input.dock',
    // DSH's own goal bar is 10, and its queue 20.
    order: 15,
    texts: { en, zh },
    css,
    component: (props) => <GoalBar {...props} call={call} board={board} attention={attention} />,
  })
}
