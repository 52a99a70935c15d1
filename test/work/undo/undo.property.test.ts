import { appendFileSync, chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { write } from '../../platform/runtime/scratch.ts'
import { lines, openProject, REDO } from './project.ts'

const NAMES = ['a', 'b', 'c', 'c/d', 'c/中 文', 'e/f']
const name = fc.constantFrom(...NAMES)
const change = fc.record({
  kind: fc.constantFrom('line', 'line', 'line', 'line', 'write', 'binary', 'delete', 'rename', 'chmod', 'link'),
  path: fc.oneof(fc.constant('a'), name),
  other: name,
  line: fc.integer({ min: 0, max: 8 }),
})
const changes = (minLength) => fc.array(change, { minLength, maxLength: 3 })
const night = fc.array(fc.record({ goal: changes(1), person: changes(0) }), { minLength: 1, maxLength: 3 })

/** `mark` is new each time, so it shows whose words are where. */
function make(project, { kind, path, other, line }, mark) {
  const file = join(project, path)
  const clear = (place) => {
    const folder = dirname(place)
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) rmSync(folder, { force: true })
    mkdirSync(folder, { recursive: true })
    rmSync(place, { recursive: true, force: true })
    return place
  }
  const isFile =
    lstatSync(dirname(file), { throwIfNoEntry: false })?.isDirectory() &&
    lstatSync(file, { throwIfNoEntry: false })?.isFile()
  if (kind === 'delete') clear(file)
  else if (kind === 'link') symlinkSync(mark, clear(file))
  else if (kind === 'write' || !isFile) write(clear(file), lines({ 1: mark }))
  else if (kind === 'binary') appendFileSync(file, `\0${mark}`)
  else if (kind === 'chmod') chmodSync(file, lstatSync(file).mode ^ 0o111)
  else if (kind === 'line') write(file, readFileSync(file, 'utf8').split('\n').toSpliced(line, 0, mark).join('\n'))
  else {
    renameSync(file, join(project, 'moving'))
    renameSync(join(project, 'moving'), clear(join(project, other)))
  }
}

const changedBetween = (a, b) => Object.keys({ ...a, ...b }).filter((path) => a[path] !== b[path])
const marksIn = (text, who) => text?.match(new RegExp(`<${who}\\d+>`, 'g')) ?? []

const asBytes = (outcomes) => Object.keys(outcomes).map((path) => Buffer.from(path).toString('latin1'))
const holds = (contents, mark) => Object.values(contents).some((text) => text.includes(mark))

/** Makes one side's changes, and notes which files it touched and which marks it wrote where. */
function editor(who, { project, contents }) {
  const touched = new Set()
  const written = []
  let count = 0
  function work(changes) {
    const before = contents()
    for (const each of changes) make(project, each, `<${who}${++count}>`)
    const after = contents()
    for (const path of changedBetween(before, after)) {
      touched.add(path)
      written.push(...marksIn(after[path], who).flatMap((mark) => (holds(before, mark) ? [] : { path, mark })))
    }
  }
  return { touched, written, work }
}

/** Resolves with what the undo said of each file. */
async function undoAndRedo(rounds) {
  const opened = openProject({ a: lines(), b: lines({ 1: 'b' }), 'c/d': lines({ 1: 'd' }) })
  const { turn, undo, contents } = opened
  const [goal, person] = [editor('goal', opened), editor('person', opened)]
  const start = contents()
  for (const round of rounds) {
    await turn(() => goal.work(round.goal))
    person.work(round.person)
  }
  const morning = contents()
  const { did, left } = await undo()
  const undone = contents()
  const isRestored = (path) => !asBytes(left).includes(path)
  const onlyGoals = [...goal.touched].filter((path) => !person.touched.has(path) && isRestored(path))

  expect(changedBetween(morning, undone).toSorted()).toEqual(asBytes(did).toSorted())
  expect(asBytes(did).filter((path) => !goal.touched.has(path))).toEqual([])
  expect(onlyGoals.filter((path) => undone[path] !== start[path])).toEqual([])
  expect(person.written.filter(({ mark }) => holds(morning, mark) && !holds(undone, mark))).toEqual([])
  expect(goal.written.filter(({ path, mark }) => isRestored(path) && undone[path]?.includes(mark))).toEqual([])
  if (person.touched.size === 0) expect(undone).toEqual(start)
  expect((await undo(REDO)).left).toEqual({})
  expect(contents()).toEqual(morning)
  return Object.values({ ...did, ...left })
}

test("over random edits by both, an undo takes out the goal's, keeps the person's, and a redo puts all back", async () => {
  const seen = []
  const property = fc.asyncProperty(night, async (rounds) => void seen.push(...(await undoAndRedo(rounds))))
  await fc.assert(property, { seed: 17, numRuns: 40 })
  expect(seen).toEqual(expect.arrayContaining(['restore', 'merge', 'recreate', 'delete', 'conflict']))
})
