// A goal whose folder another holds, with the real gate, Driver and judge. smoke/shared-folder.test.ts has two real ones.
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { FolderTicket } from '../../src/goal/folder-line.ts'
import { textOf } from '../../src/platform/host/loop/messages.ts'
import { stateFolder } from '../../src/platform/system/dsh-home.ts'
import { scratch } from '../platform/runtime/scratch.ts'
import { message } from '../turns/loop.ts'
import { bootDriven, standInLoopx } from './stand-in-loopx.ts'

/** Its model sets a goal up in a turn of that goal, and otherwise only answers. */
async function open({ home = scratch(), loopx = standInLoopx(home), seed } = {}) {
  const requests = []
  let loop = null
  function respond({ messages }) {
    requests.push(messages.map(textOf).join('\n'))
    const goal = loop?.keeper.workingGoal
    if (goal?.phase === 'setting_up') loopx.start(goal.id)
    return { usage: { inputTokens: 90, outputTokens: 10 } }
  }
  loop = await bootDriven({ home, loopx, seed, respond })
  return {
    ...loop,
    loopx,
    requests,
    state: async () => (await loop.record()).state.reason,
    reaches: (reason) => vi.waitUntil(() => loop.keeper.goal.state.reason === reason, { timeout: 60_000 }),
    rival: () => new FolderTicket(join(stateFolder(), 'folders-v1'), loop.gate.records, 'rival', join(home, 'part')),
    async restart() {
      const events = [...loop.agent.session.events]
      await loop.ctx.fiber.dispose()
      return open({ home, loopx, seed: events })
    },
  }
}

test("a new goal waits with its message, also over a restart, and a chat meanwhile is not the goal's", async () => {
  const first = await open()
  const holder = first.rival()
  await first.setCheck('make test')
  await first.say('/loopx Fix the parser')
  expect([await first.state(), first.requests, first.checks]).toEqual(['waiting_folder', [], []])
  expect(first.heard()).toContain('/loopx Fix the parser')

  await first.say('What time is it?')
  expect(first.requests).toEqual([expect.stringMatching(/What time is it.*\n.*do not set it up/)])
  const second = await first.restart()
  expect(await second.record()).toMatchObject({
    state: { reason: 'waiting_folder' },
    account: { usage: { requests: 0 } },
  })

  holder.leave()
  await second.reaches('no_progress')
  expect(second.requests[0]).toMatch(/\/loopx Fix the parser.*Set it up/s)
  expect(second.requests.at(-1).split('Set it up').at(-1)).not.toContain('What time is it')
  const { words, account } = await second.goals.completeRecord(second.agent.id)
  expect([words.map(({ text }) => text), account.usage.requests]).toEqual([['Fix the parser'], second.requests.length])
})

test('Pause and Cancel take a waiting goal out of the line, and Start puts it at the end', async () => {
  const { say, rival, pause, start, cancel, state, requests } = await open()
  const holder = rival()
  await say('/loopx A task')
  await pause()
  holder.leave()
  const later = rival()
  expect([await state(), later.isServed()]).toEqual(['stopped', true])
  await start()
  expect(await state()).toBe('waiting_folder')
  await cancel()
  later.leave()
  expect([await state(), rival().isServed(), requests]).toEqual(['cancelled', true, []])
})

test('a goal that needs the person frees its folder, and waits for it before any later turn or check', async () => {
  const first = await open()
  await first.setCheck('make test')
  await first.say('/loopx A task')
  const holder = first.rival()
  expect([await first.state(), holder.isServed()]).toEqual(['no_progress', true])
  const { agent, loopx, requests, checks, rest, start, state, reaches } = await first.restart()
  expect(await state()).toBe('no_progress')

  await start()
  agent.followup(message('The job has ended.', { kind: 'plugin', plugin: 'jobs' }))
  await rest()
  loopx.change((goal) => Object.assign(goal, { done: goal.total }))
  await start()
  expect([await state(), requests, checks]).toEqual(['waiting_folder', [], []])
  holder.leave()
  await reaches('done')
  expect(checks).toHaveLength(1)
})
