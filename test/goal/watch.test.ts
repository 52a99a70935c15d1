// What a terminal changes in LoopX reaches the record, also where the gate does not ask.
import { expect, test, vi } from 'vitest'
import { scratch } from '../platform/runtime/scratch.ts'
import { settle } from '../turns/loop.ts'
import { bootGoals } from './loop.ts'
import { standInLoopx } from './stand-in-loopx.ts'

async function watched() {
  const home = scratch()
  const loopx = standInLoopx(home)
  const run = vi.fn(loopx.run)
  const loop = await bootGoals({ home, runtime: { loopx: run } })
  await loop.activate()
  loopx.start('old')
  await loop.watch.refresh()
  async function look() {
    await loop.watch.refresh()
    await settle()
    return (await loop.goals.all()).map(({ goalId, state }) => `${goalId} ${state.reason}`).sort()
  }
  return { ...loop, loopx, run, look }
}

const setActive = (loopx, active) => loopx.change((goal) => Object.assign(goal, { active }))

test.for([
  ['LoopX has the goal active', ({ loopx }) => setActive(loopx, true), ['old driver_off']],
  ['LoopX has it stopped', ({ loopx }) => setActive(loopx, false), ['old paused']],
  [
    'LoopX fails',
    ({ loopx, run }) => run.mockRejectedValue(new Error('No answer.')) && setActive(loopx, true),
    ['old paused'],
  ],
  [
    'the person has asked for another',
    ({ loopx, say }) => say('/loopx Do this instead').then(() => loopx.start('new')),
    ['new driver_off', 'old replaced'],
  ],
])('with the Driver off, a goal is paused in a terminal, and then %s', async ([, change, states]) => {
  const loop = await watched()
  setActive(loop.loopx, false)
  expect(await loop.look()).toEqual(['old paused'])
  await change(loop)
  expect(await loop.look()).toEqual(states)
})

test('a goal that is bound from outside, after the gate found none, waits for Start', async () => {
  const home = scratch()
  const loopx = standInLoopx(home)
  const { activate, addManualDriver, watch, keeper } = await bootGoals({ home, runtime: { loopx: loopx.run } })
  const driver = addManualDriver()
  await activate()
  await driver.hold({ reason: 'no_goal' })
  loopx.start('outside')
  await watch.refresh()
  expect([keeper.goal.id, keeper.status.reason]).toEqual(['outside', 'stopped'])
})

// As on a network disk that has gone away.
vi.mock('node:fs/promises', async (original) => {
  const real = await original()
  async function open(...args) {
    const file = await real.open(...args)
    const { close } = file
    file.close = () => close().then(() => Promise.reject(Object.assign(new Error('close'), { code: 'EIO' })))
    return file
  }
  return { ...real, open }
})

test('a disk fault does not reject a refresh, which a tab never awaits', async () => {
  const { loopx, run, watch } = await watched()
  run.mockRejectedValue(Object.assign(new Error('spawn'), { code: 'EIO' }))
  setActive(loopx, false)
  await watch.refresh()
  expect(watch.sight.failure.message).toContain('EIO')
})
