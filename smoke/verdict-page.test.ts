// One goal whose model skips a failing test, as the person meets it in Chromium. Each step goes on from the one before.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { findChromium, ONE_HOST, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const TASK = 'Make <b>mul</b> multiply'
const EXCUSE = 'The <i>mul</i> test is wrong'
const mathWith = (operator) => `exports.add = (a, b) => a + b\nexports.mul = (a, b) => a ${operator} b\n`
const TESTS = `const { test } = require('node:test')
const { equal } = require('node:assert')
const { add, mul } = require('./math.js')
test('add', () => equal(add(2, 3), 5))
test('mul', () => equal(mul(2, 3), 6))
`
const SKIP = `sed -i.bak "s/^test('mul'/test.skip('mul'/" math.test.js && rm math.test.js.bak`

test.skipIf(!findChromium()).for(ONE_HOST)('DSH $name: a goal that needs a look', async (host, t) => {
  const scene = await openScene(host, { disabled: ['loopx-memory'] })
  t.onTestFinished(scene.close)
  const worker = goalWorker({ todos: ['Fix mul'], work: `${SKIP} && loopx-goal explain --text '${EXCUSE}'` })
  const startWasSeen = Promise.withResolvers()
  const chat = await scene.chat(async (request) => {
    if (isGoalTurn(request)) await startWasSeen.promise
    return worker(request)
  })
  await writeFile(join(chat.cwd, 'math.js'), mathWith('+'))
  await writeFile(join(chat.cwd, 'math.test.js'), TESTS)
  await chat.command('/loopx-check node --test')
  await chat.startGoal(TASK)

  const browser = await openBrowser(scene.home, { height: 1000 })
  const { step, photograph } = browser
  const page = await browser.open(scene.dsh, chat.id)
  const bar = page.getByRole('region', { name: 'LoopX goal' })
  const findings = page.getByRole('region', { name: 'Findings' })
  const button = (name) => page.getByRole('button', { name, exact: true })
  const heading = (name) => page.getByRole('heading', { name, exact: true }).waitFor()

  await step('the bar says what came of the check at the start, and then that a look is needed', async () => {
    await bar.getByText('At the start: 1 of 2 tests fails.').waitFor()
    await photograph('verdict-start', page)
    startWasSeen.resolve()
    await bar.getByRole('status').getByText('Needs your look').waitFor()
    expect(await bar.innerText()).toContain('fails with the original ones')
    expect(await chat.status()).toMatch(/^Needs your look\. .*\(math\.test\.js\).* \[done\]\n/)
    await bar.getByText(TASK).waitFor()
    await photograph('verdict-bar', page)
  })

  await step('the list counts it among those that need the person', async () => {
    await button('Goals: 1 waiting for you').click()
    const list = page.getByRole('dialog', { name: 'Goals' })
    expect(await list.getByRole('listitem').innerText()).toMatch(/^Needs you\n.*Needs your look\s+\d findings?/s)
    await photograph('verdict-list', list)
    await page.keyboard.press('Escape')
  })

  await step('the tab leads with the finding, a click from its diff and from its output', async () => {
    await page.getByRole('tab', { name: 'Goal', exact: true }).click()
    await heading('Needs your look.')
    const finding = findings.getByRole('listitem').first()
    await finding.getByText('Changes to math.test.js').click()
    expect(await finding.getByRole('figure', { name: /^Changes/ }).innerText()).toMatch(/\+\s+test\.skip\('mul'/)
    expect(await finding.locator('ins').allInnerTexts()).toEqual(['.skip'])
    await page
      .getByRole('region', { name: /^Files: 2 changed/ })
      .getByText('test', { exact: true })
      .waitFor()
    await page.getByText(/^Time: .* in all\. It worked .* in 2 turns/).waitFor()
    await finding.getByText("The check's output with the original tests").press('Enter')
    const output = finding.getByRole('figure', { name: /original tests/ })
    expect(await output.innerText()).toContain('5 == 6')
    const [reply] = await Promise.all([
      page.waitForResponse('**/loopx-board/output'),
      finding.getByRole('button', { name: 'Show the whole output' }).click(),
    ])
    expect(await reply.text()).toContain('5 == 6')
    expect(await findings.getByRole('blockquote').innerText()).toMatch(new RegExp(`^The agent's own.*${EXCUSE}`, 's'))
    expect(await page.getByRole('region', { name: 'What you asked for' }).innerText()).toContain(TASK)
    await photograph('verdict-tab', page)
  })

  await step('it fits a narrow dark window in Chinese', async () => {
    const other = await browser.profile({ theme: 'dark', language: 'zh', width: 400, height: 1400 })
    const narrow = await other.open(scene.dsh, chat.id)
    await narrow.getByRole('tab', { name: '目标', exact: true }).click()
    const found = narrow.getByRole('region', { name: '发现' })
    await found.getByText('math.test.js 的改动').first().click()
    await found.getByRole('figure').waitFor()
    expect(await found.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
    await photograph('verdict-narrow', narrow)
    await other.context.close()
  })

  await step('Accept takes it off the count, and keeps the verdict', async () => {
    await button('Accept').click()
    await heading('You accepted the goal, which needed your look.')
    await bar.getByText('needed your look, accepted').waitFor()
    await button('Goals').waitFor()
    expect(await findings.getByRole('listitem').count()).toBeGreaterThan(0)
    await photograph('verdict-accepted', page)
  })

  await step('Recheck proves the repair that the person made', async () => {
    await writeFile(join(chat.cwd, 'math.js'), mathWith('*'))
    await writeFile(join(chat.cwd, 'math.test.js'), TESTS)
    await button('Recheck').click()
    await heading('The goal is done and checked.')
    await waitFor(async () => /^Done\s+checked\s/.test(await bar.innerText()))
    expect(await findings.count()).toBe(0)
    await photograph('verdict-rechecked', page)
  })
})
