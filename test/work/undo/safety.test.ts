import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { isInUse } from '../../../src/work/undo/databases.ts'
import { lines, openProject, permissionsOf, REDO, START } from './project.ts'

describe('a database', () => {
  /** Leaves the files as a program that was killed does: the rows are in the side file alone. */
  function addRow({ root, project }, row, name = 'app.db') {
    const database = new DatabaseSync(join(project, name))
    database.exec(
      `PRAGMA journal_mode = WAL; PRAGMA wal_checkpoint; CREATE TABLE IF NOT EXISTS t (a); INSERT INTO t VALUES ('${row}')`,
    )
    const files = ['', '-wal'].map((end) => [join(project, name + end), join(root, `kept${end}`)])
    for (const [file, kept] of files) copyFileSync(file, kept)
    database.close()
    for (const [file, kept] of files) copyFileSync(kept, file)
  }

  function rowsIn({ project }, name = 'app.db') {
    using database = new DatabaseSync(join(project, name))
    return database
      .prepare('SELECT a FROM t')
      .all()
      .map(({ a }) => a)
  }

  test.for([
    ['*.db', { 'app.db-wal': 'database', 'app.db': 'not_recorded' }],
    ['*-wal', { 'app.db': 'database', 'app.db-wal': 'not_recorded' }],
  ])('of which %s is ignored stays as it is', async ([rule, left]) => {
    const opened = openProject({ '.gitignore': rule, code: '0' })
    addRow(opened, 'mine')
    await opened.turn({ code: '1' }, () => addRow(opened, 'goal'))
    expect(await opened.undo()).toEqual({ did: { code: 'restore' }, left })
    expect(rowsIn(opened)).toEqual(['mine', 'goal'])
  })

  test('goes back with its side file, whatever its name, but not while it is open', async () => {
    const opened = openProject()
    addRow(opened, 'mine', 'store')
    await opened.turn(() => addRow(opened, 'goal', 'store'))
    const server = new DatabaseSync(join(opened.project, 'store'))
    expect((await opened.undo()).left).toEqual({ store: 'database_in_use', 'store-wal': 'database_in_use' })
    server.close()
    expect((await opened.undo()).did).toEqual({ store: 'restore', 'store-wal': 'restore' })
    expect(rowsIn(opened, 'store')).toEqual(['mine'])
  })

  test.for([
    ['a side file that came later', { 'app.db': '1' }, { 'app.db-wal': 'mine' }],
    ['a later change to another file of its folder', { 'level/1.ldb': '1' }, { 'level/2.ldb': 'mine' }],
  ])('stays because of %s', async ([, byGoal, byPerson]) => {
    const { turn, person, undo } = openProject({ 'app.db': '0', 'level/MANIFEST-01': '0', 'level/1.ldb': '0' })
    await turn(byGoal)
    await person(byPerson)
    expect(await undo()).toEqual({ did: {}, left: { [Object.keys(byGoal)[0]]: 'database' } })
  })

  test('of which one file is saved during the undo stays whole', async () => {
    const { turn, person, prepare, contents } = openProject({ 'a.db': '0', 'a.db-wal': '0' })
    await turn({ 'a.db': '1', 'a.db-wal': '1' })
    const apply = await prepare()
    await person({ 'a.db-wal': '2' })
    await apply()
    expect(contents()).toMatchObject({ 'a.db': '1', 'a.db-wal': '2' })
  })

  test('counts as open where the system cannot say that it is not', async () => {
    const { project } = openProject({ 'a.db': '0' })
    expect(await isInUse([join(project, 'a.db')], 'win32')).toBe(false)
    expect(await isInUse([join(project, 'gone.db')], 'win32')).toBe(true)
  })
})

describe('what may be the only copy of a file that checkpoints leave out', () => {
  test.for([
    ['in one command', [["sed 's/=/: /' .env > settings.yml; rm .env"]]],
    ['in two turns', [["sed 's/=/: /' .env > settings.yml"], ['rm .env']]],
    ['by a script, and in two steps', [['sh convert.sh', 'rm .env']]],
    ['and is then renamed', [['mv .env draft'], ['mv draft settings.yml']]],
  ])('stays when it is made %s', async ([, turns]) => {
    const opened = openProject({ '.env': 'PASSWORD=hunter2\n', 'convert.sh': 'cat .env > settings.yml', code: '0' })
    for (const [first, ...others] of turns) {
      await opened.turn(first)
      for (const command of others) await opened.step(command)
    }
    await opened.turn('echo 1 > code; touch later')

    expect(await opened.undo()).toEqual({
      did: { code: 'restore', later: 'delete' },
      left: { 'settings.yml': 'only_copy', '.env': 'was_deleted' },
    })
    expect((await opened.undo({ ...START, all: true })).did).toEqual({ 'settings.yml': 'delete' })
    await opened.undo(REDO)
    expect(readFileSync(join(opened.project, 'settings.yml'), 'utf8')).toContain('hunter2')
  })

  test.for([
    ['moved over a recorded file, and its name is used again', 'mv notes.local code; echo new > notes.local', 'code'],
    ['copied, and then overwritten', 'cp notes.local backup; echo new > notes.local', 'backup'],
    ['a log that is folded into a recorded file', 'cat old.log >> code; rm old.log', 'code'],
  ])('stays when the file is no secret, and is %s', async ([, command, holder]) => {
    const opened = openProject({
      '.gitignore': '*.local\n*.log\n',
      'notes.local': 'mine',
      'old.log': 'mine',
      code: '0',
    })
    await opened.turn(command)
    expect((await opened.undo()).left).toMatchObject({ [holder]: 'only_copy' })
    expect(opened.contents()[holder]).toContain('mine')
  })

  test('does not hold an undo up where a tool rewrote a file of its own, or a log was written again', async () => {
    const files = { '.gitignore': '.coverage\n*.log\n', '.coverage': '0', 'run.log': '0', code: '0' }
    const { turn, undo } = openProject({ ...files, tool: 'echo 1 > draft; mv draft .coverage' })
    await turn('echo 1 > code; touch made; sh tool > run.log')
    expect((await undo()).did).toEqual({ code: 'restore', made: 'delete' })
  })

  test('does not hold an undo up where the goal only cleaned up after a build, or after itself', async () => {
    const { turn, undo } = openProject({ '.gitignore': 'dist/\n*.pyc\n*.bak\n', 'dist/a.js': '0', 'a.pyc': '0' })
    await turn('touch own.bak')
    await turn('rm -r dist a.pyc own.bak; touch made')
    expect((await undo()).did).toEqual({ made: 'delete' })
  })
})

describe('permissions', () => {
  const files = { 'keys/a': '0', 'open/a': '0', deleted: '0', replaced: '0', opened: '0', later: '0', tool: '0' }

  test('come back, for files and folders, and so do those of a redo', async () => {
    const { project, person, turn, undo, restart } = openProject(files)
    await person('chmod 700 keys open; chmod 600 keys/a deleted replaced opened; chmod 750 tool')
    await turn()
    // Long after it was recorded, so that only git's look at its time can tell.
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5000 })
    onTestFinished(() => vi.useRealTimers())
    await turn('sleep 1')
    vi.useRealTimers()
    await person('chmod 600 later')
    const before = permissionsOf(project)
    await turn('rm -r keys deleted later tool replaced; echo 1 > replaced; chmod 644 opened; chmod 755 open')
    restart()
    await turn('mkdir -m 700 new; echo 1 > new/a; chmod 400 new/a')
    const after = permissionsOf(project)

    expect((await undo()).left).toEqual({})
    expect(permissionsOf(project)).toEqual(before)
    await undo(REDO)
    expect(permissionsOf(project)).toEqual(after)
  })

  test('that the person has narrowed since are not widened', async () => {
    const { project, person, turn, undo } = openProject({ a: lines(), b: lines() })
    await turn({ a: lines({ 2: 'goal' }) }, 'chmod 666 b')
    await person('chmod 600 a b')
    await undo()
    expect(permissionsOf(project)).toMatchObject({ a: '600', b: '600' })
  })
})

test("what the goal did on a branch that the person then left stays, and the goal's own switch is followed", async () => {
  const { person, turn, undo } = openProject({ a: '0', b: '0', c: '0' })
  await person('git init -qb main')
  await turn({ a: '1' })
  await person('git switch -qc mine')
  await turn({ b: '1' })
  await turn('git switch -qc feature', { c: '1' })
  expect(await undo()).toEqual({ did: { b: 'restore', c: 'restore' }, left: { a: 'other_branch' } })
})
