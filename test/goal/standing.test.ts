import { expect, test } from 'vitest'
import { fold } from '../../src/goal/fold.ts'
import { unborn } from '../../src/goal/goal.ts'
import { recordOf } from '../../src/goal/record.ts'
import { changesFor } from '../../src/goal/undone-todos.ts'

const EMPTY = { findings: [], notes: [], checklist: [] }
const judged = (type, time, { outcome = 'passed', ...proof } = {}) => ({
  type,
  seq: 9,
  result: { outcome, time },
  proof: outcome === 'failed' ? undefined : { ...EMPTY, ...proof },
})
const followUp = (stage) => ({ type: 'follow_up', stage })
const undone = { type: 'undone', notice: '', todos: 'none' }

/** Event number n happens at time 10 n, and the verdict at 35. */
function standingAfter(later, { verdict = judged('verdict', 35), whereabouts = 'here' } = {}) {
  const changes = [
    { type: 'born', goalId: 'g', project: '/p', folder: '/p', startedAt: 1 },
    { type: 'defaults', budget: {}, prices: {} },
    { type: 'check', command: 'npm test', by: 'person' },
    verdict,
    { type: 'ended', how: 'done', seq: 9 },
    ...later,
  ]
  const goal = fold(
    unborn('s', 0),
    changes.map((change, index) => ({ ...change, at: 10 * (index + 1) })),
  )
  const { verdict: name, findings, notes, account, acceptedAt, state } = recordOf(goal, whereabouts)
  expect(account.checked).toBe(name === 'checked')
  const kinds = [...findings, ...notes].map(({ kind }) => kind)
  return [name, ...kinds, ...(acceptedAt ? ['accepted'] : []), ...(state.reason === 'done' ? [] : [state.reason])].join(
    ' ',
  )
}

test.each([
  [{}, 'checked'],
  [{ notes: [{ kind: 'agent_wrote_tests' }] }, 'checked agent_wrote_tests'],
  [{ notes: [{ kind: 'no_test_counted' }] }, 'unchecked no_test_counted'],
  [{ outcome: 'unchecked' }, 'unchecked'],
  [{ outcome: 'unchecked', findings: [{ kind: 'nothing_changed' }] }, 'needs_look nothing_changed'],
])('the proof %j gives %s', (proof, expected) => {
  expect(standingAfter([], { verdict: judged('verdict', 35, proof) })).toBe(expected)
})

test("an earlier release's pass stands, with a note", () => {
  expect(standingAfter([], { verdict: { ...judged('verdict', 35), proof: undefined } })).toBe('checked exit_code_only')
})

test.each([
  [[undone], 'needs_look undone_since'],
  [[followUp('begun'), followUp('harmless')], 'checked'],
  [[followUp('begun'), followUp('changed'), followUp('begun'), followUp('harmless')], 'needs_look changed_since'],
  [[followUp('begun'), { type: 'opened', process: 'next' }], 'needs_look changed_since'],
  [[undone, judged('rechecked', 65)], 'checked'],
  [[undone, judged('rechecked', 65, { outcome: 'failed' })], 'not_done check_failed'],
  [
    [judged('rechecked', 55, { outcome: 'failed' }), { type: 'todos_added', open: false, done: 1, total: 1 }],
    'not_done check_failed',
  ],
  [[undone, { type: 'accepted' }], 'needs_look undone_since accepted'],
  [[{ type: 'accepted' }, undone], 'needs_look undone_since'],
  [[{ type: 'accepted' }, judged('rechecked', 65)], 'checked'],
  [[{ type: 'reopened', seq: 20 }], 'not_done deciding'],
])('after %j it is %s', (later, expected) => {
  expect(standingAfter(later)).toBe(expected)
})

test('a follow-up turn whose end nobody has heard of may have changed files', () => {
  expect(standingAfter([followUp('begun')], { whereabouts: 'asleep' })).toBe('needs_look changed_since')
})

test('an undo adds each todo of its turns again, once, and a redo closes those alone', () => {
  const pair = { goalId: 'g', agentId: 'loopx-goal' }
  const todo = (number, text, state, completedAt) => ({ id: `t${number}${state}`, number, text, state, completedAt })
  const undos = [
    { at: 9000, todos: { since: 4500 } },
    { at: 9500, todos: 'none' },
    { at: 9600, todos: 'redo' },
    { at: 9700, todos: 'redo' },
  ]
  const changes = (index, todos) =>
    changesFor(undos, index, pair, todos).map((args) => args.find((arg) => /^--(text|todo-id)=/.test(arg)))
  const plan = [
    todo(1, 'one', 'done', 3000),
    todo(2, 'two', 'done', 4000),
    todo(3, 'three', 'dropped', 8000),
    todo(4, 'four', 'open'),
  ]
  const withCopy = [...plan, todo(2, '(again after undo 1) two', 'open')]

  expect([changes(0, plan), changes(0, withCopy)]).toEqual([['--text=2. (again after undo 1) two'], []])
  expect([changes(2, withCopy), changes(3, withCopy)]).toEqual([[], ['--todo-id=t2open']])
})
