// Cancelling a goal while auto-resume waits to try its failed turn again.
import { expect, onTestFinished, test, vi } from 'vitest'
import { createDriver } from '../../src/work/driver/goal-driver.ts'
import { Resumer } from '../../src/work/resume/resumer.ts'
import { Settings } from '../../src/work/resume/settings.ts'
import { bootGoals } from './loop.ts'
import { standInLoopx } from './stand-in-loopx.ts'

async function inOutage() {
  const loop = await bootGoals({
    runtime: { loopx: standInLoopx().run },
    respond: () => ({ failure: { code: 'SERVER', message: 'Overloaded', status: 503 } }),
  })
  const { ctx, gate, goals, conversation } = loop
  const resumer = new Resumer(ctx, gate, Settings.parse({ initialDelayMs: 600_000 }))
  const driver = loop.addManualDriver()
  gate.on('stateChanged', (each) => resumer.follow(each))
  gate.addProposer('resume', resumer)
  await loop.activate()
  onTestFinished(() => void vi.useRealTimers())
  return {
    ...loop,
    driver,
    cancel: () => goals.cancel(conversation.id),
    async whenRetryIsDue() {
      vi.setSystemTime(Date.now() + 3_600_000)
      gate.addProposer('goal', createDriver(goals, {}))
      conversation.decideAfresh()
      await vi.waitUntil(() => !['deciding', 'working'].includes(conversation.status.reason))
    },
  }
}

test("a cancelled goal's failed turn is not resumed, but a later one of the person's is", async () => {
  const { conversation, driver, cancel, whenRetryIsDue, heard, type, bind } = await inOutage()
  await bind()
  await driver.allow('todo 1')
  expect(conversation.status.reason).toBe('retrying')

  await cancel()
  await whenRetryIsDue()
  expect([conversation.status.reason, heard()]).toEqual(['cancelled', ['skill']])

  await type('hello')
  await whenRetryIsDue()
  expect(heard()).toEqual(['skill', 'hello', expect.any(String)])
})

test('a goal can be cancelled while the turn that was to set it up waits for another try', async () => {
  const { conversation, driver, cancel, whenRetryIsDue, heard, record } = await inOutage()
  await driver.hold({ reason: 'no_goal' })
  expect(conversation.status.reason).toBe('retrying')

  await cancel()
  expect((await record()).state.reason).toBe('cancelled')
  await whenRetryIsDue()
  expect([conversation.status.reason, heard()]).toEqual(['cancelled', ['skill']])
})
