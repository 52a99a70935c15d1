// The LoopX section of DSH's Settings, in Chromium.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text as textOf } from 'node:stream/consumers'
import { describe, expect } from 'vitest'
import { openBrowser, openSettings } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { channelCall, statusOf } from './harness/fence.ts'
import { goalWorker } from './harness/goal-worker.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const SHOTS = process.env.SMOKE_SCREENSHOTS
const SECRET = 'kept-from-the-page'

/** It refuses the news that a goal is done. */
async function startReceiver(home) {
  const bodies = []
  const server = createServer(async (request, response) => {
    const body = await textOf(request)
    bodies.push(body)
    response.statusCode = body.includes('"done"') ? 403 : 200
    response.end('{}')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  home.cleanups.push(async () => void server.close())
  return { bodies, url: `http://127.0.0.1:${server.address().port}/${SECRET}` }
}

describe.each(ONE_HOST)('DSH $name', (host) => {
  inFullRun('what is saved in Settings bounds a goal, frees it and tells of it, with no restart', async (context) => {
    const scene = await openScene(host, { settings: { 'loopx-driver': { keepAwake: false } } })
    context.onTestFinished(scene.close)
    const { dsh, home } = scene
    const worker = goalWorker({ todos: 1 })
    const chat = await scene.chat(async (request) => ({
      ...(await worker(request)),
      usage: { input: 900, cached: 0, output: 100 },
    }))
    const [receiver, browser] = await Promise.all([startReceiver(home), openBrowser(home)])
    const page = await browser.open(dsh, chat.id)
    const replies = []
    page.on('response', (response) => response.url().includes('loopx-settings') && replies.push(response.text()))
    const form = await openSettings(host, page)
    const budget = form.getByLabel('Default budget')
    const shoot = (shown, name) => SHOTS && shown.screenshot({ path: join(SHOTS, `settings-${host.kind}-${name}.png`) })
    async function saveBudget(text, outcome) {
      await budget.fill(text)
      await budget.press('Enter')
      await form.getByText(outcome).waitFor()
    }

    expect(await form.getByRole('switch', { name: 'Keep the machine awake' }).isDisabled()).toBe(true)
    await form.getByText('Locked: the loopx-driver row sets this').waitFor()
    await form.getByRole('button', { name: 'Add a target' }).press('Enter')
    await form.getByLabel('Service').selectOption('webhook')
    await form.getByLabel('Address').fill(receiver.url)
    await form.getByRole('button', { name: 'Send a test' }).press('Enter')
    await form.getByText('The service accepted the message.').waitFor()
    await form.getByRole('switch', { name: 'Record what I type' }).press('Space')
    await shoot(page, 'tested')

    const fallbacks = form.getByLabel('Fallback models')
    await fallbacks.fill('deepseek-v4-flsh')
    await fallbacks.press('Enter')
    await form.getByText('DSH does not offer deepseek-v4-flsh.').waitFor()
    await shoot(page, 'models')
    await fallbacks.fill('')
    const offered = await form.getByLabel('Models that DSH offers').inputValue()
    await form.getByRole('button', { name: 'Add this model' }).press('Enter')
    expect([offered, await fallbacks.inputValue()]).toEqual([expect.stringMatching(/\/deepseek-/), offered])

    await budget.fill('30m')
    await form.getByRole('button', { name: 'Save' }).click()
    await form.getByText('That budget is not clear.').waitFor()
    await budget.and(page.locator('[aria-invalid=true]:focus')).waitFor()
    await shoot(page, 'refused')
    await saveBudget('500 tokens', 'Saved and in effect.')
    expect(await form.getByLabel('Address').inputValue()).toBe('')
    await chat.startGoal()
    await chat.reaches('budget_limit')
    await saveBudget('', 'Saved and in effect.')
    await waitFor(() => receiver.bodies.some((body) => body.includes('"done"')))
    const { runtime } = await (await dsh.fetch('/dsh-agent-memory/status.json')).json()
    expect(runtime.capabilities).toContainEqual(expect.objectContaining({ name: 'capture', state: 'disabled' }))

    const phone = await browser.profile({ theme: 'dark', language: 'zh' })
    const small = await phone.open(dsh, chat.id)
    const chinese = await openSettings(host, small)
    await chinese.getByLabel('默认预算').waitFor()
    await chinese.getByText(/^上一条提醒.*未送达。服务未接收消息.*HTTP 403/).waitFor()
    await shoot(small, 'dark')
    await small.setViewportSize({ width: 390, height: 800 })
    await chinese.getByRole('group').scrollIntoViewIfNeeded()
    await shoot(small, 'phone')
    expect(await chinese.evaluate((each) => [each.clientWidth > 260, each.scrollWidth - each.clientWidth])).toEqual([
      true,
      0,
    ])

    const { path, body } = channelCall(dsh, 'loopx-settings', 'read', {})
    const post = (headers) => statusOf(dsh, path, { cookie: dsh.cookie, ...headers }, body)
    expect(await Promise.all([{}, { host: 'other.invalid' }, { origin: 'http://other.invalid' }].map(post))).toEqual([
      200, 403, 403,
    ])
    if (host.kind === 'wheel') expect(await post({ cookie: '' })).toBe(401)
    const answered = (await Promise.all(replies)).join()
    expect(answered).toContain('savedAs')
    expect(answered + dsh.output() + (await page.content())).not.toContain(SECRET)
    expect(browser.errors).toEqual([])
  })

  inFullRun("a view that is on the page follows a change of DSH's language", async (context) => {
    const scene = await openScene(host)
    context.onTestFinished(scene.close)
    const chat = await scene.chat(goalWorker({ todos: 1 }))
    const page = await (await openBrowser(scene.home)).open(scene.dsh, chat.id)
    const goals = page.locator('.loopx-goals-button')
    await openSettings(host, page)
    await goals.getByText('Goals').waitFor()

    const dialog = page.getByRole('dialog')
    await dialog.getByRole('button', { name: 'General' }).click()
    await dialog.getByRole('button', { name: 'English' }).click()
    await page.getByText('中文', { exact: true }).click()
    await goals.getByText('目标').waitFor()
    await dialog.getByRole('button', { name: 'LoopX' }).click()
    expect(await dialog.getByLabel('默认预算').inputValue()).toBe('')
  })
})
