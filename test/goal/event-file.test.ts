// A goal's file under each fault of a disk, and with two writers.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { EventFile } from '../../src/goal/event-file.ts'
import { isDamaged, unborn } from '../../src/goal/goal.ts'
import { scratch } from '../platform/runtime/scratch.ts'

/** How many more bytes the disk takes. */
const disk = vi.hoisted(() => ({ room: Number.POSITIVE_INFINITY }))
vi.mock('node:fs', async (original) => {
  const real = await original()
  function appendFileSync(file, text, options) {
    const bytes = Buffer.from(text)
    const taken = bytes.subarray(0, Math.min(disk.room, bytes.length))
    disk.room -= taken.length
    real.appendFileSync(file, taken, options)
    if (taken.length < bytes.length) throw Object.assign(new Error('write'), { code: 'ENOSPC' })
  }
  return { ...real, appendFileSync }
})
beforeEach(() => {
  disk.room = Number.POSITIVE_INFINITY
})

const at = (change) => ({ ...change, at: 1 })
const spent = at({ type: 'spent', time: 1, provider: 'p', model: 'm', tokens: { input: 1, cached: 0, output: 0 } })
const budget = (tokens) => at({ type: 'budget', limits: { tokens } })
const stop = at({ type: 'stop', seq: 7 })
const LIFE = [
  budget(9000),
  at({ type: 'check', command: 'make 测试', by: 'person' }),
  at({ type: 'born', goalId: 'g', project: '/p', folder: '/p', startedAt: 1 }),
  spent,
  budget(1000),
  stop,
]
const termsOf = (goal) => [goal.id, goal.budget?.limits.tokens, goal.check?.command, goal.stopSeq, isDamaged(goal)]
const WHOLE = ['g', 1000, 'make 测试', 7, false]
const requestsOf = ({ metered }) => Object.values(metered)[0]?.requests ?? 0

function stored(events = LIFE) {
  const folder = scratch()
  const open = () => new EventFile(folder, unborn('s', 4))
  const add = (file, ...more) => {
    file.add(more)
    file.save()
  }
  add(open(), ...events)
  return { open, add, path: join(folder, 'events.jsonl'), folder }
}

test('no one damaged byte, wherever it is, costs a term or the Stop', () => {
  const { open, path } = stored()
  const bytes = fs.readFileSync(path)
  for (let place = 0; place < bytes.length; place += 1) {
    const damaged = Buffer.from(bytes)
    damaged[place] = damaged[place] === 0x39 ? 0x31 : 0x39
    fs.writeFileSync(path, damaged)
    expect(termsOf(open().goal), `byte ${place}`).toEqual(WHOLE)
  }
})

test('a write that is cut anywhere spoils nothing before or after it, and counts at most once', () => {
  const { open, add, path } = stored()
  const before = fs.readFileSync(path)
  add(open(), spent, budget(500))
  const after = fs.readFileSync(path)
  for (let length = before.length; length <= after.length; length += 1) {
    fs.writeFileSync(path, after.subarray(0, length))
    const seen = requestsOf(open().goal)
    add(open(), spent, budget(1000))
    expect([...termsOf(open().goal), requestsOf(open().goal)], `cut at ${length}`).toEqual([...WHOLE, seen + 1])
  }
})

test.for([
  ['in the middle', '"tokens":1000'],
  ['at the end', '"type":"stop"'],
])('where both copies of a term are gone %s, the goal waits until the person has accepted that', ([, text]) => {
  const { open, add, path } = stored()
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replaceAll(text, 'damage'))
  const file = open()
  add(file, spent)
  expect([isDamaged(file.goal), isDamaged(open().goal)]).toEqual([true, true])
  add(file, at({ type: 'loss_accepted', count: file.goal.lost }))
  expect(isDamaged(open().goal)).toBe(false)

  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replaceAll('make', 'mock'))
  expect(isDamaged(open().goal)).toBe(true)
})

test('on a full disk a term is refused or whole, whatever room was left', () => {
  for (let room = 0; room < 260; room += 7) {
    disk.room = Number.POSITIVE_INFINITY
    const { open, add } = stored()
    const file = open()
    disk.room = room
    let tokens = 500
    try {
      file.saveOrRefuse(budget(500))
    } catch {
      tokens = 1000
    }
    disk.room = Number.POSITIVE_INFINITY
    add(file, spent)
    for (const { goal } of [file, open()]) expect(termsOf(goal), `room ${room}`).toEqual(WHOLE.with(1, tokens))
  }
})

test('on a full disk a Stop and a cancel hold at once and outlast a crash, and all is written when there is room', () => {
  const { open, folder } = stored(LIFE.slice(0, -1))
  const file = open()
  disk.room = 20
  file.add([spent, stop, at({ type: 'ended', how: 'cancelled', seq: 123_456 })])
  expect(() => file.save()).toThrow('write')
  for (const { goal } of [file, open()]) expect([goal.stopSeq, goal.state.reason]).toEqual([7, 'cancelled'])

  disk.room = Number.POSITIVE_INFINITY
  const afterCrash = open()
  file.save()
  afterCrash.save()
  const { goal } = open()
  expect([...termsOf(goal), requestsOf(goal), goal.timeline.length]).toEqual([...WHOLE, 2, 1])
  expect(fs.readdirSync(folder)).toEqual(['events.jsonl'])
})

test("two processes that add to one goal each see the other's terms, and lose none", () => {
  const { open, add } = stored(LIFE.slice(0, -2))
  const [first, second] = [open(), open()]
  expect([first.goal.stopSeq, second.goal.stopSeq]).toEqual([-1, -1])
  add(second, budget(1000))
  add(first, spent)
  add(second, stop)
  for (const { goal } of [first, second, open()]) expect([...termsOf(goal), requestsOf(goal)]).toEqual([...WHOLE, 2])
})

test('a long file, with a line longer than a chunk, is read whole and gives the event loop its turns', async () => {
  const said = at({ type: 'said', messageId: 'm', text: '长'.repeat(200_000) })
  const file = stored([said, ...Array(5000).fill(spent), ...LIFE]).open()
  let turns = 0
  const count = () => setImmediate(() => (turns += 1))
  count()
  await file.load()
  expect([...termsOf(file.goal), requestsOf(file.goal), file.goal.words[0].text.length, turns]).toEqual([
    ...WHOLE,
    5001,
    200_000,
    1,
  ])
})
