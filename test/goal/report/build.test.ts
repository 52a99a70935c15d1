// With real git and the real redactor.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { buildReport, readCommits } from '../../../src/goal/report/build.ts'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { goalIn } from './goal-project.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`

test("files are counted for the goal's turns alone, net, and also once the project is gone", async () => {
  const { project, record, put, turnWriting } = goalIn({ both: '1\n2\n3\n', gone: 'x\n', mine: 'a\n' })
  await turnWriting({ both: '1\ntwo\n3\n', gone: null, scratch: 'x\n', 'a\t"b"\n中.bin': Buffer.from([0, 1]) })
  put({ mine: 'a\nb\n', both: '0\n1\ntwo\n3\n' })
  await turnWriting({})
  await turnWriting({ both: '0\n1\ntwo\n3\n4\n5\n', scratch: null })
  rmSync(project, { recursive: true })
  const { changes, problems, plan } = await buildReport(record, { runtime: createRuntime() })

  expect(changes.files).toEqual([
    { path: 'both', kind: 'changed', lines: { added: 3, removed: 1 } },
    { path: 'gone', kind: 'deleted', lines: { added: 0, removed: 1 } },
    { path: 'a\t"b"\n中.bin', kind: 'added' },
  ])
  expect(changes.turns.map(({ number, files }) => [number, files])).toEqual([
    [1, 4],
    [3, 2],
  ])
  expect([plan, problems]).toEqual([undefined, [expect.stringContaining('[runtime_missing]')]])
})

test('every text of the project is redacted, or else left out', async () => {
  const { record, turnWriting } = goalIn({ a: '' })
  await turnWriting({ [`${KEY}.txt`]: 'x' })
  const todos = [{ text: `Use ${KEY}`, state: 'done', note: `API_KEY=${KEY}` }]
  const plan = async () => ({ todos, questions: [{ id: 'q', text: `Is ${KEY} right?`, open: false, answer: KEY }] })
  const runtime = createRuntime()
  const report = await buildReport(record, { runtime, plan })
  const failing = { ...runtime, python: () => Promise.reject(new Error('gone')) }
  const withheld = await buildReport(record, { runtime: failing, plan })

  expect(JSON.stringify([report, withheld])).not.toContain(KEY)
  expect([report.plan.todos[0].text, report.changes.files.length]).toEqual([expect.stringMatching(/^Use \S/), 1])
  expect([withheld.plan, withheld.problems]).toEqual([undefined, [expect.stringContaining('[redaction_failed]')]])
})

test("the agent's commits are those made during its turns, from a subfolder and a linked worktree too", async () => {
  const { project } = goalIn({ 'app/a': '' })
  const env = { GIT_CONFIG_GLOBAL: '/dev/null' }
  const git = (cwd, second, ...args) =>
    execa('git', ['-c', 'user.name=x', '-c', 'user.email=x@example.invalid', ...args], {
      cwd,
      env: { ...env, GIT_COMMITTER_DATE: `@${1_700_000_000 + second} +0800` },
    })
  const commit = (cwd, second, ...args) => git(cwd, second, 'commit', '--allow-empty', '-m', ...args)
  await git(project, 0, 'init')
  await commit(project, 0, 'Before')
  await commit(project, 10, 'Draft')
  await commit(project, 11, '修好: it', '--amend')
  await commit(project, 25, 'Between turns')
  await commit(project, 30, 'Second')
  await git(project, 31, 'worktree', 'add', '../linked')
  await commit(join(project, '../linked'), 32, 'Linked')
  const turns = [
    [10.5, 20],
    [30, 40],
  ]
    .map((span) => span.map((second) => (1_700_000_000 + second) * 1000))
    .map(([from, to]) => ({ from, to }))
  const subjects = async (folder) =>
    (await readCommits({ project: join(project, folder), turns })).map(({ subject }) => subject)

  expect([await subjects('app'), await subjects('../linked')]).toEqual([['修好: it', 'Second'], ['Linked']])
})
