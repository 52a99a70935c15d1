import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { lines, openProject, REDO, START } from './project.ts'

const undoUntilKilled = ({ gitDir, project }, renames) =>
  execa(process.execPath, [join(import.meta.dirname, 'dying-undo.ts'), gitDir, project, renames], { reject: false })

// The first rename is that of the undo's own log, and so is the last.
test.for([
  ['2', START],
  ['3', START],
  ['3', REDO],
  ['5', REDO],
])('an undo that is killed before rename %s loses nothing on the way to %j', async ([renames, target]) => {
  const { series, person, turn, undo, contents } = openProject({ both: lines(), edited: '0', 'in/old': 'moved' })
  const before = contents()
  await turn({ both: lines({ 2: 'goal' }), edited: '1' }, 'mv in/old new')
  await person({ both: lines({ 2: 'goal', 8: 'mine' }) })
  const after = contents()

  expect((await undoUntilKilled(series.repository, renames)).signal).toBe('SIGKILL')
  expect(contents()).not.toEqual(after)
  expect((await undo(target)).left).toEqual({})
  if (target === START) {
    expect(contents()).toEqual({ ...before, both: lines({ 8: 'mine' }) })
    await undo(REDO)
  }
  expect(contents()).toEqual(after)
})
