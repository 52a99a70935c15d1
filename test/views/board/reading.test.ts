import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { recordOf } from '../../../src/goal/record.ts'
import { GoalStore } from '../../../src/goal/store.ts'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { stateFolder } from '../../../src/platform/system/dsh-home.ts'
import { listGoals, liveReports, readOutput } from '../../../src/views/board/readings.ts'
import { CALLS } from '../../../src/wire/board/wire.ts'
import { goalIn } from '../../goal/report/goal-project.ts'
import { accountWith, needsLook, recordWith, storeGoal } from '../../goal/samples.ts'
import { write } from '../../platform/runtime/scratch.ts'

test('200 goals are listed from our own files by urgency, with those of 0.2.0 and without archived ones', async () => {
  goalIn({})
  const reasons = ['done', 'paused', 'retrying', 'working', 'stuck']
  for (let n = 0; n < 200; n += 1) {
    const state = { type: 'state', reason: reasons[n % 5], failure: 'in /projects/parser' }
    storeGoal({ sessionId: `s${n}`, startedAt: n + 1 }, { type: 'defaults', budget: {}, prices: {} }, state)
  }
  const progress = { judgedSeq: 1, idleTurns: 0, done: 1, total: 3, files: '' }
  write(
    join(stateFolder(), 'journal', 'old.json'),
    JSON.stringify({ marks: { progress }, entries: [{ time: 1, code: 'paused' }] }),
  )
  const listed = listGoals(await new GoalStore().all((goal) => recordOf(goal, 'here')), (id) => id === 's199')
  const { value } = CALLS.list[1].parse({ cursor: '0'.repeat(16), value: listed })

  expect([...new Set(value.map(({ state }) => state.reason))]).toEqual(reasons.toReversed())
  expect([value.length, value[0].sessionId]).toEqual([200, 's194'])
  expect(value.filter(({ goal }) => !goal).map(({ sessionId }) => sessionId)).toEqual(['old'])
  expect(JSON.stringify(value)).not.toContain('/projects')
})

test('a goal that needs a look is listed before one that runs, until it is accepted', () => {
  const found = { isEarlier: false, ...needsLook({ kind: 'flaky' }) }
  const records = [
    recordWith({ sessionId: 'accepted', ...found, acceptedAt: 5 }),
    recordWith({ sessionId: 'running', state: { reason: 'working' }, verdict: 'not_done' }),
    recordWith({ sessionId: 'unseen', ...found }),
  ]
  expect(listGoals(records, () => false).map(({ sessionId }) => sessionId)).toEqual(['unseen', 'running', 'accepted'])
})

test('the queue is listed in its order, with every copy that takes disk and no goal that was discarded', () => {
  const goal = (sessionId, reason, more) =>
    recordWith({ sessionId, state: { reason }, branch: { name: 'b', original: '/p' }, turns: [{ to: 1 }], ...more })
  const queued = (id, reason, queue) => goal(id, reason, { phase: 'queued', turns: [], queue })
  const records = [
    queued('second', 'queued', { order: 2 }),
    queued('first', 'queue_budget', { order: 1 }),
    goal('retrying', 'retrying', { phase: 'active', queue: { order: 3 } }),
    queued('failed', 'setup_failed', { order: 4, setup: { exitCode: 3, output: 'No', outputFile: '/file' } }),
    goal('discarded', 'discarded'),
    goal('archived', 'done'),
    goal('archived with a copy', 'done', { branch: { name: 'b', original: '/p', bytes: 9 } }),
  ]
  const listed = listGoals(records, (id) => id.startsWith('archived'))
  expect(listed.map((each) => [each.sessionId, each.lacksConversation, each.queued])).toEqual([
    ['failed', true, { setup: { exitCode: 3, output: 'No' } }],
    ['retrying', undefined, undefined],
    ['first', true, { order: 1 }],
    ['second', true, { order: 2 }],
    ['archived with a copy', true, undefined],
  ])
})

test("a run's whole output is read by the run's name, and is null where there is none", async () => {
  const { project, put } = goalIn({})
  put({ old: 'not ok 二\n' })
  const [result, withOldTests] = ['gone', 'old'].map((name) => ({ outputFile: join(project, name) }))
  const record = recordWith({ account: accountWith({ check: { result, withOldTests } }) })
  const outputs = await Promise.all(['start', 'end', 'old_tests'].map((run) => readOutput(record, run)))
  expect(outputs).toEqual([null, null, 'not ok 二\n'])
})

test('a report that is asked for again starts no process until a turn has run', async () => {
  const { record, turnWriting } = goalIn({ a: '1\n' })
  await turnWriting({ a: '2\n' })
  const runtime = createRuntime()
  const python = vi.spyOn(runtime, 'python')
  const reportOf = liveReports(runtime)
  await reportOf(record)
  const started = python.mock.calls.length
  await reportOf(record)
  expect([started > 0, python.mock.calls.length]).toEqual([true, started])

  await turnWriting({ b: '1\n' })
  expect((await reportOf(record)).changes.files).toHaveLength(2)
})
