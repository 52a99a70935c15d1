import { execFileSync } from 'node:child_process'
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch, write } from '../platform/runtime/scratch.ts'
import { ledgerIn, recordsOf, watch } from './kit.ts'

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

const tree = (folder) => readdirSync(folder, { recursive: true }).sort()
const sequences = (ledger) => recordsOf(ledger).envelopes.map(({ sequence }) => sequence)

test('events wait in the buffer until LoopX has a state root, and no folder is made for them', () => {
  const home = scratch()
  // State in the older default root, but no registry: a ~/.loopx beside it would be a conflict.
  write(join(home, '.codex', 'loopx', 'config.json'), '{}')
  mkdirSync(join(home, '.loopx'))
  const { turn, root, ledger, warnings } = watch(home, { rooted: false, BUFFER_BOUND: '3' })
  const before = tree(home)
  turn()
  turn()
  expect(tree(home)).toEqual(before)

  mkdirSync(root, { recursive: true })
  turn()
  expect(sequences(ledger)).toEqual([0, 1, 2, 4, 5])
  expect(recordsOf(ledger).stats.at(-1)).toMatchObject({ backpressure_drop_count: 1, observer_failure_count: 0 })
  expect(warnings).toEqual([])
})

test.each(['.loopx', '.codex/loopx'])('a move from ~/%s into the project starts a new observer id', (usual) => {
  const home = scratch()
  write(join(home, usual, 'registry.global.json'), '{}')
  const { turn, root, ledger } = watch(home, { rooted: false })
  turn()
  mkdirSync(root, { recursive: true })
  turn()

  const ledgers = [ledgerIn(join(home, usual)), ledger]
  expect(ledgers.map(sequences)).toEqual([
    [0, 1],
    [0, 1],
  ])
  const stats = ledgers.flatMap((path) => recordsOf(path).stats)
  expect(stats.map((line) => line.accepted_event_count)).toEqual([2, 2])
  expect(stats[0].observer_id).not.toBe(stats[1].observer_id)
})

test('a ledger that is deleted during a run starts again under a new id', () => {
  const { turn, ledger } = watch(scratch())
  turn()
  const [first] = recordsOf(ledger).stats
  rmSync(dirname(ledger), { recursive: true })
  turn()
  expect(recordsOf(ledger).stats).toMatchObject([{ accepted_event_count: 2 }])
  expect(recordsOf(ledger).stats[0].observer_id).not.toBe(first.observer_id)
})

test("LEDGER_DIR is made, and may start with ~ and lead through the user's own link", () => {
  const home = scratch()
  mkdirSync(join(home, 'disk'))
  symlinkSync(join(home, 'disk'), join(home, 'link'))
  watch(home, { rooted: false, LEDGER_DIR: '~/link/账本/reliability_diagnostics' }).turn()
  expect(sequences(ledgerIn(join(home, 'disk', '账本')))).toEqual([0, 1])
})

test.each(['.codex/loopx', '.loopx', '我的 project/.loopx/runtime'])('LEDGER_DIR does not create ~/%s', (root) => {
  const home = scratch()
  watch(home, { rooted: false, LEDGER_DIR: `~/${root}/reliability_diagnostics` }).turn()
  expect(tree(home)).toEqual(['我的 project'])
})

const PLANTS = {
  'a link as the ledger': (ledger, outside) => symlinkSync(join(outside, 'file'), ledger),
  'a dangling link as the ledger': (ledger, outside) => symlinkSync(join(outside, 'new'), ledger),
  'a hard link as the ledger': (ledger, outside) => linkSync(join(outside, 'file'), ledger),
  'a FIFO as the ledger': (ledger) => execFileSync('mkfifo', [ledger]),
  'a link as by-goal': (ledger, outside) => relink(dirname(ledger), outside),
  'a link as the diagnostics folder': (ledger, outside) => relink(dirname(dirname(ledger)), outside),
  'a link as the state root': (ledger, outside) => relink(dirname(dirname(dirname(ledger))), outside),
}

function relink(folder, target) {
  rmSync(folder, { recursive: true })
  symlinkSync(target, folder)
}

const plants = Object.keys(PLANTS).flatMap((name) => [
  [name, ''],
  [name, '~/我的 project/.loopx/runtime/reliability_diagnostics'],
])
test.each(plants)('%s is refused once, and nothing outside is touched (LEDGER_DIR "%s")', (name, LEDGER_DIR) => {
  const home = scratch()
  const outside = dirname(write(join(home, 'outside', 'file'), 'mine'))
  const { turn, ledger, warnings } = watch(home, { LEDGER_DIR })
  mkdirSync(dirname(ledger), { recursive: true })
  PLANTS[name](ledger, outside)
  turn()
  turn()

  expect([tree(outside), readFileSync(join(outside, 'file'), 'utf8')]).toEqual([['file'], 'mine'])
  expect(warnings).toEqual([expect.stringContaining('link')])
  expect(warnings[0]).not.toContain(home)
})

test('nothing is written beside a ledger under the older name, and the loss is told afterwards', () => {
  const { turn, root, ledger, warnings } = watch(scratch())
  const older = write(join(root, 'reliability_diagnostics', 'demo.ndjson'), '')
  turn()
  expect([existsSync(ledger), warnings]).toEqual([false, [expect.stringContaining('older name')]])

  rmSync(older)
  turn()
  expect(sequences(ledger)).toEqual([2, 3])
  expect(recordsOf(ledger).stats).toMatchObject([{ backpressure_drop_count: 2, observer_failure_count: 1 }])
})
