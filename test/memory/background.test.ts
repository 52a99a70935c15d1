import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Backfill, Upkeep } from '../../src/memory/backfill.ts'
import { Breakers } from '../../src/memory/breakers.ts'
import { Settings } from '../../src/memory/settings.ts'
import { storedConversations } from '../../src/platform/host/stored.ts'
import { sha256 } from '../../src/platform/system/hash.ts'
import { scratch } from '../platform/runtime/scratch.ts'

const memory = () => ({
  settings: Settings.parse({}),
  breakers: new Breakers(5),
  worker: { ask: vi.fn(async () => ({})) },
})

test('a conversation counts as deleted only when the folder that held it is there without it', async () => {
  const root = scratch()
  const under = (base) => {
    const locate = ({ id, cwd = 'none' }) => ({ kind: 'jsonl', path: join(base, cwd, id, 'session.jsonl') })
    return storedConversations({ get: () => ({ locate }) })
  }
  const logs = under(root)
  mkdirSync(join(root, 'app', 'corrupt'), { recursive: true })
  mkdirSync(join(root, 'narrow', 'app'), { recursive: true })
  const projects = { deleted: 'app', corrupt: 'app', unmounted: 'gone' }
  const known = new Map(Object.entries(projects).map(([id, cwd]) => [id, logs.projectFolderIdOf({ id, cwd })]))

  expect(await logs.confirmDeleted(known, [])).toEqual(['deleted'])
  expect(await under(join(root, 'narrow')).confirmDeleted(known, [])).toEqual([])
  expect(await under(join(root, 'missing')).confirmDeleted(known, [])).toEqual([])
})

test('a log that DSH cannot read is counted once, and subagents and running turns are left alone', async () => {
  const shared = memory()
  const headers = [{ id: 'bad' }, { id: 'child', origin: 'subagent' }, { id: 'busy' }]
  const read = vi.fn(() => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('corrupt')) }) }))
  const list = async () => headers.map((header) => ({ header, stamp: '1' }))
  const backfill = new Backfill(shared, {
    storeRoot: scratch(),
    conversations: () => ({ list, read, projectFolderIdOf() {}, confirmDeleted: async () => [] }),
    statusOf: (id) => (id === 'busy' ? 'running' : undefined),
  })
  for (const _ of [1, 2]) await backfill.pass(new AbortController().signal)

  expect(read.mock.calls.map(([log]) => log.header.id)).toEqual(['bad'])
  expect(backfill.state).toMatchObject({ unreadable: 1, read: 0 })
  expect(shared.worker.ask).not.toHaveBeenCalled()
})

test('where DSH keeps conversations in SQLite, an old file is never opened, and a large conversation is read', async () => {
  const root = scratch()
  for (const folder of ['.segments', '--app--/old', '--app--/imported'])
    mkdirSync(join(root, folder), { recursive: true })
  writeFileSync(join(root, '.segments', `${sha256('imported')}.json`), '{}')
  const data = (seq) => ({ id: `m${seq}`, source: { kind: 'user' }, content: [{ type: 'text', text: 'hi' }] })
  const events = Array.from({ length: 4500 }, (_, seq) => ({ type: 'user/message', seq, time: 1, data: data(seq) }))
  const read = async (offset, length) => ({ events: events.slice(offset, offset + length) })
  const sizes = { old: 100, elsewhere: 100, imported: 5e6 }
  const service = {
    list: async () => Object.entries(sizes).map(([id, sizeBytes]) => ({ header: { id }, revision: 1, sizeBytes })),
    open: vi.fn(async () => ({ read, close() {} })),
  }
  const stream = vi.fn(async () => ({ stored: 1 }))
  const worker = { ask: async (_op, { messages = [] }) => ({ stored: messages.length }) }
  const conversations = () => storedConversations({ get: () => service }, root)
  const backfill = new Backfill({ ...memory(), worker }, { storeRoot: scratch(), conversations, statusOf() {}, stream })
  await backfill.pass(new AbortController().signal)

  expect(service.open.mock.calls).toEqual([['imported', 'read']])
  expect(stream.mock.calls.map(([folder]) => folder)).toEqual([join(root, '--app--', 'old')])
  expect(backfill.state).toMatchObject({ read: 2, stored: 4501, unreadable: 1 })
})

test('opening a conversation starts Python only where there is something to recall', () => {
  const asked = (storeRoot, recall) => {
    const shared = { ...memory(), settings: Settings.parse({ recall }) }
    new Upkeep(shared, {}, storeRoot).warmUp()
    return shared.worker.ask.mock.calls.map(([op]) => op)
  }
  const store = scratch()
  expect([asked(store, 'auto'), asked(store, 'off'), asked(join(store, 'none'), 'auto')]).toEqual([['hello'], [], []])
})

test('after the pass that follows the boot, only activity brings more work', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const [shared, pass] = [memory(), vi.fn()]
  const upkeep = new Upkeep(shared, { pass }, scratch())
  upkeep.backfillSoon()
  vi.advanceTimersByTime(59_999)
  expect(pass).not.toHaveBeenCalled()
  vi.advanceTimersByTime(3_600_000)
  expect([pass.mock.calls.length, shared.worker.ask.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0, 0])

  upkeep.noticeActivity()
  vi.advanceTimersByTime(60_000)
  expect(pass).toHaveBeenCalledTimes(2)
  expect(shared.worker.ask).toHaveBeenCalledWith('housekeep', {})
})
