// One short night: a goal of one todo, whose turn fails with a 429 and is then cut by a crash. It ends checked, with an alert.
import assert from 'node:assert/strict'
import { allowsShortWay } from '../../src/platform/loopx/differences.ts'
import type { startAlertService } from '../harness/alert-service.ts'
import { GOAL_TURN, goalWorker, isGoalTurn } from '../harness/goal-worker.ts'
import { goalBar } from '../harness/goalbar.ts'
import { bootWeb, type Host, type Reply, type SessionEvent, waitFor, wheelhouse } from '../harness/index.ts'
import { ownWayWorker } from '../harness/own-way-worker.ts'
import { type Chat, isPluginMessage, openScene, type Scene } from '../harness/scene.ts'
import { asSemver } from './cells.ts'

type Phone = Awaited<ReturnType<typeof startAlertService>>

const NOTE = 'deploys go through {{the}} 蓝色 gate'

export async function openCell(host: Host, loopx: string, phone: Phone): Promise<Scene> {
  return openScene(host, {
    home: { loopx: 'managed', env: { LOOPX_WHEELHOUSE: await wheelhouse(loopx) } },
    settings: {
      'loopx-autoresume': { initialDelayMs: 300 },
      'loopx-alerts': { targets: [{ kind: 'webhook', url: phone.url }] },
    },
  })
}

export async function night(scene: Scene, loopx: string, phone: Phone): Promise<Chat> {
  const worker = (allowsShortWay(loopx) ? goalWorker : ownWayWorker)({ todos: 1 })
  const faults: Reply[] = [{ status: 429 }, { hang: true }]
  const chat = await scene.chat((request) => (isGoalTurn(request) && faults.shift()) || worker(request))
  await scene.dsh.waitForSkill(chat.id, 'loopx', { timeoutMs: 300_000 })
  const saved = await scene.dsh.command(chat.id, `/remember ${NOTE}`)
  assert.equal(saved?.kind, 'success', saved?.text)

  await chat.command('/loopx-check test -s work.log')
  await chat.startGoal()
  await waitFor(() => faults.length === 0, { timeoutMs: 240_000, what: 'the retry after the 429' })
  assert.ok(chat.requests[0].system.includes(NOTE), 'The note is not in the system prompt.')
  await scene.dsh.kill()
  await scene.restart()
  await chat.reaches('done')

  // LoopX before 1.0.5 adds an onboarding todo of its own.
  const total = loopx.startsWith('0.') ? 2 : 1
  const work = await chat.workLog()
  assert.deepEqual([work.length, work.includes('Step 1')], [total, true], work.join('\n'))
  assert.deepEqual(await chat.loopx.todos(), { done: total, total })
  const [, retry, recovery] = await chat.automatic()
  assert.equal(retry, 'Continue (automatic).', `The retry is not a bare notice. Journal: ${await chat.codes()}`)
  assert.match(recovery, /^Continue/)
  assert.match(recovery, GOAL_TURN)
  assert.deepEqual(chat.requests.at(-1).tools, chat.requests[0].tools)
  assert.ok(chat.requests.at(-1).system.includes(NOTE), 'The note did not survive the restart.')

  const status = (await scene.dsh.command(chat.id, '/loopx-status'))?.text ?? ''
  const dsh = `DSH ${asSemver(scene.home.host.name)},`
  const count = total === 1 ? '1 of 1 todo done' : '2 of 2 todos done'
  for (const part of ['[done]', count, 'resumes 2', dsh, `LoopX ${loopx}.`]) {
    assert.ok(status.includes(part), `/loopx-status lacks "${part}":\n${status}`)
  }
  const { goal, account } = await goalBar(scene.dsh, chat.id).reaches('done')
  assert.deepEqual([goal.done, goal.total, account.checked], [total, total, true])
  await waitFor(() => phone.received.length > 0, { what: 'the alert' })
  assert.deepEqual(
    phone.json().map(({ text }) => text.split('\n')[0]),
    ['The goal is done and checked.'],
  )
  return chat
}

/** The same home under a newer DSH, which upgrades the log that holds the plugin's messages. */
export async function reopen(scene: Scene, chat: Chat, host: Host): Promise<void> {
  const written = await chat.automatic()
  await scene.dsh.stop()
  scene.dsh = await bootWeb({ ...scene.home, host }, scene.boot)

  // Until it is upgraded the log reads as empty, so the new turn is found by its prompt.
  await chat.type('Good morning')
  const isGreeting = ({ type, data }: SessionEvent) =>
    type === 'user/message' && data.content[0].text === 'Good morning'
  const { seq } = await scene.dsh.waitForEvent(chat.id, isGreeting)
  const end = await scene.dsh.waitForEvent(chat.id, 'turn/end', { afterSeq: seq })
  assert.deepEqual(end.data.reason, { kind: 'completed' })
  assert.deepEqual(await chat.automatic(), written)
  const owners = (await chat.events()).filter(isPluginMessage).map(({ data }) => data.source.kind)
  assert.deepEqual(new Set(owners), new Set(['plugin:dsh-loopx-plugin']))
  const sent = chat.requests.at(-1).messages.map(({ text }) => text)
  for (const text of written)
    assert.ok(sent.join('\n').includes(text), 'The model no longer sees an automatic message.')
  await goalBar(scene.dsh, chat.id).reaches('done')
}
