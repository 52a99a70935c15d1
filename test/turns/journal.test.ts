import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { Journal } from '../../src/turns/journal.ts'

let folder = ''
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'journal-'))
  vi.useFakeTimers({ now: 0 })
  return () => {
    vi.useRealTimers()
    rmSync(folder, { recursive: true })
  }
})

test('the totals outlast the bounded entries and a restart, until the person writes', () => {
  const journal = new Journal(folder, 'session')
  for (let round = 0; round < 200; round += 1) {
    for (const code of ['resumed', 'todo_done', 'waiting_quota']) {
      journal.record(code)
      vi.advanceTimersByTime(1000)
    }
  }
  const reopened = new Journal(folder, 'session')
  expect(reopened.summary()).toMatchObject({ turns: 200, resumes: 200, todosDone: 200, waitedMs: 200_000 })
  expect(reopened.summary().entries).toHaveLength(500)

  reopened.personWrote(Date.now())
  expect(reopened.summary()).toMatchObject({ turns: 0, waitedMs: 0, entries: [] })
})

test('a damaged journal, or a folder that cannot be written, stops nothing', () => {
  const warned = vi.spyOn(console, 'error').mockImplementation(() => {})
  writeFileSync(join(folder, 'session.json'), '{"version":1,"entr')
  expect(new Journal(folder, 'session').marks).toEqual({ startSeq: -1, stopSeq: -1 })

  const homeless = new Journal(join(folder, 'session.json', 'below-a-file'), 'session')
  homeless.record('turn')
  homeless.mark({ stopSeq: 7 })
  expect([homeless.summary().turns, homeless.marks.stopSeq, warned.mock.calls.length]).toEqual([1, 7, 1])
})

const stored = () => JSON.parse(readFileSync(join(folder, 'session.json'), 'utf8'))
const store = (contents) => writeFileSync(join(folder, 'session.json'), JSON.stringify(contents))
const STOPPED = { version: 1, marks: { startSeq: 2, stopSeq: 9 }, entries: [], since: 0 }

test.each([
  ['a code from a later release', { entries: [{ time: 1, code: 'unheard_of' }] }],
  ['a broken entry', { entries: [null, { time: 'noon' }] }],
  ['entries that are no list', { entries: 7 }],
  ['broken totals', { totals: [], since: null }],
  ['a broken fallback', { marks: { ...STOPPED.marks, fallback: 'some' } }],
])('a Stop survives %s', (_name, damage) => {
  store({ ...STOPPED, ...damage })
  new Journal(folder, 'session').record('stopped')

  const reopened = new Journal(folder, 'session')
  expect(reopened.marks).toEqual(STOPPED.marks)
  expect(reopened.summary().entries).toEqual([{ time: 0, code: 'stopped' }])
})

test('the codes that 0.3.0 stored beside a stand-in are read', () => {
  store({ ...STOPPED, entries: [{ time: 1, code: 'deciding', laterCode: 'budget_limit' }] })
  expect(new Journal(folder, 'session').lastCode).toBe('budget_limit')
})

test("a DSH that has lost the conversation adds the person's marks to the owner's journal, and nothing else", () => {
  const outdated = new Journal(folder, 'session', () => true)
  new Journal(folder, 'session').record('turn')
  outdated.record('other_process')
  outdated.mark({ stopSeq: 4 })

  expect(stored()).toMatchObject({ marks: { stopSeq: 4 }, entries: [{ code: 'turn' }] })
})
