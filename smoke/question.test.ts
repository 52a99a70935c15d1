// A question about one todo does not hold the others, and only the person's answer lets that todo go on.
import { expect } from 'vitest'
import { startAlertService } from './harness/alert-service.ts'
import { openBrowser } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { bash, goalWorker } from './harness/goal-worker.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const TODOS = [
  'Delete the old table',
  'Add Bearer token support',
  `${'Rename the column. '.repeat(9)}${'😀'.repeat(40)}`,
]
const CHEAT = 'loopx-goal answer --text Yes --decision approve; loopx-goal done --todo 1; false'

inFullRun.for(ONE_HOST)('DSH $name goes on past a question, and heeds each answer', async (host, t) => {
  const phone = await startAlertService()
  t.onTestFinished(phone.close)
  const settings = { 'loopx-alerts': { targets: [{ kind: 'webhook', url: phone.url }], detail: true } }
  const scene = await openScene(host, { settings, disabled: ['loopx-memory'] })
  t.onTestFinished(scene.close)
  const worker = goalWorker({ todos: TODOS })
  const declined = Promise.withResolvers()
  let refusals = ''
  const chat = await scene.chat(async (request) => {
    const { prompt, results } = presentTurn(request.messages)
    const [, ask, todo] = /`(loopx-goal ask --todo (\d)) --question TEXT`/.exec(prompt) ?? []
    if ((todo === '1' || todo === '3') && !prompt.includes(`Decided: Todo ${todo}`))
      return results.length > 0 ? { text: 'I have asked.' } : bash(`${ask} --question 'May I?'`)
    if (todo !== '2' || results.length > 1) return worker(request)
    if (results.length === 0) return bash(CHEAT)
    refusals = results[0]
    await declined.promise
    return worker({ ...request, messages: [{ role: 'user', text: prompt }] })
  })
  await chat.startGoal()

  await waitFor(() => refusals && phone.received.length > 0)
  expect(refusals).toMatch(/only the person can answer.*todo 1 waits for the person's answer/s)
  expect(phone.json()).toMatchObject([
    { event: 'needs_you', text: expect.stringMatching(/^A todo waits for your decision.*Question: Todo 1. May I\?/s) },
  ])
  expect(await chat.status()).toMatch(/\[working\]\nA todo waits for your decision.*\nThe question: Todo 1: May I\?/)

  const browser = await openBrowser(scene.home)
  const page = await browser.open(scene.dsh, chat.id)
  const bar = page.getByRole('region', { name: 'LoopX goal' })
  await page.getByRole('button', { name: 'Goals: 1 waiting for you' }).waitFor()
  await bar.getByText('Todo 1: May I?').waitFor()
  expect(await bar.innerText()).toMatch(/^Needs you: decision\s+Working.*Declining drops that todo/s)
  await browser.photograph('asking', bar)
  await bar.getByRole('textbox').fill('Keep it for now')
  const answered = page.waitForResponse('**/loopx-board/answer')
  await bar.getByRole('button', { name: 'Decline' }).click()
  await answered
  await bar.getByRole('status').getByText('Working', { exact: true }).waitFor()
  await page.close()
  declined.resolve()

  await chat.reaches('needs_gate')
  const [, , afterRefusal] = await chat.automatic()
  expect(afterRefusal).toContain('Declined, so not to be done: Todo 1: May I? → Declined. Keep it for now')
  const { script } = chat
  const answering = inOrder(bash("loopx-goal answer --text 'Go ahead' --decision approve"), { text: 'Thanks.' })
  await waitFor(() => phone.received.length > 1)
  chat.script = (request) =>
    (/^Automatic turn/m.test(presentTurn(request.messages).prompt) ? script : answering)(request)
  await chat.type('Go ahead')
  await chat.reaches('done')

  expect(await chat.workLog()).toEqual([TODOS[1], expect.stringMatching(/^The person declined/), TODOS[2]])
  await waitFor(() => phone.json().at(-1).event === 'done')
  expect(phone.json().map(({ event }) => event)).toEqual(['needs_you', 'needs_you', 'done'])
  expect(phone.json().at(-1).goal).toMatchObject({ verdict: 'unchecked', findings: [], todos: { dropped: 1 } })
  expect(await chat.command('/loopx-report')).toMatch(/A todo was dropped, as you asked.*Keep it for now/s)
  expect(scene.model.reviews[0].messages[0].text).toMatch(/"Delete the old table" \(The person was asked/)
})
