// Cancelling a goal while auto-resume waits to try its failed turn again.
import { expect, onTestFinished, test, vi } from 'vitest'
import { GoalReaders } from '../../src/platform/loopx/reader.ts'
import { createRuntime } from '../../src/platform/runtime/index.ts'
import { cancelGoal } from '../../src/views/commands/cancel.ts'
import { Resumer } from '../../src/work/resume/resumer.ts'
import { Settings } from '../../src/work/resume/settings.ts'
import { bootLoop, manualDriver, settle } from './loop.ts'

async function inOutage() {
  const loop = await bootLoop({ respond: () => ({ failure: { code: 'SERVER', message: 'Overloaded', status: 503 } }) })
  const { ctx, gate, conversation } = loop
  const resumer = new Resumer(ctx, gate, Settings.parse({ initialDelayMs: 600_000 }))
  const driver = manualDriver()
  gate.on('stateChanged', (each) => resumer.follow(each))
  gate.addProposer('resume', resumer)
  gate.addProposer('goal', driver)
  await loop.activate()
  onTestFinished(() => void vi.useRealTimers())
  return {
    ...loop,
    driver,
    cancel: () => cancelGoal(conversation, new GoalReaders(createRuntime()).of(conversation)),
    async whenRetryIsDue() {
      vi.setSystemTime(Date.now() + 3_600_000)
      conversation.decideSoon()
      await settle()
      await driver.hold({ reason: 'cancelled' })
    },
  }
}

test("a cancelled goal's failed turn is not resumed, but a later one of the person's is", async () => {
  const { conversation, driver, cancel, whenRetryIsDue, heard, type } = await inOutage()
  conversation.journal.noteGoal({ cwd: conversation.cwd, goalId: 'g', agentId: 'a' })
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
  const { conversation, driver, cancel, whenRetryIsDue, heard } = await inOutage()
  await driver.hold({ reason: 'no_goal' })
  expect(conversation.status.reason).toBe('retrying')

  await cancel()
  expect(conversation.journal.marks.cancelled).toBeDefined()
  await whenRetryIsDue()
  expect([conversation.status.reason, heard()]).toEqual(['cancelled', ['skill']])
})
