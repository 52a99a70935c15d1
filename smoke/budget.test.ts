// The budget that a goal has when nobody thought of one, and budgets as people type them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { bash, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { inOrder } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const RATES = { cny: { input: 200, output: 200 } }
/** ¥20 at those rates, whatever the hour, and too little to fill the context. */
const COSTLY = { input: 100_000, cached: 0, output: 0 }

inFullRun.for(ONE_HOST)(
  'DSH $name: a model that never finishes stops at the default budget, which one click raises',
  async (host, context) => {
    const prices = { 'deepseek-flash': RATES, 'deepseek-v4-flash': RATES }
    const scene = await openScene(host, { settings: { 'loopx-driver': { prices } }, disabled: ['loopx-memory'] })
    context.onTestFinished(scene.close)
    const worker = goalWorker({ todos: 1 })
    const seen = Promise.withResolvers()
    let changes = 0
    const chat = await scene.chat(async (request) => {
      await seen.promise
      if (!isGoalTurn(request)) return worker(request)
      changes += 1
      return { ...bash(`echo 'export const n = ${changes}' > part-${changes}.js`), usage: COSTLY }
    })
    const browser = await openBrowser(scene.home, { language: 'zh' })
    const page = await browser.open(scene.dsh, chat.id)
    const bar = page.getByRole('region', { name: 'LoopX 目标' })
    // The page says its language while the conversation is still blank, so the very first goal is in yuan.
    await waitFor(() => existsSync(join(scene.home.dshHome, 'loopx-plugin', 'language.json')))

    await chat.startGoal()
    // The request for the conversation's title may have been counted by now.
    await bar.getByText(/¥0\.00\d* \/ ¥70\.00 · 默认预算/).waitFor()
    seen.resolve()

    await bar.getByText('已达到默认上限 ¥70.00').waitFor()
    await browser.photograph('default-budget', page)
    expect(changes).toBe(4)
    expect(await chat.status()).toMatch(/^目标的预算已用完：已达到默认上限 ¥70\.00。/)

    await bar.getByRole('button', { name: '提高到 ¥140.00' }).click()
    await bar.getByText('已达到上限 ¥140.00').waitFor()
    expect([changes, browser.errors]).toEqual([7, []])
  },
)

/** A zone in which it is now between noon and one, so that no time below depends on when this runs. */
function zoneAtNoon() {
  const hoursAhead = ((((36 - new Date().getUTCHours()) % 24) + 11) % 24) - 11
  return { TZ: `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}`, hoursAhead }
}

inFullRun.for(ONE_HOST)(
  'DSH $name reads budgets as they are typed, and says so when a deadline passes before the plan',
  async (host, t) => {
    const { TZ, hoursAhead } = zoneAtNoon()
    const model = {
      id: 'agent-default-model',
      config: { provider: 'deepseek-official', model: 'deepseek-v4-flash-vision-exp' },
    }
    const scene = await openScene(host, { env: { TZ }, patch: [model], disabled: ['loopx-memory'] })
    t.onTestFinished(scene.close)
    const chat = await scene.chat(inOrder(bash('ls'), { text: 'Too late.' }))
    const local = (ms) => new Date(ms + hoursAhead * 3_600_000).toISOString()
    const [today, tomorrow] = [0, 86_400_000].map((ms) => Number(local(Date.now() + ms).slice(8, 10)))
    const answers = {
      到明天下午3点: ` ${tomorrow}, .*15:00.*(GMT|UTC)`,
      到晚上1点: ` ${tomorrow}, .*01:00`,
      'until 7': ` ${today}, .*19:00`,
      'until tomorrow 7:30': ` ${tomorrow}, .*07:30`,
      '2 hours and 30 minutes': '2 hr 30 min',
      '两百万 半小时': '2M tokens, 30 min',
      $5: '\\$5\\.00',
      '30m': '\\[usage\\]$',
    }
    for (const [typed, answer] of Object.entries(answers))
      expect(await chat.command(`/loopx-budget ${typed}`)).toMatch(new RegExp(answer))

    const deadline = Math.ceil((Date.now() + 5000) / 60_000) * 60_000
    await chat.command(`/loopx-budget until ${local(deadline).slice(11, 16)}`)
    await waitFor(() => Date.now() > deadline)
    await chat.startGoal()
    expect(await chat.rests('budget_limit')).toMatch(/^The goal's budget is used up: the deadline, .* has passed/)
    expect(chat.requests).toHaveLength(1)

    chat.script = (request) =>
      isGoalTurn(request) ? goalWorker({})(request) : bash('loopx-goal start --objective Work --todo Work')
    await chat.command('/loopx-budget 1h')
    await chat.reaches('done')
  },
)
