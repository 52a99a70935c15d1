import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { sharedGate } from '../../src/turns/gate.ts'
import { automaticMessage } from '../../src/turns/inbox.ts'
import { openNotices } from '../../src/turns/stop.ts'
import { Resumer } from '../../src/work/resume/resumer.ts'
import { Settings } from '../../src/work/resume/settings.ts'
import { bootDeciding, bootLoop, manualDriver, message, settle, typed } from './loop.ts'

test('a conversation that never invoked the skill asks nothing and leaves no file', async () => {
  const { gate, type, conversation, home } = await bootLoop()
  const driver = manualDriver()
  gate.addProposer('goal', driver)
  await type('please use the loopx skill: /loopx')

  expect(driver.questions).toEqual([])
  expect(conversation.status.reason).toBe('not_activated')
  expect(existsSync(join(home, '.dsh'))).toBe(false)
})

test('a fork does not inherit activation', async () => {
  const parent = await bootDeciding()
  const seed = parent.agent.session.events
  const fork = await bootLoop({ seed, meta: { seedLength: seed.length, parentSession: 'session-0' } })
  const reopened = await bootLoop({ seed })

  expect([fork.conversation.history.activated, reopened.conversation.history.activated]).toEqual([false, true])
})

test('an admitted turn runs once, and LoopX is asked again when it ends', async () => {
  const { driver, heard, conversation } = await bootDeciding()
  await driver.allow('todo 1')

  expect(heard()).toEqual(['skill', 'todo 1'])
  expect(driver.questions).toHaveLength(2)
  expect(conversation.journal.summary()).toMatchObject({ turns: 1, entries: [{ code: 'turn', turnId: 'todo 1' }] })
})

test('a message typed while LoopX is deciding runs without waiting for the answer, which is dropped', async () => {
  const { driver, heard, type } = await bootDeciding()
  await type('wait')
  driver.questions[0].resolve({ text: 'stale', turnId: 'stale', confirm: async () => true })
  await driver.allow('fresh')

  expect(heard()).toEqual(['skill', 'wait', 'fresh'])
})

test.each(['followup', 'steer'])('messages sent by %s during the last check run in order, instead', async (send) => {
  const { driver, heard, agent } = await bootDeciding()
  await driver.allow('todo 1', () => new Promise(() => {}))
  agent[send](typed('one'))
  agent[send](typed('two'))
  await settle()

  expect(heard()).toEqual(['skill', 'one', 'two'])
})

test('a turn whose admission has lapsed makes no request, and context queued with it is kept', async () => {
  const { driver, heard, agent, type } = await bootDeciding()
  agent.inject(message('context', { kind: 'plugin', plugin: 'other' }))
  await driver.allow('todo 1', async () => false)
  expect(heard()).toEqual(['skill'])

  await type('hello')
  expect(heard()).toEqual(['skill', 'context', 'hello'])
})

test.each(['root', 'agent'])('context added by a hook on the %s is not competing input', async (where) => {
  const { driver, heard, agent, ctx } = await bootDeciding()
  const scope = where === 'root' ? ctx : agent.ctx
  scope.on('agent/pre-step', async (_step, next) => {
    const { messages } = await next()
    return { kind: 'enter', messages: [...messages, message('memory', { kind: 'plugin', plugin: 'other' })] }
  })
  await driver.allow('todo 1')

  expect(heard()).toEqual(['skill', 'todo 1', 'memory'])
})

test.each([{ kind: 'reject' }, { kind: 'enter', messages: [] }])(
  'a hook that answers %j is not asked again',
  async (answer) => {
    const { driver, ctx, conversation } = await bootDeciding()
    ctx.on('agent/pre-step', async () => answer)
    await driver.allow('todo 1')

    expect(conversation.status.reason).toBe('plugin_refused')
    expect(driver.questions).toHaveLength(1)
  },
)

test('Stop holds through other turns and a reopening, until the person writes', async () => {
  let reply = null
  const { driver, stop, agent, conversation, type } = await bootDeciding({ respond: () => reply })
  reply = new Promise(() => {})
  await driver.allow('todo 1')
  reply = undefined
  stop()
  await settle()
  await openNotices(agent)('Repair', 'repaired')
  await settle()
  expect([conversation.status.reason, driver.questions.length]).toEqual(['stopped', 1])
  expect((await bootLoop({ seed: agent.session.events })).conversation.status.reason).toBe('stopped')

  await type('go on')
  expect(driver.questions).toHaveLength(2)
})

test('Stop while LoopX is deciding holds until Start', async () => {
  const { driver, stop, heard, conversation } = await bootDeciding()
  stop()
  await driver.allow('todo 1')
  expect([conversation.status.reason, heard()]).toEqual(['stopped', ['skill']])

  conversation.start()
  await settle()
  await driver.allow('todo 2')
  expect(heard()).toEqual(['skill', 'todo 2'])
})

test('Pause withdraws a turn before LoopX knows of it, and holds if LoopX never learns', async () => {
  const { driver, heard, conversation } = await bootDeciding()
  const stopGoal = Promise.withResolvers()
  const paused = conversation.pause(() => stopGoal.promise)
  await driver.allow('todo 1')
  expect(conversation.status.reason).toBe('pausing')

  stopGoal.reject(new Error('no LoopX'))
  await expect(paused).rejects.toThrow('no LoopX')
  await settle()
  expect([conversation.status.reason, heard()]).toEqual(['stopped', ['skill']])
})

test('a command goes first, but asking for the status disturbs nothing', async () => {
  const { driver, heard, agent } = await bootDeciding()
  const run = (name) => agent.session.append('command/run', { commandId: name, name, source: { kind: 'user' } })
  run('plan')
  await driver.allow('stale')
  expect(driver.questions).toHaveLength(1)

  agent.session.append('command/done', { commandId: 'plan', kind: 'success' })
  await settle()
  run('loopx-status')
  await driver.allow('fresh')
  expect(heard()).toEqual(['skill', 'fresh'])
})

test('an automatic message that was never reserved does not run', async () => {
  const { agent, heard } = await bootLoop()
  agent.followup(automaticMessage(agent.session, 'goal', 'left by a crash'))
  agent.followup(typed('hello'))
  await settle()

  expect(heard()).toEqual(['hello'])
})

test('the gate outlives the row that first asked for it, and goes with the last', async () => {
  const { ctx, row, gate, agent } = await bootLoop()
  let shared = null
  const other = await ctx.plugin((scope) => {
    shared = sharedGate(scope)
  })
  await row.dispose()
  expect(shared.get(agent.id)?.agent).toBe(agent)

  await other.dispose()
  expect([gate.get(agent.id), ctx.get('loopxGate')]).toEqual([undefined, undefined])
})

test.each([
  ['an answer', 'needs_answer', ['tool/call', { callId: 'c', name: 'ask_user_question', arguments: '{}' }]],
  ['an approval', 'needs_approval', ['approval/asked', { id: 'a' }]],
  ['Start', 'interrupted', undefined],
])(
  "after a restart, a goal that waits for %s still waits when a notice's turn has run",
  async (_name, reason, event) => {
    const crashed = await bootDeciding({ respond: () => new Promise(() => {}) })
    const { session } = crashed.agent
    const { turn, step } = session.events.findLast(({ type }) => type === 'step/start').data
    if (event) session.append(event[0], { turn, step, ...event[1] })
    session.append('step/end', { turn, step })
    session.append('turn/end', { turn, reason: { kind: 'interrupted' } })
    const { ctx, gate, agent, conversation, heard, type } = await bootLoop({ seed: session.events })
    gate.addProposer('resume', new Resumer(ctx, gate, Settings.parse({})))
    const driver = manualDriver()
    gate.addProposer('goal', driver)
    await settle()
    await driver.allow('todo 1')
    expect(conversation.status.reason).toBe(reason)

    await openNotices(agent)('Repair', 'repaired')
    await settle()
    await driver.allow('todo 1')
    expect([conversation.status.reason, heard()]).toEqual([reason, ['skill', 'repaired']])

    await type('yes')
    await driver.allow('todo 1')
    expect(heard()).toEqual(['skill', 'repaired', 'yes', 'todo 1'])
  },
)

test.each([
  ['closed', 1, Object.assign(new Error('closed'), { name: 'AgentClosedError' })],
  ['refusing for an unknown reason', 3, new Error('no')],
])('an agent that is %s is asked %i times, not for ever', async (_name, times, error) => {
  const { agent, conversation, driver } = await bootDeciding()
  await driver.hold({ reason: 'paused' })
  const refuse = vi.spyOn(agent, 'runMaintenance').mockImplementation(() => {
    throw error
  })
  conversation.start()
  await settle()

  expect(refuse).toHaveBeenCalledTimes(times)
})
