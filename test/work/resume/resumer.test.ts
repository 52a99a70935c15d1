// The Resumer and the gate on DSH's real loop.
import { expect, test, vi } from 'vitest'
import { Resumer } from '../../../src/work/resume/resumer.ts'
import { Settings } from '../../../src/work/resume/settings.ts'
import { bootLoop, manualDriver, message, settle, typed } from '../../turns/loop.ts'

const down = { failure: { code: 'SERVER', status: 500, message: 'down' } }

async function failing(settings, ...replies) {
  const loop = await bootLoop({ respond: () => replies.shift() })
  const records = loop.gate.records
  const resumer = new Resumer(loop.ctx, loop.gate, Settings.parse({ promptText: 'go on', ...settings }))
  loop.gate.on('stateChanged', (conversation) => resumer.follow(conversation))
  loop.gate.addProposer('resume', resumer)
  const reaches = (reason) => vi.waitUntil(() => loop.conversation.status.reason === reason, { timeout: 60_000 })
  return { ...loop, records, reaches }
}

test('when another plugin continues first, the retry and its record are dropped', async () => {
  const { type, agent, conversation, records, heard } = await failing({ initialDelayMs: 600_000 }, down)
  await type('hello')
  expect([conversation.status, records.mine()]).toMatchObject([{ reason: 'retrying', attempt: 1 }, [agent.id]])

  agent.followup(message('continue', { kind: 'plugin', plugin: 'other' }))
  await settle()
  expect([conversation.status, records.mine()]).toEqual([{ reason: 'not_activated' }, []])
  expect(heard()).toEqual(['hello', 'continue'])
})

test('Pause withdraws a retry also where the skill was never invoked', async () => {
  const { type, conversation, records } = await failing({ initialDelayMs: 600_000 }, down)
  await type('hello')
  await conversation.pause(async () => {})
  await settle()

  expect([conversation.status, records.mine()]).toEqual([{ reason: 'stopped' }, []])
})

test('a pause made elsewhere ends the wait for a retry', async () => {
  const { gate, activate, reaches, conversation } = await failing({ initialDelayMs: 600_000 }, down)
  let paused = false
  const turn = { text: 'todo', turnId: 't', confirm: async () => true, changed: async () => paused }
  gate.addProposer('goal', { propose: async () => (paused ? { reason: 'paused' } : turn) })
  await activate()
  expect(conversation.status.reason).toBe('retrying')

  paused = true
  await reaches('paused')
})

test('Start leaves a record at once, so a crash before the first turn loses nothing', async () => {
  const { gate, activate, agent, conversation, records } = await failing({})
  const driver = manualDriver()
  gate.addProposer('goal', driver)
  await activate()
  await driver.hold({ reason: 'paused' })
  expect(records.mine()).toEqual([])

  conversation.start()
  expect(records.mine()).toEqual([agent.id])
})

test('an archived conversation is not retried', async () => {
  const { ctx, type, agent, conversation, records } = await failing({}, down)
  ctx.provide('workspaceRegistry', { archivedSessionIds: [agent.id] })
  await type('hello')

  expect([conversation.status.reason, records.mine()]).toEqual(['archived', []])
})

test("with skipWhenInputPending off, the resume text joins the person's queued message", async () => {
  const { agent, reaches, heard } = await failing({ initialDelayMs: 0, skipWhenInputPending: false }, down)
  for (const text of ['one', 'two', 'three']) agent.followup(typed(text))
  await reaches('not_activated')

  expect(heard()).toEqual(['one', 'go on', 'two', 'three'])
})

test('a queued message runs even after a failure that is never resumed', async () => {
  const { agent, heard } = await failing({}, { failure: { code: 'INVALID_REQUEST', status: 400, message: 'bad' } })
  for (const text of ['one', 'two']) agent.followup(typed(text))
  await settle()

  expect(heard()).toEqual(['one', 'two'])
})

test('a conversation whose goal is done is resumed like any other', async () => {
  const { gate, activate, heard } = await failing({ initialDelayMs: 0 }, down)
  gate.addProposer('goal', { propose: async () => ({ reason: 'done' }) })
  await activate()

  await vi.waitFor(() => expect(heard()).toEqual(['skill', 'go on']), { timeout: 60_000 })
})

test("a goal's turn is not resumed past a Pause, nor when there is no Driver to ask", async () => {
  const { gate, activate, conversation, heard } = await failing({ initialDelayMs: 0 }, down)
  await activate()
  expect(conversation.status.reason).toBe('driver_off')

  const driver = manualDriver()
  gate.addProposer('goal', driver)
  await settle()
  await driver.hold({ reason: 'paused' })
  expect([conversation.status.reason, heard()]).toEqual(['paused', ['skill']])
})

test('a resumed turn passes the checks too, outside any goal as well', async () => {
  const { gate, type, reaches, heard } = await failing({ initialDelayMs: 0 }, down)
  const withdraw = gate.addCheck({
    order: 0,
    objection: (_subject, { kind }) => kind === 'resume' && { reason: 'turn_limit' },
  })
  await type('hello')
  await reaches('turn_limit')
  expect(heard()).toEqual(['hello'])

  withdraw()
  await vi.waitFor(() => expect(heard()).toEqual(['hello', 'go on']), { timeout: 60_000 })
})

test("a retry's record outlives the row, which goes off in a shutdown and whenever its settings are saved", async () => {
  const { gate, type, agent, records, conversation } = await failing({ initialDelayMs: 600_000 }, down)
  await type('hello')
  gate.addProposer('resume', undefined)
  await settle()

  expect([conversation.status.reason, records.mine()]).toEqual(['turn_failed', [agent.id]])
})

test('an account whose sign-in has lapsed needs credentials', async () => {
  const { type, conversation } = await failing(
    {},
    { failure: { code: 'ACCOUNT_TOKEN_INVALID', message: 'Sign in again.' } },
  )
  await type('hello')

  expect(conversation.status.reason).toBe('needs_credentials')
})
