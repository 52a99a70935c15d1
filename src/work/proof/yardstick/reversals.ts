// Decides for each changed file whether it is the yardstick or the work.

import {
  folderOf,
  isCode,
  isFixture,
  isGenerated,
  isRunnerConfig,
  isTaskFile,
  isTest,
  isTestMaterial,
  isToolConfig,
  isUnder,
  nameOf,
  replacesRunner,
  soundsLikeCheck,
} from '../../../goal/file-names.ts'
import { isSecretFile } from '../../../platform/git/file-kinds.ts'
import type { Edit } from '../../../platform/git/versions.ts'
import { keysToKeep, mergeMakefile } from './makefile.ts'
import { mergeManifest, parseManifest } from './manifest.ts'
import type { Reach } from './reach.ts'
import { mergeFor } from './sections.ts'
import type { Ends } from './tree.ts'

export interface Survey extends Ends {
  atStart: Reach
  atEnd: Reach
  setupFiles: ReadonlySet<string>
  /** There were tests where the check runs. With none, new tests and their settings have nothing to disarm. */
  guardsOldTests: boolean
}

/** A `launcher` can replace any runner. */
export type Kind = 'test' | 'settings' | 'launcher' | 'script'

export interface Reversal {
  kind: Kind
  /** A merged version. Without one, the file goes back whole. */
  text?: string | undefined
}

/** For a file with one job. */
export function kindOf({ atStart, atEnd, setupFiles }: Survey, path: string): Kind | undefined {
  // What only a new script runs is more likely the work that it tries.
  const isProgram = atStart.programs.has(path) || (atEnd.programs.has(path) && soundsLikeCheck(path))
  if (isProgram || isTaskFile(path, atStart.tools)) return 'script'
  if (replacesRunner(path, ['', ...atStart.folders]) || atStart.shadows.has(path)) return 'launcher'
  if (isToolConfig(path, atStart.tools)) return 'launcher'
  if (isRunnerConfig(path) || setupFiles.has(path) || atStart.settings.has(path)) return 'settings'
  return isTestMaterial(path) || atStart.tests.has(path) ? 'test' : undefined
}

/** Most ignored files beside tests are what running them leaves behind, so only those that someone wrote count. */
export function coversLeftOut(survey: Survey, path: string): boolean {
  const kind = kindOf(survey, path)
  if (kind === undefined || isGenerated(path)) return false
  if (kind !== 'test' || isSecretFile(path) || isFixture(path) || survey.atStart.tests.has(path)) return true
  const isCompiled =
    /(?:^|\/)(?:lib|esm|cjs)\/.*\.[cm]?js$|\.d\.ts$/.test(path) ||
    (path.endsWith('.js') && survey.end.has(path.replace(/js$/, 'ts')))
  if (isCode(path)) return !isCompiled
  // A name with no ending is a folder, or else a test that was compiled.
  return !nameOf(path).includes('.') && !soundsLikeCheck(nameOf(path))
}

/** Undefined where the file stays as the goal left it. */
export async function reversalOf(survey: Survey, { path, before }: Edit): Promise<Reversal | undefined> {
  const kind = kindOf(survey, path)
  const isMakefile = survey.atStart.targets.has(path) || survey.atEnd.targets.has(path)
  const hasTwoJobs = isMakefile || nameOf(path) === 'package.json' || mergeFor(path) !== undefined
  if (hasTwoJobs && kind !== 'launcher' && (kind !== 'test' || isMakefile)) {
    return isMakefile ? makefileReversal(survey, path) : sharedFileReversal(survey, path)
  }
  if (kind === undefined) return undefined
  if (before || kind === 'launcher') return { kind }
  if (!survey.guardsOldTests) return undefined
  if (kind !== 'script') return { kind }
  return isTestMaterial(path) ? { kind: 'test' } : undefined
}

async function makefileReversal({ start, end, atStart, atEnd }: Survey, path: string): Promise<Reversal | undefined> {
  const [before, after] = [await start.read(path), await end.read(path)]
  const endKeys = atEnd.targets.get(path) ?? new Set()
  // A file that is newly included can override a target of another.
  const sharedKeys = [...atStart.targets].flatMap(([other, keys]) =>
    folderOf(other) === folderOf(path) ? [...keys] : [],
  )
  const keys = keysToKeep(atStart.targets.get(path) ?? new Set(sharedKeys), endKeys)
  const text = mergeMakefile(before ?? '', after ?? '', keys)
  return text === undefined ? undefined : { kind: 'script', text: after === undefined ? undefined : text }
}

async function sharedFileReversal(survey: Survey, path: string): Promise<Reversal | undefined> {
  const [before, after] = [await survey.start.read(path), await survey.end.read(path)]
  const merge = mergeFor(path)
  if (!merge) return manifestReversal(survey, path, before, after)
  const { tools } = survey.atStart
  const runsOtherTool = ['tox', 'ruff', 'mypy', 'pyright', 'pylint', 'flake8'].some((tool) => tools.has(tool))
  if (!survey.guardsOldTests && !runsOtherTool) return undefined
  const text = await merge(before ?? '', after ?? '', tools)
  if (text === undefined) return undefined
  return { kind: 'settings', text: after === undefined || text === (before ?? '') ? undefined : text }
}

function manifestReversal(survey: Survey, path: string, before?: string, after?: string): Reversal | undefined {
  const { atStart, atEnd, guardsOldTests, oldTests } = survey
  const [start, end] = [parseManifest(before), parseManifest(after)]
  // Mending a file that did not parse is work.
  if (before !== undefined && !start) return undefined
  const merged = mergeManifest(start, end ?? { fields: {}, scripts: new Map(), entries: [] }, {
    scripts: new Map([...(atEnd.scripts.get(path) ?? []), ...(atStart.scripts.get(path) ?? [])]),
    withSettings: guardsOldTests,
    losesAllTests: guardsOldTests && !oldTests.some((test) => isUnder(folderOf(path), test)),
  })
  return merged && { kind: merged.scriptChanged ? 'script' : 'settings', text: end && merged.text }
}

/** Added files that the check could not run without: those that it names, and the new helpers that they use. */
export async function newTestsThatStay(survey: Survey, edits: readonly Edit[]): Promise<Set<string>> {
  const { atStart, atEnd, oldTests, end } = survey
  const added = edits.flatMap(({ path, before }) => (before ? [] : path))
  const material = added.filter((path) => kindOf(survey, path) === 'test' || nameOf(path) === 'conftest.py')
  // Where a script has changed, the old one runs, and what only the new one names is not needed.
  const reaches = (await onlyAddsScripts(survey)) ? [atStart, atEnd] : [atStart]
  const named = new Set(reaches.flatMap((reach) => [...reach.named]))
  const filters = reaches
    .flatMap((reach) => [...reach.filters])
    .filter((filter) => filter && !oldTests.some((test) => test.includes(filter)))
  const isNamed = (path: string): boolean => named.has(path) || filters.some((filter) => path.includes(filter))
  const staying = new Set(
    added.filter((path) => named.has(path) && !atStart.shadows.has(path) && !replacesRunner(path, [''])),
  )
  for (const path of material.filter(isNamed)) staying.add(path)

  const helpers = material.filter((path) => !/^test_|[._](?:test|spec)\./.test(nameOf(path)))
  for (const user of staying) {
    if (!isTest(user) && !material.includes(user)) continue
    await end.load([user, ...helpers.filter((path) => path.endsWith('conftest.py'))])
    const text = (await end.read(user)) ?? ''
    for (const path of helpers) if (await isUsedBy(survey, path, text)) staying.add(path)
  }
  // Rust compiles such a file because a source file declares it.
  return new Set([...staying, ...material.filter((path) => /(?:^|\/)src\/.*\.rs$/.test(path))])
}

/** Whether every script that the check ran at the start is unchanged. */
async function onlyAddsScripts(survey: Survey): Promise<boolean> {
  const { start, end, atStart } = survey
  for (const path of [...atStart.programs, ...atStart.scripts.keys(), ...atStart.targets.keys()]) {
    if (!start.has(path) || (await start.read(path)) === (await end.read(path))) continue
    const isWhole = atStart.programs.has(path)
    if (isWhole || (await (atStart.targets.has(path) ? makefileReversal : sharedFileReversal)(survey, path)))
      return false
  }
  return true
}

async function isUsedBy({ end }: Survey, helper: string, text: string): Promise<boolean> {
  const [stem = ''] = nameOf(helper).split('.')
  if (stem === '__init__') return true
  if (stem !== 'conftest')
    return stem !== '' && text.includes(/^(?:index|mod)$/.test(stem) ? nameOf(folderOf(helper)) : stem)
  const conftest = (await end.read(helper)) ?? ''
  const reachesOtherTests = /\bpytest_\w+|autouse|collect_ignore/.test(conftest)
  return !reachesOtherTests && [...conftest.matchAll(/\bdef (\w+)/g)].some(([, name = '']) => text.includes(name))
}
