// The real gate and agent loop. LoopX's answers are recorded ones, so that each can be held back or broken.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { GoalBars } from '../../../src/views/goalbar/service.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { Snapshot } from '../../../src/wire/goalbar/wire.ts'
import { bootGoals } from '../../goal/loop.ts'
import { pair, recorded } from '../../platform/loopx/recorded.ts'
import { manualDriver, settle } from '../../turns/loop.ts'

const sessionId = 'session-1'
const soon = (check) => vi.waitFor(check, { timeout: 60_000 })

function questionIn(args) {
  if (args.includes('--execute')) return args.includes('stop') ? 'stop' : 'resume'
  if (args.includes('goal-lifecycle')) return 'active'
  return args.includes('todo') ? 'todos' : 'binding'
}

async function open({ registry = true, ...options } = {}) {
  const loop = await bootGoals({ ...options, runtime: { loopx } })
  const asked = []
  const answers = {
    binding: 'binding-bound',
    active: 'active-yes',
    todos: 'todos-one-done',
    stop: 'set-stopped',
    resume: 'set-active',
  }
  const holds = {}
  const urgent = []
  let edits = 0
  function editRegistry() {
    mkdirSync(join(loop.home, '.loopx'), { recursive: true })
    const goals = [{ id: pair.goalId, state_file: 'state.md' }]
    writeFileSync(join(loop.home, '.loopx', 'registry.json'), JSON.stringify({ goals, edit: edits++ }))
  }
  async function loopx(args, options) {
    const question = questionIn(args)
    const answer = answers[question]
    asked.push(question)
    if (options.urgent) urgent.push(question)
    await holds[question]
    if (answer instanceof Error) throw answer
    if (answer.startsWith('set-')) {
      answers.active = question === 'stop' ? 'active-no' : 'active-yes'
      editRegistry()
    }
    const [{ exitCode, reply }] = recorded(answer)
    return { exitCode, stdout: JSON.stringify(reply), stderr: '' }
  }
  if (registry) editRegistry()
  const bars = new GoalBars(loop.goals)
  onTestFinished(() => bars.close())
  const read = async (more = {}, signal = new AbortController().signal) =>
    Snapshot.parse(await bars.read({ sessionId, ...more }, signal))
  return {
    ...loop,
    bars,
    asked,
    urgent,
    answers,
    editRegistry,
    read,
    editTodos: () => writeFileSync(join(loop.home, 'state.md'), `${edits++}`),
    row: async () => (await read()).row,
    press: async (action, shown = pair) => (await bars.act(action, { sessionId, ...shown })).outcome,
    /** Keeps LoopX's answer to this question back, until the function that it returns is called. */
    hold(question) {
      const { promise, resolve } = Promise.withResolvers()
      holds[question] = promise
      return resolve
    },
  }
}

test('a folder with no registry, and a conversation that is not live, start no process', async () => {
  const { read, asked } = await open({ registry: false })
  expect(await read()).toMatchObject({ live: true, row: null })
  expect(await read({ sessionId: 'stored' })).toMatchObject({ live: false, row: null })
  expect(asked).toEqual([])
})

test.each(['binding-missing', 'binding-ambiguous'])('%s hides the row', async (answer) => {
  const { row, answers, asked } = await open()
  answers.binding = answer
  expect(await row()).toBeNull()
  expect(asked).toEqual(['binding'])
})

test('ten tabs ask each question once, and only a change of its own files asks it again', async () => {
  const { row, asked, type, editTodos, answers } = await open()
  await Promise.all(Array.from({ length: 10 }, row))
  await type('a turn comes and goes')
  await row()
  expect(asked.splice(0).sort()).toEqual(['active', 'binding', 'todos'])

  answers.todos = 'todos-all-done'
  editTodos()
  expect(await row()).toMatchObject({ state: 'done', action: undefined })
  expect(asked).toEqual(['todos'])
})

test('a watch hears of a turn while LoopX is still busy, and of a pause made outside', async () => {
  const turn = Promise.withResolvers()
  const { read, type, hold, answers, asked, editRegistry } = await open({ respond: () => turn.promise })
  const watch = read({ cursor: (await read()).cursor, wait: true })
  const release = hold('active')
  answers.active = 'active-no'
  editRegistry()
  await soon(() => expect(asked.filter((question) => question === 'active')).toHaveLength(2))
  await type('go')
  const { cursor, row } = await watch
  expect(row.state).toBe('working')

  release()
  // The turn is a chat, so the goal has nothing to finish first.
  expect((await read({ cursor, wait: true })).row).toMatchObject({ state: 'paused', action: undefined })
  turn.resolve()
})

test('a watch ends when its tab leaves, and when the row unloads', async () => {
  const { read, bars } = await open()
  const { cursor } = await read()
  // With the clock stopped, no lease can end a watch.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => vi.useRealTimers())
  const tab = new AbortController()
  const [leaving, staying] = [read({ cursor, wait: true }, tab.signal), read({ cursor, wait: true })]
  tab.abort()
  expect((await leaving).cursor).toBe(cursor)
  bars.close()
  expect((await staying).cursor).toBe(cursor)
  expect(vi.getTimerCount()).toBe(0)
})

test('a failed read keeps the goal, sends a code and no text, backs off, and recovers', async () => {
  const { row, answers, asked, editTodos } = await open()
  await row()
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  answers.todos = new Failure('unheard_of', 'secret', 'secret')
  editTodos()
  const failed = await row()
  expect(failed).toMatchObject({ state: 'loopx_unavailable', problem: 'internal', goal: pair, action: 'pause' })
  expect(JSON.stringify(failed)).not.toMatch(/secret|unheard_of/)

  asked.length = 0
  answers.todos = 'todos-one-done'
  await row()
  expect(asked).toEqual([])
  vi.advanceTimersByTime(2000)
  expect(await row()).toMatchObject({ state: 'not_activated', problem: undefined })
})

test('when LoopX has never answered, only an activated conversation is told', async () => {
  const { row, answers, activate } = await open()
  answers.binding = new Failure('runtime_missing', '', '')
  expect(await row()).toBeNull()
  await activate()
  expect(await row()).toMatchObject({ state: 'loopx_unavailable', problem: 'runtime_missing', action: undefined })
})

test('Pause withdraws a turn before LoopX has answered, and a second action meanwhile is refused', async () => {
  const { gate, row, press, hold, activate, heard, asked } = await open()
  const driver = manualDriver()
  gate.addProposer('goal', driver)
  await activate()
  await row()
  const release = hold('binding')
  const paused = press('pause')
  await driver.allow('next todo')
  expect(await press('start')).toBe('action_in_flight')
  expect((await row()).state).toBe('pausing')

  release()
  expect(await paused).toBe('applied')
  expect(await row()).toMatchObject({ state: 'paused', action: 'start' })
  expect(heard()).not.toContain('next todo')
  expect(await press('pause')).toBe('applied')
  expect(asked.filter((question) => question === 'stop')).toHaveLength(1)
})

test('a Pause pressed while a Start is under way wins, in the gate and in LoopX', async () => {
  const { gate, row, press, hold, activate, heard, asked } = await open()
  await activate()
  await press('pause')
  const driver = manualDriver()
  gate.addProposer('goal', driver)
  await settle()
  await driver.hold({ reason: 'paused' })
  const [resumed, stopped] = [hold('resume'), hold('stop')]
  const started = press('start')
  await soon(() => expect(asked).toContain('resume'))
  const paused = press('pause')
  await settle()
  expect(await press('pause')).toBe('action_in_flight')

  resumed()
  await started
  await driver.allow('next todo')
  expect((await row()).state).toBe('pausing')
  stopped()
  expect(await paused).toBe('applied')
  expect(await row()).toMatchObject({ state: 'paused', action: 'start' })
  expect(asked.filter((question) => question === 'stop' || question === 'resume')).toEqual(['stop', 'resume', 'stop'])
  expect(heard()).not.toContain('next todo')
  expect(
    gate
      .get(sessionId)
      .journal.summary()
      .entries.map(({ code }) => code),
  ).not.toContain('started')
})

test("a click's questions go ahead of other goals', and a mere read's do not", async () => {
  const { row, press, urgent, editRegistry } = await open()
  await row()
  expect(urgent).toEqual([])
  editRegistry()
  await press('pause')
  expect(urgent).toEqual(['binding', 'active', 'stop'])
})

test.for(['Start', 'a terminal'])('a Pause that %s lifts is over, also with the Driver off', async (liftedBy) => {
  const { gate, row, press, activate, answers, editRegistry, keeper } = await open()
  const driver = manualDriver()
  const removeDriver = gate.addProposer('goal', driver)
  await activate()
  answers.active = 'active-no'
  await row()
  await driver.hold({ reason: 'paused' })
  removeDriver()
  await settle()
  expect([(await row()).state, keeper.goal.state.reason]).toEqual(['paused', 'paused'])

  if (liftedBy === 'Start') await press('start')
  else answers.active = 'active-yes'
  editRegistry()
  await soon(async () => expect((await row()).state).toBe('driver_off'))
  expect(keeper.goal.state.reason).toBe('driver_off')
})

test('a read that began before a Pause does not undo it', async () => {
  const { row, press, hold, editTodos, asked } = await open()
  await row()
  const release = hold('todos')
  editTodos()
  const slow = row()
  await soon(() => expect(asked.filter((question) => question === 'todos')).toHaveLength(2))
  await press('pause')
  release()
  expect((await slow).state).toBe('paused')
})

test('an action is refused when LoopX now names another binding, though its files look the same', async () => {
  const { row, press, answers, asked } = await open()
  await row()
  expect(await press('pause', { ...pair, agentId: 'other' })).toBe('binding_mismatch')
  answers.binding = 'binding-ambiguous'
  expect(await press('pause')).toBe('binding_mismatch')
  expect(asked).not.toContain('stop')
})

test.each([
  ['operation_result_unknown', new Failure('timed_out', '', '')],
  ['failed', 'refused-stop'],
])('a Pause that ends as %s is not repeated, and still holds the turns', async (outcome, answer) => {
  const { row, press, answers, asked, activate } = await open()
  await activate()
  answers.stop = answer
  expect(await press('pause')).toBe(outcome)
  await settle()
  expect(await row()).toMatchObject({ state: 'stopped', action: 'start' })
  expect(await press('start')).toBe('applied')
  expect(asked.filter((question) => question === 'stop' || question === 'resume')).toEqual(['stop'])
})

test('Start resumes the goal, but asks the Driver only in an activated conversation', async () => {
  const { gate, row, press, answers } = await open()
  const driver = manualDriver()
  gate.addProposer('goal', driver)
  answers.active = 'active-no'
  expect(await press('start')).toBe('applied')
  await settle()
  expect((await row()).state).toBe('not_activated')
  expect(driver.questions).toEqual([])
})

test('Start is refused during a turn, and does not clear a Stop pressed after it', async () => {
  const { row, press, hold, activate, type, stop } = await open({ respond: () => new Promise(() => undefined) })
  await activate()
  expect(await press('start')).toBe('not_actionable')
  stop()
  await settle()

  const release = hold('binding')
  const started = press('start')
  await type('one more thing')
  stop()
  await settle()
  release()
  await started
  await settle()
  expect((await row()).state).toBe('stopped')
})

test('the row uses the answers that the Driver got, and puts the goal on the list', async () => {
  const { row, keeper, asked, goals } = await open()
  const { reader } = keeper
  await reader.todos(await reader.binding())
  await row()

  expect(asked).toEqual(['binding', 'todos', 'active'])
  expect(await goals.all()).toMatchObject([{ sessionId, ...pair, state: { reason: 'not_activated' } }])
})
