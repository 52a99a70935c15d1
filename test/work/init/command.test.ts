import { expect, test, vi } from 'vitest'
import { Failure } from '../../../src/wire/failure.ts'
import { shareJob } from '../../../src/work/init/bootstrap.ts'
import { initCommand } from '../../../src/work/init/command.ts'
import { bootLoop, settle } from '../../turns/loop.ts'

const READY = { loopx: '2.1.1', python: '3.11.2', source: 'managed', built: true, skillsChanged: true, notes: [] }

async function call(
  repair,
  { notices = true, input = '', language = 'en', signal = new AbortController().signal, ...loopOptions } = {},
) {
  const loop = await bootLoop(loopOptions)
  const heard = () => settle().then(loop.heard)
  return { ...loop, heard, run: () => initCommand(repair, notices).run({ agent: loop.agent, input, signal, language }) }
}

test('extra input is refused before any probe or notice', async () => {
  const repair = vi.fn()
  const { run, heard } = await call(repair, { input: 'now' })
  await expect(run()).rejects.toMatchObject({ code: 'usage' })
  expect([repair.mock.calls, await heard()]).toEqual([[], []])
})

test('the person is answered in their language, and the agent in English', async () => {
  const { run, heard } = await call(async () => READY, { language: 'zh' })
  expect(await run()).toMatch(/^LoopX 2.1.1 已就绪（刚刚安装，使用 Python 3.11.2）。/)
  expect((await heard()).at(-1)).toContain('LoopX 2.1.1 is ready')
})

test('a failure reaches both the person and the agent', async () => {
  const { run, heard } = await call(() => Promise.reject(new Failure('disk_full', 'Full.', 'Free some.')))
  await expect(run()).rejects.toMatchObject({ code: 'disk_full' })
  expect(await heard()).toEqual([expect.stringContaining('checking'), expect.stringContaining('Full. Free some.')])
})

test('a cancelled repair sends no result notice', async () => {
  const controller = new AbortController()
  const endless = shareJob(() => new Promise(() => {}))
  const { run, heard } = await call(endless, { signal: controller.signal })
  const result = run()
  controller.abort()
  await expect(result).rejects.toMatchObject({ name: 'AbortError' })
  expect(await heard()).toHaveLength(1)
})

test.each(['before', 'just after', 'long after'])('a repair that ends %s a Stop starts no turn', async (when) => {
  const repair = Promise.withResolvers()
  const respond = vi.fn().mockReturnValueOnce(new Promise(() => {}))
  const { run, heard, stop, agent } = await call(() => repair.promise, { respond })
  const result = run()
  if (when === 'before') repair.resolve(READY)
  await settle()
  stop()
  if (when === 'long after') await settle()
  repair.resolve(READY)

  expect(await result).toContain('LoopX 2.1.1 is ready')
  expect(await heard()).toEqual([expect.stringContaining('checking')])
  expect(agent.inbox.nextTurn).toEqual([])
})

test('a Stop from before the command does not silence it', async () => {
  const respond = vi.fn().mockReturnValueOnce(new Promise(() => {}))
  const { run, heard, stop, type } = await call(async () => READY, { respond })
  await type('go')
  stop()
  await settle()
  await run()
  expect(await heard()).toHaveLength(3)
})

test('notices can be turned off, and one that fails does not change the result', async () => {
  const quiet = await call(async () => READY, { notices: false })
  const broken = await call(async () => READY)
  const followup = vi.spyOn(broken.agent, 'followup').mockImplementation(() => JSON.parse(''))
  const text = await quiet.run()
  expect(text).toContain('LoopX 2.1.1 is ready')
  expect(await broken.run()).toBe(text)
  expect(await quiet.heard()).toEqual([])
  expect(followup).toHaveBeenCalledTimes(2)
})

test('repairs that overlap join, and go on until the last caller has left', async () => {
  const signals = []
  const repair = shareJob((signal) => {
    signals.push(signal)
    return signals.length > 1 ? Promise.resolve('again') : new Promise((end) => signal.addEventListener('abort', end))
  })
  const callers = [new AbortController(), new AbortController()]
  const results = Promise.allSettled(callers.map(({ signal }) => repair(signal)))
  await vi.waitUntil(() => signals.length > 0)

  callers[0].abort()
  expect(signals.map(({ aborted }) => aborted)).toEqual([false])
  callers[1].abort()
  expect(signals.map(({ aborted }) => aborted)).toEqual([true])

  expect(await repair(new AbortController().signal)).toBe('again')
  expect((await results).map(({ status }) => status)).toEqual(['rejected', 'rejected'])
})
