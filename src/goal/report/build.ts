// Gathers a goal's report from its record, LoopX, the checkpoints and git's reflog. It needs no running DSH.

import { join } from 'node:path'
import { readCheckpoints } from '../../platform/git/checkpoint-list.ts'
import { fileHistories } from '../../platform/git/file-diff.ts'
import { isDerived } from '../../platform/git/file-kinds.ts'
import { type Repository, textOfPath } from '../../platform/git/git.ts'
import { commitsMade } from '../../platform/git/project-git.ts'
import { netLeftOutChanges } from '../../platform/git/stamps.ts'
import type { FileChange, Span } from '../../platform/git/turns.ts'
import { changesIn, checkpointsFolder, gitDirName, joinSpans, turnsIn } from '../../platform/git/turns.ts'
import { countTodos, type Plan, readPlan } from '../../platform/loopx/plan.ts'
import { type Runtime, redactTextsIn } from '../../platform/runtime/index.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import { totalLines } from '../../wire/report/account-lines.ts'
import type { ReportedFile } from '../../wire/report/files.ts'
import type { GoalRecord, Report } from '../../wire/report/report.ts'
import { outagesIn } from '../record.ts'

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
  return {
    todos: todos.map(({ text, state, note }) => ({ text, state, note })),
    questions: questions.map(({ id, text, open, answer }) => ({ id, text, open, answer })),
  }
}

const OUR_OWN_FIELDS = ['id', 'state', 'kind', 'hash']

async function redacted(parts: ProjectParts, { runtime, signal }: ReportSources): Promise<ProjectParts> {
  const safe = await redactTextsIn(runtime, parts, OUR_OWN_FIELDS, signal)
  if (safe) return safe
  const message = "The project's texts are left out, since they could not be redacted."
  throw new Failure('redaction_failed', message, ({ retry }) => `Run ${retry} to check Python.`)
}

// What a goal's own turns did to the project's files. The person's edits between turns are no part of it.

/** For reading alone, so it works after the project has been moved or deleted. */
export function checkpointsOf({ sessionId, goalSeq }: GoalRecord, signal: AbortSignal | undefined): Repository {
  const gitDir = join(checkpointsFolder(), gitDirName(sessionId, goalSeq))
  return { gitDir, project: gitDir, signal }
}

export async function readChanges(repository: Repository): Promise<Report['changes']> {
  const all = turnsIn(await readCheckpoints(repository))
  if (all.length === 0) return undefined
  const spans = all.flatMap((turn) => turn.spans)
  const ofTurns = all.map((turn) => joinSpans(turn.spans).filter(({ before, after }) => before !== after))
  const changes = await changesIn(repository, [...ofTurns.flat(), ...joinSpans(spans)])
  const turns = all.flatMap(({ number, lastNumber, followUp, time }, index) => {
    const parts = changes.splice(0, ofTurns[index]?.length ?? 0)
    const files = netChanges(parts.flat())
    return parts.length > 0 ? { number, lastNumber, followUp, time, files: files.length, ...totalLines(files) } : []
  })
  const leftOut = netLeftOutChanges(spans.flatMap(({ closing }) => closing.leftOutChanges ?? []))
  // A file that has grown too large only seems to be gone.
  const grown = new Set(leftOut.filter(({ kind }) => kind === 'added').map(({ path }) => textOfPath(path)))
  const files = netChanges(changes.flat()).map((file) =>
    file.kind === 'deleted' && grown.delete(file.path) ? { path: file.path, kind: 'changed' as const } : file,
  )
  return {
    files: (await withRenames(files, repository, joinSpans(spans))).sort((a, b) => sizeOf(b) - sizeOf(a)),
    turns,
    leftOut: leftOut
      // What a build or a run adds is no news.
      .filter(({ path, kind }) => kind !== 'added' || !isDerived(path))
      .map(({ path, kind }) => ({ path: textOfPath(path), kind }))
      .filter(({ path, kind }) => kind !== 'added' || grown.has(path)),
    lostTurns: all.filter(({ lost }) => lost).map(({ number }) => number),
  }
}

function netChanges(changes: readonly FileChange[]): ReportedFile[] {
  const files: ReportedFile[] = []
  for (const [path, steps] of Map.groupBy(changes, (change) => change.path)) {
    const [isNew, isGone] = [steps[0]?.kind === 'added', steps.at(-1)?.kind === 'deleted']
    if (isNew && isGone) continue
    const lines = steps.every((step) => step.lines) ? totalLines(steps) : undefined
    const kind = (isNew && 'added') || (isGone && 'deleted') || 'changed'
    files.push({ path: textOfPath(path), kind, lines })
  }
  return files
}

const sizeOf = ({ lines }: ReportedFile): number => (lines ? lines.added + lines.removed : 0)

/** A file that is gone under one name and there under another becomes one. */
async function withRenames(files: ReportedFile[], repository: Repository, spans: Span[]): Promise<ReportedFile[]> {
  const gone = new Set(files.filter(({ kind }) => kind === 'deleted').map(({ path }) => path))
  if (gone.size === 0) return files
  const byPath = new Map(files.map((file) => [file.path, file]))
  for (const { firstPath, path, steps, lines } of await fileHistories(repository, spans)) {
    if (firstPath === path || !gone.has(firstPath) || !steps.at(-1)?.after) continue
    byPath.delete(firstPath)
    byPath.set(path, { path, kind: 'changed', renamedFrom: firstPath, lines })
  }
  return [...byPath.values()]
}

/** Those that the goal's own commands made. Where no checkpoint tells, those that were made during its turns. */
export async function readCommits(record: GoalRecord): Promise<Report['commits']> {
  const checkpoints = await readCheckpoints(checkpointsOf(record, undefined))
  const toldFrom = checkpoints.find(({ reflog }) => reflog !== undefined)?.time ?? Number.POSITIVE_INFINITY
  const own = new Set(checkpoints.flatMap(({ commits = [] }) => commits))
  const untold = checkpoints[0]?.reflog === undefined ? record.turns.filter(({ to }) => to < toldFrom) : []
  const commits = new Map<string, string>()
  for (const { hash, subject, time, amends = '' } of await commitsMade(record.project)) {
    if (!own.has(hash) && !untold.some(({ from, to }) => time > from - 1000 && time <= to)) continue
    commits.delete(amends)
    commits.set(hash, subject)
  }
  return [...commits].map(([hash, subject]) => ({ hash: hash.slice(0, 10), subject }))
}
