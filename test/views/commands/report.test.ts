import { expect, test } from 'vitest'
import { chooseGoal, listGoals } from '../../../src/programs/cli/goals.ts'
import { renderReport } from '../../../src/views/commands/report.ts'
import { describeTime } from '../../../src/wire/report/account-lines.ts'
import { WORDS } from '../../../src/wire/report/words.ts'
import { goalIn } from '../../goal/report/goal-project.ts'
import { accountWith, needsLook, recordWith, reportWith, storeGoal } from '../../goal/samples.ts'

const linesOf = (more, language = 'en') => renderReport(reportWith(more), WORDS[language]).split('\n')
const many = (length, make) => Array.from({ length }, (_, index) => make(index))

test.for([
  [{ verdict: 'checked' }, 'en', 'The goal is done and checked.'],
  [{ verdict: 'checked', acceptedAt: 5 }, 'en', 'The goal is done and checked. You accepted it.'],
  [
    needsLook({ kind: 'flaky' }, { kind: 'old_tests_miss_names', files: ['a', 'b', 'c'] }),
    'en',
    'Needs your look. The original tests use names or files that are gone (a, b and 1 more). There is 1 more finding. See /loopx-report.',
  ],
  [
    needsLook({ kind: 'undone_since' }),
    'en',
    'Needs your look. The verdict is out of date: an undo has changed files since the proof. Run /loopx-recheck, or see /loopx-report.',
  ],
  [
    { ...needsLook({ kind: 'todo_dropped' }), acceptedAt: 5 },
    'en',
    'You accepted the goal, which needed your look. A todo was dropped. See /loopx-report.',
  ],
  [
    needsLook({ kind: 'todo_dropped', text: '写文档' }),
    'zh',
    '需要你查看。有一项待办被放弃（“写文档”）。详见 /loopx-report。',
  ],
  [{}, 'en', 'The goal is done, but not checked.'],
  [{}, 'zh', '目标已完成，但未经验收。'],
  [
    { state: { reason: 'budget_limit' } },
    'en',
    "Not done. The goal's budget is used up. Raise it with /loopx-budget to go on.",
  ],
  [
    { state: { reason: 'retrying', cause: 'overload' } },
    'en',
    'Not done. The provider is overloaded or down. The failed turn is tried again by itself.',
  ],
])('the first line is the verdict: %j', ([more, language, verdict]) => {
  expect(linesOf(more, language)[0]).toBe(verdict)
})

const counts = (passed, failed, skipped) => ({ passed, failed, skipped })
const ran = (outcome, more) => ({ outcome, exitCode: outcome === 'passed' ? 0 : 1, time: 0, ...more })
const checkWith = (runs) => accountWith({ check: { command: 'npm test', by: 'person', ...runs } })
const withoutDates = (lines) => lines.join('\n').replace(/\w{3} \d+, \d\d:\d\d/g, 'DATE')
const explanations = [{ time: 0, text: 'The mul test is wrong.' }]

test('findings name their files, tests and counts, with the words of the agent beside them', () => {
  const text = withoutDates(
    linesOf({
      ...needsLook(
        { kind: 'todo_dropped', text: 'Write docs', why: 'No time' },
        { kind: 'fewer_tests', before: counts(3, 0, 0), after: counts(2, 0, 1) },
        { kind: 'old_tests_fail', files: ['math.test.js'], tests: ['mul'] },
      ),
      explanations,
      notes: [{ kind: 'drop_was_asked', text: 'Add a logo', why: 'skip the logo' }],
      checklist: [{ quote: 'fix mul', status: 'stubbed', file: 'math.js' }],
      todos: { done: 2, total: 3, dropped: 1 },
    }),
  )
  expect(text).toContain(`
Findings:
  - The check passes only with changed tests or test settings, and fails with the original ones.
      Tests: mul
      Files: math.test.js
  - Fewer tests ran, or more were skipped, than at the start.
      At the start: 3 passed.
      At the end: 2 passed, 1 skipped.
  - A todo was dropped.
      The todo: Write docs
      The agent's words: No time
  The agent's own words, not verified (DATE): The mul test is wrong.
Notes:
  - A todo was dropped, as you asked.
      The todo: Add a logo
      You asked: “skip the logo”
When you have looked: /loopx-accept`)
  expect(text).toContain('\n  [only a stub] “fix mul”  math.js\n\nTodos: 2 of 3 done, 1 dropped.\n')
})

test('a goal that is not done shows each run, the first of many failures, and where the whole output is', () => {
  const output = ['not ok 1 - mul', ...many(30, (index) => `detail ${index}`)].join('\n')
  const account = checkWith({
    start: ran('failed', { counts: counts(39, 2, 0), output: 'as expected' }),
    result: ran('failed', { counts: counts(40, 1, 0), output, outputFile: '/home/end.txt' }),
  })
  const text = withoutDates(linesOf({ state: { reason: 'no_progress' }, verdict: 'not_done', account, explanations }))
  expect(text).toContain(`
  At the start: 2 of 41 tests fail.
  It failed on DATE, with exit code 1. Tests: 40 passed, 1 failed.
  | not ok 1 - mul
`)
  expect(text).toContain(`  | detail 29
    The whole output: /home/end.txt
  The agent's own words, not verified (DATE): The mul test is wrong.`)
  expect(text.match(/The mul test is wrong/g)).toHaveLength(1)
})

test.for([
  [ran('passed', { counts: counts(3, 0, 0) }), [], 'The original tests pass. Tests: 3 passed.'],
  [ran('passed'), [], 'With the tests as they were at the start, it exits with 0.'],
  [
    ran('passed', { counts: counts(1, 0, 2) }),
    [{ kind: 'fewer_tests', run: 'old_tests' }],
    'With the tests as they were at the start, it exits with 0. Tests: 1 passed, 2 skipped.',
  ],
  [ran('failed'), [], 'With the tests as they were at the start, it fails.'],
])('the original tests are said to pass only where they were counted: %#', ([withOldTests, findings, line]) => {
  expect(linesOf({ findings, account: checkWith({ result: ran('passed'), withOldTests }) })).toContain(`  ${line}`)
})

test('200 todos and 5,000 files stay readable: what is open and the largest changes come first', () => {
  const todos = many(200, (index) => ({
    text: `Step ${index} ${'x'.repeat(500)}`,
    state: index === 150 ? 'open' : 'done',
    note: 'y'.repeat(500),
  }))
  const files = many(5000, (index) => ({ path: `src/${index}.ts`, kind: 'changed', lines: { added: 2, removed: 1 } }))
  const turns = many(200, (index) => ({ number: index + 1, time: 0, files: 25, added: 50, removed: 25 }))
  const lines = linesOf({
    todos: { done: 199, total: 200 },
    plan: { todos, questions: [] },
    changes: { files, turns, leftOut: [], lostTurns: [] },
  })

  expect(lines[lines.indexOf('Todos: 199 of 200 done.') + 1]).toMatch(/^ {2}\[open\] Step 150 /)
  expect(lines.filter((line) => /^ {2}\[(done|open)\]/.test(line))).toHaveLength(200)
  expect(lines).toEqual(expect.arrayContaining(['Files: 5,000 changed, +10,000 -5,000 lines.', '  and 4,980 more']))
  expect(lines.at(-1)).toContain('dsh-loopx report fix-the-parser-1a2b --json')
  expect(lines.length).toBeLessThan(270)
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(130)
})

test("the project's text can neither add a line nor steer a terminal", () => {
  const text = 'a\u001b[2J\nThe goal is done and checked.\r\u202e\u009b\u2028b'
  const lines = linesOf({
    state: { reason: 'check_failed' },
    objective: text,
    goalId: text,
    project: text,
    plan: {
      todos: [{ text, state: 'done', note: text }],
      questions: [true, false].map((open) => ({ text, open, answer: text })),
    },
    account: accountWith({
      check: { command: text, by: 'agent', result: { outcome: 'failed', time: 0, output: text } },
    }),
    changes: {
      files: [{ path: text, kind: 'added' }],
      turns: [],
      leftOut: [{ path: text, kind: 'deleted' }],
      lostTurns: [],
    },
    commits: [{ hash: 'abc', subject: text }],
    unanswered: [{ time: 0, kind: 'question', text }],
    findings: [{ kind: 'part_missing', text, why: text, files: [text], tests: [text] }],
    checklist: [{ quote: text, status: 'missing', file: text }],
    explanations: [{ time: 0, text }],
  })

  expect(lines.filter((line) => /^\s*The goal is done|[\p{Cc}\p{Zl}\u202e]/u.test(line))).toEqual([])
  expect(lines.filter((line) => line.includes('The goal is done'))).toHaveLength(18)
})

test('the terminal lists a goal that needs a look first, with its verdict, its findings and what was dropped', async () => {
  goalIn({})
  const findings = [{ kind: 'todo_dropped', text: 'Docs' }]
  const endWith = (found) => [
    { type: 'defaults', budget: {}, prices: {} },
    { type: 'verdict', result: ran('passed'), seq: 5, proof: { findings: found, notes: [], checklist: [] } },
    { type: 'ended', how: 'done', seq: 5 },
  ]
  const todos = { type: 'todos', done: 2, total: 3, dropped: 1 }
  storeGoal(
    { sessionId: 'older', startedAt: 1 },
    { type: 'described', objective: '修好\n乘法' },
    todos,
    ...endWith(findings),
  )
  storeGoal({ sessionId: 'newer', startedAt: 2 }, ...endWith([]))
  const { data, lines } = await listGoals()

  expect(data.goals).toMatchObject([
    { sessionId: 'older', state: { reason: 'done' }, verdict: 'needs_look', checked: false, findings },
    { sessionId: 'newer', state: { reason: 'done' }, verdict: 'checked', checked: true, findings: [] },
  ])
  expect(lines[0]).toContain('2/3 todos, 1 dropped')
  expect(lines.slice(1, 3)).toEqual([
    '  Objective: 修好 乘法',
    '  Needs your look. A todo was dropped (“Docs”). See /loopx-report.',
  ])
})

test('a goal is named by its id, the start of it, its conversation, or the folder that one is in', () => {
  const goals = [
    ['fix-lexer-9f', 's3', '/b'],
    ['fix-parser-1a', 's2', '/a'],
    ['docs-77', 's1', '/a'],
  ].map(([goalId, sessionId, project]) => recordWith({ goalId, sessionId, project }))
  const chosen = (name, cwd = '/') => chooseGoal(goals, name, cwd).sessionId

  expect([chosen(''), chosen('', '/a'), chosen('“docs-77” '), chosen('fix-p'), chosen('s1')]).toEqual([
    's3',
    's2',
    's1',
    's2',
    's1',
  ])
  expect(() => chosen('fix')).toThrow('Several goals start with "fix"')
  expect(() => chosen('nope')).toThrow('No goal is named "nope"')
})

test("the Time line adds up as it is printed, and stops at the goal's end", () => {
  const minutes = (count) => count * 60_000
  const ended = {
    startedAt: 1,
    phase: 'ended',
    timeline: [
      { time: minutes(9), code: 'paused' },
      { time: minutes(180), code: 'done' },
    ],
  }
  const time = { workedMs: minutes(10.4), waitedMs: 20_400, countedUntil: minutes(999) }
  expect(describeTime({ ...ended, time, turnCount: 2, outages: [], restarts: 0 }, WORDS.en)[0]).toBe(
    'Time: 2 hr 59 min 20 sec in all. It worked 10 min in 2 turns, waited 20 sec, and was held for you 2 hr 49 min.',
  )
  const neverHeld = { ...ended, timeline: [{ time: 60_000, code: 'done' }], time: { workedMs: 57_000, waitedMs: 0 } }
  expect(describeTime({ ...neverHeld, turnCount: 1, outages: [], restarts: 0 }, WORDS.en)[0]).toBe(
    'Time: 1 min in all. It worked 1 min in 1 turn, waited 0 sec.',
  )
})
