// One night in one conversation, seen in Chromium. Each step goes on from where the one before it left the goal.
import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type Browser, openBrowser, setHidden } from './harness/browser.ts'
import { channelCall, statusOf } from './harness/fence.ts'
import { GOAL_TURN, goalWorker } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { FULL_RUN, findChromium, ONE_HOST, waitFor } from './harness/index.ts'
import { type Chat, openScene, type Scene } from './harness/scene.ts'
import { watchLoopx } from './harness/watched-loopx.ts'

const GOAL = 'ship-the-parser'
const AGENT_ID = 'loopx-goal'
/** Four fill the browser with tabs. */
const LOADS = FULL_RUN ? 10 : 4
const worker = goalWorker({ todos: 2 })
const rateLimited = { status: 429, headers: { 'retry-after': '1500' } }

const rowIn = (page, name = 'LoopX goal') => page.getByRole('region', { name })
const shows = (page, text) => rowIn(page).getByRole('status').getByText(text, { exact: true }).waitFor()
const counts = (page, text) => rowIn(page).getByRole('progressbar').getByText(text).waitFor()
const button = (page, name) => rowIn(page).getByRole('button', { name })
const heartbeats = ({ messages }) => messages.filter(({ text }) => GOAL_TURN.test(text)).length

describe.skipIf(!findChromium()).each(ONE_HOST)('DSH $name', (host) => {
  let scene: Scene
  let chat: Chat
  let browser: Browser
  let page: Page
  // After a restart this row of the 0.2.1rc2 wheel blanks an open page, with or without any plugin.
  const disabled = host.kind === 'wheel' ? ['client-hmr'] : []
  const firstTurn = Promise.withResolvers()
  const loopxCalls = () => readFile(join(scene.home.root, 'calls'), 'utf8')

  const photograph = (name, subject = page) => browser.photograph(name, subject)
  const step = (name, act) => browser.step(name, act)

  beforeAll(async () => {
    scene = await openScene(host, { prepare: watchLoopx, disabled })
    chat = await scene.chat((request) => (heartbeats(request) > 0 ? firstTurn.promise : worker(request)))
    await scene.dsh.waitForSkill(chat.id)
    await scene.dsh.turn(chat.id, 'Good evening')
    browser = await openBrowser(scene.home)
    page = await browser.open(scene.dsh, chat.id)
  })
  afterAll(() => scene?.close())

  test('a night in one conversation', { timeout: 900_000 }, async () => {
    await step('the row appears unprompted when a goal is bound, and until then costs no process', async () => {
      await page.getByText('Noted.').waitFor()
      expect(await goalBar(scene.dsh, chat.id).read()).toBeNull()
      expect(await rowIn(page).count()).toBe(0)
      expect(await loopxCalls()).not.toContain(chat.id)

      await chat.startGoal('Ship the parser')
      await counts(page, '0/2')
      await waitFor(() => chat.requests.some(heartbeats))
      await shows(page, 'Working')
      expect(await rowIn(page).getByText('Ship the parser').getAttribute('title')).toContain(GOAL)
    })

    await step("it sits between DSH's goal bar and its queue", async () => {
      await scene.dsh.command(chat.id, '/goal A native objective')
      await chat.type('A queued message')
      const top = async (locator) => (await locator.boundingBox()).y
      const native = page.locator('[data-goal-bar]')
      const queued = page.getByText('A queued message')
      await Promise.all([native.waitFor(), queued.waitFor()])
      await photograph('order')
      expect(await top(native)).toBeLessThan(await top(rowIn(page)))
      expect(await top(rowIn(page))).toBeLessThan(await top(queued))
      await scene.dsh.command(chat.id, '/goal clear')
    })

    await step('Pause shows before the host has heard of it, runs once, and lets the running turn finish', async () => {
      const network = Promise.withResolvers()
      await page.route('**/loopx/pause', (route) => network.promise.then(() => route.continue()))
      await button(page, 'Pause').dblclick()
      await shows(page, 'Pausing')
      const answered = page.waitForResponse('**/loopx/pause')
      network.resolve()
      await answered
      await page.unrouteAll()

      expect(await chat.loopx.active()).toBe(false)
      expect((await loopxCalls()).match(/--operation stop --execute/g)).toHaveLength(1)
      await shows(page, 'Pausing')
      chat.script = () => ({ text: 'I will stop here.' })
      firstTurn.resolve({ text: 'Half done.' })
      await shows(page, 'Paused')
      // The queued message has its turn first.
      await waitFor(() => chat.requests.at(-1).messages.some(({ text }) => text === 'A queued message'))
      await chat.rests('paused')
      await waitFor(() => button(page, 'Start').isEnabled())
      expect(await chat.automatic()).toHaveLength(1)
    })

    await step('Start from the keyboard resumes the goal, counts advance, and a 429 brings a countdown', async () => {
      chat.script = (request) => (heartbeats(request) > 2 ? rateLimited : worker(request))
      await page.keyboard.press('Enter')
      await counts(page, '1/2')
      expect(await chat.loopx.active()).toBe(true)

      await shows(page, 'Retrying')
      await button(page, 'Retry now').waitFor()
      expect(await rowIn(page).innerText()).toMatch(/rate limit.*\d+ tokens · \$0\.0/s)
      const timer = rowIn(page).getByRole('timer')
      const first = await timer.innerText()
      expect(first).toMatch(/^attempt 1 in \d\d:\d\d$/)
      await waitFor(async () => (await timer.innerText()) < first)
    })

    await step('opened, it tells the night, in Chinese and in a narrow dark window too', async () => {
      await button(page, 'Timeline').click()
      const lines = await rowIn(page).getByRole('listitem').allInnerTexts()
      expect(lines.join(' ')).toMatch(/Retrying.*Todo done.*Turn started.*You pressed Start/s)
      expect(await rowIn(page).innerText()).toContain('Todos done: 1')
      await photograph('timeline')
      await photograph('row', rowIn(page))

      const other = await browser.profile({ theme: 'dark', language: 'zh', width: 420 })
      const narrow = await other.open(scene.dsh, chat.id)
      const row = rowIn(narrow, 'LoopX 目标')
      await row.getByRole('button', { name: '时间线' }).click()
      await photograph('narrow', narrow)
      expect(await row.innerText()).toMatch(/等待重试.*第 1 次尝试.*完成待办 1 项/s)
      expect(await row.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
      const colour = (locator) => locator.evaluate((element) => getComputedStyle(element).backgroundColor)
      expect(await colour(row)).not.toBe(await colour(rowIn(page)))
      await other.context.close()
    })

    await step('a pause made in a terminal shows up', async () => {
      await chat.loopx.pause()
      await shows(page, 'Paused')
    })

    await step("a chat that fails changes neither the goal's state nor its history", async () => {
      chat.script = () => ({ status: 401 })
      await scene.dsh.turn(chat.id, 'How far are you?')
      await chat.rests('paused')
      const { state, totals } = await goalBar(scene.dsh, chat.id).read()
      expect([state, totals.todosDone]).toEqual(['paused', 1])
    })

    await step('the channel refuses strangers, stray fields and a goal that the row did not show', async () => {
      const { dsh } = scene
      const own = { cookie: dsh.cookie }
      const { path, body } = channelCall(dsh, 'loopx', 'read', { sessionId: chat.id })
      const post = (headers) => statusOf(dsh, path, headers, body)
      expect(await post(own)).toBe(200)
      expect(await post({ ...own, host: 'other.invalid' })).toBe(403)
      expect(await post({ ...own, origin: 'http://other.invalid' })).toBe(403)
      if (host.kind === 'wheel') expect(await post({})).toBe(401)

      const bar = goalBar(dsh, chat.id)
      await expect(bar.call('read', { sessionId: chat.id, cwd: chat.cwd })).rejects.toThrow('bad-request')
      const stale = await bar.call('start', { sessionId: chat.id, goalId: 'another', agentId: AGENT_ID })
      expect(stale).toMatchObject({ outcome: 'binding_mismatch', snapshot: { row: { state: 'paused' } } })
      expect(JSON.stringify(stale)).not.toMatch(/Step \d|Ship the parser|\//)
    })

    await step(
      'after a restart the row recovers by itself, and is there on every load at the cost of one',
      async () => {
        await scene.dsh.kill()
        await shows(page, 'Reconnecting')
        await scene.restart({ port: scene.dsh.port, disabled: [...disabled, 'loopx-driver', 'loopx-board'] })
        await shows(page, 'Paused')

        const before = await loopxCalls()
        const tabs = []
        for (let load = 0; load < LOADS; load += 1) {
          // DSH itself stalls at a sixth tab in one browser, so five must work.
          if (tabs.length === 4) await tabs.shift().close()
          tabs.push(await browser.open(scene.dsh, chat.id))
          await shows(tabs.at(-1), 'Paused')
        }
        expect(await loopxCalls()).toBe(before)

        await button(tabs.at(-1), 'Start').click()
        for (const tab of tabs) await shows(tab, 'Driver off')
        for (const tab of tabs) await tab.close()
      },
    )

    await step(
      'a LoopX that fails is named with its cure, and a goal that ends in a hidden tab calls the person',
      async () => {
        await browser.context.grantPermissions(['notifications'])
        await page.evaluate(() => {
          window.notified = []
          const construct = (target, args) => window.notified.push(args[0]) && new target(...args)
          window.Notification = new Proxy(Notification, { construct })
        })
        await rowIn(page).getByRole('checkbox').check()
        const title = await page.title()
        await setHidden(page, true)

        const broken = join(scene.home.root, 'broken')
        await writeFile(broken, '')
        await completeLastTodo(chat.loopx)
        await shows(page, 'LoopX unavailable')
        expect(await rowIn(page).innerText()).toContain('Run /loopx-init')
        await photograph('unavailable')
        await rm(broken)

        await shows(page, 'Done')
        await waitFor(async () => (await page.title()) === `✓ ${title}`)
        expect(await page.evaluate(() => window.notified)).toEqual(['Done'])
        await setHidden(page, false)
        expect(await page.title()).toBe(title)
      },
    )
  })
})

async function completeLastTodo({ onGoal }) {
  const { todos } = await onGoal('todo', 'list', '--role', 'agent', '--status', 'open')
  await onGoal(
    'todo',
    'complete',
    '--todo-id',
    todos[0].todo_id,
    '--agent-id',
    AGENT_ID,
    '--evidence',
    'checked',
    '--no-follow-up',
  )
}
