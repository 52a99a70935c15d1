// The budget that a goal has when nobody thought of one, in Chromium.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { bash, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { findChromium, ONE_HOST, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const RATES = { cny: { input: 200, output: 200 } }
/** ¥20 at those rates, whatever the hour, and too little to fill the context. */
const COSTLY = { input: 100_000, cached: 0, output: 0 }

test.skipIf(!findChromium()).for(ONE_HOST)(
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
    await bar.getByText('¥0.00 / ¥70.00 · 默认预算').waitFor()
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
