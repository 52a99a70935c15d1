// The fallback on DSH's real loop.
import { expect, test } from 'vitest'
import { addFallback } from '../../../src/work/resume/recovery.ts'
import { Resumer } from '../../../src/work/resume/resumer.ts'
import { Settings } from '../../../src/work/resume/settings.ts'
import { bootGoals } from '../../goal/loop.ts'
import { LlmError, settle } from '../../turns/loop.ts'

const failure = (code, status, message) => ({ failure: { code, status, message } })
const spent = failure('RATE_LIMIT', 429, 'Usage limit reached. It resets in 5 hours.')

/** `replies` gives each model's failure. The requests of the set-up are not listed. */
async function goalWith(replies) {
  const asked = []
  let isSetUp = false
  const loop = await bootGoals({ respond: ({ model }) => (isSetUp && asked.push(model) ? replies[model] : undefined) })
  const settings = Settings.parse({ fallbackModels: ['first', 'second'] })
  addFallback(loop.ctx, loop.goals, settings)
  const driver = loop.addManualDriver()
  await loop.activate()
  await loop.bind()
  isSetUp = true
  return { ...loop, driver, asked, settings }
}

test('a spent usage window moves the goal down the list at once, and it stays there until the person writes', async () => {
  const replies = { scripted: spent, first: failure('SERVER', 503, 'Down.') }
  const { driver, asked, type } = await goalWith(replies)
  await driver.allow('one')
  await driver.allow('two')
  delete replies.scripted
  await type('hello')

  expect(asked).toEqual(['scripted', 'first', 'second', 'second', 'scripted'])
})

test('one failure of another kind does not', async () => {
  const { driver, asked } = await goalWith({ scripted: failure('SERVER', 503, 'Down.') })
  await driver.allow('one')
  expect(asked).toEqual(['scripted'])
})

test("nor does the person's own turn ever go to a fallback", async () => {
  const { type, asked } = await goalWith({ scripted: spent })
  await type('hello')
  expect(asked).toEqual(['scripted'])
})

test("when every fallback fails, the turn ends with its own model's error, and not with their refused key", async () => {
  const refused = failure('AUTH', 401, 'Unknown key.')
  const { driver, asked, conversation } = await goalWith({ scripted: spent, first: refused, second: refused })
  await driver.allow('one')

  expect(asked).toEqual(['scripted', 'first', 'second', 'scripted'])
  expect([conversation.history.last.ending.error.status, conversation.journal.marks.fallback]).toEqual([429, undefined])
})

/** As later hosts do: the selection is read once a step has taken its messages, and no hook may name another. */
function fixModelBeforeSteps({ ctx, agent }) {
  let selection = { provider: 'scripted', model: 'scripted', reasoningEffort: 'high' }
  let fixed = selection
  agent.model = { current: () => selection, select: (chosen) => (selection = chosen) }
  ctx.on('agent/pre-step', (_step, next) => {
    fixed = selection
    if (fixed.model === 'second' && agent.model.isSecondTooSmall)
      throw new LlmError('Too long.', 'MODEL_SWITCH_COMPACTION_FAILED')
    return next()
  })
  ctx.on('agent/request', async (_step, next) => ({ ...(await next()), model: fixed.model }))
  const refuseOthers = async (_step, next) => {
    const config = await next()
    if (config.model !== fixed.model) throw new Error('step preparation fixed another model')
    return config
  }
  ctx.on('agent/request', refuseOthers, { prepend: true })
}

async function onLaterHost(replies) {
  const loop = await goalWith(replies)
  fixModelBeforeSteps(loop)
  const resumer = new Resumer(loop.ctx, loop.gate, loop.settings)
  loop.gate.on('stateChanged', (conversation) => resumer.follow(conversation))
  loop.gate.addProposer('resume', resumer)
  await settle()
  return {
    ...loop,
    async admit(times) {
      for (let turn = 0; turn < times; turn += 1) await loop.driver.allow(`turn ${turn}`)
    },
  }
}

test('where the model is fixed before each step, the next turn has the fallback, and the person gets theirs back', async () => {
  const replies = { scripted: spent, first: failure('AUTH', 401, 'Unknown key.') }
  const { admit, asked, type, agent } = await onLaterHost(replies)
  await admit(4)
  expect(agent.model.current()).toEqual({ provider: 'scripted', model: 'second' })
  delete replies.scripted
  await type('hello')

  expect(asked).toEqual(['scripted', 'first', 'second', 'second', 'scripted'])
  expect(agent.model.current()).toEqual({ provider: 'scripted', model: 'scripted', reasoningEffort: 'high' })
})

test.for([
  ['fails', ['scripted', 'first', 'second', 'scripted']],
  ['is too small', ['scripted', 'first', 'scripted']],
])('there too, when the last fallback %s, the goal waits for its own model', async ([how, expected]) => {
  const refused = failure('AUTH', 401, 'Unknown key.')
  const { admit, asked, conversation, agent } = await onLaterHost({ scripted: spent, first: refused, second: refused })
  agent.model.isSecondTooSmall = how === 'is too small'
  await admit(5)

  expect(asked).toEqual(expected)
  expect(conversation.status).toMatchObject({ reason: 'retrying', cause: 'usage_window', attempt: 1 })
})

test('there too, its own model is tried again when that is due, and a failure goes straight back', async () => {
  const replies = { scripted: spent }
  const { admit, asked, conversation } = await onLaterHost(replies)
  const { journal } = conversation
  const makeDue = () => journal.mark({ fallback: { ...journal.marks.fallback, tryOwnAt: 0 } })
  await admit(2)
  makeDue()
  await admit(2)
  delete replies.scripted
  makeDue()
  await admit(2)

  expect(asked).toEqual(['scripted', 'first', 'scripted', 'first', 'scripted', 'scripted'])
})
