import { afterEach, expect, test, vi } from 'vitest'
import { apply } from '../../src/rows/observer.ts'
import { observerConfig } from '../../src/wire/observer/config.ts'
import { IDENTITY, observerEnv } from './kit.ts'

const identity = (changes) => ({ RUN_IDENTITY_JSON: JSON.stringify({ ...IDENTITY, ...changes }) })

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

async function start(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  const hooks = []
  await apply({ on: (name) => hooks.push(name), effect() {} })
  return { hooks, said: printed.mock.calls.flat() }
}

test('with no variable, or blank ones, the row hooks nothing and says nothing', async () => {
  expect(await start({})).toEqual({ hooks: [], said: [] })
  expect(await start(observerEnv({ GOAL_ID: '', SESSION_ID: ' ', RUN_IDENTITY_JSON: '""' }))).toEqual({
    hooks: [],
    said: [],
  })
})

test('a whole configuration hooks the three session events', async () => {
  const hooks = ['session/created', 'session/event', 'session/disposed']
  expect(await start(observerEnv())).toEqual({ hooks, said: [] })
})

test.each([
  [{ GOAL_ID: undefined }, 'GOAL_ID is not set'],
  [{ GOAL_ID: '../planted' }, 'GOAL_ID is not an id'],
  [{ SESSION_ID: 'sk-planted0123456789' }, 'SESSION_ID looks like a credential'],
  [{ RUN_IDENTITY_JSON: '{worker_id:planted}' }, 'RUN_IDENTITY_JSON is not a JSON object'],
  [{ RUN_IDENTITY_JSON: '[]' }, 'RUN_IDENTITY_JSON is not a JSON object'],
  [identity({ task_id: undefined, tools_id: undefined }), 'RUN_IDENTITY_JSON lacks task_id, tools_id'],
  [identity({ planted: 'x' }), 'RUN_IDENTITY_JSON may hold only'],
  [identity({ model_id: 'org/planted' }), 'RUN_IDENTITY_JSON has a field, model_id, that is not an id'],
  [identity({ budget_id: 5 }), 'RUN_IDENTITY_JSON has a field, budget_id, that is not an id'],
  [{ LEDGER_DIR: 'planted/here' }, 'LEDGER_DIR is not a full path'],
  [{ BUFFER_BOUND: '0' }, 'BUFFER_BOUND is not a whole number'],
  [{ BUFFER_BOUND: '65537' }, 'BUFFER_BOUND is not a whole number'],
  [{ GOAL_ID: '', BUFFER_BOUND: '1.5' }, 'GOAL_ID is not set. LOOPX_DSH_SHADOW_OBSERVER_BUFFER_BOUND is not'],
])('%j leaves the row off and names the variable, not its value', async (changes, fault) => {
  const { hooks, said } = await start(observerEnv(changes))
  expect(hooks).toEqual([])
  expect(said).toEqual([expect.stringContaining(`LOOPX_DSH_SHADOW_OBSERVER_${fault}`)])
  expect(said[0]).not.toContain('planted')
})

test('values may be padded, quoted or come from a file with a BOM and CRLF', () => {
  const typed = observerEnv({
    GOAL_ID: ' "demo"\r',
    RUN_IDENTITY_JSON: `'\uFEFF${JSON.stringify(IDENTITY, null, 2).replaceAll('\n', '\r\n')}'`,
    BUFFER_BOUND: '256 ',
  })
  expect(observerConfig(typed)).toEqual(observerConfig(observerEnv()))
  for (const dir of ['~/账本', 'C:\\My ledgers', '\\\\server\\share']) {
    expect(observerConfig(observerEnv({ LEDGER_DIR: `"${dir}"` })).ledgerDir).toBe(dir)
  }
})
