import { expect, test } from 'vitest'
import { endRecordedTurns, recordsOutcome } from '../../../src/work/driver/turn-end.ts'
import { bootDriven, standInLoopx } from '../../goal/stand-in-loopx.ts'
import { scratch } from '../../platform/runtime/scratch.ts'

const SUCCESS = { kind: 'foreground', exitCode: 0, timedOut: false }

/** A model that gives `replies` in order, and then only talks. A command is `start`, `done` or `look`. */
async function boot({ replies, result = SUCCESS, answer = (reply) => reply }) {
  const home = scratch()
  const loopx = standInLoopx(home)
  const turns = []
  const loop = await bootDriven({
    home,
    loopx,
    runtime: { loopx: async (args) => answer(await loopx.run(args), args, turns.length) },
    respond() {
      turns.push(loop.agent.session.events.filter(({ type }) => type === 'turn/start').length)
      const reply = replies.shift()
      return typeof reply === 'string' ? { command: reply } : reply
    },
  })
  loop.agent.ctx.get('tools').register({
    name: 'bash',
    description: 'Changes the goal.',
    parameters: { type: 'object', properties: { command: { type: 'string' } } },
    output: { schema: { type: 'object' }, render: () => [{ type: 'text', text: 'ok' }] },
    async execute({ command }) {
      if (command === 'start') loopx.start('g', 3)
      if (command === 'done') loopx.change((goal) => Object.assign(goal, { done: goal.done + 1 }))
      return result
    },
  })
  endRecordedTurns(loop.ctx, loop.goals)
  const requestsByTurn = () => [...Map.groupBy(turns, (turn) => turn).values()].map(({ length }) => length)
  return { ...loop, requestsByTurn }
}

test('only the last todo has closing words', async () => {
  const { say, requestsByTurn } = await boot({ replies: ['look', 'start', 'done', 'look', 'done', 'done'] })
  await say('/loopx Paint')
  expect(requestsByTurn()).toEqual([2, 1, 2, 2])
})

test.for([{ ...SUCCESS, exitCode: 1 }, { ...SUCCESS, timedOut: true }, { kind: 'background' }, { kind: 'promoted' }])(
  'a command that ends as %j ends no turn',
  async (result) => {
    const { say, requestsByTurn } = await boot({ replies: ['start'], result })
    await say('/loopx Paint')
    expect(requestsByTurn()[0]).toBe(2)
  },
)

test("a goal in LoopX's own way is left alone", async () => {
  const answer = (reply) => ({ ...reply, stdout: reply.stdout.replaceAll('loopx-goal', 'worker') })
  const { agent, type, requestsByTurn } = await boot({ replies: ['start'], answer })
  await type('/loopx Paint')
  await agent.whenIdle()
  expect(requestsByTurn()[0]).toBe(2)
})

test.for(['How far are you?', '/loopx And the door'])('the typed message "%s" is answered in words', async (text) => {
  const replies = ['start']
  const { say, requestsByTurn } = await boot({ replies })
  await say('/loopx Paint')
  const before = requestsByTurn().length
  replies.push('done')
  await say(text)
  expect(requestsByTurn()[before]).toBe(2)
})

test('so is one whose turn failed, by the turn that goes on with it', async () => {
  const replies = ['start']
  const { say, start, requestsByTurn } = await boot({ replies })
  await say('/loopx Paint')
  replies.push({ failure: { code: 'AUTH', message: 'No.' } }, 'done', undefined, 'done')
  await say('How far are you?')
  const before = requestsByTurn().length
  await start()
  expect(requestsByTurn().slice(before, before + 2)).toEqual([2, 1])
})

test('a LoopX that gives no answer costs only the saving, and is not asked again at every step', async () => {
  const garbled = []
  const answer = (reply, args, requests) =>
    requests > 1 && requests < 7 && garbled.push(requests) ? { ...reply, stdout: args.join() } : reply
  const { say, requestsByTurn } = await boot({ replies: ['start', 'done', 'look', 'look', 'look', 'look'], answer })
  await say('/loopx Paint')
  expect([requestsByTurn()[1], [...new Set(garbled)]]).toEqual([6, [2, 3]])
})

const plan = (first, questions = [], second = { state: 'open' }) => ({
  todos: [
    { id: 'a', state: 'open', note: 'Begun', ...first },
    { id: 'b', ...second },
  ],
  questions: [{ id: 'old', open: false }, ...questions],
})

test.for([
  ['the todo is done', plan({ state: 'done' }), true],
  ['it has a new note', plan({ note: 'Half' }), true],
  ['a question is opened', plan({}, [{ id: 'new', open: true }]), true],
  ['it is reworded', plan({ text: 'Other' }), false],
  ['it is dropped, which may call for a word or a new todo', plan({ state: 'dropped', note: 'Too hard' }), false],
  ['another todo is done', plan({}, [], { state: 'done' }), false],
  ['none is left', plan({ state: 'done' }, [], { state: 'dropped' }), false],
])('whether the turn has its outcome when %s', ([, after, expected]) => {
  expect(recordsOutcome(plan({}), after)).toBe(expected)
})
