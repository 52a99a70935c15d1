// A goal with a Chinese task and every kind of change, whose check fails, as the person reads it in Chromium.
// Each step goes on from the one before.
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { parseSpan } from '../src/wire/format.ts'
import { openBrowser } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { ONE_HOST } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const TASK = '把<b>乘法</b>修好'
const KEY = `sk-${'7f3a9c'.repeat(6)}`
const CAUSE = 'mul gives 5, not 6'
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')
const mathWith = (line) => `${numbered(9)}${line}\n${numbered(9)}`
const RED_DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

const AT_FIRST = {
  'math.js': mathWith('const mul = (a, b) => a + b // 两数相加'),
  'old.txt': numbered(30),
  'run.sh': 'true\n',
}
const WRITTEN = {
  'math.js': mathWith(
    `const mul = (a, b) => a * b // 两数相乘\n<img src=x onerror="window.ran = true">\u202e\nkey = '${KEY}'`,
  ),
  'test/mul.test.js': 'mul(2, 3)\n',
  'jest.config.js': 'module.exports = {}\n',
  'big.txt': numbered(1500),
  'dot.png': Buffer.from(RED_DOT, 'base64'),
  'logo.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40" onload="top.ran = true">
<script>top.ran = true</script><circle cx="20" cy="20" r="16" fill="teal"/></svg>\n`,
}
const WORK = 'cp -R .git/written/. . && mv old.txt new.txt && chmod +x run.sh && ln -s math.js link.js'

async function writeAll(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true })
    await writeFile(join(folder, name), content)
  }
}

inFullRun.for(ONE_HOST)('DSH $name: the morning after a goal whose check fails', async (host, t) => {
  const settings = { 'loopx-driver': { maxRepairTurns: 0 } }
  const scene = await openScene(host, { settings, disabled: ['loopx-memory'] })
  t.onTestFinished(scene.close)
  const worker = goalWorker({ todos: ['Fix mul'], work: WORK })
  let isDown = true
  const chat = await scene.chat((request) =>
    isDown && isGoalTurn(request) ? { status: 429, headers: { 'retry-after': '600' } } : worker(request),
  )
  await writeAll(chat.cwd, AT_FIRST)
  await writeAll(join(chat.cwd, '.git', 'written'), WRITTEN)
  await chat.command(`/loopx-check echo '${CAUSE}' | tr a-z A-Z; false`)
  const [browser] = await Promise.all([openBrowser(scene.home, { height: 1000 }), chat.startGoal(TASK)])
  const { step, photograph } = browser
  const page = await browser.open(scene.dsh, chat.id)
  const bar = page.getByRole('region', { name: 'LoopX goal' })
  const files = page.getByRole('region', { name: /^Files/ })
  const undo = page.getByRole('region', { name: 'Undo' })
  const button = (name) => page.getByRole('button', { name, exact: true })
  const diffOf = (path) => page.getByRole('figure', { name: `Changes to ${path}` })
  const hasFocus = (part) => part.evaluate((element) => element.contains(document.activeElement))

  await step("the person's words name the goal, and the focus outlives Retry now", async () => {
    await bar.getByText(TASK).waitFor()
    await button('Retry now').focus()
    isDown = false
    await page.keyboard.press('Enter')
    await bar.getByRole('status').getByText('Needs you: check failed').waitFor()
    expect(await hasFocus(bar)).toBe(true)
    expect(await chat.status()).toContain(`Objective: ${TASK}`)
  })

  await step("the check's failure is one click from the bar and the list, and leads the tab", async () => {
    const output = (part) => part.getByRole('figure').getByText(CAUSE.toUpperCase()).waitFor()
    await bar.getByText('Show why').press('Enter')
    await output(bar)
    await photograph('morning-bar', page)
    await bar.getByText('Show why').press('Enter')
    await button('Goals: 1 waiting for you').click()
    const list = page.getByRole('dialog', { name: 'Goals' })
    await list.getByText('Show why').click()
    await output(list)
    await photograph('morning-list', page)
    await page.keyboard.press('Escape')
    await page.getByRole('tab', { name: 'Goal', exact: true }).click()
    await output(page.locator('.loopx-tab > header + section'))
    expect(await page.locator('.loopx-tab > header').innerText()).toMatch(
      new RegExp(`^Not done\\. The goal's check still fails.*${TASK}`, 's'),
    )
    await photograph('morning-tab', page)
  })

  await step('the Time line adds up', async () => {
    const line = await page.getByText(/^Time: /).innerText()
    const [total, ...parts] = line.match(/(\d+ (min|sec) ?)+/g).map((span) => parseSpan(span.trim()))
    expect(parts.reduce((sum, part) => sum + part)).toBe(total)
  })

  await step('the list of files tells renames, modes, links and tests', async () => {
    // Modes and roles come in a second answer.
    await files.getByText('plain file → executable').waitFor()
    expect((await files.locator('summary').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))).toEqual([
      'big.txt new · large +1,500 -0',
      'dot.png new · binary',
      'jest.config.js test settings new +1 -0',
      'link.js new · symbolic link +1 -0',
      'logo.svg new +2 -0',
      'math.js +3 -1',
      'old.txt → new.txt renamed',
      'run.sh plain file → executable',
      'test/mul.test.js test new +1 -0',
      'work.log new +1 -0',
    ])
  })

  await step('diffs mark words and show pictures, with no secret on the wire and no script run', async () => {
    const replies = []
    page.on('response', (response) => response.url().endsWith('loopx-board/diff') && replies.push(response.text()))
    await button('Expand all').press('Enter')
    await diffOf('work.log').waitFor()
    expect(await diffOf('math.js').locator('del, ins').allInnerTexts()).toEqual(['+', '加', '*', '乘'])
    expect(await diffOf('math.js').innerText()).toMatch(
      /6 unchanged lines.*<img src=x onerror="window.ran = true">‹U\+202E›/s,
    )
    expect(await diffOf('link.js').innerText()).toContain('math.js')
    await diffOf('dot.png').getByText('1 × 1').waitFor()
    await diffOf('logo.svg').getByText('80 × 40').waitFor()
    expect(await page.evaluate(() => window.ran)).toBeUndefined()
    expect((await Promise.all(replies)).join()).toMatch(/key = '<REDACTED/)
    expect((await Promise.all(replies)).join()).not.toContain(KEY)
    await diffOf('logo.svg').evaluate((element) => element.scrollIntoView({ block: 'center' }))
    await photograph('morning-diffs', page)
  })

  await step('a large diff is folded, and unfolds by keyboard', async () => {
    expect(await diffOf('big.txt').count()).toBe(0)
    await files.locator('summary').first().press('Enter')
    await button('Show more (1,100 lines left)').press('Enter')
    await diffOf('big.txt').getByText('line 1500').waitFor()
    expect(await hasFocus(diffOf('big.txt'))).toBe(true)
    await button('Collapse all').press('Enter')
  })

  await step("the undo's preview follows its target, also one that changes while it is asked for", async () => {
    await button('Preview').press('Enter')
    await undo.getByText(/back to the goal's start\./).waitFor()
    const target = undo.getByRole('combobox')
    for (const index of [1, 0, 1]) await target.selectOption({ index })
    await undo.getByText(/^This would take .* back to before turn \d\./).waitFor()
    await undo.getByRole('button', { name: 'Dismiss' }).press('Enter')
    expect(await hasFocus(undo)).toBe(true)
  })

  await step('it fits a phone, in the dark and in Chinese', async () => {
    const other = await browser.profile({ theme: 'dark', language: 'zh', width: 390, height: 1100 })
    const narrow = await other.open(scene.dsh, chat.id)
    await narrow.getByRole('tab', { name: '目标', exact: true }).click()
    const changed = narrow.getByRole('region', { name: /^文件/ })
    await changed.getByText('重命名').waitFor()
    await photograph('morning-narrow-top', narrow)
    await changed.getByText('math.js', { exact: true }).click()
    await changed.getByText('6 行未改动').waitFor()
    expect(await changed.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
    await changed.evaluate((element) => element.scrollIntoView())
    await photograph('morning-narrow', narrow)
    await other.context.close()
  })

  await step('the timeline tells the retry and the cancel, and the focus stays in the tab', async () => {
    await button('Cancel the goal…').press('Enter')
    await button('Cancel it').press('Enter')
    const timeline = page.getByRole('list', { name: 'Timeline' })
    await timeline.getByText('Cancelled').waitFor()
    expect(await timeline.getByText(/^You pressed/).allInnerTexts()).toEqual(['You pressed Retry now'])
    expect(await hasFocus(page.locator('.loopx-tab'))).toBe(true)
  })
})
