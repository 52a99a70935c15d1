import { addGoalBar } from './goalbar/index.tsx'
import { contained, type Page } from './page.ts'

export const inject = ['connection', 'locale', 'slots']

export const apply = (page: Page): void => {
  contained('The GoalBar', () => addGoalBar(page))()
}
