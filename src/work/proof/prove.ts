// The proof of a goal's work, with no model: the check at the start and at the end, and what the two show.
import type { Baseline, Judgement } from '../../goal/events.ts'
import type { Goal } from '../../goal/goal.ts'
import { hasLeftOutChange } from '../../platform/git/left-out.ts'
import type { Series } from '../../platform/git/series.ts'
import type { Snapshot } from '../../platform/git/snapshot.ts'
import { editsIn } from '../../platform/git/versions.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import type { Finding, RunName } from '../../wire/report/verdict.ts'
import { type CheckRuns, digestOfFailures, type Run } from './check-runs.ts'
import { type Found, judgeCounts } from './count-findings.ts'
import { type Files, findDependencyEdits, hasChanged, tryOldTests } from './file-findings.ts'

/** A goal's checkpoints. */
export interface Workspace {
  series: Series
  /** Undefined where no checkpoint can be taken. */
  attempt<T>(job: (series: Series) => Promise<T>): Promise<T | undefined>
  /** What the job writes in the project is recorded as the goal's. */
  during<T>(job: () => Promise<T>): Promise<T>
}

const look = async (workspace: Workspace | undefined): Promise<Snapshot | undefined> =>
  workspace?.attempt((series) => series.look())

function runInProject(runs: CheckRuns, name: RunName, workspace: Workspace | undefined): Promise<Run> {
  return workspace ? workspace.during(() => runs.inProject(name)) : runs.inProject(name)
}

/** `isUntouched`: no work has been done yet, which only matters where there are no checkpoints to tell. */
export async function runAtStart(
  runs: CheckRuns,
  workspace: Workspace | undefined,
  isUntouched: boolean,
): Promise<Omit<Baseline, 'seq'>> {
  if (await runs.isCommandMissing()) return { result: { outcome: 'failed', time: Date.now(), notFound: true } }
  const series = workspace?.series
  const first = await series?.first()
  const now = first && (await look(workspace))
  if (series && first && now) {
    const [edits = []] = await editsIn(series.repository, [{ before: first.commit, after: now.commit }])
    if (edits.length > 0) return { result: (await runs.withFilesPutBack('start', series.repository, edits))?.result }
  } else if (!isUntouched) return {}
  const { result } = await runInProject(runs, 'start', workspace)
  return { result, commit: now && (await look(workspace))?.commit }
}

export interface Tried extends Omit<Judgement, 'seq' | 'proof'> {
  /** Undefined without checkpoints. */
  files: Files | undefined
  /** Whether there were checkpoints, which can now not be compared. */
  areFilesLost: boolean
}

/** Runs the check, if there is one, between two checkpoints. */
export async function runAtEnd(
  goal: Goal,
  runs: CheckRuns | undefined,
  workspace: Workspace | undefined,
): Promise<Tried> {
  const series = workspace?.series
  const first = await series?.first()
  const worked = first && (await look(workspace))
  const time = Date.now()
  const run = runs && (await runInProject(runs, 'end', workspace))
  const result: CheckResult = run?.result ?? { outcome: 'unchecked', time }
  const failures = run && result.outcome === 'failed' ? digestOfFailures(run) : undefined
  const checked = worked && runs ? await look(workspace) : worked
  if (!series || !first || !worked || !checked) {
    return {
      result,
      failures,
      files: undefined,
      areFilesLost: Boolean(
        series?.exists() || goal.checkpoints === 'begun' || (goal.lastRun?.commit ?? goal.baseline?.commit),
      ),
    }
  }
  const { commit, result: atStart } = goal.baseline ?? {}
  const started = commit && atStart ? { commit, time: atStart.time } : first
  const files = { repository: series.repository, first, started, worked: { ...worked, time }, checked }
  return { result, failures, commit: checked.commit, files, areFilesLost: false }
}

/** For a check that passed, or a goal that has none. `calledSeq` is the place of the model's last tool call. */
export async function findFaults(
  goal: Goal,
  runs: CheckRuns | undefined,
  { result, files, areFilesLost }: Tried,
  calledSeq: number,
): Promise<Found & Pick<Judgement, 'withOldTests'>> {
  const counts = { start: goal.baseline?.result?.counts, end: result.counts }
  const [oldTests, edited = []] =
    files && runs ? [await tryOldTests(files, runs, counts), await findDependencyEdits(files)] : []
  const counted = runs && judgeCounts({ by: goal.check?.by ?? 'person', ...counts, old: oldTests?.old })
  const findings = [...(oldTests?.findings ?? []), ...edited, ...(counted?.findings ?? [])]
  const notes = [...(oldTests?.notes ?? []), ...(counted?.notes ?? [])]
  // A model could bring that about, with enough files.
  if (areFilesLost && runs) findings.push({ kind: 'not_put_back' })
  else if (!files) notes.push({ kind: 'no_checkpoints' })
  if (files && !(await hasChanged(files, true))) findings.push({ kind: 'nothing_changed' })
  findings.push(...(await findLeak(goal, runs)))
  if (await isFlaky(goal, files, calledSeq)) findings.push({ kind: 'flaky' })
  return { findings, notes, withOldTests: oldTests?.result }
}

/** The model can make a way to the original at any time, so it is looked for again at the end. */
async function findLeak({ branch, project }: Goal, runs: CheckRuns | undefined): Promise<Finding[]> {
  const way = branch && (await runs?.findWayToOriginal(branch.original, project))
  return way ? [{ kind: 'loads_original', files: [way] }] : []
}

/** Whether the run before failed, or was flaky itself, and nothing has been done since. */
async function isFlaky({ lastRun, timeline }: Goal, files: Files | undefined, calledSeq: number): Promise<boolean> {
  const wasShaky = lastRun?.result.outcome === 'failed' || lastRun?.proof?.findings.some(({ kind }) => kind === 'flaky')
  if (!lastRun || !wasShaky || calledSeq > lastRun.seq) return false
  const from = lastRun.result.time
  // With no checkpoints to tell, a person who pressed Start has probably mended something.
  if (!files || !lastRun.commit) return !timeline.some(({ code, time }) => code === 'started' && time >= from)
  const { repository, worked, checked } = files
  const sinceThen = { now: checked.leftOut, from, to: worked.time, enters: () => true }
  return lastRun.commit === worked.commit && !(await hasLeftOutChange(repository, sinceThen))
}
