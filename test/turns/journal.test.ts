import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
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
