import { expect, test, vi } from 'vitest'
import { initCommand } from '../../src/init/command.ts'
import { shareJob } from '../../src/init/shared-job.ts'
import { Failure } from '../../src/shared/failure.ts'

const READY = { loopx: '2.1.1', python: '3.11.2', source: 'managed', built: true, skillsChanged: true, notes: [] }

function call(repair, { notices = true, input = '', signal = new AbortController().signal, followup = vi.fn() } = {}) {
  const agent = { session: { header: { version: 0 } }, followup }
  const heard = () => followup.mock.calls.map(([message]) => message.content[0].text)
  return { heard, result: initCommand(repair, notices).run({ agent, input, signal }) }
}

test('extra input is refused before any probe or notice', async () => {
  const repair = vi.fn()
  const { result, heard } = call(repair, { input: 'now' })
  await expect(result).rejects.toMatchObject({ code: 'usage' })
  expect([repair.mock.calls, heard()]).toEqual([[], []])
})

test('a failure reaches both the person and the agent', async () => {
  const { result, heard } = call(() => Promise.reject(new Failure('disk_full', 'Full.', 'Free some.')))
  await expect(result).rejects.toMatchObject({ code: 'disk_full' })
  expect(heard()).toEqual([expect.stringContaining('checking'), expect.stringContaining('Full. Free some.')])
})

test('a cancelled repair sends no result notice', async () => {
  const controller = new AbortController()
  const { result, heard } = call(
    shareJob(() => new Promise(() => {})),
    { signal: controller.signal },
  )
  controller.abort()
  await expect(result).rejects.toMatchObject({ name: 'AbortError' })
  expect(heard()).toHaveLength(1)
})

test('notices can be turned off, and one that fails does not change the result', async () => {
  const quiet = call(async () => READY, { notices: false })
  const broken = call(async () => READY, { followup: vi.fn(() => JSON.parse('')) })
  expect(await quiet.result).toContain('LoopX 2.1.1 is ready')
  expect(await broken.result).toBe(await quiet.result)
  expect(quiet.heard()).toEqual([])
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
