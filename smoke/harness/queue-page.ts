// The queue as the person works it in Chromium, by keyboard.
import type { Locator, Page } from 'playwright-core'

/** Waits for a button to be ready, which a key press does not. */
export const press = (within: Page | Locator, name: string): Promise<void> =>
  within.getByRole('button', { name, exact: true, disabled: false }).press('Enter')

export function queuePage(page: Page) {
  const list = page.locator('dialog.loopx-goals')
  const item = (task: string): Locator => list.getByRole('listitem').filter({ hasText: task })

  async function openList(): Promise<void> {
    // A click waits for DSH's first-run notice to go, which would take a key press.
    if (!(await list.isVisible())) await page.locator('.loopx-goals-button').click()
  }

  /** By label. */
  async function fill(fields: Record<string, string>): Promise<void> {
    for (const [label, text] of Object.entries(fields)) await list.getByLabel(label, { exact: true }).fill(text)
  }

  return {
    page,
    list,
    item,
    openList,
    fill,
    /** Resolves with the answer. */
    async add(folder: string, fields: Record<string, string>): Promise<string> {
      await openList()
      await press(list, 'New goal')
      await list.getByLabel('Project').selectOption(folder)
      await fill(fields)
      await press(list, 'Queue the goal')
      return list.getByRole('status').filter({ hasText: 'Queued.' }).innerText()
    },
    /** Resolves with the branch's section of the goal's report. */
    async openReport(task: string): Promise<Locator> {
      await openList()
      await item(task).getByRole('button').first().press('Enter')
      await page.getByRole('region', { name: 'LoopX goal' }).getByText(task).waitFor()
      await page.getByRole('tab', { name: 'Goal', exact: true }).press('Enter')
      return page.getByRole('region', { name: 'Branch' })
    },
  }
}
