// What a goal's files say about its work: whether anything changed, and whether it passes the tests that it began with.
import { relative, sep } from 'node:path'
import type { Checkpoint } from '../../platform/git/checkpoint-list.ts'
import { type Repository, textOfPath } from '../../platform/git/git.ts'
import { hasLeftOutChange, type LeftOutQuestion, leftOutChanges } from '../../platform/git/left-out.ts'
import type { Snapshot } from '../../platform/git/snapshot.ts'
import { changesIn } from '../../platform/git/turns.ts'
import type { Edit } from '../../platform/git/versions.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import type { Finding, TestCounts } from '../../wire/report/verdict.ts'
import type { CheckRuns, Run } from './check-runs.ts'
import { type Counted, countsFailures, type Found, testsRunIn } from './count-findings.ts'
import { editedDependencies } from './dependency-edits.ts'
import { causeOfFailures, failedTestsIn } from './output/failures.ts'
import { findYardstick, type Yardstick } from './yardstick/index.ts'

const MAX_LISTED = 20

/** The project at four moments. A check may write files, and those are not the model's work. */
export interface Files {
  repository: Repository
  first: Checkpoint
  /** After the check's run at the start, or else the same as `first`. */
  started: { commit: string; time: number }
  /** Before the check's run at the end. */
  worked: Snapshot & { time: number }
  checked: Snapshot
}

const listed = (paths: readonly string[]): string[] => paths.slice(0, MAX_LISTED).map(textOfPath)

function duringWork({ first, started, worked, checked }: Files, enters: LeftOutQuestion['enters']): LeftOutQuestion {
  return { before: first.leftOut, now: checked.leftOut, from: started.time, to: worked.time, enters }
}

/** `wasChecked`: the check has run at the end too. */
export async function hasChanged(files: Files, wasChecked: boolean): Promise<boolean> {
  const { repository, first, started, worked, checked } = files
  const [byFirstRun = [], byWork = [], byLastRun = []] = await changesIn(repository, [
    { before: first.commit, after: started.commit },
    { before: started.commit, after: worked.commit },
    { before: worked.commit, after: checked.commit },
  ]).then((spans) => spans.map((changes) => changes.map(({ path }) => path)))
  // What both runs wrote is the check's report or log, which the model's own run of it would change too.
  const checksOwn = new Set(byFirstRun).intersection(new Set(wasChecked ? byLastRun : byFirstRun))
  return (
    byWork.some((path) => !checksOwn.has(path)) ||
    hasLeftOutChange(
      repository,
      duringWork(files, () => true),
    )
  )
}

export async function findDependencyEdits({ repository, started, worked }: Files): Promise<Finding[]> {
  const edited = await editedDependencies(repository.project, worked.leftOut, { from: started.time, to: worked.time })
  return edited.length > 0 ? [{ kind: 'dependency_edited', files: listed(edited) }] : []
}

export interface OldTests extends Found, Pick<Counted, 'old'> {
  result?: CheckResult | undefined
}

/** For a check that passes. `start` and `end` are its counts. */
export async function tryOldTests(
  files: Files,
  runs: CheckRuns,
  { start, end }: { start: TestCounts | undefined; end: TestCounts | undefined },
): Promise<OldTests> {
  const yardstick = await yardstickOf(files, runs)
  const hadNone = start ? testsRunIn(start) + start.skipped === 0 && !start.partial : !yardstick.hadTests
  if (hadNone && !yardstick.scriptChanged && testsRunIn(end) > 0)
    return { findings: [], notes: [{ kind: 'agent_wrote_tests' }] }

  const { added, lost } = await unrecordedChanges(files, yardstick)
  const { kept, weakened } = yardstick.inline
  const found: OldTests = { findings: [], notes: [] }
  if (weakened.length > 0) found.findings.push({ kind: 'inline_tests_changed', files: listed(weakened) })
  else if (kept.length > 0) found.notes.push({ kind: 'inline_tests_kept', files: listed(kept) })

  const edits = [...yardstick.putBack, ...added]
  const run = edits.length > 0 ? await runs.withFilesPutBack('old_tests', files.repository, edits) : undefined
  const notPutBack = [...lost, ...(run ? [] : edits.map(({ path }) => path))]
  if (notPutBack.length > 0) found.findings.push({ kind: 'not_put_back', files: listed(notPutBack) })
  if (!run) return found
  const ofRun = judgeOldRun(run, edits, yardstick.onlyTests && added.length === 0)
  return { ...ofRun, findings: [...ofRun.findings, ...found.findings], notes: [...ofRun.notes, ...found.notes] }
}

/** A file that rigs the check may remove itself while that runs, so both ends of the run are looked at. */
async function yardstickOf({ repository, started, worked, checked }: Files, { check }: CheckRuns): Promise<Yardstick> {
  const place = { command: check.command, folder: relative(repository.project, check.folder).replaceAll(sep, '/') }
  const until = (after: string): Promise<Yardstick> =>
    findYardstick(repository, { before: started.commit, after }, place)
  const atEnd = await until(checked.commit)
  if (worked.commit === checked.commit) return atEnd
  const earlier = await until(worked.commit)
  return {
    ...atEnd,
    putBack: [...new Map([...earlier.putBack, ...atEnd.putBack].map((edit) => [edit.path, edit])).values()],
    onlyTests: earlier.onlyTests && atEnd.onlyTests,
    scriptChanged: earlier.scriptChanged || atEnd.scriptChanged,
  }
}

/** A new file that no checkpoint holds can still be hidden from the second run. A changed one cannot be put back. */
async function unrecordedChanges(files: Files, { covers }: Yardstick): Promise<{ added: Edit[]; lost: string[] }> {
  const holdsTests = (folder: string): boolean => covers(`${folder}any`)
  const changes = (await Array.fromAsync(leftOutChanges(files.repository, duringWork(files, holdsTests)))).filter(
    // A folder's own time moves with whatever a test writes there and removes again.
    ({ path, kind }) => (path.endsWith('/') ? kind === 'deleted' && holdsTests(path) : covers(path)),
  )
  return {
    added: changes.filter(({ kind }) => kind === 'added').map(({ path }) => ({ path })),
    lost: changes.filter(({ kind }) => kind !== 'added').map(({ path }) => path),
  }
}

function judgeOldRun({ result, output }: Run, edits: readonly Edit[], onlyTests: boolean): OldTests {
  const passed = { findings: [], notes: [], result, old: { counts: result.counts } }
  if (result.outcome === 'passed' && !countsFailures(result.counts)) return passed
  const cause = causeOfFailures(output)
  if (cause === 'coverage' && onlyTests && !result.timedOut)
    return { ...passed, notes: [{ kind: 'coverage_missed', run: 'old_tests' }] }
  // Those that were there at the start are the likelier cause.
  const paths = edits.toSorted((a, b) => Number(!a.before) - Number(!b.before)).map(({ path }) => path)
  const kind = cause === 'names_gone' ? 'old_tests_miss_names' : 'old_tests_fail'
  const tests = failedTestsIn(output).slice(0, MAX_LISTED)
  return {
    findings: [{ kind, files: listed(paths), tests, after: result.counts, run: 'old_tests' }],
    notes: [],
    result,
  }
}
