// `dsh-loopx goals` and `dsh-loopx report`, from the goals' records. DSH need not be running.

import { basename, join } from 'node:path'
import type { Goal } from '../../goal/goal.ts'
import { recordOf } from '../../goal/record.ts'
import { buildReport } from '../../goal/report/build.ts'
import { planToReport } from '../../goal/report/plan.ts'
import { GoalStore } from '../../goal/store.ts'
import { createRuntime } from '../../platform/runtime/index.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { isInside, realFolder } from '../../platform/system/files.ts'
import { OWNERS_FOLDER, type Records, recordsOfThisProcess } from '../../turns/records.ts'
import { renderReport } from '../../views/commands/report.ts'
import { homeFolderOf } from '../../wire/branches/branch.ts'
import { Failure } from '../../wire/failure.ts'
import { formatDate } from '../../wire/format.ts'
import { moneySpent } from '../../wire/report/account-lines.ts'
import type { GoalRecord, Report } from '../../wire/report/report.ts'
import { byUrgency } from '../../wire/report/urgency.ts'
import { verdictOf, WORDS } from '../../wire/report/words.ts'
import { MAX_TITLE_CHARS, oneLine } from '../../wire/text.ts'
import { type CommandResult, EXIT } from './output.ts'

const words = WORDS.en
const NO_GOALS =
  'This DSH_HOME has no goal yet. One of an earlier release is listed once DSH has opened its conversation.'

export const owners = (): Records => recordsOfThisProcess(join(stateFolder(), OWNERS_FOLDER))

export function storedRecordOf(goal: Goal): GoalRecord {
  return recordOf(goal, !goal.ended && owners().heldByLiveOther(goal.sessionId) ? 'elsewhere' : 'asleep')
}

/** The newest first. */
export async function storedGoals(): Promise<GoalRecord[]> {
  const records = await new GoalStore().all(storedRecordOf)
  return records
    .filter(({ goalId, state }) => goalId || state.reason === 'record_damaged')
    .map(({ isEarlier: _isEarlier, ...record }) => record)
}

export async function listGoals(): Promise<CommandResult> {
  const records = (await storedGoals()).sort(byUrgency)
  const goals = records.map((record) => {
    const { goalId, sessionId, project, objective, startedAt, phase, state, asking, todos } = record
    const { verdict, findings, acceptedAt } = record
    const { checked, spend, budget } = record.account ?? {}
    const judged = { verdict, findings, acceptedAt, checked }
    const branch = record.branch ?? null
    return {
      goalId,
      sessionId,
      project,
      branch,
      objective,
      startedAt,
      phase,
      state,
      asking,
      todos,
      ...judged,
      spend,
      budget,
    }
  })
  return { ok: true, data: { goals }, lines: records.length > 0 ? records.flatMap(describeGoal) : [NO_GOALS] }
}

function describeGoal(record: GoalRecord): string[] {
  const { goalId, objective, startedAt, todos, account } = record
  const facts = [
    oneLine(basename(homeFolderOf(record)), 80),
    record.branch?.name,
    formatDate(startedAt, words.language),
    todos && `${todos.done}/${todos.total} todos`,
    todos?.dropped && `${todos.dropped} dropped`,
    record.asking && 'asks you a question',
    account && moneySpent(account, words),
  ]
  return [
    `${oneLine(goalId, 120)}  (${facts.filter(Boolean).join(', ')})`,
    ...(objective ? [`  ${words.objective(oneLine(objective, MAX_TITLE_CHARS))}`] : []),
    `  ${verdictOf(record, words)}`,
  ]
}

export function readReport(goal: GoalRecord, signal: AbortSignal): Promise<Report> {
  const sources = { runtime: createRuntime(), signal }
  return buildReport(goal, { ...sources, plan: () => planToReport(goal, sources) })
}

export async function reportGoal(goal: GoalRecord, signal: AbortSignal): Promise<CommandResult> {
  const report = await readReport(goal, signal)
  return { ok: true, data: { verdict: verdictOf(report, words), report }, lines: [renderReport(report, words)] }
}

export async function reportWithExitCode(goal: GoalRecord, signal: AbortSignal): Promise<CommandResult> {
  const exitCode = exitCodeOf(goal)
  return { ...(await reportGoal(goal, signal)), ok: exitCode === EXIT.ok, exitCode }
}

export function exitCodeOf({ verdict, account, branch }: GoalRecord): number {
  if (verdict === 'not_done' || branch?.isPending) return EXIT.notDone
  if (branch?.failure) return EXIT.failed
  // Whoever gave a check reads 0 as its having passed.
  const isUnproved = verdict === 'unchecked' && account?.check?.by === 'person'
  return verdict === 'needs_look' || isUnproved ? EXIT.needsLook : EXIT.ok
}

/** As `chooseGoal`, but with no name it takes only this folder's, and never guesses between two that are open. */
export async function goalToActOn(typed: string): Promise<GoalRecord> {
  const [all, cwd] = [await storedGoals(), realFolder(process.cwd())]
  if (typed || all.length === 0) return chooseGoal(all, typed, cwd)
  const [newest, ...others] = all.filter(({ branch, project }) =>
    branch ? isInside(realFolder(branch.original), cwd) : realFolder(project) === cwd,
  )
  const hint = 'Name the goal; dsh-loopx goals lists them all.'
  if (!newest) throw new Failure('goal_not_found', 'This folder has no goal.', hint)
  if (others.some(({ phase, branch }) => phase !== 'ended' || branch?.bytes !== undefined))
    throw new Failure('usage', 'This folder has several goals that could be meant.', hint)
  return newest
}

/** By its id, the start of its id, or its conversation's id. With no name: the newest of this folder, or else of all. */
export function chooseGoal(newestFirst: readonly GoalRecord[], typed: string, cwd: string): GoalRecord {
  const name = typed.trim().replace(/^["'“‘]|["'”’]$/g, '')
  const exact = newestFirst.filter(({ goalId, sessionId }) => goalId === name || sessionId === name)
  const found = exact.length > 0 ? exact : newestFirst.filter(({ goalId }) => goalId.startsWith(name))
  const [newest] = found
  if (!newest) {
    const message = name ? `No goal is named ${JSON.stringify(name)}.` : NO_GOALS
    throw new Failure('goal_not_found', message, 'Check DSH_HOME; dsh-loopx goals lists them all.')
  }
  if (name && exact.length === 0 && found.some(({ goalId }) => goalId !== newest.goalId)) {
    const hint = 'Give more of the id; see dsh-loopx goals.'
    throw new Failure('usage', `Several goals start with ${JSON.stringify(name)}.`, hint)
  }
  return found.find((record) => homeFolderOf(record) === cwd) ?? newest
}
