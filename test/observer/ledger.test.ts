import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scratch } from '../platform/runtime/scratch.ts'
import { recordsOf, watch } from './kit.ts'

test('a crash at any point of a batch leaves only whole batches once the next observer writes', () => {
  const home = scratch()
  const { turn, ledger } = watch(home)
  turn()
  turn()
  const whole = readFileSync(ledger, 'utf8')
  const lineEnds = [...whole.matchAll(/\n/g)].map(({ index }) => index)
  const batchEnds = [lineEnds[2], lineEnds[5]]

  for (const cut of [0, 1, ...lineEnds.flatMap((end) => [end - 200, end - 1, end, end + 1])]) {
    writeFileSync(ledger, whole.slice(0, cut))
    watch(home).turn()
    const kept = batchEnds.filter((end) => end <= cut).length
    const shape = recordsOf(ledger).all.map((record) => record.event_kind ?? 'stats')
    expect(shape, `cut at ${cut}`).toEqual(
      Array(kept + 1)
        .fill(['turn_started', 'turn_ended', 'stats'])
        .flat(),
    )
  }
})

test('the zeros that a power cut leaves are removed', () => {
  const { turn, ledger } = watch(scratch())
  turn()
  appendFileSync(ledger, Buffer.alloc(10_000))
  turn()
  expect(recordsOf(ledger).stats.map((line) => line.accepted_event_count)).toEqual([2, 4])
})

test.each([
  '{"schema_version":"reliability_ingest_violation_v0"}\n',
  '{"schema_version":"reliability_observer_envelope_v0","observer_id":"another"}\n',
  'junk\n',
])('a whole line that is not ours stays: %s', (line) => {
  const home = scratch()
  const { turn, ledger } = watch(home)
  turn()
  appendFileSync(ledger, line)
  const before = readFileSync(ledger, 'utf8')
  watch(home).turn()
  expect(readFileSync(ledger, 'utf8').slice(0, before.length + 1)).toBe(`${before}{`)
})
