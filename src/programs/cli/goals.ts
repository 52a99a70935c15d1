// `dsh-loopx goals` and `dsh-loopx report`, from the goals' records. DSH need not be running.

import { basename, join } from 'node:path'
import { recordOf } from '../../goal/record.ts'
import { buildReport } from '../../goal/report/build.ts'
import { planToReport } from '../../goal/report/plan.ts'
import { GoalStore } from '../../goal/store.ts'
import { createRuntime } from '../../platform/runtime/index.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { OWNERS_FOLDER, Records } from '../../turns/records.ts'
import { renderReport } from '../../views/commands/report.ts'
import { homeFolderOf } from '../../wire/branches/branch.ts'
import { Failure } from '../../wire/failure.ts'
import { formatDate } from '../../wire/format.ts'
import { moneySpent } from '../../wire/report/account-lines.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import { byUrgency } from '../../wire/report/urgency.ts'
import { verdictOf, WORDS } from '../../wire/report/words.ts'
import { MAX_TITLE_CHARS, oneLine } from '../../wire/text.ts'
import type { CommandResult } from './output.ts'

const words = WORDS.en
const NO_GOALS =
  'This DSH_HOME has no goal yet. One of an earlier release is listed once DSH has opened its conversation.'

/** The newest first. */
async function storedGoals(): Promise<GoalRecord[]> {
  const owners = new Records(join(stateFolder(), OWNERS_FOLDER))
  const records = await new GoalStore().all((goal) =>
    recordOf(goal, !goal.ended && owners.heldByLiveOther(goal.sessionId) ? 'elsewhere' : 'asleep'),
  )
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

export async function reportGoal(name: string, signal: AbortSignal): Promise<CommandResult> {
  const goal = chooseGoal(await storedGoals(), name, process.cwd())
  const sources = { runtime: createRuntime(), signal }
  const report = await buildReport(goal, { ...sources, plan: () => planToReport(goal, sources) })
  return { ok: true, data: { verdict: verdictOf(report, words), report }, lines: [renderReport(report, words)] }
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
