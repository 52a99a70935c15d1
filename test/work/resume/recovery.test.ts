// The fallback on DSH's real loop.
import { expect, test, vi } from 'vitest'
import { addFallback } from '../../../src/work/resume/recovery.ts'
import { Settings } from '../../../src/work/resume/settings.ts'
import { bootGoals } from '../../goal/loop.ts'

const failure = (code, status, message) => ({ failure: { code, status, message } })
const spent = failure('RATE_LIMIT', 429, 'Usage limit reached. It resets in 5 hours.')

/** `replies` gives each model's failure. The requests of the set-up are not listed. */
async function goalWith(replies) {
  const asked = []
  let isSetUp = false
  const loop = await bootGoals({ respond: ({ model }) => (isSetUp && asked.push(model) ? replies[model] : undefined) })
  addFallback(loop.ctx, loop.goals, Settings.parse({ fallbackModels: ['first', 'second'] }))
  const driver = loop.addManualDriver()
  await loop.activate()
  await loop.bind()
  isSetUp = true
  return { ...loop, driver, asked }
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

test("a DSH that fixes the model before each step keeps the goal's own, and that is said once", async ({
  onTestFinished,
}) => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => printed.mockRestore())
  const { agent, driver, asked, conversation, type } = await goalWith({ scripted: spent })
  agent.model = { select() {} }
  await driver.allow('one')
  await type('hello')

  expect(asked).toEqual(['scripted', 'scripted'])
  expect([conversation.history.last.ending.error.status, conversation.journal.marks.fallback]).toEqual([429, undefined])
  expect(printed).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('fallbackModels has no effect'))
})
