import { expect, test } from 'vitest'
import { within } from '../../src/memory/within.ts'

test('a Stop ends the wait for memory, also one that came before the wait began', async () => {
  const stop = new AbortController()
  const wait = () => within(new Promise(() => {}), { signal: stop.signal, timeoutMs: 2000 })
  const waiting = wait()
  stop.abort('stopped')
  await expect(waiting).rejects.toBe('stopped')
  await expect(wait()).rejects.toBe('stopped')
})
