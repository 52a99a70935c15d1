import { randomBytes } from 'node:crypto'
import { chmodSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { readChanges } from '../../../src/goal/report/build.ts'
import { fileHistories } from '../../../src/platform/git/file-diff.ts'
import { git } from '../../../src/platform/git/git.ts'
import { diskUse } from '../../../src/platform/git/room.ts'
import { joinSpans, spansIn, turnsIn } from '../../../src/platform/git/turns.ts'
import { blobIdOf } from '../../../src/platform/git/versions.ts'
import { lines, openProject, REDO } from '../../work/undo/project.ts'

const KIB = 1024
const numbers = async (series) => turnsIn(await series.list()).map(({ number, lastNumber }) => [number, lastNumber])

test('a file that is rewritten in every turn stays under the cap, and so does all that must stay', async () => {
  const versions = Array.from({ length: 15 }, () => randomBytes(100 * KIB))
  const opened = openProject({ data: versions[0], shared: lines() })
  const { series, person, turn, undo, contents } = opened
  const start = contents()
  const pinned = []
  for (const [number, data] of [...versions.entries()].slice(1)) {
    await turn({ data }, number === 6 ? { shared: lines({ 2: 'goal' }) } : {})
    if (number === 4) pinned.push((await series.list()).at(-1).commit)
    await series.trim(pinned, 900 * KIB)
    await person({ diary: `night ${number}` })
    if (number === 6) await person({ shared: lines({ 2: 'goal', 8: 'mine' }) })
    expect(await diskUse(series.repository)).toBeLessThan((await series.first()).bytes + 900 * KIB)
  }
  const morning = contents()
  const turns = await numbers(series)

  expect([turns[0], turns.at(-1), turns.length < 10]).toEqual([[1, 1], [14, 14], true])
  expect(await git(series.repository, ['cat-file', 'blob', `${pinned[0]}:data`])).toBe(versions[4].toString('latin1'))
  expect((await readChanges(series.repository)).files.map(({ path }) => path)).toEqual(['shared', 'data'])
  const histories = await fileHistories(series.repository, joinSpans(spansIn(await series.list())))
  expect(histories.map(({ path }) => path).sort()).toEqual(['data', 'shared'])
  await undo()
  expect(contents()).toEqual({ ...start, shared: lines({ 8: 'mine' }), diary: 'night 14' })
  await turn({ other: randomBytes(900 * KIB) })
  await series.trim([], 1)
  await undo(REDO)
  expect(contents()).toMatchObject(morning)
})

test('packing comes first, and costs no turn', async () => {
  const text = randomBytes(100 * KIB).toString('hex')
  const { series, turn } = openProject({ data: text })
  for (let number = 1; number <= 6; number += 1) await turn({ data: text + number })
  const loose = await diskUse(series.repository)
  await series.trim([], 400 * KIB)
  expect([(await numbers(series)).length, (await diskUse(series.repository)) < loose / 3]).toEqual([6, true])
})

const fileOf = (gitDir, id) => join(gitDir, 'objects', id.slice(0, 2), id.slice(2))
function overwrite(file, text) {
  chmodSync(file, 0o600)
  writeFileSync(file, text)
}

test.for(
  Object.entries({
    'locks are left': (gitDir) =>
      ['HEAD', 'index', 'config'].map((name) => writeFileSync(join(gitDir, `${name}.lock`), '')),
    'its small files are garbage': (gitDir) =>
      ['HEAD', 'index', 'config'].map((name) => overwrite(join(gitDir, name), '\0[')),
    'an object that the project still has is empty': (gitDir) =>
      overwrite(fileOf(gitDir, blobIdOf(Buffer.from('1'))), ''),
    'such an object has other content': (gitDir) =>
      overwrite(fileOf(gitDir, blobIdOf(Buffer.from('1'))), deflateSync('blob 1\0x')),
    'the latest commit is gone': (gitDir, commit) => rmSync(fileOf(gitDir, commit)),
  }),
)('when %s, nothing is lost', async ([, damage]) => {
  const { series, turn, undo, contents } = openProject({ a: '0', b: '0' })
  const start = contents()
  await turn({ a: '1' })
  damage(series.repository.gitDir, (await series.list()).at(-1).commit)
  await turn({ b: '2' })
  // As the command does.
  await undo().catch(() => series.mend().then(() => undo()))

  expect((await readChanges(series.repository)).lostTurns).toEqual([])
  expect(contents()).toEqual(start)
})

test('a turn whose files are damaged for good is reported as lost, and the others are undone', async () => {
  const { series, turn, undo, contents } = openProject({ a: '0', b: 'old b', c: '0' })
  for (const change of [{ a: '1' }, { b: 'new b' }, { c: '1' }]) await turn(change)
  overwrite(fileOf(series.repository.gitDir, blobIdOf(Buffer.from('old b'))), 'garbage')
  await series.mend()

  const { lostTurns, turns } = await readChanges(series.repository)
  expect([lostTurns, turns.map(({ number }) => number)]).toEqual([[2], [1, 3]])
  await undo()
  expect(contents()).toMatchObject({ a: '0', b: 'new b', c: '0' })
})
