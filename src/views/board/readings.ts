// Every goal of this DSH, from the plugin's own files. It opens no log and starts no process.
import { basename } from 'node:path'
import { assembleReport, checkpointsOf, type Gathered, gatherParts } from '../../goal/report/build.ts'
import { planToReport } from '../../goal/report/plan.ts'
import type { ListedRecord } from '../../goal/store.ts'
import { readCheckpoints } from '../../platform/git/checkpoint-list.ts'
import { spansIn } from '../../platform/git/turns.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { sourceRevision } from '../../platform/loopx/registry.ts'
import type { Runtime } from '../../platform/runtime/index.ts'
import { readSmallFile } from '../../platform/system/untrusted-file.ts'
import type { ListedGoal } from '../../wire/board/wire.ts'
import { homeFolderOf, neverBegan } from '../../wire/branches/branch.ts'
import { TRAITS } from '../../wire/reasons/table.ts'
import { resultOfRun } from '../../wire/report/account-lines.ts'
import { kindsOnly } from '../../wire/report/finding-words.ts'
import type { GoalRecord, Report } from '../../wire/report/report.ts'
import { byUrgency } from '../../wire/report/urgency.ts'
import type { RunName } from '../../wire/report/verdict.ts'
import { oneLine } from '../../wire/text.ts'

const MAX_OBJECTIVE_CHARS = 300

/**
 * Those that need the person, those that run, the queue in its order, then those at rest; else the latest to start first.
 * An archived goal stays while it has a copy, which takes disk and holds work.
 */
export function listGoals(
  newestFirst: readonly ListedRecord[],
  isArchived: (sessionId: string) => boolean,
): ListedGoal[] {
  return newestFirst
    .filter(({ state }) => state.reason !== 'discarded')
    .filter(({ sessionId, branch }) => !isArchived(sessionId) || branch?.bytes !== undefined)
    .map((record) => listed(record, isArchived(record.sessionId)))
    .sort((a, b) => byUrgency(a, b) || (a.queued?.order ?? 0) - (b.queued?.order ?? 0))
}

function listed(record: ListedRecord, isArchived: boolean): ListedGoal {
  const { sessionId, goalSeq, isEarlier, goalId, agentId, objective, state, todos, account, branch } = record
  return {
    sessionId,
    goalSeq,
    isEarlier,
    goal: goalId ? { goalId, agentId, project: basename(homeFolderOf(record)) } : undefined,
    objective: objective && oneLine(objective, MAX_OBJECTIVE_CHARS),
    state: { reason: state.reason, until: state.until, cause: state.cause },
    asking: record.asking && true,
    verdict: record.verdict,
    findings: kindsOnly(record.findings),
    acceptedAt: record.acceptedAt,
    todos,
    account: account && { checked: account.checked, spend: account.spend, budget: account.budget },
    lastActivity: Math.max(record.startedAt, record.turns.at(-1)?.to ?? 0, record.timeline.at(-1)?.time ?? 0),
    lacksConversation: isArchived || neverBegan(record, record.turns.length) || undefined,
    branch: branch && { name: branch.name, bytes: isEarlier ? undefined : branch.bytes },
    queued: record.phase === 'queued' ? queuedOf(record) : undefined,
  }
}

function queuedOf({ state: { reason, failure }, queue }: ListedRecord): ListedGoal['queued'] {
  if (reason === 'setup_failed')
    return { setup: { failure, exitCode: queue?.setup?.exitCode, output: queue?.setup?.output } }
  return TRAITS[reason].isWait && !queue?.isAlone ? { order: queue?.order } : {}
}

// A goal's report for a page that keeps asking. Processes are started only when what they read has changed.

/** More than anyone has open at once. */
const MAX_KEPT = 16
const RETRY_MS = 60_000

/** `reader` is that of the live conversation, while this goal is bound to it. */
export function liveReports(runtime: Runtime): (record: GoalRecord, reader?: GoalReader) => Promise<Report> {
  const byGoal = new Map<string, { key: string; parts: Promise<Gathered>; readAt: number }>()
  return async (record, reader) => {
    const { sessionId, goalSeq, goalFolder, goalId, state } = record
    const spans = spansIn(await readCheckpoints(checkpointsOf(record, undefined)))
    const name = `${sessionId} ${goalSeq}`
    const key = JSON.stringify([
      state.since,
      spans.length,
      spans.at(-1)?.after,
      await sourceRevision(goalFolder, goalId),
    ])
    const kept = byGoal.get(name)
    if (kept?.key === key) {
      const parts = await kept.parts
      if (parts.problems.length === 0 || Date.now() < kept.readAt + RETRY_MS) return assembleReport(record, parts)
    }
    const parts = gatherParts(record, { runtime, plan: () => planToReport(record, { runtime }, reader) })
    byGoal.delete(name)
    byGoal.set(name, { key, parts, readAt: Date.now() })
    for (const oldest of [...byGoal.keys()].slice(0, -MAX_KEPT)) byGoal.delete(oldest)
    return assembleReport(record, await parts)
  }
}

/** Well over what the proof keeps. */
const MAX_OUTPUT_BYTES = 8 * 2 ** 20

/** The proof redacted it before writing it. The page names the run, and only the record knows the file. */
export async function readOutput(record: GoalRecord, run: RunName): Promise<string | null> {
  const file = resultOfRun(record, run)?.outputFile
  return (file ? await readSmallFile(file, MAX_OUTPUT_BYTES) : undefined)?.toString() ?? null
}
