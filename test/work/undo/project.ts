// A real project with real checkpoints, which a goal and a person edit in turn.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { textOfPath } from '../../../src/platform/git/git.ts'
import { Series } from '../../../src/platform/git/series.ts'
import { attribute } from '../../../src/work/checkpoints/attribution.ts'
import { applyPlan } from '../../../src/work/undo/apply.ts'
import { planUndo } from '../../../src/work/undo/plan.ts'
import { readPast, wayBack } from '../../../src/work/undo/steps.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'

export const START = { to: 'start' }
export const REDO = { to: 'redo' }

/** Nine numbered lines, with some replaced. */
export const lines = (changes = {}, end = '\n') =>
  Array.from({ length: 9 }, (_, index) => `${changes[index + 1] ?? index + 1}${end}`).join('')

/** Every file and link under `folder`. Names and contents are bytes, one in each character. */
export function contentsOf(folder, under = '') {
  const at = (name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(under + name, 'latin1')])
  const entries = readdirSync(at(''), 'latin1').flatMap((name) => {
    const stats = lstatSync(at(name))
    if (stats.isDirectory()) return Object.entries(contentsOf(folder, `${under}${name}/`))
    if (stats.isSymbolicLink()) return [[under + name, `-> ${readlinkSync(at(name))}`]]
    return [[under + name, `${stats.mode & 0o100 ? '(x) ' : ''}${readFileSync(at(name), 'latin1')}`]]
  })
  return Object.fromEntries(entries)
}

/** The permissions of every file and folder under `folder`, in octal. */
export function permissionsOf(folder) {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !/(^|\/)\.git(\/|$)/.test(name))
    .map((name) => [name, lstatSync(join(folder, name), { throwIfNoEntry: false })])
  return Object.fromEntries(
    entries.flatMap(([name, stats]) =>
      !stats || stats.isSymbolicLink() ? [] : [[name, (stats.mode & 0o7777).toString(8)]],
    ),
  )
}

export function openProject(files = {}) {
  const root = scratch()
  const project = join(root, 'my 项目')
  write(join(project, 'untouched'), 'mine')
  const repository = { gitDir: join(root, 'state'), project }
  let series = new Series(repository)
  let turns = 0

  /** A shell line, files to write, or a function. */
  async function edit(change) {
    if (typeof change === 'function') await change()
    else if (typeof change === 'string') await execa('bash', ['-ec', change], { cwd: project, stdin: 'ignore' })
    else for (const [name, text] of Object.entries(change)) write(join(project, name), text)
  }
  for (const [name, text] of Object.entries(files)) write(join(project, name), text)

  async function beginTurn(...changes) {
    await series.open({ turn: ++turns })
    for (const change of changes) await edit(change)
  }

  async function turn(...changes) {
    await beginTurn(...changes)
    const uses = changes.flatMap((command) => (typeof command === 'string' ? { onlyReads: false, command } : []))
    await series.close((happened) => attribute(happened, { uses, ms: 0 }))
  }

  function restart() {
    series = new Series(repository)
  }

  /** Resolves with the way to carry the plan out. */
  async function prepare(target = START) {
    const past = await readPast(series)
    const plan = await planUndo(repository, await wayBack(repository, past, target))
    return async () => {
      const { restorations, left } = await applyPlan(series, past, target.to === 'redo' ? 'redo' : 'undo', plan)
      return {
        did: Object.fromEntries(restorations.map(({ path, action }) => [textOfPath(path), action])),
        left: Object.fromEntries(left.map(({ path, reason }) => [textOfPath(path), reason])),
      }
    }
  }

  return {
    root,
    project,
    get series() {
      return series
    },
    person: edit,
    restart,
    async cutTurn(...changes) {
      await beginTurn(...changes)
      restart()
    },
    /** One more step of the last turn. */
    async step(...changes) {
      turns -= 1
      await turn(...changes)
    },
    turn,
    prepare,
    contents: () => contentsOf(project),
    undo: async (target = START) => (await prepare(target))(),
  }
}
