import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { recordOf } from '../../../src/goal/record.ts'
import { GoalStore } from '../../../src/goal/store.ts'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { stateFolder } from '../../../src/platform/system/dsh-home.ts'
import { listGoals, liveReports, readDiff, readOutput } from '../../../src/views/board/readings.ts'
import { CALLS } from '../../../src/wire/board/wire.ts'
import { goalIn } from '../../goal/report/goal-project.ts'
import { accountWith, needsLook, recordWith, storeGoal } from '../../goal/samples.ts'
import { write } from '../../platform/runtime/scratch.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`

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

test("a run's whole output is read by the run's name, and is null where there is none", async () => {
  const { project, put } = goalIn({})
  put({ old: 'not ok 二\n' })
  const [result, withOldTests] = ['gone', 'old'].map((name) => ({ outputFile: join(project, name) }))
  const record = recordWith({ account: accountWith({ check: { result, withOldTests } }) })
  const outputs = await Promise.all(['start', 'end', 'old_tests'].map((run) => readOutput(record, run)))
  expect(outputs).toEqual([null, null, 'not ok 二\n'])
})

test("a diff has the goal's own hunks of that one file, redacted, and is left out when it is too large", async () => {
  const { record, put, turnWriting } = goalIn({ '*.txt': 'one\n', 'other.txt': 'a\n' })
  await turnWriting({ '*.txt': `one\n二 ${KEY}\n`, 'other.txt': 'b\n', big: 'a line\n'.repeat(50_000) })
  put({ '*.txt': 'mine\n' })
  const diffOf = (path) => readDiff(record, path, createRuntime())

  const diff = await diffOf('*.txt')
  expect(diff).toMatch(/^@@ -1 \+1,2 @@\n one\n\+二 \S+\n$/)
  expect(diff).not.toContain(KEY)
  expect([await diffOf('big'), await diffOf('absent')]).toEqual([null, ''])
})

test.each([
  'password=sunshine',
  'requirepass sunshine',
  'localhost:5432:app:bob:sunshine',
  'password: |\n  sunshine-moon',
  'kind: Secret\nstringData:\n  db: sunshine',
  'machine example.com\r\nlogin bob\r\npassword sunshine\r',
])('the signs of a diff do not hide %j from the redactor, whether it is added, removed or near', async (secret) => {
  const text = `${secret}\n`
  const { record, turnWriting } = goalIn({ added: 'x\n', removed: text, near: text })
  await turnWriting({ added: text, removed: 'x\n', near: `${text}x\n` })

  for (const path of ['added', 'removed', 'near']) {
    const diff = await readDiff(record, path, createRuntime())
    expect(diff).toMatch(/^[-+]x$/m)
    expect(diff).not.toContain('sunshine')
  }
})

test("a hunk's heading quotes no line from above, where git would cut a secret short", async () => {
  const above = `password=sunshine\n${'  indented\n'.repeat(5)}`
  const { record, turnWriting } = goalIn({ file: above })
  await turnWriting({ file: `${above}x\n` })

  expect(await readDiff(record, 'file', createRuntime())).toMatch(/^@@ -4,3 \+4,4 @@\n/)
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
