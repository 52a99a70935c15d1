// What a goal does when its provider fails, on DSH's own adapter and on the one that gateways use.
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect } from 'vitest'
import { inFullRun, inFullRunUnless } from './harness/cases.ts'
import { goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { asksForSummary, summaryOf, todoBegunBy } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const worker = goalWorker({ todos: 1 })
const failure = (status, message, type) => ({ status, body: { error: { message, type } } })
const OUTAGE_LIMIT_MS = 10_000

describe.each(ONE_HOST.flatMap((host) => ['deepseek', 'gateway'].map((adapter) => ({ host, adapter }))))(
  'DSH $host.name, adapter $adapter',
  ({ host, adapter }) => {
    let scene = null
    beforeAll(async () => {
      const settings = { 'loopx-autoresume': { initialDelayMs: 0, outageLimitMs: OUTAGE_LIMIT_MS } }
      scene = await openScene(host, { adapter, settings })
    })
    afterAll(() => scene?.close())

    // providers.test.ts tells the failures apart on both adapters in every run.
    inFullRunUnless(adapter === 'deepseek')(
      'each failure is named and paced by its cause, and Start tries again at once',
      async () => {
        const failures = [failure(429, 'Slow down.'), failure(402, 'Payment is due.')]
        const empty400 = { status: 400, body: '' }
        // The gateway adapter of 0.1.0-rc.8 takes that reply for a full context, and DSH then asks for a summary.
        const chat = await scene.chat((request) =>
          asksForSummary(request) ? empty400 : (isGoalTurn(request) && failures.shift()) || worker(request),
        )
        const bar = goalBar(scene.dsh, chat.id)
        const minutesLeft = ({ until }) => (until - Date.now()) / 60_000
        /** Presses Start, and resolves with the row once the provider has given these replies. */
        async function startAgainst(replies, state) {
          failures.push(...replies)
          expect((await bar.start()).outcome).toBe('applied')
          await waitFor(() => failures.length === 0)
          return bar.reaches(state)
        }
        await chat.startGoal()
        const unpaid = await bar.reaches('needs_balance')
        expect(unpaid).toMatchObject({ cause: 'balance', offersRetry: true })
        expect(minutesLeft(unpaid)).toBeLessThanOrEqual(5)

        const window = await startAgainst(
          [failure(403, 'Usage limit reached for this window. It refills in one hour.', 'permission_error')],
          'retrying',
        )
        expect(minutesLeft(window)).toBeGreaterThan(55)
        expect(await chat.status()).toMatch(/^The plan's usage window is spent.*\[retrying\]/)
        expect(await startAgainst(Array(4).fill(empty400), 'turn_failed')).toMatchObject({
          cause: 'unknown',
          action: 'start',
        })
        expect(
          await startAgainst(
            [{ text: '', finish: host.kind === 'wheel' && adapter === 'deepseek' ? 'refusal' : 'content_filter' }],
            'turn_failed',
          ),
        ).toMatchObject({ cause: 'refusal' })
        await startAgainst([failure(401, 'That key is unknown.')], 'needs_credentials')
        await startAgainst([], 'done')
      },
    )

    inFullRun(
      'a full context is compacted, however the overflow is sent and though the first summary fails',
      async () => {
        const overflows = [
          failure(400, "This model's maximum context length is 1000 tokens."),
          failure(500, 'The prompt exceeds the context window.', 'exceed_context_size_error'),
        ]
        const summaries = [failure(503, 'Service unavailable.')]
        const twoTodos = goalWorker({ todos: 2, work: 'seq 2000' })
        let full = overflows.shift()
        const chat = await scene.chat((request) => {
          if (!asksForSummary(request)) return (isGoalTurn(request) && full) || fillsWithEachTodo(request)
          if (summaries.length === 0) full = undefined
          return summaries.shift() ?? summaryOf(chat.cwd)
        })
        function fillsWithEachTodo(request) {
          if (todoBegunBy(request)) full = overflows.shift()
          return twoTodos(request)
        }
        await chat.startGoal()
        await chat.reaches('done')

        expect(await chat.workLog()).toEqual(['Step 1', 'Step 2'])
        expect((await chat.events()).filter(({ type }) => type === 'compaction/summary')).toHaveLength(2)
      },
    )

    if (adapter === 'deepseek')
      inFullRun('time asleep does not count towards the limit on an outage', async () => {
        const failures = [{ status: 503, headers: { 'retry-after': '5' } }, { status: 503 }]
        const chat = await scene.chat((request) => (isGoalTurn(request) && failures.shift()) || worker(request))
        await chat.startGoal()
        await chat.reaches('retrying')
        process.kill(scene.dsh.pid, 'SIGSTOP')
        await sleep(OUTAGE_LIMIT_MS + 1000).finally(() => process.kill(scene.dsh.pid, 'SIGCONT'))
        await chat.reaches('done')
        expect(failures).toEqual([])
      })
  },
)

inFullRun.for(ONE_HOST)(
  'on DSH $name a goal moves to a fallback model, and back for the person and on recovery',
  async (host, t) => {
    const FALLBACK = 'deepseek-v4-pro'
    const settings = {
      'loopx-autoresume': { initialDelayMs: 0, fallbackModels: ['nobody/none', FALLBACK], fallbackAfterMs: 1 },
    }
    const scene = await openScene(host, { settings })
    t.onTestFinished(scene.close)
    const fourTodos = goalWorker({ todos: 4 })
    const answered = []
    let isDown = true
    const chat = await scene.chat(async (request) => {
      const onFallback = request.raw.model === FALLBACK
      const reply = fourTodos(request)
      if (isDown && !onFallback && isGoalTurn(request) && reply.text !== 'Noted.') return { status: 503 }
      const about = todoBegunBy(request) ?? reply.text
      answered.push(`${about} ${onFallback ? 'fallback' : 'own'}`)
      if (about === 'Step 2') await chat.type('How is it going?')
      if (about === 'Step 3') {
        isDown = false
        await scene.dsh.turn(bystander.id, 'Hello')
      }
      return { ...reply, usage: { input: onFallback ? 1e5 : 1, cached: 0, output: 1 } }
    })
    const bystander = await scene.chat(() => ({ text: 'Hello.' }))
    await chat.startGoal()
    await chat.reaches('done')

    expect(answered.slice(1)).toEqual([
      'Step 1 fallback',
      'Step 2 fallback',
      'Noted. own',
      'Step 3 fallback',
      'Step 4 own',
      'Finished: Step 4 own',
    ])
    expect((await chat.codes()).filter((code) => code.endsWith('_model'))).toEqual([
      'fallback_model',
      'own_model',
      'fallback_model',
      'own_model',
    ])
    expect(bystander.requests[0].raw.model).toBe(chat.requests[0].raw.model)
    // Three requests of 100,000 tokens, at the fallback's price or half of it.
    expect((await goalBar(scene.dsh, chat.id).reaches('done')).account.spend.usd).toBeGreaterThanOrEqual(0.3 * 0.66)
  },
)
