import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { GoalReader } from '../../../src/platform/loopx/reader.ts'
import { GoalSource } from '../../../src/views/goalbar/source.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'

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

test('a disk fault does not reject a refresh, which a watch never awaits', async () => {
  const cwd = scratch()
  write(join(cwd, '.loopx', 'registry.json'), '{}')
  const runtime = { loopx: () => Promise.reject(Object.assign(new Error('spawn'), { code: 'EIO' })) }
  const source = new GoalSource(new GoalReader({ cwd, runtime }, { id: 'session-1', cwd, history: { folders: [] } }))
  await source.refresh()
  expect(source.reading.failure.message).toContain('EIO')
})
