import { expect, test } from 'vitest'
import { resolveBinding } from '../../../src/platform/loopx/binding.ts'
import { altered, pair, recorded, replay } from './recorded.ts'

test.each([
  ['bound', { status: 'bound', ...pair }],
  ['missing', { status: 'missing' }],
  ['ambiguous', { status: 'ambiguous' }],
])('a %s binding', async (name, binding) => {
  expect(await resolveBinding(replay(recorded(`binding-${name}`)), 'session-1')).toEqual(binding)
})

test('an id that LoopX rejects is a refusal, not a missing binding', async () => {
  await expect(resolveBinding(replay(recorded('binding-invalid')), 'not a thread')).rejects.toMatchObject({
    code: 'loopx_refused',
    message: expect.stringContaining('thread_agent_binding_invalid_request'),
  })
})

test('a goal may have a Chinese name', async () => {
  const project = replay(altered('binding-bound', { goal_id: '我的 目标' }))
  expect(await resolveBinding(project, 'session-1')).toMatchObject({ goalId: '我的 目标' })
})

test.each([
  { thread_id: 'session-2' },
  { host_surface: 'codex' },
  { schema_version: 'v9' },
  { goal_id: '../other' },
  { goal_id: '..' },
  { goal_id: 'two\nlines' },
  { goal_id: null },
  { agent_id: '--execute' },
])('a binding with %j is not believed', async (change) => {
  const project = replay(altered('binding-bound', change))
  await expect(resolveBinding(project, 'session-1')).rejects.toMatchObject({ code: 'loopx_invalid_reply' })
})
