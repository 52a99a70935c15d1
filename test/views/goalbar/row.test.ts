import { expect, test } from 'vitest'
import { describeBar } from '../../../src/views/goalbar/row.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { BarView } from '../../../src/wire/goalbar/wire.ts'
import { REASONS } from '../../../src/wire/reasons/table.ts'

const row = (reason, { active = true, done = 1, ...more } = {}) =>
  describeBar({
    goal: { goalId: 'g', agentId: 'a', done, total: 3, active },
    status: { reason, until: 5, attempt: 2 },
    activated: true,
    ...more,
  })

test.each([
  ['working', { running: 'goal' }, 'working', 'pause'],
  ['waiting_quota', {}, 'waiting_quota', 'pause'],
  ['no_progress', {}, 'no_progress', 'start'],
  ['retrying', { active: false }, 'paused', 'start'],
  ['working', { active: false, running: 'goal' }, 'pausing', undefined],
  ['needs_approval', { active: false, running: 'goal' }, 'needs_approval', undefined],
  ['paused', {}, 'deciding', 'pause'],
  ['paused', { active: false, acting: 'start' }, 'starting', undefined],
  ['no_goal', {}, 'stopped', 'start'],
  ['done', { done: 3 }, 'done', undefined],
  ['reopened', {}, 'reopened', 'start'],
  ['paused', { active: false, running: 'chat' }, 'paused', undefined],
  ['driver_off', { done: 3 }, 'done', undefined],
])('the reason %s with %j shows %s and offers %s', (reason, situation, state, action) => {
  expect(row(reason, situation)).toMatchObject({ state, action })
})

test("every one of the gate's reasons makes a row that the wire accepts", () => {
  expect(REASONS.filter((reason) => !BarView.safeParse(row(reason)).success)).toEqual([])
})

test('a countdown is shown only with the reason that it belongs to', () => {
  expect(row('retrying')).toMatchObject({ until: 5, attempt: 2 })
  expect(row('retrying', { active: false })).toMatchObject({ until: undefined, attempt: undefined })
})

test('a folder where LoopX cannot record work is named beside the state', () => {
  const folderProblem = new Failure('git_origin_missing', '', '')
  expect(row('working', { folderProblem })).toMatchObject({ state: 'working', problem: 'git_origin_missing' })
})

test('a long night sends its latest entries, and counts all of them', () => {
  const entries = Array.from({ length: 500 }, (_, time) => ({ time, code: 'turn' }))
  const { timeline, totals } = BarView.parse(row('working', { record: { timeline: entries, time: { waitedMs: 7 } } }))
  expect(timeline).toHaveLength(100)
  expect(timeline.at(-1)).toEqual({ time: 499, code: 'turn' })
  expect(totals).toMatchObject({ turns: 500, waitedMs: 7 })
})

test('an outage on the turn that was to make the goal has a row, though there is no goal yet', () => {
  const status = { reason: 'retrying', cause: 'rate_limit', until: 5 }
  expect(row('retrying', { goal: undefined, status, settingUp: true })).toMatchObject({
    state: 'retrying',
    cause: 'rate_limit',
    until: 5,
  })
  expect(row('retrying', { goal: undefined, status })).toBeNull()
})

test('an empty balance offers Pause while it is probed, and Start once the probes have given up', () => {
  expect(row('needs_balance').action).toBe('pause')
  expect(row('needs_balance', { status: { reason: 'needs_balance' } }).action).toBe('start')
})
