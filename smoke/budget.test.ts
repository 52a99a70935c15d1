// The budget that a goal has when nobody thought of one, in Chromium.
import { expect, test } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { bash, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { findChromium, ONE_HOST } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const ROW = { usd: { input: 1, output: 1 } }
/** $3 at that price, whatever the hour. */
const HUGE = { input: 3_000_000, cached: 0, output: 0 }

test.skipIf(!findChromium()).for(ONE_HOST)(
  'DSH $name: a model that never finishes stops at the default budget, which one click raises',
  async (host, context) => {
    const prices = { 'deepseek-flash': ROW, 'deepseek-v4-flash': ROW }
    const scene = await openScene(host, { settings: { 'loopx-driver': { prices } }, disabled: ['loopx-memory'] })
    context.onTestFinished(scene.close)
    const worker = goalWorker({ todos: 1 })
    const seen = Promise.withResolvers()
    let changes = 0
    const chat = await scene.chat(async (request) => {
      await seen.promise
      if (!isGoalTurn(request)) return worker(request)
      changes += 1
      return { ...bash(`echo 'export const n = ${changes}' > part-${changes}.js`), usage: HUGE }
    })
    const browser = await openBrowser(scene.home)
    const page = await browser.open(scene.dsh, chat.id)
    const bar = page.getByRole('region', { name: 'LoopX goal' })

    await chat.startGoal()
    await bar.getByText('$0.00 / $10.00 · default budget').waitFor()
    seen.resolve()

    await bar.getByText('the default limit of $10.00 is reached').waitFor()
    await browser.photograph('default-budget', page)
    expect(changes).toBe(4)
    expect(await chat.status()).toMatch(/^The goal's budget is used up: the default limit of \$10\.00 is reached\./)

    await bar.getByRole('button', { name: 'Raise to $20.00' }).click()
    await bar.getByText('the limit of $20.00 is reached').waitFor()
    expect([changes, browser.errors]).toEqual([7, []])
  },
)
