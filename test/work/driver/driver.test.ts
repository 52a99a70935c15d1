// The Driver and the gate on DSH's real loop, against LoopX's recorded replies.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { isUnderWay } from '../../../src/goal/goal.ts'
import { checkpointsFolder } from '../../../src/platform/git/turns.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { Recorder } from '../../../src/work/checkpoints/recorder.ts'
import { createDriver } from '../../../src/work/driver/goal-driver.ts'
import { bootGoals, scriptedJudge } from '../../goal/loop.ts'
import { recorded } from '../../platform/loopx/recorded.ts'

const QUESTIONS = {
  'resolve-agent-thread': 'binding',
  'should-run': 'admission',
  'heartbeat-prompt': 'heartbeat',
  list: 'todos',
  'goal-lifecycle': 'lifecycle',
  'unbind-agent-thread': 'unbind',
}
const turnIdIn = (args) => args.find((arg) => arg.startsWith('--turn-instance-id='))?.split('=')[1]

async function goal({ limits, respond, model, checkpoints = true, state: initial } = {}) {
  const state = {
    binding: 'binding-bound',
    admission: 'admission-eligible',
    heartbeat: 'heartbeat',
    todos: 'todos-one-done',
    ...initial,
  }
  const calls = []
  const runtime = {
    async loopx(args) {
      const question = QUESTIONS[args.find((arg) => Object.hasOwn(QUESTIONS, arg))]
      calls.push({ question, turnId: turnIdIn(args) })
      await state.onCall?.(question)
      if (state[question] instanceof Error) throw state[question]
      const [{ args: then = [], exitCode = 0, reply }] = state[question].reply
        ? [state[question]]
        : recorded(state[question])
      // The recording echoes the turn id that it was asked about.
      const echo = new RegExp(`(turn_instance_id":"|LOOPX_TURN=)${turnIdIn(then)}\\b`, 'g')
      const stdout = JSON.stringify(reply).replace(echo, `$1${turnIdIn(args)}`)
      return { exitCode, stdout, stderr: '' }
    },
  }
  const loop = await bootGoals({ runtime, ownFolder: true, respond: model ?? (() => respond?.(state, loop)) })
  let revision = 0
  const change = (next) => {
    Object.assign(state, next)
    mkdirSync(join(loop.home, '.loopx'), { recursive: true })
    writeFileSync(join(loop.home, '.loopx', 'registry.json'), JSON.stringify({ goals: [], revision: revision++ }))
  }
  change({})
  const wiring = {
    limits: { maxIdleTurns: 3, maxAutomaticTurns: 200, ...limits },
    judge: scriptedJudge(loop, {}),
    recorder: new Recorder(loop.ctx, loop.goals, checkpoints ? checkpointsFolder() : undefined),
    runningJobs: () => [],
  }
  loop.gate.addProposer('goal', createDriver(loop.goals, wiring))
  const reaches = (reason) => vi.waitUntil(() => loop.conversation.status.reason === reason, { timeout: 60_000 })
  const turns = () => loop.heard().filter((text) => text.includes('LOOPX_TURN=')).length
  return { ...loop, recorder: wiring.recorder, state, calls, change, reaches, turns }
}

test('three idle turns hand the goal over, and Start or a message gives three more', async () => {
  const { activate, reaches, turns, conversation, type, calls } = await goal()
  await activate()
  await reaches('no_progress')
  expect(turns()).toBe(3)
  expect(new Set(calls.filter(({ question }) => question === 'heartbeat').map(({ turnId }) => turnId)).size).toBe(3)
  expect(calls.filter(({ question }) => question === 'binding')).toHaveLength(1)

  conversation.start()
  await reaches('no_progress')
  expect(turns()).toBe(6)
  await type('try again')
  await reaches('no_progress')
  expect(turns()).toBe(9)
})

/** A model that runs one command in each turn, which here appends it to a file. */
function runsEachTurn(commandOf) {
  return ({ messages }, { turns }) =>
    turns() === 0 || messages.at(-1).source.kind === 'tool' ? undefined : { command: commandOf(turns()) }
}

test.for([
  ['new work', {}, (turn) => `part ${turn}`, 'turn_limit', 6],
  ['new work, with no checkpoints', { checkpoints: false }, (turn) => `part ${turn}`, 'turn_limit', 6],
  ['two things by turns', {}, (turn) => `part ${turn % 2}`, 'no_progress', 5],
  ['the same, with no checkpoints', { checkpoints: false }, () => 'Still blocked.', 'no_progress', 4],
  ['a quiet poll of a monitor', {}, () => 'loopx quota monitor-poll', 'turn_limit', 6],
])('a model whose every turn is %s ends as expected', async ([, options, commandOf, reason, count]) => {
  const loop = await goal({
    ...options,
    limits: { maxAutomaticTurns: 6 },
    model: (request) => runsEachTurn(commandOf)(request, loop),
  })
  await loop.activate()
  await loop.reaches(reason)

  expect(loop.turns()).toBe(count)
})

test('without git the goal goes on, and the person is told', async () => {
  vi.stubEnv('PATH', '')
  onTestFinished(() => vi.unstubAllEnvs())
  const loop = await goal({
    limits: { maxAutomaticTurns: 5 },
    model: (request) => runsEachTurn((turn) => `part ${turn}`)(request, loop),
  })
  await loop.activate()
  await loop.reaches('turn_limit')

  expect(loop.recorder.describe(loop.keeper, 'en')).toEqual([
    expect.stringMatching(/^No checkpoints.*git was not found/),
  ])
})

test('a turn that hits the output limit goes on, under the no-progress limit', async () => {
  const { activate, reaches, turns } = await goal({ respond: () => ({ finish: 'max-tokens' }) })
  await activate()
  await reaches('no_progress')

  expect(turns()).toBe(3)
})

test('a pause made after the admission stops the turn as its step begins', async () => {
  const { activate, reaches, turns, state, change, calls } = await goal()
  state.onCall = (question) => question === 'heartbeat' && change({ admission: 'admission-stopped', onCall: undefined })
  await activate()
  await reaches('paused')

  const [first, recheck] = calls.filter(({ question }) => question === 'admission')
  expect([turns(), recheck.turnId]).toEqual([0, first.turnId])
})

test('a goal that is resumed in a terminal is under way again, whatever holds it next, and can be paused again', async () => {
  const { activate, reaches, change, conversation, keeper, gate } = await goal({
    state: { admission: 'admission-stopped' },
  })
  gate.addCheck({ order: 0, objection: () => ({ reason: 'stuck' }) })
  await activate()
  await reaches('paused')
  change({ admission: 'admission-eligible' })
  await reaches('stuck')
  expect([isUnderWay(keeper.goal), keeper.status.reason]).toEqual([true, 'stuck'])

  change({ admission: 'admission-stopped' })
  conversation.decideAfresh()
  await reaches('paused')
  expect(isUnderWay(keeper.goal)).toBe(false)
})

test("the turn that is resumed after a Pause is the goal's, so its budget and watchdog apply", async () => {
  const loop = await goal({ respond: (state) => state.inTurn() })
  loop.state.inTurn = () => void (loop.turns() === 1 && loop.change({ admission: 'admission-stopped' }))
  await loop.activate()
  await loop.reaches('paused')
  loop.state.inTurn = () => Promise.reject(new Error('The provider is down.'))
  await loop.type('How far are you?')
  await loop.reaches('paused')
  const seen = []
  loop.state.inTurn = () => void seen.push([loop.conversation.journal.lastCode, loop.keeper.inGoalTurn])
  loop.gate.addProposer('resume', { propose: () => ({ text: 'Continue.' }), runsQueue: () => false })
  loop.change({ admission: 'admission-eligible' })
  await loop.reaches('no_progress')
  expect(seen[0]).toEqual(['resumed', true])
})

test('a wait asks LoopX nothing until the goal changes', async () => {
  const { activate, reaches, calls, change, conversation, turns } = await goal({
    state: { admission: 'admission-throttled' },
  })
  await activate()
  await reaches('waiting_quota')
  const { until } = conversation.status
  const asked = calls.length
  conversation.decideAfresh()
  await reaches('waiting_quota')
  expect([calls.length, conversation.status.until]).toEqual([asked, until])

  change({ admission: 'admission-eligible' })
  await reaches('no_progress')
  expect(turns()).toBe(3)
})

test('a LoopX that times out is asked again later', async () => {
  const { activate, reaches, conversation, state } = await goal({
    state: { admission: new Failure('timed_out', 'Slow.', 'Wait.') },
  })
  await activate()
  await reaches('loopx_unavailable')
  expect(conversation.status).toMatchObject({ failure: { code: 'timed_out' }, until: expect.any(Number) })

  state.admission = 'admission-done'
  await reaches('done')
})

test('a passing fault between the admission and the step does not cost a new turn id', async () => {
  const { activate, reaches, conversation, state, change, calls } = await goal({ limits: { maxAutomaticTurns: 1 } })
  const refused = new Failure('loopx_refused', 'No.', 'Wait.')
  state.onCall = (question) => question === 'heartbeat' && change({ admission: refused, onCall: undefined })
  await activate()
  await reaches('loopx_unavailable')
  state.admission = 'admission-eligible'
  conversation.decideSoon()
  await reaches('turn_limit')

  expect(calls.filter(({ question }) => question === 'heartbeat')).toHaveLength(1)
})

test.each([
  ['binding-missing', 'no_goal'],
  ['binding-ambiguous', 'binding_ambiguous'],
])('with %s nothing more is asked', async (binding, reason) => {
  const { activate, reaches, calls } = await goal({ state: { binding } })
  await activate()
  await reaches(reason)

  expect(calls.map(({ question }) => question)).toEqual(['binding'])
})

test('no turn starts while a subagent works, and the subagent is never driven', async () => {
  const working = Promise.withResolvers()
  let reply = working.promise
  const { ctx, agent, gate, activate, reaches, calls } = await goal({ respond: () => reply })
  const meta = { origin: 'subagent', parentSession: agent.id }
  const child = await ctx.agents.create({ sessionId: 'child', meta, agentOptions: agent.options })
  child.agent.followup({
    id: 'task',
    role: 'user',
    content: [{ type: 'text', text: 'task' }],
    source: { kind: 'user' },
  })
  await vi.waitUntil(() => child.agent.session.events.some(({ type }) => type === 'request/header'))
  reply = undefined
  await activate()
  await reaches('waiting_subagents')
  expect([calls, gate.get('child')]).toEqual([[], undefined])

  working.resolve()
  await reaches('no_progress')
})

test('after a Pause that kept a turn from being recorded, the next turn is told not to do the work again', async () => {
  const respond = (state) => void (loop.turns() === 1 && Object.assign(state, { admission: 'admission-stopped' }))
  const loop = await goal({ respond })
  await loop.activate()
  await loop.reaches('paused')
  loop.change({ admission: 'admission-eligible' })
  await loop.reaches('no_progress')

  const warned = loop
    .heard()
    .filter((text) => text.includes('LOOPX_TURN='))
    .map((text) => text.includes('without doing it again'))
  expect(warned).toEqual([false, true, false])
})

test('a cancellation that LoopX did not hear of is finished by the Driver, and Start runs no turn', async () => {
  const { activate, reaches, conversation, goals, calls, change, turns } = await goal({
    state: { admission: 'admission-throttled' },
  })
  await activate()
  await reaches('waiting_quota')
  change({ lifecycle: new Failure('loopx_refused', 'No.', 'Wait.') })
  expect(await goals.cancel(conversation.id)).toMatch(/LoopX is told when it next answers: No\./)
  await reaches('stopped')

  change({ admission: 'admission-eligible', lifecycle: 'active-no', unbind: { reply: { ok: true } } })
  conversation.start()
  await reaches('cancelled')
  expect([calls.at(-1).question, turns()]).toEqual(['unbind', 0])
})

test('a goal whose only todo is deferred is looked at when that is due', async () => {
  const due = new Date(Date.now() + 8 * 3_600_000)
  const todo = {
    todo_id: 'todo_1',
    role: 'agent',
    status: 'deferred',
    title: '1. a',
    resume_when: `resume_at:${due.toISOString()}`,
  }
  const asShortWay = (name, changes) => ({
    reply: {
      ...JSON.parse(JSON.stringify(recorded(name)[0].reply).replaceAll('"worker"', '"loopx-goal"')),
      ...changes,
    },
  })
  const { activate, reaches, conversation } = await goal({
    state: {
      binding: asShortWay('binding-bound'),
      admission: asShortWay('admission-throttled', { state: 'waiting', quota: { state: 'waiting' } }),
      todos: { reply: { ok: true, goal_id: 'demo', todos: [todo] } },
    },
  })
  await activate()
  await reaches('waiting_schedule')

  expect(conversation.status.until).toBe(due.getTime() + 1000)
})
