import { expect, test } from 'vitest'
import { askAdmission, heartbeatText } from '../../../src/platform/loopx/admission.ts'
import { readActive, readTodos, resolveBinding, setActive } from '../../../src/platform/loopx/goal.ts'
import { pair, recorded, replay } from './recorded.ts'

const oldest = (name) => replay(recorded(name, '0.5.4'))

test('the oldest accepted release answers every read', async () => {
  expect(await resolveBinding(oldest('binding-missing'), 'session-1')).toEqual({ status: 'missing' })
  expect(await resolveBinding(oldest('binding-bound'), 'session-1')).toEqual({ status: 'bound', ...pair })
  expect(await readActive(oldest('active-yes'), 'demo')).toBe(true)
  expect(await askAdmission(oldest('admission-eligible'), pair, 'eligible')).toMatchObject({ run: true })
  expect(await heartbeatText(oldest('heartbeat'), pair, 'eligible')).toContain('LOOPX_TURN=eligible')
  // Four of ours, and its own onboarding todo.
  expect(await readTodos(oldest('todos-open'), pair)).toEqual({ done: 0, total: 5 })
})

test('a release that rejects --actor-kind is stopped without it', async () => {
  const project = oldest('set-stopped')
  await setActive(project, 'demo', false)
  expect(project.calls.map(({ args }) => args.includes('--actor-kind'))).toEqual([true, false])
})
