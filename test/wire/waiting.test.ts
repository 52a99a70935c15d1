import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { backoffMs, poll } from '../../src/wire/waiting.ts'

beforeEach(() => void vi.useFakeTimers({ now: 0 }))
afterEach(() => void vi.useRealTimers())

test('each wait is longer by the factor, up to the longest', () => {
  const waits = (factor) => [1, 2, 3, 5000].map((faults) => backoffMs({ firstMs: 10, longestMs: 60, factor }, faults))
  expect(waits(undefined)).toEqual([10, 20, 40, 60])
  expect(waits(3)).toEqual([10, 30, 60, 60])
})

test('a poll looks at once, waits as it is asked to, and ends when no wait is asked for', async () => {
  const waits = [100, 500]
  const times = []
  const polling = poll(new AbortController().signal, async () => {
    times.push(Date.now())
    return waits.shift()
  })
  await vi.runAllTimersAsync()
  await polling
  expect(times).toEqual([0, 100, 600])
})

test.each([false, true])('an abort ends a poll and leaves no timer (during a wait: %s)', async (duringWait) => {
  const stopped = new AbortController()
  const look = vi.fn(async () => 1000)
  const polling = poll(stopped.signal, look)
  if (duringWait) await vi.advanceTimersByTimeAsync(10)
  stopped.abort()
  await polling
  expect(look).toHaveBeenCalledTimes(1)
  expect(vi.getTimerCount()).toBe(0)
})
