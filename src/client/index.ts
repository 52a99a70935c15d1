import { addGoalBar } from './goalbar/index.tsx'
import { addMemoryTab } from './memory/index.ts'
import { contained, type Page } from './page.ts'

export const inject = ['connection', 'locale', 'slots']

export const apply = (page: Page): void => {
  contained('The GoalBar', () => addGoalBar(page))()
  contained('The Memory tab', () => addMemoryTab(page))()
}
