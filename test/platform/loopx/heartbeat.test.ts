import { expect, test } from 'vitest'
import { heartbeatText } from '../../../src/platform/loopx/heartbeat.ts'
import { altered, pair, recorded, replay } from './recorded.ts'

const ask = (changes) => heartbeatText(replay(altered('heartbeat', changes)), pair, 'eligible')

test("LoopX's text is passed on unchanged", async () => {
  expect(await ask({})).toBe(recorded('heartbeat')[0].reply.task_body)
})

test.each(['$LOOPX_TURN = "eligible"\r\n', "$env:LOOPX_TURN='eligible'", 'Set `LOOPX_TURN=eligible`; go on.'])(
  'the turn may be assigned as %j',
  async (task_body) => {
    expect(await ask({ task_body })).toBe(task_body)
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
  await expect(ask(change)).rejects.toMatchObject({ code: 'loopx_invalid_reply' })
})
