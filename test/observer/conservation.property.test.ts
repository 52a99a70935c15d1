import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { scratch } from '../platform/runtime/scratch.ts'
import { recordsOf, watch } from './kit.ts'
import { hostileEvent, PLANTED, play } from './samples.ts'

const disk = vi.hoisted(() => ({ room: Number.POSITIVE_INFINITY }))
vi.mock('node:fs', async (original) => {
  const fs = await original()
  function writeSync(file, bytes, offset, length, position) {
    if (disk.room === 0) throw Object.assign(new Error('full'), { code: 'ENOSPC' })
    const written = fs.writeSync(file, bytes, offset, Math.min(length, disk.room), position)
    disk.room -= written
    return written
  }
  return { ...fs, writeSync }
})

const action = fc.oneof(
  { weight: 12, arbitrary: hostileEvent },
  fc.record({ room: fc.oneof(fc.nat(4000), fc.constant(Number.POSITIVE_INFINITY)) }),
  fc.constant({ makeRoot: true }),
)

test('every event is accepted, rejected or dropped, under overflow, a full disk and malformed events', async () => {
  const folder = scratch()
  const met = new Set()
  const property = fc.property(
    fc.integer({ min: 1, max: 8 }),
    fc.array(action, { maxLength: 60, size: 'max' }),
    (bound, actions) => {
      disk.room = Number.POSITIVE_INFINITY
      const watched = watch(mkdtempSync(join(folder, 'home-')), { rooted: false, BUFFER_BOUND: `${bound}` })
      const { root, ledger, turn } = watched
      let sent = 2
      for (const next of actions) {
        if ('room' in next) disk.room = next.room
        else if ('makeRoot' in next) mkdirSync(root, { recursive: true })
        else sent += play(watched, next)
        // Whenever DSH is killed, the file ends in a stats line that counts its envelopes.
        const { all, envelopes } = recordsOf(ledger)
        if (all.length > 0) expect(all.at(-1).accepted_event_count).toBe(envelopes.length)
      }
      disk.room = Number.POSITIVE_INFINITY
      mkdirSync(root, { recursive: true })
      turn()

      const { envelopes, stats } = recordsOf(ledger)
      const last = stats.at(-1)
      expect(last.observed_event_count).toBe(sent)
      expect(envelopes.length + last.rejected_event_count + last.backpressure_drop_count).toBe(sent)
      expect(last.peak_buffered_event_count).toBeLessThanOrEqual(bound)
      const numbers = envelopes.map(({ sequence }) => sequence)
      expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b))
      expect(numbers.at(-1) + 1 - numbers.length).toBe(last.backpressure_drop_count)
      expect(readFileSync(ledger, 'utf8')).not.toContain(PLANTED)

      for (const reason of Object.keys(last.rejected_by_reason)) met.add(reason)
      if (last.backpressure_drop_count > 0) met.add(watched.warnings.length > 0 ? 'full disk' : 'overflow')
    },
  )
  await fc.assert(property, { seed: 8, numRuns: 120 })
  expect(met.size).toBe(6)
})
