// The queue and goals' branches in Chromium. Each step goes on from the one before.
import { describe, expect } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { commitFirst, namedWorker, nameIn, queueOf } from './harness/queue.ts'
import { KEY, playNight } from './harness/queue-night.ts'
import { press, queuePage } from './harness/queue-page.ts'
import { presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const PHONE = { width: 390, height: 800 }

describe.each(HOSTS)('DSH $name', (host) => {
  inFullRun('three goals from the form outlive two kills, and are settled with the buttons', (t) =>
    playNight(host, t, async (scene, chat) => {
      const browser = await openBrowser(scene.home)
      const evening = queuePage(await browser.open(scene.dsh, chat.id))
      /** In a new tab, since DSH has been restarted. */
      async function reportOf(name) {
        for (const page of browser.context.pages()) await page.close()
        const morning = queuePage(await browser.open(scene.dsh, chat.id))
        return { ...morning, branch: await morning.openReport(`rite ${name}`) }
      }
      return {
        add: (task) => evening.add(chat.cwd, { Task: task }),
        async accept(name) {
          const { branch } = await reportOf(name)
          await press(branch, 'Accept')
          return branch
            .getByText(/^Accepted/)
            .or(branch.getByRole('alert'))
            .innerText()
        },
        async discard(name) {
          const { page, branch } = await reportOf(name)
          await press(branch, 'Discard…')
          await press(branch, 'Discard it')
          const answer = await page.getByRole('figure', { name: 'The command that gets the work back' }).innerText()
          expect(browser.errors).toEqual([])
          return answer
        },
      }
    }),
  )

  inFullRun('the list orders, edits and removes goals, and the report settles a conflict', async (t) => {
    const settings = { 'loopx-driver': { maxRunningGoals: 1 } }
    const scene = await openScene(host, { settings, disabled: ['loopx-memory'] })
    t.onTestFinished(scene.close)
    const queue = queueOf(scene)
    const requests = []
    const held = Promise.withResolvers()
    scene.answerCopies(async (request) => {
      requests.push(request)
      await held.promise
      const resolves = /Resolve every/.test(presentTurn(request.messages).prompt)
      return namedWorker({ one: resolves ? "sed -i '/^[<=>]/d' a.txt" : "sed -i 's/^2/goal/' a.txt" })(request)
    })
    const chat = await scene.chat(() => ({ hang: true }))
    const browser = await openBrowser(scene.home)
    const { step, photograph } = browser
    await browser.context.grantPermissions(['clipboard-read', 'clipboard-write'])
    const { page, list, item, openList, fill, add, openReport } = queuePage(await browser.open(scene.dsh, chat.id))
    const waiting = () => list.locator('li[data-state=queued] .loopx-link').allInnerTexts()
    const isInOrder = (...tasks) => waitFor(async () => String(await waiting()) === String(tasks))
    const hasFocus = (part) => part.and(page.locator(':focus')).waitFor()
    let person: Awaited<ReturnType<typeof commitFirst>>

    await step('a refusal, and a closed dialog, keep what was typed', async () => {
      await openList()
      await press(list, 'New goal')
      await hasFocus(list.getByLabel('Task'))
      await list.getByText(/^Model: deepseek.* Permissions: workspace-write\.$/).waitFor()
      await fill({ Task: 'Write one', Check: 'test ! -e poison', Budget: '30m', 'Set-up': `echo No ${KEY}; exit 3` })
      await press(list, 'Queue the goal')
      await list.getByRole('alert').getByText('Commit your files first.').waitFor()
      person = await commitFirst(chat.cwd)
      await page.keyboard.press('Escape')
      await openList()
      await press(list, 'New goal')
      await press(list, 'Queue the goal')
      await list.getByRole('alert').getByText('[usage]').waitFor()
      await photograph('queue-form', page)
      await fill({ Budget: '$2' })
      await page.keyboard.press('Enter')
      await list.getByText(/^Queued\. .*\$2/s).waitFor()
      await hasFocus(list.getByRole('button', { name: 'New goal' }))
    })

    await step('a failed set-up shows its output, and is tried again after an edit', async () => {
      await item('Write one').getByText('exit code 3').waitFor()
      expect(await item('Write one').innerText()).toMatch(/loopx\/write-one.*No <REDACTED.*Start\s+Edit\s+Remove/s)
      await photograph('queue-failed', page)
      const { state } = await queue.report('one')
      await press(item('Write one'), 'Start')
      await waitFor(async () => (await queue.report('one')).state.since > state.since)
      await queue.reaches('one', 'setup_failed')
      expect(requests).toEqual([])
      await press(item('Write one'), 'Edit')
      await fill({ 'Set-up': 'off' })
      await press(list, 'Save')
      await waitFor(() => requests.length > 0)
    })

    await step('queued goals are moved, read, edited and removed with no conversation', async () => {
      for (const name of ['two', 'three', 'four']) await add(chat.cwd, { Task: `Write ${name}`, Check: 'ls *.log' })
      await press(item('Write two'), 'Move down')
      await isInOrder('Write three', 'Write two', 'Write four')
      await hasFocus(item('Write two').getByRole('button', { name: 'Move down' }))
      await press(item('Write four'), 'Move up')
      await isInOrder('Write three', 'Write four', 'Write two')
      await press(item('Write three'), 'Edit')
      expect(await list.getByLabel('Task').inputValue()).toBe('Write three')
      await fill({ Task: 'Write <b>五</b> five' })
      await press(list, 'Save')
      await press(item('Write two'), 'Write two')
      await list.getByText('ls *.log').waitFor()
      await photograph('queue-unbegun', page)
      await press(list, 'Back to all goals')
      await press(item('Write four'), 'Remove…')
      await list.getByText(/^Goals’ copies take \d/).waitFor()
      await photograph('queue-list', page)
      await press(item('Write four'), 'Remove it')
      await isInOrder('Write <b>五</b> five', 'Write two')
      await press(item('Write two'), 'Remove…')
      await press(item('Write two'), 'Remove it')
      await isInOrder('Write <b>五</b> five')
    })

    await step('it all fits a phone, in Chinese and in the dark', async () => {
      const phone = await browser.profile({ theme: 'dark', language: 'zh' })
      const small = queuePage(await phone.open(scene.dsh, chat.id))
      await small.page.setViewportSize(PHONE)
      const fits = async (name) => {
        await photograph(`queue-phone-${name}`, small.page)
        const tooWide = (root) => [root, ...root.children].filter((each) => each.scrollWidth > each.clientWidth).length
        expect(await small.list.evaluate(tooWide)).toBe(0)
      }
      await small.openList()
      await press(small.item('five'), '移除…')
      await fits('list')
      await press(small.list, '新建目标')
      await small.fill({ 任务: '把乘法修好', 预算: '30m' })
      await press(small.list, '加入队列')
      await small.list.getByRole('alert').getByText(/预算/).waitFor()
      await fits('form')
      await press(small.list, '返回所有目标')
      held.resolve()
      await queue.reaches('five', 'done')
      await press(small.item('five'), 'Write <b>五</b> five')
      await small.page.getByRole('tab', { name: '目标', exact: true }).press('Enter')
      await small.page.getByText('可用于拉取请求的文字').press('Enter')
      await press(small.page, '丢弃…')
      await photograph('queue-phone-report', small.page)
      await press(small.page, '确认丢弃')
      await small.list.getByText(/^git branch loopx/).waitFor()
      await fits('discarded')
      await phone.context.close()
      await page.evaluate(() => window.dispatchEvent(new Event('focus')))
      expect([...new Set(requests.map(nameIn))]).toEqual(['one', 'five'])
    })

    await step('a conflict goes to the agent, and a check that then fails takes a second Accept', async () => {
      const branch = await openReport('Write one')
      await branch.getByText('Text for a pull request').press('Enter')
      await press(branch, 'Copy')
      await branch.getByText('Copied.').waitFor()
      expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^Write one\n\n## Task.*`one\.log`/s)
      await person("sed -i 's/^2/mine/' a.txt; git commit -qam Mine")
      await press(branch, 'Accept')
      await branch.getByRole('alert').getByText('a.txt').waitFor()
      await branch.getByRole('button', { name: 'Let the agent resolve it' }).waitFor()
      await photograph('queue-conflict', page)
      await press(branch, 'Let the agent resolve it')
      await branch.getByText('The agent is resolving').waitFor()
      await queue.reaches('one', 'done')
      await person('touch poison; git add poison; git commit -qm Poison')
      await press(branch, 'Accept')
      await branch.getByText('the verdict is worse').waitFor()
      await branch.getByRole('button', { name: 'Accept all the same' }).waitFor()
      await photograph('queue-worse', page)
      expect(await person('git log -1 --format=%s')).toBe('Poison')
      await press(branch, 'Accept all the same')
      await branch.getByText('which main now includes').waitFor()
      await page.getByRole('region', { name: 'LoopX goal' }).getByText('Merged, check failed').waitFor()
      await photograph('queue-accepted', page)
      expect(await person('head -4 a.txt | xargs')).toBe('1 goal mine 3')
      expect(await queue.command('one', '/loopx-status')).toContain('which main now includes')
    })

    await step('a goal that waits for the folder moves to a branch', async () => {
      await chat.startGoal('Hold the folder')
      await waitFor(() => chat.requests.length > 0)
      const id = await scene.dsh.createSession(chat.cwd)
      await scene.dsh.waitForSkill(id)
      await scene.dsh.prompt(id, '/loopx Write six')
      const second = await browser.open(scene.dsh, id)
      await second.getByRole('button', { name: 'Give it its own branch' }).waitFor()
      await photograph('queue-folder', second)
      await press(second, 'Give it its own branch')
      await second.getByText(/^Queued\..*cancelled in this folder/s).waitFor()
      await photograph('queue-moved', second)
      await waitFor(() => requests.some((request) => nameIn(request) === 'six'))
    })

    await step('the way back outlasts the conversation in which /loopx-discard was typed', async () => {
      const { sessionId } = await waitFor(async () => (await queue.list()).find(({ state }) => state.reason === 'done'))
      const last = await browser.open(scene.dsh, sessionId)
      await last.getByRole('region', { name: 'LoopX goal' }).waitFor()
      await last.locator('textarea, [role=textbox][contenteditable=true]').first().click()
      await last.keyboard.type('/loopx-discard ')
      await last.keyboard.press('Enter')
      await last.getByRole('dialog', { name: 'The goal is discarded' }).getByText('git branch loopx/').waitFor()
    })
  })
})
