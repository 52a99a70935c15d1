import { Attention } from './attention.ts'
import { addBoard } from './board/index.tsx'
import { Followed } from './board-channel.tsx'
import { openChannel } from './channel.ts'
import { addCommandAnswer } from './command-answer.tsx'
import { addGoalBar } from './goalbar/index.tsx'
import { keepFocus } from './kept-focus.ts'
import { addMemoryTab } from './memory/index.tsx'
import { contained, openConversation, type Page } from './page.ts'
import { addSettingsSection } from './settings/index.tsx'

export const inject = ['connection', 'locale', 'slots']

export const apply = (page: Page): void => {
  const list = new Followed(openChannel(page.connection, 'loopx-board'), 'list', {})
  const attention = new Attention((sessionId) => {
    const isThere = !list.get().value?.some((goal) => goal.sessionId === sessionId && goal.lacksConversation)
    if (isThere) openConversation(page, sessionId)
  })
  contained("The title's mark", () => page.effect(() => attention.watchPage()))()
  contained('Keeping the focus', () => page.effect(keepFocus))()
  contained('The GoalBar', () => addGoalBar(page, attention, list))()
  contained('The list of goals', () => addBoard(page, attention, list))()
  contained('The Memory tab', () => addMemoryTab(page))()
  contained('The Settings section', () => addSettingsSection(page))()
  contained("A command's answer", () => addCommandAnswer(page))()
}
