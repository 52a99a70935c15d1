import { expect, test } from 'vitest'
import { describeBar } from '../../../src/views/goalbar/row.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { BarView } from '../../../src/wire/goalbar/wire.ts'
import { REASONS } from '../../../src/wire/reasons/table.ts'
import { accountWith, needsLook, recordWith } from '../../goal/samples.ts'

const row = (reason, { phase = 'active', done = 1, record, ...more } = {}) =>
  describeBar({
    record: recordWith({ phase, todos: { done, total: 3 }, ...record }),
    status: { reason, until: 5, attempt: 2 },
    activated: true,
    ...more,
  })

test.each([
  ['setting_up', { phase: 'setting_up', running: true }, 'setting_up', 'pause'],
  ['not_set_up', { phase: 'setting_up' }, 'not_set_up', undefined],
  ['needs_credentials', { phase: 'setting_up' }, 'needs_credentials', 'start'],
  ['check_not_found', { phase: 'setting_up' }, 'check_not_found', 'start'],
  ['working', { running: true }, 'working', 'pause'],
  ['waiting_quota', {}, 'waiting_quota', 'pause'],
  ['no_progress', {}, 'no_progress', 'start'],
  ['paused', { phase: 'paused' }, 'paused', 'start'],
  ['pausing', { phase: 'paused', running: true }, 'pausing', undefined],
  ['needs_approval', { phase: 'paused', running: true }, 'needs_approval', undefined],
  ['paused', { phase: 'paused', acting: 'start' }, 'starting', undefined],
  ['done', { phase: 'ended', done: 3 }, 'done', undefined],
  ['reopened', { phase: 'ended' }, 'reopened', 'start'],
  ['cancelled', { phase: 'ended', running: true }, 'cancelled', undefined],
  ['paused', { phase: 'paused', running: true }, 'paused', undefined],
  ['driver_off', { done: 3 }, 'done', undefined],
])('the reason %s with %j shows %s and offers %s', (reason, situation, state, action) => {
  expect(row(reason, situation)).toMatchObject({ state, action })
})

test("every one of the gate's reasons makes a row that the wire accepts, but for a goal that LoopX has let go", () => {
  expect(REASONS.filter((reason) => !BarView.safeParse(row(reason)).success)).toEqual(['no_goal'])
  expect(row('no_goal')).toBeNull()
})

test('a finding and the check at the start cross the wire without their texts', () => {
  const counts = { passed: 39, failed: 2, skipped: 0 }
  const start = { outcome: 'failed', time: 1, exitCode: 1, counts, output: 'private', outputFile: '/private' }
  const account = accountWith({ check: { command: 'private', by: 'person', start } })
  const settingUp = BarView.parse(row('setting_up', { phase: 'setting_up', record: { account } }))
  const record = { account, ...needsLook({ kind: 'old_tests_fail', files: ['private'] }) }
  const done = BarView.parse(row('done', { phase: 'ended', record }))

  expect(settingUp.start).toEqual({ outcome: 'failed', exitCode: 1, counts })
  expect(done).toMatchObject({ state: 'done', start: undefined, ...needsLook({ kind: 'old_tests_fail' }) })
  expect(JSON.stringify([settingUp, done])).not.toContain('private')
})

test('a countdown is shown only with the reason that it belongs to', () => {
  expect(row('retrying')).toMatchObject({ until: 5, attempt: 2 })
  expect(row('retrying', { acting: 'pause' })).toMatchObject({ until: undefined, attempt: undefined })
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

test('an outage on the turn that sets the goal up offers a retry, and one in a plain chat has no row', () => {
  const status = { reason: 'retrying', cause: 'rate_limit', until: 5 }
  expect(row('retrying', { phase: 'setting_up', status })).toMatchObject({
    state: 'retrying',
    cause: 'rate_limit',
    until: 5,
    offersRetry: true,
  })
  expect(describeBar({ status, activated: false })).toBeNull()
})

test('an empty balance offers Pause while it is probed, and Start once the probes have given up', () => {
  expect(row('needs_balance').action).toBe('pause')
  expect(row('needs_balance', { status: { reason: 'needs_balance' } }).action).toBe('start')
})
