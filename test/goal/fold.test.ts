import { expect, test } from 'vitest'
import { fold } from '../../src/goal/fold.ts'
import { unborn } from '../../src/goal/goal.ts'
import { outagesIn, recordOf } from '../../src/goal/record.ts'

const born = fold(unborn('session-1', 4), [
  { type: 'born', at: 1, goalId: 'g', project: '/p', folder: '/p', startedAt: 1 },
  { type: 'bound', at: 1, loopx: { goalId: 'g', agentId: 'a', cwd: '/p' } },
])
const inState = (reason, more = {}) => fold(born, [{ type: 'state', at: 1, reason, ...more }])

test.for([
  ['working', {}, 'todos', [100, 0]],
  ['running_check', {}, 'todos', [100, 0]],
  ['retrying', {}, 'todos', [0, 100]],
  ['needs_balance', { until: 5 }, 'todos', [0, 100]],
  ['paused', {}, 'todos', [0, 0]],
  ['working', {}, 'opened', [0, 100]],
  ['waiting_quota', {}, 'opened', [0, 100]],
  ['done', {}, 'opened', [0, 0]],
])('time in %s %j, up to an event %s, is worked and waited as %j', ([reason, more, type, spent]) => {
  const { time } = fold(inState(reason, more), [{ type, at: 101 }])
  expect([time.workedMs, time.waitedMs]).toEqual(spent)
})

test('a state keeps its beginning through a decision that ends in it again', () => {
  const after = (reason) => fold(inState('needs_gate'), [{ type: 'state', at: 3, reason }]).state
  expect([after('needs_gate'), after('working')]).toEqual([
    { reason: 'needs_gate', since: 1 },
    { reason: 'working', since: 3 },
  ])
})

test('a goal that no DSH holds is not working', () => {
  const reasons = ['working', 'pausing', 'retrying', 'done'].map(
    (reason) => recordOf(inState(reason), 'asleep').state.reason,
  )
  expect(reasons).toEqual(['interrupted', 'paused', 'retrying', 'done'])
  expect(recordOf(inState('working'), 'elsewhere').state.reason).toBe('working')
})

const LATER = [
  { type: 'check', command: 'true', by: 'person' },
  { type: 'budget', limits: { tokens: 1 } },
  { type: 'bound', loopx: { goalId: 'other', agentId: 'a', cwd: '/p' } },
  { type: 'paused', reason: 'paused' },
  { type: 'revived' },
  { type: 'state', reason: 'working' },
  { type: 'happened', code: 'turn' },
  { type: 'ended', how: 'cancelled', seq: 9 },
  { type: 'spent', time: 3, provider: 'p', model: 'm' },
  { type: 'verdict', result: { outcome: 'passed', time: 3 }, seq: 9 },
].map((change) => ({ ...change, at: 3 }))

test.for(['done', 'cancelled', 'replaced'])('nothing changes a goal that is %s, and only a done one reopens', (how) => {
  const ended = fold(born, [{ type: 'ended', at: 2, how, seq: 8 }])
  expect(fold(ended, LATER)).toEqual(ended)
  expect(fold(ended, [{ type: 'reopened', at: 3, seq: 9 }]).phase).toBe(how === 'done' ? 'active' : 'ended')
})

test('folding leaves the goal that it began with as it was, and passes over what a later release wrote', () => {
  const before = structuredClone(born)
  fold(born, [...LATER, { type: 'turn', at: 3, start: { seq: 5, time: 3 }, to: 4 }])
  expect(born).toEqual(before)
  const unknown = [
    { type: 'unheard_of' },
    { type: 'state', reason: 'unheard_of' },
    { type: 'happened', code: 'unheard_of' },
  ]
  expect(
    fold(
      born,
      unknown.map((change) => ({ ...change, at: 1 })),
    ),
  ).toEqual(before)
})

test('failed tries in a row are one outage, which ends as the try that worked begins', () => {
  const codes = [
    'turn',
    'retrying',
    'resumed',
    'restarted',
    'retrying',
    'resumed',
    'todo_done',
    'turn',
    'needs_balance',
  ]
  const timeline = codes.map((code, time) => ({ time, code, cause: { 4: 'overload', 8: 'balance' }[time] }))
  expect(outagesIn(timeline)).toEqual([
    { from: 1, to: 5, cause: 'overload' },
    { from: 8, cause: 'balance' },
  ])
})
