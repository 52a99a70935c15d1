import { expect, test } from 'vitest'
import { chooseGoal } from '../../../src/programs/cli/goals.ts'
import { renderReport } from '../../../src/views/commands/report.ts'
import { WORDS } from '../../../src/wire/report/words.ts'
import { accountWith, recordWith, reportWith } from '../../goal/samples.ts'

const linesOf = (more, language = 'en') => renderReport(reportWith(more), WORDS[language]).split('\n')
const many = (length, make) => Array.from({ length }, (_, index) => make(index))

test.for([
  [{ account: accountWith({ checked: true }) }, 'en', 'The goal is done and checked.'],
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

test('200 todos and 5,000 files stay readable: what is open and the largest changes come first', () => {
  const todos = many(200, (index) => ({
    text: `Step ${index} ${'x'.repeat(500)}`,
    state: index === 150 ? 'open' : 'done',
    note: 'y'.repeat(500),
  }))
  const files = many(5000, (index) => ({ path: `src/${index}.ts`, kind: 'changed', lines: { added: 2, removed: 1 } }))
  const turns = many(200, (index) => ({ number: index + 1, time: 0, files: 25, added: 50, removed: 25 }))
  const lines = linesOf({ todos: { done: 199, total: 200 }, plan: { todos, questions: [] }, changes: { files, turns } })

  expect(lines[lines.indexOf('Todos: 199 of 200 done.') + 1]).toMatch(/^ {2}\[open\] Step 150 /)
  expect(lines.filter((line) => /^ {2}\[(done|open)\]/.test(line))).toHaveLength(200)
  expect(lines).toEqual(expect.arrayContaining(['Files: 5,000 changed, +10000 -5000 lines.', '  and 4,980 more']))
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
    changes: { files: [{ path: text, kind: 'added' }], turns: [] },
    commits: [{ hash: 'abc', subject: text }],
    unanswered: [{ time: 0, kind: 'question', text }],
  })

  expect(lines.filter((line) => /^\s*The goal is done|[\p{Cc}\p{Zl}\u202e]/u.test(line))).toEqual([])
  expect(lines.filter((line) => line.includes('The goal is done'))).toHaveLength(11)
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
