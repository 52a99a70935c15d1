import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { turnsIn } from '../../../src/platform/git/turns.ts'
import { blobIdOf } from '../../../src/platform/git/versions.ts'
import { CLOCK_SLACK_MS } from '../../../src/work/undo/doubts.ts'
import { script, write } from '../../platform/runtime/scratch.ts'
import { contentsOf, lines, openProject, REDO, START } from './project.ts'

const BIG = Buffer.alloc(5 * 2 ** 20 + 1, 'x')
const GIT = 'git -c user.name=x -c user.email=x@example.invalid'

/** Makes the files that are there now older than any later turn, and no file that such a turn writes. */
function ageFiles() {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + CLOCK_SLACK_MS + 2 })
  onTestFinished(() => vi.useRealTimers())
}

test('every kind of change is taken back, and redone', async () => {
  const binary = Buffer.from([0, 255, 13, 10, 200])
  const { project, person, turn, undo, contents } = openProject({
    edited: 'a\r\nb',
    gone: '',
    'old/name': 'moved',
    binary,
    tool: 'x',
    private: 'p',
    'was-file': '1',
    'was-folder/deep/a': '2',
    'to-link/a': '3',
  })
  await person('ln -s edited link; ln -s nowhere to-file; echo x > run; chmod +x run; chmod 600 private')
  const before = contents()
  await turn(
    'rm -r gone was-file was-folder to-link link to-file run; mv old new; chmod +x tool',
    'ln -s new to-link; ln -s gone link; ln -s /nowhere new-link',
    { edited: 'c', private: 'q', binary: binary.toReversed(), 'was-file/a': '4', 'was-folder': '5', 'to-file': '6' },
    { 'made/deep/a': '7' },
  )
  const after = contents()

  expect((await undo()).left).toEqual({})
  expect(contents()).toEqual(before)
  expect(existsSync(join(project, 'made'))).toBe(false)
  expect(statSync(join(project, 'private')).mode & 0o777).toBe(0o600)
  expect((await undo(REDO)).left).toEqual({})
  expect(contents()).toEqual(after)
})

test('any name works', async () => {
  const names = [
    '-rf',
    ':(glob)*',
    'a\nb "c"',
    ' 中文 .txt',
    'back\\slash',
    'e\u0301',
    '\u00e9',
    'n'.repeat(255),
    '.gitx',
  ]
  const { project, turn, undo, contents } = openProject(Object.fromEntries(names.map((name) => [name, name])))
  const inGbk = Buffer.concat([Buffer.from(`${project}/`), Buffer.from([0xd6, 0xd0])])
  writeFileSync(inGbk, 'old')
  const before = contents()
  await turn(Object.fromEntries(names.flatMap((name) => [name, `in/${name}`]).map((name) => [name, 'new'])), () =>
    rmSync(inGbk),
  )
  await undo()
  expect(contents()).toEqual(before)
})

test.for(['\n', '\r\n'])("the person's edits before, between and after are kept, with %j lines", async (end) => {
  const text = (changes) => `\ufeff${lines(changes, end)}no end`
  const { project, person, turn, undo, contents } = openProject({ both: text({ 1: '之前' }) })
  await turn({ both: text({ 1: '之前', 3: 'goal' }) })
  await person({ both: text({ 1: '之前', 3: 'goal', 5: 'between' }), between: 'mine' })
  await turn({ both: text({ 1: '之前', 3: 'goal', 5: 'between', 7: 'goal' }) })
  await person({ both: text({ 1: '之前', 3: 'goal', 5: 'between', 7: 'goal', 9: 'after' }), after: 'mine' })
  await person('chmod +x both')
  const after = contents()

  expect(await undo()).toEqual({ did: { both: 'merge' }, left: {} })
  const both = `(x) ${Buffer.from(text({ 1: '之前', 5: 'between', 9: 'after' })).toString('latin1')}`
  expect(contentsOf(project)).toEqual({ ...after, both })
  expect((await undo()).did).toEqual({})
  await undo(REDO)
  expect(contents()).toEqual(after)
})

test('a file that both changed is listed and left, unless it merges', async () => {
  const { person, turn, undo, contents } = openProject({ line: lines(), binary: `\0${lines()}`, gone: '1', kept: '1' })
  await turn({ line: lines({ 2: 'goal' }), binary: `\0${lines({ 2: 'goal' })}`, made: lines(), kept: '2' }, 'rm gone')
  await person({ line: lines({ 2: 'mine' }), binary: `\0${lines({ 2: 'goal', 8: 'mine' })}`, gone: 'mine' })
  await person('echo mine >> made; rm kept')
  const after = contents()

  const left = { line: 'conflict', binary: 'conflict', made: 'conflict', gone: 'conflict', kept: 'conflict' }
  expect(await undo()).toEqual({ did: {}, left })
  expect(contents()).toEqual(after)
})

test('a renamed file that cannot have its old name back keeps the new one', async () => {
  const { person, turn, undo, contents } = openProject({ a: 'first', b: 'second', case: 'third' })
  await turn('mv a a2; mv b b2; mv case CASE; echo more >> CASE')
  await person({ a: 'mine', 'b/mine': 'mine', case: 'mine' })
  const after = contents()

  const left = { a: 'conflict', a2: 'conflict', b: 'in_the_way', b2: 'in_the_way', case: 'conflict', CASE: 'conflict' }
  expect(await undo()).toEqual({ did: {}, left })
  expect(contents()).toEqual(after)
})

test.for([
  ['and edited', ['mv a b; echo goal >> b']],
  ['twice', ['mv a between', 'mv between b']],
  ['over another', ['mv a other']],
  ['and its name was used again', ['mv a b; echo goal > a; rm alike']],
])("a file with the person's edit that does not merge is not lost, when it was renamed %s", async ([, renames]) => {
  const { person, turn, undo, contents } = openProject({ a: lines(), alike: lines(), other: 'other' })
  await turn({ a: lines({ 2: 'goal' }) })
  await person({ a: lines({ 2: 'mine' }) })
  for (const rename of renames) await turn(rename)
  const after = contents()

  expect(Object.values((await undo()).left)).toEqual(['conflict', 'conflict'])
  expect(contents()).toEqual({ ...after, alike: lines() })
})

test('a redo does not delete a renamed file whose new name is taken', async () => {
  const { person, turn, undo } = openProject({ a: 'first' })
  await turn('mv a b')
  await undo()
  await person({ b: 'mine' })
  expect(await undo(REDO)).toEqual({ did: {}, left: { a: 'conflict', b: 'conflict' } })
})

test("of a file and a folder that the goal deleted in one place, the person's folder comes back", async () => {
  const { person, turn, undo } = openProject({ a: '1' })
  await turn('rm a')
  await person({ 'a/mine': '2' })
  await turn('rm -r a')
  expect(await undo()).toEqual({ did: { 'a/mine': 'recreate' }, left: { a: 'in_the_way' } })
})

test('undos go to any turn, are no turns themselves, and are redone one by one', async () => {
  const { series, turn, undo, contents } = openProject({ a: '0' })
  for (const a of ['1', '2', '3']) await turn({ a })
  const after = async (target) => (await undo(target)) && contents().a

  expect([await after({ to: 'turn', turn: 3 }), await after(START)]).toEqual(['2', '0'])
  expect([await after(REDO), await after(REDO)]).toEqual(['2', '3'])
  expect(await after({ to: 'turn', turn: 2 })).toBe('1')
  await turn({ a: '4' })
  expect([await after({ to: 'turn', turn: 4 }), await after(START)]).toEqual(['1', '0'])
  expect(turnsIn(await series.list())).toHaveLength(4)
})

test('no link is followed, whoever made it and when', async () => {
  const folders = ['by-goal', 'by-person', 'at-last']
  const { root, person, turn, prepare, contents } = openProject(
    Object.fromEntries(folders.flatMap((folder) => [`${folder}/edited`, `${folder}/gone`]).map((name) => [name, '1'])),
  )
  write(join(root, 'outside', 'edited'), '2')
  write(join(root, 'outside', 'made'), '2')
  await turn(...folders.map((name) => `cd ${name}; printf 2 > edited; printf 2 > made; rm gone`))
  await turn('rm -r by-goal; ln -s ../outside by-goal')
  await person('rm -r by-person; ln -s ../outside by-person')
  const apply = await prepare()
  await person('rm -r at-last; ln -s ../outside at-last')

  expect((await apply()).left).toEqual({
    'by-person/edited': 'conflict',
    'by-person/gone': 'in_the_way',
    'at-last/edited': 'not_written',
    'at-last/gone': 'not_written',
    'at-last/made': 'not_written',
  })
  expect(contentsOf(join(root, 'outside'))).toEqual({ edited: '2', made: '2' })
  expect(contents()).toMatchObject({ 'by-goal/edited': '1', 'by-goal/gone': '1', 'by-person': '-> ../outside' })
})

test('no .git is written, and nothing that a repository configures is run', async () => {
  const { root, project, person, turn, undo, contents } = openProject({ a: lines(), 'nested/b': '1' })
  const spy = script(join(root, 'spy'), `touch '${root}/ran'; cat`)
  await person(`git init -q; git add a; ${GIT} commit -qm first; git init -q nested`)
  await turn({ a: lines({ 2: 'goal' }), 'nested/b': '2' }, `${GIT} commit -qam second`)
  const keys = ['filter.x.clean', 'filter.x.smudge', 'merge.x.driver', 'diff.x.textconv', 'core.fsmonitor']
  for (const folder of ['.', 'nested']) {
    await person(keys.map((key) => `git -C ${folder} config ${key} '${spy}'`).join(';'))
    for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction'])
      script(join(project, folder, '.git', 'hooks', hook), spy)
  }
  await person({ '.gitattributes': '* filter=x merge=x diff=x eol=crlf\n', a: lines({ 2: 'goal', 8: 'mine' }) })
  await turn()
  const after = contents()

  await undo()
  expect(contents()).toEqual({ ...after, a: lines({ 8: 'mine' }), 'nested/b': '1' })
  expect(existsSync(join(root, 'ran'))).toBe(false)
})

test("a file that the checkpoints left out is never taken for the goal's", async () => {
  const { turn, undo, contents } = openProject({
    '.gitignore': '*.log\ndata/\n',
    'a.log': 'mine',
    'data/deep/b': 'mine',
    '.env': 'mine',
    shrinks: BIG,
    grows: 'small',
    hidden: 'old',
  })
  await turn({ '.gitignore': 'hidden\nmade/\n', shrinks: 'small', grows: BIG, '.env': 'new', hidden: 'new' })
  await turn({ 'a.log': 'mine and more', 'made/a': 'ignored' })

  const { did, left } = await undo()
  expect(did).toEqual({ '.gitignore': 'restore', hidden: 'restore' })
  const unrecorded = ['grows', '.env', 'shrinks', 'made/', 'a.log']
  expect(left).toEqual(Object.fromEntries(unrecorded.map((name) => [name, 'not_recorded'])))
  expect(contents()).toMatchObject({ 'a.log': 'mine and more', 'data/deep/b': 'mine', shrinks: 'small', '.env': 'new' })
})

test('a file that was moved in from an ignored place is left, and a recorded one is moved back', async () => {
  const { turn, undo, contents } = openProject({
    '.gitignore': '*.bak\ndata/\n',
    'data/a': 'only a',
    'b.bak': 'only b',
    'c.bak': 'only c',
    'd.bak': 'only d',
    c: 'recorded c',
    e: 'recorded e',
    f: 'recorded f',
  })
  ageFiles()
  await turn('sleep 0.05; mv data public; mv b.bak b; echo more >> b; mv c.bak c; mv d.bak d')
  await turn('echo new > made; mv d d2; mv e e2; mv f f2; echo more >> f2')

  const { did, left } = await undo()
  expect(Object.entries(left)).toEqual([
    ...['b', 'c', 'd2', 'public/a'].map((name) => [name, 'not_recorded']),
    ...['b.bak', 'c.bak', 'd.bak', 'data/'].map((name) => [name, 'was_deleted']),
  ])
  expect(did).toEqual({ e: 'recreate', e2: 'delete', f: 'recreate', f2: 'delete', made: 'delete' })
  expect(contents()).toMatchObject({ 'public/a': 'only a', b: 'only bmore\n', c: 'only c', d2: 'only d' })
})

test.for(['the last', 'an earlier'])(
  'what changed around a crash in %s turn is taken back only if asked',
  async (at) => {
    const { person, turn, cutTurn, undo, contents } = openProject({ a: '0', b: '0' })
    await turn({ a: '1' })
    await cutTurn({ b: '1' })
    await person({ 'while-down': 'mine' })
    if (at === 'an earlier') await turn({ a: '2' })

    expect(await undo()).toEqual({ did: { a: 'restore' }, left: { b: 'cut_turn', 'while-down': 'cut_turn' } })
    await person({ later: 'mine' })
    expect((await undo({ ...START, all: true })).did).toEqual({ b: 'restore', 'while-down': 'delete' })
    expect(contents()).toEqual({ a: '0', b: '0', later: 'mine', untouched: 'mine' })
  },
)

test('a file that is saved during the undo is left', async () => {
  const { person, turn, prepare, contents } = openProject({ a: '0', b: '0', gone: '0' })
  await turn({ a: '1', b: '1', made: '1' }, 'rm gone')
  const apply = await prepare()
  await person({ a: 'mine', made: 'mine', gone: 'mine' })

  expect((await apply()).left).toEqual({ a: 'not_written', made: 'not_written', gone: 'not_written' })
  expect(contents()).toEqual({ a: 'mine', b: '0', made: 'mine', gone: 'mine', untouched: 'mine' })
})

test('checkpoints that could not redo it refuse the undo', async () => {
  const { series, turn, undo, contents } = openProject()
  await turn({ made: 'work' })
  const blob = blobIdOf(Buffer.from('work'))
  rmSync(join(series.repository.gitDir, 'objects', blob.slice(0, 2), blob.slice(2)))

  await expect(undo()).rejects.toMatchObject({ code: 'checkpoint_damaged' })
  expect(contents().made).toBe('work')
})
