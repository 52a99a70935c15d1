// Goals of several conversations in one folder.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { bootWeb, HOSTS, waitFor } from './harness/index.ts'
import { presentTurn } from './harness/reading.ts'
import { journalCodes, openScene } from './harness/scene.ts'

const reaches = ({ home }, id, code) =>
  waitFor(async () => (await journalCodes(home, id)).at(-1) === code, { what: code, timeoutMs: 240_000 })

inFullRun.for(HOSTS)('on DSH $name, goals in one folder take turns in their order, across a crash', async (host, t) => {
  const scene = await openScene(host, { disabled: ['loopx-memory'] })
  t.onTestFinished(scene.close)
  const taskOf = ({ messages }) => messages.map(({ text }) => /^\/loopx (\w+)$/.exec(text)?.[1]).find(Boolean)
  const worker = (request) => goalWorker({ todos: [taskOf(request)] })(request)
  const first = await scene.chat((request) => (isGoalTurn(request) ? { hang: true } : worker(request)))
  await first.startGoal('First')
  await waitFor(() => first.requests.some(isGoalTurn))

  const later = []
  for (const task of ['Second', 'Third']) {
    const id = await scene.dsh.createSession(first.cwd)
    await scene.dsh.waitForSkill(id)
    await scene.dsh.command(id, `/loopx-check echo ${task} >> checks.log`)
    await scene.dsh.prompt(id, `/loopx ${task}`)
    await reaches(scene, id, 'waiting_folder')
    later.push(id)
  }
  expect((await scene.dsh.command(later[0], '/loopx-status')).text).toContain('/loopx-queue')
  expect(new Set(first.requests.map(taskOf))).toEqual(new Set(['First']))
  expect(existsSync(join(first.cwd, 'checks.log'))).toBe(false)

  // This model pays no heed to the notice, and tries to set the goal up.
  first.script = (request) => (presentTurn(request.messages).results.length > 0 ? { text: 'Noon.' } : worker(request))
  await scene.dsh.turn(later[0], 'What is the time?')
  expect(JSON.stringify(first.requests.at(-1).messages)).toMatch(/do not set it up.*no turn would come/)
  await scene.dsh.kill()
  first.script = worker
  await scene.restart()
  await reaches(scene, later[1], 'done')

  expect(await first.workLog()).toEqual(['First', 'Second', 'Third'])
  expect(readFileSync(join(first.cwd, 'checks.log'), 'utf8')).toBe('Second\nSecond\nThird\nThird\n')
})

inFullRun.for(HOSTS)('a goal waits for that of a second DSH $name, until that one dies', async (host, t) => {
  const scene = await openScene(host, { disabled: ['loopx-memory', 'loopx-autoresume'] })
  t.onTestFinished(scene.close)
  const holder = await scene.chat(() => ({ hang: true }))
  await holder.startGoal('First')
  await waitFor(() => holder.requests.length > 0)
  const other = await bootWeb(scene.home, scene.boot)
  const id = await other.createSession(holder.cwd)
  await other.waitForSkill(id)
  await other.prompt(id, '/loopx Second')
  await reaches(scene, id, 'waiting_folder')
  expect(holder.requests).toHaveLength(1)

  holder.script = goalWorker({ todos: ['Second'] })
  await scene.dsh.kill()
  await reaches(scene, id, 'done')
  expect(await holder.workLog()).toEqual(['Second'])
})
