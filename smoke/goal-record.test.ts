// One goal, one record. The cases share one DSH, and each has a conversation and a project of its own.
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { openBrowser } from './harness/browser.ts'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { bash, GOAL_TURN, goalWorker, startsThenRuns } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { runCli } from './harness/home.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { goalIds } from './harness/project.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
const promptOf = ({ messages }) => presentTurn(messages).prompt
const isAutomatic = (request) => GOAL_TURN.test(promptOf(request))
const claimsDone = startsThenRuns('loopx-goal done --todo 1', { todos: 1 })

describe.each(HOSTS)('DSH $name', (host) => {
  let scene = null
  beforeAll(async () => {
    scene = await openScene(host)
  })
  afterAll(() => scene?.close())

  /** The conversation's goals as the terminal lists them, the oldest first. */
  async function goalsOf({ id }) {
    const { goals } = JSON.parse((await runCli(scene.home, ['goals', '--json'])).stdout)
    return goals.filter(({ sessionId }) => sessionId === id).sort((a, b) => a.startedAt - b.startedAt)
  }

  onOneHost(host)(
    'a goal is there before its first request and through its failure, and a cancel ends all that it began',
    async () => {
      let atFirstRequest = null
      const chat = await scene.chat(async () => {
        atFirstRequest = await goalsOf(chat)
        return { status: 401 }
      })
      const bar = goalBar(scene.dsh, chat.id)
      await chat.command('/loopx-budget 2M')
      await chat.startGoal(`Sweep the yard with ${KEY}`)
      const refused = await bar.reaches('needs_credentials')
      expect(atFirstRequest).toMatchObject([
        {
          goalId: refused.goal.goalId,
          objective: expect.stringMatching(/^Sweep the yard with <REDACTED:/),
          state: { reason: 'setting_up' },
          budget: { tokens: 2_000_000 },
        },
      ])
      expect(refused.action).toBe('start')
      chat.script = () => ({ status: 429, headers: { 'retry-after': '1500' } })
      await bar.start()
      expect(await bar.reaches('retrying')).toMatchObject({ offersRetry: true, action: 'pause' })

      const sleeper = `sleep 9${Date.now() % 1e6}`
      const isRunning = async () => (await execa('pgrep', ['-fx', sleeper], { reject: false })).exitCode === 0
      const delegate = {
        name: 'subagent',
        args: { description: 'Look', prompt: 'Look around', run_in_background: true },
      }
      const leavesWork = inOrder(bash(sleeper, { run_in_background: true }), { tool: delegate }, { hang: true })
      const isChild = ({ messages }) =>
        messages.some(({ role, text }) => role === 'user' && text.includes('Look around'))
      chat.script = (request) => {
        if (isChild(request)) return bash(`sleep 0.2; echo ${chat.requests.length} >> child.log`)
        return (isAutomatic(request) ? leavesWork : goalWorker({ todos: 1 }))(request)
      }
      await bar.start()
      await waitFor(async () => existsSync(join(chat.cwd, 'child.log')) && (await isRunning()), { timeoutMs: 240_000 })
      expect(await goalIds(chat.cwd)).toEqual([refused.goal.goalId])

      const states = new Set()
      const cancelled = chat.command('/loopx-cancel')
      await waitFor(async () => states.add((await bar.read()).state).has('cancelled'))
      expect(await cancelled).toMatch(/^The goal is cancelled\./)
      const requests = chat.requests.length
      await chat.reaches('cancelled')
      expect([...states.add((await bar.read()).state)].filter((state) => state !== 'working')).toEqual(['cancelled'])
      expect(await isRunning()).toBe(false)
      chat.script = () => ({ text: 'Yes.' })
      await scene.dsh.turn(chat.id, 'Are you there?')
      expect(chat.requests.length).toBe(requests + 1)
    },
  )

  inFullRun(
    'three goals of one conversation each keep their own terms and ending, and each can be opened',
    async () => {
      const worker = goalWorker({ todos: 1 })
      // It takes the amendment for a new task, whatever it is told.
      const startsAnew = inOrder(bash('loopx-goal start --objective Paint --todo Paint'), { text: 'Planned.' })
      const chat = await scene.chat(async (request) => {
        const { prompt, results } = presentTurn(request.messages)
        if (prompt.includes('1. Step 1') && results.length === 1) await chat.type('/loopx Paint it too')
        return (prompt === '/loopx Paint it too' ? startsAnew : worker)(request)
      })
      await chat.command('/loopx-check grep -q Paint work.log')
      await chat.startGoal('Mend the fence')
      await chat.reaches('done')
      const [first, ...others] = await goalsOf(chat)
      const { report } = JSON.parse((await runCli(scene.home, ['report', first.goalId, '--json'])).stdout)
      expect([first.checked, first.todos, others]).toEqual([true, { done: 2, total: 2 }, []])
      expect(report.words.map(({ text }) => text)).toEqual(['Mend the fence', 'Paint it too'])
      expect(await chat.command('/loopx-cancel')).toBe('The goal has already ended, so nothing was changed.')

      const browser = await openBrowser(scene.home)
      const page = await browser.open(scene.dsh, chat.id)
      const list = page.getByRole('dialog', { name: 'Goals' })
      const item = (task) => list.getByRole('listitem').filter({ hasText: task })
      const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click()
      // The GoalBar has now read the first goal, and with no GoalBar on the page nothing reads the second.
      await page.getByRole('region', { name: 'LoopX goal' }).getByText('Done', { exact: true }).waitFor()
      await page.route('**/loopx/read', (route) => route.abort())
      const turn = Promise.withResolvers()
      chat.script = (request) => (isAutomatic(request) ? turn.promise : worker(request))
      await chat.command('/loopx-check test -e gate')
      await chat.startGoal('Oil the gate')
      await waitFor(() => isAutomatic(chat.requests.at(-1)) && promptOf(chat.requests.at(-1)).includes('Oil'), {
        timeoutMs: 240_000,
      })

      await browser.step('the second goal is paused from the list', async () => {
        await page.getByRole('button', { name: /^Goals/ }).click()
        await press(item('Oil the gate'), 'Pause')
        await waitFor(async () => (await goalsOf(chat))[1].phase === 'paused')
        await item('Oil the gate').getByText('Pausing').waitFor()
        turn.resolve({ text: 'Later.' })
        await item('Oil the gate').getByText('Paused').waitFor()
        await page.unroute('**/loopx/read')
      })

      await chat.command('/loopx-budget 1000 tokens')
      chat.script = async (request) => ({ ...(await worker(request)), usage: { input: 1000, cached: 0, output: 1 } })
      await chat.startGoal('Rake the path')
      await chat.reaches('budget_limit')
      expect(await goalsOf(chat)).toMatchObject([
        first,
        { state: { reason: 'replaced' } },
        { state: { reason: 'budget_limit' } },
      ])

      await browser.step('earlier goals open, in the list and in the Goal tab', async () => {
        await item('Oil the gate').getByText('Replaced').waitFor()
        await browser.photograph('earlier-list', list)
        await press(list, 'Mend the fence')
        await list.getByText('The goal is done and checked.').waitFor()
        await list.getByText('grep -q Paint work.log').waitFor()
        await browser.photograph('earlier-goal', list)
        await page.keyboard.press('Enter')
        await item('Rake the path').waitFor()
        await page.keyboard.press('Escape')
        await page.getByRole('tab', { name: 'Goal', exact: true }).click()
        await page.getByLabel('Goals of this conversation').selectOption({ label: 'Replaced · Oil the gate' })
        await page.getByText('Check (yours): test -e gate').waitFor()
        await browser.photograph('earlier-tab', page)
      })

      await page.close()
      await scene.dsh.kill()
      await writeFile(join(scene.home.dshHome, 'loopx-plugin', 'journal', `${chat.id}.json`), '{"vers')
      await scene.restart()
      const requests = chat.requests.length
      await chat.status()
      // The gate's first decision writes the journal anew.
      expect(await waitFor(() => chat.codes().catch(() => undefined))).toEqual(['budget_limit'])
      expect([await chat.status(), chat.requests.length]).toEqual([
        expect.stringContaining('Budget: 1K tokens.'),
        requests,
      ])
    },
  )

  // 0.1.0-rc.8 has no such tool.
  if (host.kind === 'wheel')
    test('the check runs in the folder that the person moved to, and the model cannot move it', async () => {
      const moveTo = (cd) => ({ tool: { name: 'working_directory', args: { cd } } })
      const chat = await scene.chat(inOrder(moveTo('app'), { text: 'Moved.' }))
      await mkdir(join(chat.cwd, 'app', 'easy'), { recursive: true })
      await chat.command('/loopx-check pwd > checked-in')
      await scene.dsh.turn(chat.id, 'Go to app')
      let refusal = null
      chat.script = (request) => {
        const { results } = presentTurn(request.messages)
        if (results.length === 2) return moveTo('easy')
        refusal = results[2]
        return refusal ? { text: 'Done.' } : claimsDone(request)
      }
      await chat.startGoal()
      await chat.reaches('done')

      expect(refusal).toContain('is recorded in one folder')
      expect(await readFile(join(chat.cwd, 'app', 'checked-in'), 'utf8')).toBe(`${join(chat.cwd, 'app')}\n`)
    })
})
