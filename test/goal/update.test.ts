import { expect, test } from 'vitest'
import { outagesIn } from '../../src/goal/outages.ts'
import { countTime, nextState, stateAtRest } from '../../src/goal/update.ts'
import { recordWith } from '../views/report/samples.ts'

const inState = (reason, more = {}) =>
  recordWith({ state: { reason, since: 0, ...more }, time: { workedMs: 0, waitedMs: 0, countedUntil: 0 } })

test.for([
  ['working', {}, 'one', [100, 0], []],
  ['running_check', {}, 'one', [100, 0], []],
  ['retrying', {}, 'one', [0, 100], []],
  ['needs_balance', { until: 5 }, 'one', [0, 100], []],
  ['paused', {}, 'one', [0, 0], []],
  ['working', {}, 'another', [0, 100], ['restarted']],
  ['waiting_quota', {}, 'another', [0, 100], ['restarted']],
  ['done', {}, 'another', [0, 0], []],
])('time in %s %j, counted by process %s, is worked and waited as %j', ([reason, more, writer, spent, codes]) => {
  const { time, timeline } = countTime(inState(reason, more), writer, 100)
  expect([[time.workedMs, time.waitedMs], timeline.map(({ code }) => code)]).toEqual([spent, codes])
})

test('a state keeps its beginning through a decision that ends in it again', () => {
  const held = { reason: 'needs_gate', since: 1 }
  const deciding = nextState(held, { reason: 'deciding' }, 2)
  expect(nextState(deciding, { reason: 'needs_gate' }, 3)).toEqual(held)
  expect(nextState(deciding, { reason: 'working' }, 3)).toEqual({ reason: 'working', since: 3 })
})

test('a goal that no DSH holds is not working', () => {
  const reasons = ['working', 'pausing', 'retrying', 'done'].map((reason) => stateAtRest(inState(reason), false).reason)
  expect(reasons).toEqual(['interrupted', 'paused', 'retrying', 'done'])
  expect(stateAtRest(inState('working'), true).reason).toBe('working')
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
