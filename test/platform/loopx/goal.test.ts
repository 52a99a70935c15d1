import { expect, test } from 'vitest'
import { readActive, readTodos, resolveBinding, setActive } from '../../../src/platform/loopx/goal.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { altered, pair, recorded, replay } from './recorded.ts'

const fault = (code) => new Failure(code, 'A fault.', 'A cure.')

test.each([
  ['one-done', 'demo', { done: 1, total: 4 }],
  ['all-done', 'demo', { done: 4, total: 4 }],
  ['none', 'second', { done: 0, total: 0 }],
  ['deferred', 'second', { done: 0, total: 1 }],
])('todos: %s', async (name, goalId, counts) => {
  expect(await readTodos(replay(recorded(`todos-${name}`)), { ...pair, goalId })).toEqual(counts)
})

test.each([
  { 'agent_todos.done_count': 5 },
  { 'agent_todos.deferred_count': 2 },
  { 'agent_todos.total_count': '4' },
  { 'todo_list_projection.counts_cover_full_match': false },
  { goal_id: 'other' },
])('counts with %j are not believed', async (change) => {
  const project = replay(altered('todos-one-done', change))
  await expect(readTodos(project, pair)).rejects.toMatchObject({ code: 'loopx_invalid_reply' })
})

test('reading whether a goal is active executes nothing', async () => {
  const project = replay([...recorded('active-yes'), ...recorded('active-no')])
  expect([await readActive(project, 'demo'), await readActive(project, 'demo')]).toEqual([true, false])
  expect(project.calls.flatMap(({ args }) => args)).not.toContain('--execute')
})

test.each([
  ['set-stopped', false],
  ['set-active', true],
])('%s runs once', async (name, active) => {
  const project = replay(recorded(name))
  await setActive(project, 'demo', active)
  expect(project.calls).toHaveLength(1)
})

test('a goal that does not exist cannot be stopped', async () => {
  const stopped = setActive(replay(recorded('refused-stop')), 'other', false)
  await expect(stopped).rejects.toMatchObject({ code: 'loopx_refused' })
})

test.each([
  ['a timeout', [fault('timed_out')], 'operation_result_unknown'],
  ['a kill', [fault('spawn_failed')], 'operation_result_unknown'],
  ['a crash', [{ exitCode: 1 }], 'operation_result_unknown'],
  ['exit 2 that is no usage error', [{ exitCode: 2 }], 'operation_result_unknown'],
  ['no readback', altered('set-stopped', { 'readback.verified': false }), 'operation_result_unknown'],
  ['the wrong state', altered('set-stopped', { after_state: 'active' }), 'operation_result_unknown'],
  ['half a write', altered('set-stopped', { ok: false, partial_write: true }), 'operation_result_unknown'],
  ['a missing runtime', [fault('runtime_missing')], 'runtime_missing'],
])('a stop that meets %s is not repeated', async (_, answers, code) => {
  const project = replay(answers)
  await expect(setActive(project, 'demo', false)).rejects.toMatchObject({ code })
  expect(project.calls).toHaveLength(1)
})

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
