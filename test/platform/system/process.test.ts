import { readdirSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createSlots } from '../../../src/platform/runtime/slots.ts'
import { runProcess } from '../../../src/platform/system/process.ts'
import { scratch } from '../runtime/scratch.ts'

vi.mock('execa', { spy: true })

const sh = (text, options = {}) =>
  runProcess('/bin/sh', ['-c', text], { label: 'It', cwd: '/', env: {}, timeoutMs: 60_000, ...options })

test('a child that ends by itself gives a result, whatever its exit code', async () => {
  expect(await sh('cat; exit 3', { input: '目标\n' })).toEqual({ exitCode: 3, stdout: '目标\n', stderr: '' })
})

test('without pipes, the output goes through files that are gone afterwards', async () => {
  vi.stubEnv('TMPDIR', scratch())
  onTestFinished(() => void vi.unstubAllEnvs())
  const result = await sh('test -f /dev/stdout && test -f /dev/stderr && echo 目标 && echo no >&2; exit 3', {
    withoutPipes: true,
  })
  expect(result).toEqual({ exitCode: 3, stdout: '目标\n', stderr: 'no\n' })
  await expect(sh('sleep 60', { withoutPipes: true, timeoutMs: 1 })).rejects.toMatchObject({ code: 'timed_out' })
  expect(readdirSync(process.env.TMPDIR)).toEqual([])
})

test('on Windows no child opens a console window', async () => {
  await sh('true')
  expect(execa).toHaveBeenLastCalledWith('/bin/sh', ['-c', 'true'], expect.objectContaining({ windowsHide: true }))
})

test('a timeout also ends a grandchild that holds the pipes and ignores SIGTERM', async () => {
  await expect(sh('trap "" TERM; sleep 600 & wait', { timeoutMs: 200 })).rejects.toMatchObject({ code: 'timed_out' })
})

test('a missing folder, endless output and an abort each have their own error', async () => {
  await expect(sh('true', { cwd: '/no/such/folder' })).rejects.toMatchObject({ code: 'spawn_failed' })
  await expect(sh('tr -c x x < /dev/zero')).rejects.toMatchObject({ code: 'output_too_large' })
  await expect(sh('sleep 600', { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: 'TimeoutError' })
})

test('jobs wait their turn in order, and one that is aborted gives up its place', async () => {
  const inSlot = createSlots(1)
  const first = Promise.withResolvers()
  const leaver = new AbortController()
  const started = []
  const held = inSlot(() => first.promise)
  const [b, c, d] = ['b', 'c', 'd'].map((name) =>
    inSlot(async () => started.push(name), name === 'c' ? leaver : undefined),
  )

  leaver.abort(new Error('left'))
  await expect(c).rejects.toThrow('left')
  expect(started).toEqual([])
  first.reject(new Error('failed'))
  await Promise.allSettled([held, b, d])

  expect(started).toEqual(['b', 'd'])
})

test('a job that is aborted while it runs keeps its slot until it has ended', async () => {
  const inSlot = createSlots(1)
  const first = Promise.withResolvers()
  const stop = new AbortController()
  const started = []
  const running = Promise.withResolvers()
  const hold = () => {
    running.resolve()
    return first.promise
  }
  const jobs = [inSlot(hold, stop), inSlot(async () => started.push('b'))]

  await running.promise
  stop.abort()
  await setImmediate()
  expect(started).toEqual([])
  first.resolve('ended')

  expect(await Promise.all(jobs)).toEqual(['ended', 1])
})

test('an urgent job goes ahead of those that wait, but takes no extra place', async () => {
  const inSlot = createSlots(1)
  const first = Promise.withResolvers()
  const started = []
  const jobs = [
    inSlot(() => first.promise),
    ...['b', 'C', 'd', 'E'].map((name) => inSlot(async () => started.push(name), { urgent: name < 'a' })),
  ]
  await setImmediate()
  expect(started).toEqual([])
  first.resolve()
  await Promise.all(jobs)

  expect(started).toEqual(['C', 'E', 'b', 'd'])
})
