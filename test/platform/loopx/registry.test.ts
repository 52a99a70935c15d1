// That LoopX's real writes move the revision, and its reads do not, is asserted by scripts/record-loopx.ts.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { appendFile, mkdir, mkdtemp, rm, stat, symlink, truncate, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { sourceRevision, watchRevision } from '../../../src/platform/loopx/registry.ts'
import { readSmallFile } from '../../../src/platform/system/untrusted-file.ts'

vi.mock('../../../src/platform/system/untrusted-file.ts', { spy: true })

const REGISTRY = '.loopx/registry.json'
const STATE = '.loopx/goals/demo/STATE.md'
const DATABASE = `authority/sqlite-v0/authority-${createHash('sha256').update('demo').digest('hex')}.sqlite`
const registry = (state_file = STATE) => ({ goals: [{ id: 'odd' }, { id: 'demo', state_file }] })
let root: string
let cwd: string

async function write(path, content) {
  await mkdir(dirname(join(cwd, path)), { recursive: true })
  await writeFile(join(cwd, path), typeof content === 'string' ? content : JSON.stringify(content))
}

async function moves(change, revision = () => sourceRevision(cwd, 'demo')) {
  const before = await revision()
  await change()
  return (await revision()) !== before
}

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'revision-'))
  cwd = join(root, '项目 one')
  vi.stubEnv('HOME', join(root, 'home'))
  await write(REGISTRY, registry())
  await write(STATE, 'open')
})
afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
  return rm(root, { recursive: true })
})

test('it follows the registry and the state file, by content', async () => {
  expect(await moves(() => write(STATE, 'open'))).toBe(false)
  expect(await moves(() => write(STATE, 'done'))).toBe(true)
  expect(await moves(() => write(REGISTRY, { ...registry(), quota: 1 }))).toBe(true)
  expect(await moves(() => rm(join(cwd, '.loopx'), { recursive: true }))).toBe(true)
})

test('without a goal it follows the registry alone', async () => {
  const unbound = () => sourceRevision(cwd)
  expect(await moves(() => write(STATE, 'done'), unbound)).toBe(false)
  expect(await moves(() => write(REGISTRY, {}), unbound)).toBe(true)
})

test.each([
  ['an envelope', () => [{ schema_version: 'loopx_project_registry_envelope_v1' }, registry()]],
  ['a BOM', () => `\uFEFF${JSON.stringify(registry())}\r\n`],
  ['an absolute path', () => registry(join(cwd, STATE))],
])('the state file is found in a registry with %s', async (_, content) => {
  await write(REGISTRY, content())
  expect(await moves(() => write(STATE, 'done'))).toBe(true)
})

test("it follows SQLite's writes, not the files that a reader leaves", async () => {
  const database = `.loopx/runtime/${DATABASE}`
  await write(database, 'page')
  expect(await moves(() => write(`${database}-wal`, ''))).toBe(false)
  expect(await moves(() => write(`${database}-shm`, 'index'))).toBe(false)
  expect(await moves(() => write(`${database}-wal`, 'frame'))).toBe(true)
  expect(await moves(() => write(database, 'two pages'))).toBe(true)
})

test("a database in LoopX's usual folder is followed, and one in any other is not", async () => {
  expect(await moves(() => write(`../home/.loopx/${DATABASE}`, 'page'))).toBe(true)
  await write(REGISTRY, { ...registry(), common_runtime_root: join(root, 'elsewhere') })
  expect(await moves(() => write(`../elsewhere/${DATABASE}`, 'page'))).toBe(false)
})

test('nothing outside the project is followed', async () => {
  await write('../outside', 'one')
  await symlink(join(root, 'outside'), join(cwd, 'link'))
  for (const path of ['../outside', join(root, 'outside'), 'link']) {
    await write(REGISTRY, registry(path))
    expect(await moves(() => appendFile(join(root, 'outside'), 'more'))).toBe(false)
  }
})

test('a project reached through a symlink is followed', async () => {
  await symlink(cwd, join(root, 'alias'))
  const aliased = () => sourceRevision(join(root, 'alias'), 'demo')
  expect(await moves(() => write(STATE, 'done'), aliased)).toBe(true)
})

test('a huge file is followed without being read', async () => {
  await truncate(join(cwd, STATE), 2 ** 33)
  expect(await moves(() => appendFile(join(cwd, STATE), 'x'))).toBe(true)
})

test('a FIFO, a folder, junk and a missing project all give a value', async () => {
  execFileSync('mkfifo', [join(cwd, 'fifo')])
  for (const content of [registry('fifo'), registry('.loopx'), registry('a\0b'), '{', 'null']) {
    await write(REGISTRY, content)
    expect(await sourceRevision(cwd, 'demo')).toMatch(/^sha256:[0-9a-f]{64}$/)
  }
  expect(await sourceRevision(join(root, 'gone'), 'demo')).toMatch(/^sha256:/)
})

/** A watch that has seen the files at rest, an hour after they were written. */
async function restingWatch() {
  const { changed } = await watchRevision(cwd, 'demo')
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 })
  expect(await changed()).toBe(false)
  return changed
}

test('a watch reads files that are fresh, and no file that is at rest', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: (await stat(join(cwd, STATE))).ctimeMs })
  const fresh = (await watchRevision(cwd, 'demo')).changed
  const reads = async (changed) => {
    await changed()
    readSmallFile.mockClear()
    expect(await changed()).toBe(false)
    return readSmallFile.mock.calls.length
  }
  expect(await reads(fresh)).toBe(2)
  expect(await reads(await restingWatch())).toBe(0)
})

test.each([
  ['a state of the same size', () => write(STATE, 'done').then(() => utimes(join(cwd, STATE), 1, 1))],
  ['a registry', () => write(REGISTRY, { ...registry(), quota: 1 })],
  ['a new database', () => write(`.loopx/runtime/${DATABASE}`, 'rows')],
  ['a new log', () => write(`.loopx/runtime/${DATABASE}-wal`, 'rows')],
  ['a removal', () => rm(join(cwd, STATE))],
])('a watch at rest sees %s, and goes on saying so', async (_, change) => {
  await mkdir(join(cwd, '.loopx/runtime'))
  const changed = await restingWatch()
  await change()
  expect([await changed(), await changed()]).toEqual([true, true])
})

test('a watch sees a state file that was missing at first', async () => {
  await rm(join(cwd, STATE))
  const changed = await restingWatch()
  await write(STATE, 'open')
  expect(await changed()).toBe(true)
})
