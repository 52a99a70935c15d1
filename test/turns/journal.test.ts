import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { Journal } from '../../src/turns/journal.ts'
import { HAPPENINGS, REASONS } from '../../src/wire/reasons/table.ts'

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
  ['a broken count of progress', { marks: { ...STOPPED.marks, progress: 'some' } }],
])('a Stop survives %s', (_name, damage) => {
  store({ ...STOPPED, ...damage })
  new Journal(folder, 'session').record('stopped')

  const reopened = new Journal(folder, 'session')
  expect(reopened.marks).toEqual(STOPPED.marks)
  expect(reopened.summary().entries).toEqual([{ time: 0, code: 'stopped' }])
})

test("a later release's entries are kept for it", () => {
  const later = { time: 1, code: 'deciding', laterCode: 'unheard_of' }
  store({ ...STOPPED, entries: [later] })
  new Journal(folder, 'session').record('turn')

  expect(stored().entries).toEqual([later, { time: 0, code: 'turn' }])
})

test("a later version's file is obeyed and left alone, and what happens here is kept beside it", () => {
  const later = { version: 2, marks: STOPPED.marks, entries: { byDay: [] } }
  store(later)
  const journal = new Journal(folder, 'session')
  expect(journal.marks).toEqual(STOPPED.marks)
  journal.mark({ stopSeq: 12 })

  expect(stored()).toEqual(later)
  expect(new Journal(folder, 'session').marks.stopSeq).toBe(12)
})

test('0.2.0 can read whatever is written today, so going back loses no Stop', () => {
  const codes = `working deciding input_pending waiting_subagents waiting_quota waiting_schedule retrying
    loopx_unavailable needs_approval needs_answer needs_gate needs_attention needs_credentials needs_balance no_progress
    turn_limit resume_limit outage_limit turn_failed plugin_refused interrupted too_old binding_ambiguous stopped pausing
    paused archived other_process driver_off done no_goal not_activated turn resumed todo_done started`.split(/\s+/)
  const released = z.object({
    version: z.literal(1),
    marks: z.object({ startSeq: z.number(), stopSeq: z.number() }),
    entries: z.array(z.object({ time: z.number(), code: z.enum(codes), turnId: z.string().optional() })),
    totals: z.object({ turns: z.number(), resumes: z.number(), todosDone: z.number(), waitedMs: z.number() }),
    since: z.number(),
  })
  const journal = new Journal(folder, 'session')
  journal.noteGoal({ cwd: '/project', goalId: 'g', agentId: 'a' })
  for (const code of [...REASONS, ...HAPPENINGS]) journal.record(code)
  journal.mark({ stopSeq: 9 })

  expect(released.parse(stored()).marks.stopSeq).toBe(9)
  expect(new Journal(folder, 'session').entries.map(({ code }) => code)).toEqual([...REASONS, ...HAPPENINGS])
})

test("a DSH that has lost the conversation adds the person's marks to the owner's journal, and nothing else", () => {
  const outdated = new Journal(folder, 'session', () => true)
  new Journal(folder, 'session').record('turn')
  outdated.record('other_process')
  outdated.mark({ stopSeq: 4 })

  expect(stored()).toMatchObject({ marks: { stopSeq: 4 }, entries: [{ code: 'turn' }] })
})
