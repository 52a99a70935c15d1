// What the gate offers to features: checks, events, and a way to end a turn.
import { expect, test, vi } from 'vitest'
import { bootDeciding, bootLoop, settle, typed } from './loop.ts'

test('checks run in their order, the first objection is the state, and withdrawing it lets the turn run', async () => {
  const { gate, driver, heard, conversation } = await bootDeciding()
  const asked = []
  const check = (order, hold) => gate.addCheck({ order, objection: async () => asked.push(order) && hold })
  check(30)
  const withdraw = check(20, { reason: 'turn_limit' })
  check(10)
  await settle()
  await driver.allow('held')
  expect([asked.splice(0), conversation.status.reason]).toEqual([[10, 20], 'turn_limit'])

  withdraw()
  await settle()
  await driver.allow('free')
  expect([asked, heard()]).toEqual([
    [10, 30],
    ['skill', 'free'],
  ])
})

test('a check that throws holds the turn, and one that hangs does not hold the person', async () => {
  const { gate, driver, heard, conversation, type } = await bootDeciding()
  const objection = vi
    .fn()
    .mockRejectedValueOnce(new TypeError('broken'))
    .mockReturnValue(new Promise(() => {}))
  gate.addCheck({ order: 0, objection })
  await settle()
  await driver.allow('first')
  expect(conversation.status).toMatchObject({ reason: 'plugin_fault', until: expect.any(Number) })

  conversation.start()
  await settle()
  await driver.allow('second')
  await type('hello')
  expect([objection.mock.calls.length, heard()]).toEqual([2, ['skill', 'hello']])
})

test('each turn is announced once with whose it is, and so is each change of state', async () => {
  const { gate, driver, type } = await bootDeciding()
  const seen = []
  gate.on('turnStarted', (_conversation, { automatic }) => seen.push(`start ${automatic ?? 'typed'}`))
  gate.on('turnEnded', (_conversation, { ending }) => seen.push(ending.kind))
  gate.on('stateChanged', ({ status }, before) => seen.push(`${before.reason} > ${status.reason}`))
  vi.spyOn(console, 'error').mockImplementation(() => {})
  gate.on('turnStarted', () => JSON.parse('a listener that throws'))
  await driver.allow('todo 1')
  await type('hello')
  await driver.hold({ reason: 'done' })

  const turn = (whose) => ['deciding > working', `start ${whose}`, 'completed', 'working > deciding']
  expect(seen).toEqual([...turn('todo 1'), ...turn('typed'), 'deciding > done'])
})

async function inEndlessTurn() {
  const respond = vi.fn()
  const loop = await bootDeciding({ respond })
  respond.mockReturnValueOnce(new Promise(() => {}))
  await loop.driver.allow('todo 1')
  return loop
}

test('a turn that we end is no Stop, here or after a reopening, and queued messages run', async () => {
  const { agent, conversation, driver, heard } = await inEndlessTurn()
  conversation.endTurn('repeating')
  await settle()
  const reopened = await bootLoop({ seed: agent.session.events })
  expect(reopened.conversation.history.last.ending).toEqual({ kind: 'ended-by-us', cause: 'repeating' })
  expect(reopened.conversation.status.reason).toBe('driver_off')
  await driver.allow('todo 2')
  expect(heard()).toEqual(['skill', 'todo 1', 'todo 2'])

  const queued = await inEndlessTurn()
  queued.agent.followup(typed('and this'))
  queued.conversation.endTurn('repeating')
  await settle()
  expect(queued.heard()).toEqual(['skill', 'todo 1', 'and this'])
})

test("another plugin's cancellation hands the goal over under its own name", async () => {
  const { agent, conversation, driver } = await inEndlessTurn()
  agent.cancel({ kind: 'hook', reason: 'a guard' })
  await settle()

  expect([conversation.status.reason, driver.questions.length]).toEqual(['turn_aborted', 1])
})
