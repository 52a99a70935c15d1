import { expect, test } from 'vitest'
import { askAdmission, heartbeatText } from '../../../src/platform/loopx/admission.ts'
import { altered, pair, recorded, replay } from './recorded.ts'

const MINUTE = 60_000
const LOCAL = 'scheduler_hint.cold_path_detail.local_scheduler'
const plan = { delaysMs: [30 * MINUTE, 60 * MINUTE, 120 * MINUTE], limit: 3, resetToken: expect.stringMatching(/\w/) }
const quota = { spent: 1, allowed: 1, windowHours: 1, raised: { allowed: 2, compute: 0.04 } }
const holds = [
  ['stopped', { run: false, why: 'paused' }],
  ['throttled', { run: false, why: 'quota', plan, quota }],
  ['no-quota', { run: false, why: 'quota', quota: { ...quota, allowed: 0 } }],
  ['gate', { run: false, why: 'gate', plan }],
]

/** Each recording used its own name as the turn id. */
const ask = (name, changes = {}) => askAdmission(replay(altered(`admission-${name}`, changes)), pair, name)

test.each([
  ['eligible', { run: true, gate: false }],
  ['last-todo', { run: true, gate: false }],
  ['unsettled', { run: true, gate: false }],
  ['done', { run: false, why: 'done' }],
  ...holds,
])('%s', async (name, admission) => {
  expect(await ask(name)).toEqual(admission)
})

test.each(holds)('%s holds after a cut turn, though LoopX says run', async (name, admission) => {
  expect(recorded(`admission-${name}-unsettled`)[0].reply).toMatchObject({ should_run: true, state: 'eligible' })
  expect(await ask(`${name}-unsettled`)).toEqual(admission)
})

test('a settled turn id admits nothing and leads to a prompt new look', async () => {
  const admission = await askAdmission(replay(recorded('admission-settled')), pair, 'eligible')
  expect(admission).toMatchObject({ run: false, why: 'schedule', plan: { delaysMs: [1000] } })
})

test('work that LoopX allows beside an open gate runs', async () => {
  expect(await ask('gate', { should_run: true })).toMatchObject({ run: true, gate: true })
})

test('a recovery that LoopX gave up on needs a person', async () => {
  const admission = await ask('unsettled', { 'unsettled_host_turn_recovery.state': 'attention_required' })
  expect(admission).toMatchObject({ run: false, why: 'attention' })
})

test('an unknown hold is a wait if it has a schedule, and otherwise needs a person', async () => {
  const unknown = { state: 'novel', 'quota.state': 'novel' }
  expect(await ask('throttled', unknown)).toEqual({ run: false, why: 'schedule', plan })
  expect(await ask('throttled', { ...unknown, scheduler_hint: null })).toEqual({ run: false, why: 'attention' })
})

test.each([
  [{ example_progression_minutes: [0.0001, 1e9] }, [1000, 24 * 60 * MINUTE]],
  [{ example_progression_minutes: [1, 30], recheck_after_seconds: 90 }, [MINUTE, 90_000]],
  [{ example_progression_minutes: [], recommended_interval_minutes: 7 }, [7 * MINUTE]],
  [{ example_progression_minutes: [-1], recommended_interval_minutes: 'soon' }, [5 * MINUTE]],
])('the schedule %j gives %j', async (local, delaysMs) => {
  expect((await ask('throttled', { [LOCAL]: local })).plan.delaysMs).toEqual(delaysMs)
})

test('a schedule may have no end', async () => {
  const admission = await ask('throttled', { 'scheduler_hint.unchanged_poll.limits.local_scheduler': null })
  expect(admission.plan.limit).toBeNull()
})

test('an agent that is not registered is refused', async () => {
  const asked = askAdmission(replay(recorded('admission-stranger')), { ...pair, agentId: 'stranger' }, 'stranger')
  await expect(asked).rejects.toMatchObject({ code: 'loopx_refused' })
})

test.each([
  { goal_id: 'other' },
  { mode: 'status' },
  { should_run: 'true' },
  { 'agent_identity.agent_id': 'other' },
  { 'agent_identity.registered': false },
  { 'heartbeat_receipt.turn_instance_id': 'other' },
  { heartbeat_receipt: undefined },
  { quota: undefined },
])('a "run" with %j is not believed', async (change) => {
  await expect(ask('eligible', change)).rejects.toMatchObject({ code: 'loopx_invalid_reply' })
})

const askHeartbeat = (changes) => heartbeatText(replay(altered('heartbeat', changes)), pair, 'eligible')

test("LoopX's text is passed on unchanged", async () => {
  expect(await askHeartbeat({})).toBe(recorded('heartbeat')[0].reply.task_body)
})

test.each(['$LOOPX_TURN = "eligible"\r\n', "$env:LOOPX_TURN='eligible'", 'Set `LOOPX_TURN=eligible`; go on.'])(
  'the turn may be assigned as %j',
  async (task_body) => {
    expect(await askHeartbeat({ task_body })).toBe(task_body)
  },
)

test.each([
  ['no text', { task_body: '' }],
  ['no turn', { task_body: 'Work.' }],
  ['a longer id', { task_body: 'LOOPX_TURN=eligible-2' }],
  ['two turns', { task_body: 'LOOPX_TURN=eligible\nLOOPX_TURN=other' }],
  ['too much text', { task_body: `LOOPX_TURN=eligible\n${'x'.repeat(32_000)}` }],
  ['another goal', { goal_id: 'other' }],
  ['another agent', { agent_id: 'other' }],
  ['another turn', { turn_instance_id: 'other' }],
  ['an unknown schema', { schema_version: 'v9' }],
])('a heartbeat with %s is not believed', async (_, change) => {
  await expect(askHeartbeat(change)).rejects.toMatchObject({ code: 'loopx_invalid_reply' })
})
