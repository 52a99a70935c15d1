import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Followed } from '../../../src/programs/client/board-channel.tsx'
import { openChannel } from '../../../src/programs/client/channel.ts'
import { clock } from '../../../src/programs/client/goalbar/describe.ts'
import { RowStore } from '../../../src/programs/client/goalbar/store.ts'
import { BAR_WORDS } from '../../../src/programs/client/goalbar/words.ts'
import { apply } from '../../../src/programs/client/index.ts'

const row = { state: 'working', goal: { goalId: 'g', agentId: 'a' } }
const snapshot = { cursor: 'c', now: 0, live: true, row }

let unmounted: AbortController

beforeEach(() => {
  unmounted = new AbortController()
  vi.useFakeTimers({ now: 0 })
  vi.stubGlobal('document', new EventTarget())
  vi.stubGlobal('navigator', {})
})
afterEach(() => {
  unmounted.abort()
  vi.useRealTimers()
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
})

function follow(call) {
  const store = new RowStore(call, 'session')
  return { store, ended: store.follow(unmounted.signal) }
}

test('a first read that fails is tried again, and unmounting ends the reads', async () => {
  const call = vi.fn().mockRejectedValueOnce(new Error('down')).mockResolvedValue(snapshot)
  const { store, ended } = follow(call)
  await vi.advanceTimersByTimeAsync(500)
  expect(store.get()).toMatchObject({ row, offline: false, skewMs: -500 })
  unmounted.abort()
  await ended
  expect(vi.getTimerCount()).toBe(0)
})

test('a request is held open only while few tabs share the connections', async () => {
  const tabs = [3, 2]
  const query = async () => ({ held: Array(tabs.shift() ?? 5).fill({ name: 'dsh-loopx-plugin.tab' }) })
  vi.stubGlobal('navigator', { locks: { query } })
  const call = vi.fn().mockResolvedValue(snapshot)
  follow(call)
  await vi.advanceTimersByTimeAsync(1000)
  expect(call.mock.calls.map(([, { wait }]) => wait)).toEqual([false, true, false])
})

test('an action whose reply is lost is not sent again, and the row says so', async () => {
  const call = vi.fn(async (name) => (name === 'read' ? snapshot : Promise.reject(new Error('lost'))))
  const { store } = follow(call)
  await vi.advanceTimersByTimeAsync(0)
  const pressed = store.press('pause')
  expect(store.get().pending).toBe('pause')
  await pressed
  await vi.advanceTimersByTimeAsync(10_000)
  expect(store.get()).toMatchObject({ pending: undefined, notice: 'operation_result_unknown' })
  expect(call.mock.calls.filter(([name]) => name === 'pause')).toHaveLength(1)
})

test('the notice of a failed click goes when the fault behind it is mended', async () => {
  let shown = { ...snapshot, row: { ...row, state: 'loopx_unavailable', problem: 'runtime_missing' } }
  const { store } = follow(async (name) => (name === 'read' ? shown : { outcome: 'failed', snapshot: shown }))
  await vi.advanceTimersByTimeAsync(0)
  await store.press('start')
  await vi.advanceTimersByTimeAsync(5000)
  expect(store.get().notice).toBe('failed')
  shown = snapshot
  await vi.advanceTimersByTimeAsync(1000)
  expect(store.get().notice).toBeUndefined()
})

test('a reading of the board is kept through an outage, and a refresh discards the answer on its way', async () => {
  const slow = Promise.withResolvers()
  const call = vi
    .fn()
    .mockResolvedValueOnce({ cursor: 'a', value: ['first'] })
    .mockRejectedValueOnce(new Error('down'))
  call
    .mockReturnValueOnce(slow.promise)
    .mockResolvedValueOnce({ cursor: 'c', value: ['new'] })
    .mockResolvedValue({ cursor: 'c' })
  const list = new Followed(call, 'list', {})
  const seen = []
  list.subscribe(() => seen.push(list.get()))
  const stop = list.follow()
  await vi.advanceTimersByTimeAsync(8000)
  list.refresh()
  slow.resolve({ cursor: 'b', value: ['old'] })
  await vi.advanceTimersByTimeAsync(8000)
  stop()
  expect(seen).toEqual([
    { value: ['first'], offline: false },
    { value: ['first'], offline: true },
    { value: ['new'], offline: false },
  ])
  expect(call.mock.lastCall[1]).toEqual({ cursor: 'c' })
})

test('the other carrier is tried only when the first has no such route', async () => {
  const call = vi.fn().mockRejectedValueOnce(new Error('HTTP 500')).mockRejectedValueOnce(new Error('HTTP 404'))
  const send = openChannel({ rpc: { call: call.mockResolvedValue({ ok: true }) } }, 'loopx')
  await expect(send('pause', {})).rejects.toThrow('500')
  await send('pause', {})
  await send('pause', {})
  expect(call.mock.calls.map(([channel]) => channel)).toEqual(['/api', '/api', '/loopx', '/loopx'])
})

test('unloading removes every style, and a page that refuses us is left standing', () => {
  const styles = new Set()
  const createElement = () => {
    const style = { remove: () => styles.delete(style) }
    return style
  }
  vi.stubGlobal('document', { createElement, head: { append: (style) => styles.add(style) } })
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  const disposers = []
  apply({
    connection: {},
    effect: (setup) => disposers.push(setup()),
    locale: { register: () => () => undefined },
    slots: { inject: (_slot, register) => register(), register: () => JSON.parse('no such slot') },
  })
  expect(printed).toHaveBeenCalled()
  expect(styles.size).toBeGreaterThan(0)
  for (const dispose of disposers) dispose()
  expect(styles.size).toBe(0)
})

test.each([
  [0, '0 of 0 todos done', 'no usage for 0 requests', '0 次请求未报告用量'],
  [1, '1 of 1 todo done', 'no usage for 1 request', '1 次请求未报告用量'],
  [7, '7 of 7 todos done', 'no usage for 7 requests', '7 次请求未报告用量'],
])('a count of %i takes its own form', (count, ...expected) => {
  const { en, zh } = BAR_WORDS
  expect([en.progress(count, count), en.unreported(count), zh.unreported(count)]).toEqual(expected)
})

test('a countdown reads like a clock, and stops at zero', () => {
  expect([-5, 1, 59_001, 3_599_000, 7_265_000].map(clock)).toEqual(['0:00', '0:01', '1:00', '59:59', '2:01:05'])
})
