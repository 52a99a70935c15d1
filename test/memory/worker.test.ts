import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { buildOverview } from '../../src/memory/answers.ts'
import { Breakers } from '../../src/memory/breakers.ts'
import { batchesOf, createCapture } from '../../src/memory/capture.ts'
import { MemoryWorker } from '../../src/memory/worker.ts'
import { residentPython } from '../../src/platform/runtime/python.ts'
import { Failure } from '../../src/wire/failure.ts'
import { describePanel } from '../../src/wire/memory/panel.ts'
import { MEMORY_WORDS } from '../../src/wire/memory/words.ts'

afterEach(() => vi.useRealTimers())

function realWorker(env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'memory-'))
  const root = join(home, 'store')
  const surroundings = { ...process.env, DSH_AGENTS_HOME: home, ...env }
  const start = residentPython('memory-serve.py', ['--root', root, '--dsh-home', home], surroundings)
  const children = []
  const worker = new MemoryWorker(async (listener) => children[children.push(await start(listener)) - 1])
  onTestFinished(() => {
    worker.close()
    rmSync(home, { recursive: true, force: true, maxRetries: 5 })
  })
  return { worker, children, root }
}

test('the worker starts at the first request, leaves when idle, and comes back after a kill', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const { worker, children } = realWorker()
  expect(worker.ready).toBe(false)
  await Promise.all([worker.ask('hello', {}), worker.ask('status', {})])
  expect(children).toHaveLength(1)
  vi.advanceTimersByTime(3 * 60_000)
  expect(worker.ready).toBe(false)

  await worker.ask('hello', {})
  children[1].kill()
  await expect(worker.ask('hello', {})).rejects.toMatchObject({ code: 'memory_stopped' })
  await expect(worker.ask('forget', { note: 'note-0' })).rejects.toMatchObject({ code: 'not_found' })
  expect(children).toHaveLength(3)
})

test("the worker learns secrets from DSH's environment, whatever their names begin with", async () => {
  const secrets = { DEEPSEEK_API_KEY: 'zqxjkvbwpfh', PYTHONANYWHERE_TOKEN: 'wmgdtrnplcy' }
  const { worker } = realWorker({ ...secrets, PYTHONHOME: '/no/such/folder' })
  const text = `try ${Object.values(secrets).join(' or ')} today`
  const { note } = await worker.ask('note', { text, scope: 'session', session: 's', by: 'person' })
  expect(note.text).toBe('try <REDACTED:literal-secret> or <REDACTED:literal-secret> today')
})

test.for(['forget', 'note.change', 'deleted'])(
  '%s may outwait both locks, and so may a request behind it',
  async (op) => {
    vi.useFakeTimers()
    const seconds = (file, name) =>
      Number(new RegExp(`^${name} = (\\d+)`, 'm').exec(readFileSync(`python/agent_memory/${file}`, 'utf8'))[1])
    // An index that cannot be purged is waited for once more, to be deleted.
    const longest = seconds('store/locking.py', 'WAIT_SECONDS') + 2 * seconds('search/index.py', '_BUILD_WAIT_SECONDS')
    const kill = vi.fn()
    const started = Promise.withResolvers()
    const worker = new MemoryWorker(async (listener) => {
      started.resolve(listener)
      return { send() {}, end() {}, kill }
    })
    const answers = [op, 'capture'].map((each) => worker.ask(each, {}).catch(({ code }) => code))
    await vi.advanceTimersByTimeAsync(longest * 1000)
    expect(kill).not.toHaveBeenCalled()

    const { line } = await started.promise
    line(JSON.stringify({ id: 1, ok: false, error: { code: 'store_busy', message: '', hint: '' } }))
    await vi.advanceTimersByTimeAsync(90_000)
    expect(await Promise.all(answers)).toEqual(['store_busy', 'memory_stopped'])
  },
)

test("a caller's timeout ends only its wait, and a silent worker is killed", async () => {
  vi.useFakeTimers()
  const kill = vi.fn()
  const worker = new MemoryWorker(async () => ({ send() {}, end() {}, kill }))
  const hasty = worker.ask('hello', {}, { timeoutMs: 300 }).catch(({ code }) => code)
  const patient = worker.ask('status', {}).catch(({ code }) => code)
  await vi.advanceTimersByTimeAsync(300)
  expect([await hasty, kill.mock.calls.length]).toEqual(['timed_out', 0])
  await vi.advanceTimersByTimeAsync(90_000)
  expect(await patient).toBe('memory_stopped')
  expect(kill).toHaveBeenCalled()
})

test('a Stop ends the wait for memory, also one that came before the wait began', async () => {
  const worker = new MemoryWorker(async () => ({ send() {}, end() {} }))
  onTestFinished(() => worker.close())
  const stop = new AbortController()
  const wait = () => worker.ask('hello', {}, { signal: stop.signal, timeoutMs: 2000 })
  const waiting = wait()
  stop.abort('stopped')
  await expect(waiting).rejects.toBe('stopped')
  await expect(wait()).rejects.toBe('stopped')
})

test('without a Python, capture stores nothing, counts the loss and shows the reason', async () => {
  const { worker, root } = realWorker({ PYTHON_BIN: '/no/such/python' })
  const breakers = new Breakers(1)
  const capture = createCapture({ worker, breakers }, () => {})
  capture.add({ id: 'm1', session: 's', text: 'hello' }, undefined)
  await capture.flushed()
  expect(capture.counts).toEqual({ messages: 1, writes: 0, dropped: 1 })
  expect(breakers.health().breakers.capture).toMatchObject({
    tripped: true,
    reason: expect.stringContaining('python_missing'),
  })
  expect(existsSync(root)).toBe(false)
})

test('batches keep the order and cut no message', () => {
  const messages = [10, 2 ** 21, 10, 10].map((length, id) => ({ id, text: 'x'.repeat(length) }))
  expect(batchesOf(messages).map((batch) => batch.map(({ id }) => id))).toEqual([[0], [1], [2, 3]])
})

test('a breaker trips alone, ignores bad input, rests longer each time and recovers', async () => {
  vi.useFakeTimers()
  const onTrip = vi.fn()
  const breakers = new Breakers(2, { tripped: onTrip })
  const failing = (code) => breakers.attempt('capture', () => Promise.reject(new Failure(code, 'Full.', 'Free some.')))
  for (const code of ['too_large', 'too_large', 'store_unwritable']) await failing(code)
  expect(breakers.restMs('capture')).toBe(0)
  await failing('store_unwritable')
  await expect(breakers.run('capture', () => 1)).rejects.toThrow('paused. Full.')
  expect(await breakers.run('index', () => 1)).toBe(1)

  vi.advanceTimersByTime(30_000)
  await failing('store_unwritable')
  expect(breakers.restMs('capture')).toBe(60_000)
  vi.advanceTimersByTime(60_000)
  expect(await breakers.run('capture', () => 1)).toBe(1)
  expect(breakers.health().breakers.capture).toEqual({ failures: 0, tripped: false, reason: null, trippedAt: null })
  expect(onTrip).toHaveBeenCalledOnce()
})

test('an error is told once for each code, and the tab still shows it when its part works again', async () => {
  const failed = vi.fn()
  const breakers = new Breakers(5, { failed })
  for (const code of ['store_busy', 'store_busy', 'store_unwritable']) {
    await breakers.attempt('capture', () => Promise.reject(new Failure(code, 'Full.', 'Free some.')))
  }
  await breakers.run('capture', () => 1)
  expect(failed.mock.calls.map(([name, { code }]) => `${name} ${code}`)).toEqual([
    'capture store_busy',
    'capture store_unwritable',
  ])

  const row = {
    breakers,
    worker: realWorker().worker,
    ctx: { get() {} },
    settings: {},
    runtime: { versions: async () => ({}) },
    upkeep: { noticeActivity() {}, warnings: [] },
    capture: { counts: {} },
    backfill: { state: {} },
  }
  expect(describePanel(await buildOverview(row), MEMORY_WORDS.en).health).toContainEqual({
    label: 'Errors',
    value: '3 since DSH started, the latest in Capture · Full. Free some. [store_unwritable]',
  })
})
