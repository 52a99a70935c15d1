import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { endpoint, loadedAtFirstCall } from '../../../src/platform/host/web/channel.ts'

const Counted = z.strictObject({ count: z.int() })
const { signal } = new AbortController()

test('a malformed request never reaches the handler', async () => {
  const run = vi.fn()
  expect(await endpoint(Counted, Counted, run)({ count: '1' }, signal)).toMatchObject({
    error: { code: 'bad-request' },
  })
  expect(run).not.toHaveBeenCalled()
})

test.each([
  ['an exception', () => Promise.reject(new Error('/home/secret'))],
  ['a reply with a field too many', async () => ({ count: 1, secret: '/home/secret' })],
])('%s reaches neither the page nor the terminal', async (_, run) => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  const result = await endpoint(Counted, Counted, run)({ count: 1 }, signal)
  expect(result).toMatchObject({ ok: false, error: { code: 'internal' } })
  expect(JSON.stringify([result, printed.mock.calls])).not.toContain('secret')
  printed.mockRestore()
})

test('endpoints are loaded once, and not before the page calls one', async () => {
  const add = (more) => endpoint(Counted, Counted, async ({ count }) => ({ count: count + more }))
  const load = vi.fn(async () => ({ one: add(1), two: add(2) }))
  const { one, two } = loadedAtFirstCall(['one', 'two'], load)
  expect(load).not.toHaveBeenCalled()

  const results = await Promise.all([one({ count: 1 }, signal), two({ count: 1 }, signal)])

  expect(results.map(({ value }) => value.count)).toEqual([2, 3])
  expect(load).toHaveBeenCalledOnce()
})

test('endpoints that cannot be loaded answer with a code, and name no file', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  const { read } = loadedAtFirstCall(['read'], () => Promise.reject(new Error('Cannot find /home/secret/lib/a.js')))
  const result = await read({}, signal)
  expect(result).toMatchObject({ ok: false, error: { code: 'internal' } })
  expect(JSON.stringify([result, printed.mock.calls])).not.toContain('secret')
  printed.mockRestore()
})
