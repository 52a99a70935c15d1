// A morning with five goals, in Chromium. Each step goes on from where the one before it left them.
import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { callChannel, channelCall, statusOf } from './harness/fence.ts'
import { bash, GOAL_TURN, goalWorker, startsThenRuns } from './harness/goal-worker.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'
import { watchLoopx } from './harness/watched-loopx.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
const TASKS = {
  checked: 'Add CSV export to the invoice page',
  failed: 'Escape <script> tags in comments',
  gated: 'Move the user table to the new schema',
  overBudget: 'Translate the manual into Chinese',
  running: 'Replace the deprecated logging calls',
}
const QUESTION = 'May I drop the <old> column?'
const USAGE = { input: 3000, cached: 16_000, output: 1000 }
const CLAIM = "loopx-goal done --todo 1 --evidence 'wrote the notes'"
const ONE_TODO = { todos: ['Write the notes'] }
const worker = goalWorker({ todos: 2 })
const askWhich = { tool: { name: 'ask_user_question', args: { questions: [{ id: 'q', question: 'Which logger?' }] } } }
const escalation = bash('true', { sandbox_permissions: 'danger-full-access', justification: 'To reach the log server' })

/** A model that makes a goal of one todo in the typed turn, and runs `more` there too. */
function startsWith(more) {
  const setUp = startsThenRuns(more, ONE_TODO)
  return (request) => (presentTurn(request.messages).prompt.startsWith('/loopx') ? setUp : worker)(request)
}

inFullRun.for(ONE_HOST)(
  'DSH $name: a morning with five goals',
  async (host, t) => {
    const settings = { 'loopx-driver': { maxRepairTurns: 0 } }
    const scene = await openScene(host, { prepare: watchLoopx, settings, disabled: ['loopx-memory'] })
    t.onTestFinished(scene.close)
    const inTurn = Promise.withResolvers()
    const longNight = [askWhich, inTurn.promise, escalation]
    const chats = {
      checked: await scene.chat(startsWith(`echo 'id,total ${KEY}' > notes.txt && ${CLAIM}`)),
      failed: await scene.chat(startsWith(CLAIM)),
      gated: await scene.chat(startsWith(`loopx-goal ask --question '${QUESTION}'`)),
      overBudget: await scene.chat(worker),
      running: await scene.chat(
        (request) => (GOAL_TURN.test(presentTurn(request.messages).prompt) && longNight.shift()) || worker(request),
      ),
    }
    const { checked, failed, gated, overBudget, running } = chats
    await checked.command('/loopx-check test -s notes.txt')
    await failed.command('/loopx-check echo 2 tests failed; test -e fixed')
    await overBudget.command('/loopx-budget 30k tokens')
    for (const chat of Object.values(chats)) {
      const { script } = chat
      chat.script = async (request) => ({ ...(await script(request)), usage: USAGE })
    }
    await Promise.all(Object.entries(chats).map(([name, chat]) => chat.startGoal(TASKS[name])))
    await Promise.all([
      checked.reaches('done'),
      failed.reaches('check_failed'),
      gated.reaches('needs_gate'),
      overBudget.reaches('budget_limit'),
      running.reaches('needs_answer'),
    ])
    expect(await gated.status()).toContain(`The question: ${QUESTION}`)
    await scene.dsh.kill()
    const dsh = await scene.restart()

    const browser = await openBrowser(scene.home)
    const { step, photograph } = browser
    const page = await browser.open(dsh, running.id)
    const bar = page.getByRole('region', { name: 'LoopX goal' })
    const list = page.getByRole('dialog', { name: 'Goals' })
    const item = (name) => list.getByRole('listitem').filter({ hasText: TASKS[name] })
    const button = (scope, name) => scope.getByRole('button', { name, exact: true })
    const shows = (text) => bar.getByRole('status').getByText(text, { exact: true }).waitFor()
    const openList = () => page.getByRole('button', { name: /^Goals/ }).click()
    const openTab = (name) => page.getByRole('tab', { name, exact: true }).click()
    const board = (name, payload) => callChannel(dsh, 'loopx-board', name, payload)
    const loopxCalls = () => readFile(join(scene.home.root, 'calls'), 'utf8')
    async function goTo(name) {
      await openList()
      await button(list, TASKS[name]).click()
      await list.waitFor({ state: 'detached' })
    }

    await step('a question that a crash took off the page is shown, and a message answers it', async () => {
      await bar.getByText('Which logger?').waitFor()
      await running.type('The standard one')
      await waitFor(() => longNight.length === 1)
      await shows('Working')
    })

    await step('the list tells every goal, those that need the person first, and wakes none', async () => {
      const before = await loopxCalls()
      await button(page, 'Goals: 3 waiting for you').click()
      await item('running').getByText('Working').waitFor()
      const lines = await list.getByRole('listitem').allInnerTexts()
      expect(lines.map((line) => /Needs you: |Working|Done/.exec(line)[0])).toEqual([
        ...Array(3).fill('Needs you: '),
        'Working',
        'Done',
      ])
      expect(await item('checked').innerText()).toMatch(
        /Done\s+checked\s+project-1-dir\s+60K tokens.*last active.*1\/1/s,
      )
      expect(await item('failed').innerText()).toContain('Needs you: check failed')
      expect(await item('overBudget').innerText()).toMatch(/Needs you: budget.*40K \/ 30K tokens/s)
      for (const { id } of [checked, failed, overBudget]) {
        expect((await callChannel(dsh, 'loopx', 'read', { sessionId: id })).live).toBe(false)
      }
      for (let poll = 0; poll < 2; poll += 1) await page.waitForResponse('**/loopx-board/list')
      expect(await loopxCalls()).toBe(before)
      await photograph('goals', page)
      await photograph('list', list)
      await item('failed').getByText('Show why').click()
      await item('failed').getByRole('figure').getByText('2 tests failed').waitFor()
    })

    await step('it fits a narrow dark window in Chinese', async () => {
      const other = await browser.profile({ theme: 'dark', language: 'zh', width: 400 })
      const narrow = await other.open(dsh, gated.id)
      await button(narrow, '同意').waitFor()
      await photograph('narrow-gate', narrow)
      await button(narrow, '目标：3 个需要你处理').click()
      const dialog = narrow.getByRole('dialog', { name: '目标' })
      await photograph('narrow-goals', narrow)
      expect(await dialog.getByRole('list').evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
      await narrow.keyboard.press('Escape')
      await narrow.getByRole('tab', { name: '目标', exact: true }).click()
      await narrow.getByRole('region', { name: '提问' }).getByText(QUESTION).waitFor()
      await photograph('narrow-tab', narrow)
      await other.context.close()
      // Commands answer in the language of the page that was last in use.
      await page.evaluate(() => window.dispatchEvent(new Event('focus')))
    })

    await step('Start wakes the goal whose check failed, and Pause holds the running one', async () => {
      await writeFile(join(failed.cwd, 'fixed'), '')
      await button(item('failed'), 'Start').click()
      await item('failed').getByText('checked', { exact: true }).waitFor()
      await button(item('running'), 'Pause').click()
      await waitFor(async () => !(await running.loopx.active()))
      inTurn.resolve({ text: 'Half done.' })
      await item('running').getByText('Paused').waitFor()
      await page.keyboard.press('Escape')
    })

    if (host.kind === 'wheel') {
      await step(
        'a goal that needs the person is red in the sidebar, also after a turn that nobody watched',
        async () => {
          await goTo('overBudget')
          const row = page.locator(`[data-row-key="session:${overBudget.id}"]`)
          const badge = row.getByRole('img', { name: 'Goal: Needs you: budget' })
          const red = await badge.evaluate((element) => getComputedStyle(element).backgroundColor)
          await goTo('gated')
          await dsh.turn(overBudget.id, 'How is it going?')
          const dot = row.locator('[data-state=done]')
          await waitFor(async () => (await dot.evaluate((element) => getComputedStyle(element).color)) === red)
        },
      )
    }

    await step('a gate is answered once, and only the one that was shown; the model gets the answer', async () => {
      await goTo('gated')
      await bar.getByText(QUESTION).waitFor()
      expect(await bar.getByRole('timer').count()).toBe(0)
      const { goalId } = (await board('report', { sessionId: gated.id })).value
      const { gateId } = (await board('question', { sessionId: gated.id })).value
      const answer = { sessionId: gated.id, goalId, gateId, decision: 'decline', typed: '' }
      expect(await board('answer', { ...answer, gateId: 'todo_other' })).toEqual({ refused: 'stale' })
      expect(await board('answer', { ...answer, goalId: 'other' })).toEqual({ refused: 'stale' })

      await bar.getByLabel('Your answer').fill('--but keep a "backup" 备份')
      await photograph('gate', page)
      await button(bar, 'Approve').dblclick()
      await shows('Done')
      expect((await gated.automatic())[0]).toContain('Approved. --but keep a "backup" 备份')
      expect(await board('answer', answer)).toEqual({ refused: 'stale' })
      expect((await gated.codes()).filter((code) => code === 'answered')).toHaveLength(1)
    })

    await step('the Goal tab refuses an unclear budget, and takes a check and a higher budget', async () => {
      await goTo('overBudget')
      await shows('Needs you: budget')
      await openTab('Goal')
      const type = async (label, text) => {
        await page.getByLabel(label).fill(text)
        await page.keyboard.press('Enter')
      }
      await type('New budget', '5')
      await page
        .getByRole('alert')
        .getByText(/not clear/)
        .waitFor()
      await type('New check', 'echo all 3 passed')
      await page.getByText('Check (yours): echo all 3 passed').waitFor()
      await type('New budget', '2M tokens')
      await page.getByRole('heading', { name: 'The goal is done and checked.' }).waitFor()
      expect(await page.getByRole('figure', { name: "The check's last output" }).innerText()).toContain('all 3 passed')
      await openTab('Chat')
    })

    await step('an approval in another conversation marks the title, and a used-up quota is raised', async () => {
      await running.loopx.setQuota(1)
      await openList()
      await button(item('running'), 'Start').click()
      await item('running').getByText('Needs you: approval').waitFor()
      expect(await page.title()).toMatch(/^\(!\) /)
      await button(list, TASKS.running).click()
      const allow = page.getByRole('button', { name: /^Allow/ })
      await allow.waitFor()
      expect(await page.title()).not.toMatch(/^\(!\) /)
      await photograph('approval', page)
      await allow.click()

      await shows('Waiting for quota')
      expect(await bar.innerText()).toMatch(/Turns used: 1 of 1 in 1 hr\. The next one is free at /)
      await photograph('quota', page)
      await button(bar, 'Raise to 2').click()
      await shows('Done')
    })

    await step('the Goal tab shows a redacted diff, and undoes after a preview', async () => {
      await goTo('checked')
      await openTab('Goal')
      await page.getByText('notes.txt', { exact: true }).click()
      const diff = await page.getByRole('figure', { name: 'Changes to notes.txt' }).innerText()
      expect(diff).toMatch(/\+\s+id,total/)
      expect(diff).not.toContain(KEY)
      await photograph('tab', page)
      await button(page, 'Preview').click()
      await page.getByText("This would take 1 file back to the goal's start.").waitFor()
      expect(existsSync(join(checked.cwd, 'notes.txt'))).toBe(true)
      await photograph('undo', page)
      await page.getByLabel('Take the files back').selectOption({ index: 1 })
      await page.getByText('This would take 1 file back to before turn 1.').waitFor()
      await button(page, 'Restore these files').press('Enter')
      await page.getByText('Took 1 file back to before turn 1.').waitFor()
      expect(await page.getByRole('region', { name: 'Undo' }).and(page.locator(':focus')).count()).toBe(1)
      expect(existsSync(join(checked.cwd, 'notes.txt'))).toBe(false)
    })

    await step('work added to a finished goal shows, and the goal is cancelled from its tab', async () => {
      await checked.loopx.onGoal('todo', 'add', '--role', 'agent', '--text', 'One more thing')
      await shows('Needs you: new todos')
      await button(page, 'Cancel the goal…').click()
      await button(page, 'Cancel it').click()
      await waitFor(async () =>
        (await board('list', {})).value.every(({ state }) => ['done', 'cancelled'].includes(state.reason)),
      )
      await button(page, 'Goals').waitFor()
    })

    await step('the channel refuses strangers and stray fields', async () => {
      const own = { cookie: dsh.cookie }
      const { path, body } = channelCall(dsh, 'loopx-board', 'list', {})
      const post = (headers) => statusOf(dsh, path, headers, body)
      expect(await post(own)).toBe(200)
      expect(await post({ ...own, host: 'other.invalid' })).toBe(403)
      expect(await post({ ...own, origin: 'http://other.invalid' })).toBe(403)
      if (host.kind === 'wheel') expect(await post({})).toBe(401)
      await expect(board('report', { sessionId: checked.id, cwd: checked.cwd })).rejects.toThrow('bad-request')
      await expect(board('report', { sessionId: '../other' })).rejects.toThrow('bad-request')
    })
  },
  900_000,
)
