import { once } from 'node:events'
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { isLocked, withLock } from '../../../src/platform/system/lock.ts'
import { scratch } from '../runtime/scratch.ts'

const MODULE = new URL('../../../src/platform/system/lock.ts', import.meta.url).href
const inAnotherProcess = (code) =>
  execa(process.execPath, ['--input-type=module', '-e', `import * as lock from '${MODULE}'; ${code}`], {
    reject: false,
  })

async function holder(file) {
  const child = inAnotherProcess(`lock.lockForLife(${JSON.stringify(file)}); console.log(); process.stdin.resume()`)
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  return { kill: () => child.kill('SIGKILL') }
}

test('a waiter leaves the event loop free, and gets the lock when its holder is killed', async () => {
  const file = join(scratch(), 'lock')
  const other = await holder(file)
  const waiting = withLock(file, undefined, async (held) => held)

  expect(await Promise.race([waiting, sleep(300, 'still waiting')])).toBe('still waiting')
  other.kill()

  expect(await waiting).toBe(true)
  expect(isLocked(file)).toBe(false)
})

test('an abort ends the wait, and the job never runs', async () => {
  const file = join(scratch(), 'lock')
  await holder(file)
  const stop = new AbortController()
  const waiting = withLock(file, stop.signal, async () => 'ran')
  stop.abort(new Error('stopped'))

  await expect(waiting).rejects.toThrow('stopped')
})

test('asking or waiting in the same process does not drop the lock, and nothing is printed', async () => {
  const file = join(scratch(), 'lock')
  const order = []
  let second: Promise<number>
  await withLock(file, undefined, async () => {
    second = withLock(file, undefined, async (held) => order.push(['second', held]))
    expect(isLocked(file)).toBe(true)
    const seen = await inAnotherProcess(`console.log(lock.isLocked(${JSON.stringify(file)}))`)
    expect(seen.stdout).toBe('true')
    expect(seen.stderr).not.toContain('SQLite')
    order.push(['first'])
  })
  await second

  expect(order).toEqual([['first'], ['second', true]])
  expect(statSync(file)).toMatchObject({ size: 0, mode: 0o100600 })
})

test('a job that throws frees the lock', async () => {
  const file = join(scratch(), 'lock')
  await expect(withLock(file, undefined, () => Promise.reject(new Error('broke')))).rejects.toThrow('broke')
  expect(isLocked(file)).toBe(false)
})

test('where no lock can be had, the job runs and is told so', async () => {
  const damaged = join(scratch(), 'lock')
  writeFileSync(damaged, 'not a database, and long enough to be read as one'.repeat(50))
  for (const file of [damaged, join(scratch(), 'absent', 'lock')]) {
    expect(await withLock(file, undefined, async (held) => held)).toBe(false)
  }
})
