// A program that undoes a goal, and is killed just before its nth rename.
import files from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { Series } from '../../../src/platform/git/series.ts'
import { applyPlan } from '../../../src/work/undo/apply.ts'
import { planUndo } from '../../../src/work/undo/plan.ts'
import { readPast, wayBack } from '../../../src/work/undo/steps.ts'

const [gitDir, project, nth] = process.argv.slice(2)
const { rename } = files
let renames = 0
files.rename = (from, to) => (++renames === Number(nth) ? process.kill(process.pid, 'SIGKILL') : rename(from, to))
syncBuiltinESMExports()

const repository = { gitDir, project }
const series = new Series(repository)
const past = await readPast(series)
await applyPlan(series, past, 'undo', await planUndo(repository, await wayBack(repository, past, { to: 'start' })))
