// An untidy night: whoever of the goal made a change, the report lists it and an undo takes it back, and nothing else.
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const isChild = ({ messages }) => !messages.some(({ text }) => text.startsWith('/loopx'))
const tool = (name, args) => ({ tool: { name, args } })

test.for(ONE_HOST)('DSH $name records subagents, jobs, the check and a follow-up as the goal', async (host, t) => {
  const scene = await openScene(host, { disabled: ['loopx-memory'] })
  t.onTestFinished(scene.close)
  const save = (name, text) => writeFile(join(chat.cwd, name), text)
  const worker = goalWorker({ todos: 1 })
  const firstTurn = inOrder(
    tool('write', { file_path: 'by-tool.txt', content: 'tool\n' }),
    bash("sed 's/=/: /' .env > settings.yml; rm .env"),
    bash('until [ -e by-subagent.txt ]; do sleep 0.1; done; sleep 1; echo job > by-job.txt', {
      run_in_background: true,
    }),
    tool('subagent', { description: 'Help', prompt: 'Write a file', run_in_background: true }),
    { text: 'They are at work.' },
  )
  let isFirstTurnOver = false
  const chat = await scene.chat(async (request) => {
    const { results } = presentTurn(request.messages)
    if (isChild(request)) {
      await waitFor(async () => (await chat.codes()).includes('waiting_subagents'))
      isFirstTurnOver = true
      return inOrder(bash('echo subagent > by-subagent.txt'), { text: 'Written.' })(request)
    }
    if (!isGoalTurn(request) || isFirstTurnOver) return worker(request)
    if (results.length === 1) await save('mine.txt', 'Saved while the model thinks.\n')
    return firstTurn(request)
  })
  await save('.env', 'PASSWORD=hunter2\n')
  await save('style.txt', 'untidy\n')
  await chat.command('/loopx-check test -s work.log && echo tidy > style.txt')
  await chat.startGoal()
  await chat.reaches('done')
  chat.script = inOrder(bash('echo more > follow-up.txt'), { text: 'Added.' })
  await scene.dsh.turn(chat.id, 'One more file, please')

  const report = await waitFor(() => chat.command('/loopx-report').then((text) => text.includes('[follow-up]') && text))
  const ofGoal = [
    'by-job.txt',
    'by-subagent.txt',
    'by-tool.txt',
    'follow-up.txt',
    'settings.yml',
    'style.txt',
    'work.log',
  ]
  expect(report.match(/(?<=^ {2})\S+(?= {2}\+\d)/gm).sort()).toEqual(ofGoal)
  expect(report).toContain('\n.env was deleted, and cannot be restored.\n')

  const preview = await chat.command('/loopx-undo')
  expect(preview).toContain('[delete] by-tool.txt')
  expect(preview).toContain('[restore; may be your own edit] style.txt')
  expect(preview).toContain('settings.yml (it may hold the only copy')
  await chat.command('/loopx-undo confirm')
  const left = (await readdir(chat.cwd)).filter((name) => /\.(txt|yml|log)$/.test(name))
  expect([left.sort(), await readFile(join(chat.cwd, 'style.txt'), 'utf8')]).toEqual([
    ['mine.txt', 'settings.yml', 'style.txt'],
    'untidy\n',
  ])
})
