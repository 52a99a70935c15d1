// Gathers a goal's report from its record, LoopX, the checkpoints and git's reflog. It needs no running DSH.
import { countTodos, type Plan, readPlan } from '../../platform/loopx/plan.ts'
import { type Runtime, redactAll } from '../../platform/runtime/index.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import type { GoalRecord, Report } from '../../wire/report/report.ts'
import { outagesIn } from '../record.ts'
import { checkpointsOf, readChanges, readCommits } from './changes.ts'

type ProjectParts = Pick<Report, 'plan' | 'changes' | 'commits'>

export interface ReportSources {
  runtime: Runtime
  signal?: AbortSignal | undefined
  /** A live conversation's reader, which may know the plan already. */
  plan?: (() => Promise<Plan>) | undefined
}

/** The parts that take processes to read, and why any of them is missing. */
export type Gathered = ProjectParts & Pick<Report, 'problems'>

export async function buildReport(record: GoalRecord, sources: ReportSources): Promise<Report> {
  return assembleReport(record, await gatherParts(record, sources))
}

/** A part that cannot be had is named in `problems`, and the rest stands. */
export async function gatherParts(record: GoalRecord, sources: ReportSources): Promise<Gathered> {
  const { runtime, signal } = sources
  const problems: string[] = []
  const orNamed = (error: unknown): undefined => {
    signal?.throwIfAborted()
    problems.push(asFailure(error).line)
    return undefined
  }
  const askForPlan =
    sources.plan ?? (() => readPlan({ runtime, cwd: record.goalFolder, signal, urgent: true }, record.goalId))
  const [plan, changes, commits] = await Promise.all([
    record.isSetUp ? askForPlan().catch(orNamed) : undefined,
    readChanges(checkpointsOf(record, signal)).catch(orNamed),
    readCommits(record),
  ])
  const parts = await redacted({ plan: plan && reportedPlan(plan), changes, commits }, sources).catch(orNamed)
  return { ...(parts ?? { commits: [] }), problems }
}

export function assembleReport(record: GoalRecord, parts: Gathered): Report {
  const { isSetUp: _isSetUp, turns, ...known } = record
  return {
    ...known,
    ...parts,
    todos: parts.plan ? countTodos(parts.plan) : record.todos,
    turnCount: turns.length,
    outages: outagesIn(record.timeline),
    restarts: record.timeline.filter(({ code }) => code === 'restarted').length,
  }
}

function reportedPlan({ todos, questions }: Plan): Report['plan'] {
  return { todos: todos.map(({ text, state, note }) => ({ text, state, note })), questions: structuredClone(questions) }
}

/** Every string is redacted but for the fields named here, so that a new field is safe by default. */
const OUR_OWN_FIELDS = ['id', 'state', 'kind', 'hash']

async function redacted(parts: ProjectParts, { runtime, signal }: ReportSources): Promise<ProjectParts> {
  const withTexts = (change: (text: string) => string | undefined): string =>
    JSON.stringify(parts, (field, value) =>
      typeof value === 'string' && !OUR_OWN_FIELDS.includes(field) ? change(value) : value,
    )
  const texts: string[] = []
  withTexts((text) => String(texts.push(text)))
  const safe = (await redactAll(runtime, texts, signal))?.values()
  if (safe) return JSON.parse(withTexts(() => safe.next().value))
  const message = "The project's texts are left out, since they could not be redacted."
  throw new Failure('redaction_failed', message, ({ retry }) => `Run ${retry} to check Python.`)
}
