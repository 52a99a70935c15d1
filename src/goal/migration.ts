// Turns what releases 0.2.0 and 0.3.0 kept of a conversation's goals into events. It is loaded only where there are any.
import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { z } from 'zod'
import { namesIn, parseJson, readTextSync, replacePrivateFileSync } from '../platform/system/files.ts'
import { withLock } from '../platform/system/lock.ts'
import { isReason, type Reason } from '../wire/reasons/table.ts'
import { parseObject } from '../wire/text.ts'
import { writeEvents } from './event-file.ts'
import type { Change, GoalEvent } from './events.ts'
import { FormerJournal, FormerRecord, FormerRequest, FormerTerms, FormerUnanswered } from './former-formats.ts'
import { conversationIn, FORMER_FOLDERS, goalFolder, goalsFolder, MIGRATED, nextTermsFolder } from './paths.ts'

function formerFiles(state: string, sessionId: string) {
  const name = encodeURIComponent(sessionId)
  return {
    records: join(state, 'goals-v1', name),
    terms: join(state, 'terms-v1', `${name}.json`),
    requests: join(state, 'terms-v1', `${name}.subagents.jsonl`),
    unanswered: join(state, 'unanswered-v1', `${name}.jsonl`),
    notices: join(state, 'undo-notices-v1', `${name}.txt`),
  }
}

const journalFile = (state: string, id: string): string => join(state, 'journal', `${encodeURIComponent(id)}.json`)
/** Once every new file is there, what a kill has left of the old ones must not be read as the whole. */
const convertedMark = (state: string, id: string): string =>
  join(goalsFolder(state), encodeURIComponent(id), 'converted')
const readJson = <S extends z.ZodType>(schema: S, file: string): z.output<S> | undefined =>
  parseJson(schema, readTextSync(file)?.trim())
const readLines = <S extends z.ZodType>(schema: S, file: string): z.output<S>[] =>
  (readTextSync(file) ?? '').split('\n').flatMap((line) => parseJson(schema, line) ?? [])

export function formerConversations(state: string): Set<string> {
  const names = [...FORMER_FOLDERS, 'journal'].flatMap((folder) => namesIn(join(state, folder)))
  return new Set(names.flatMap((name) => conversationIn(name.replace(/(\.subagents)?\.(jsonl?|txt)$/, ''))))
}

/** Each new file appears whole or not at all, and the old ones go last, so it can be killed anywhere and run again. */
export async function migrate(state: string, sessionId: string): Promise<boolean> {
  if (!readFormerGoals(state, sessionId).remains) return false
  mkdirSync(goalsFolder(state), { recursive: true, mode: 0o700 })
  await withLock(join(goalsFolder(state), `${MIGRATED}.lock`), undefined, async () => {
    const { goals, nextTerms } = readFormerGoals(state, sessionId)
    const lists = goals.map(({ seq, events }) => ({ folder: goalFolder(state, sessionId, seq), events }))
    if (nextTerms.length > 0)
      lists.push({ folder: nextTermsFolder(state, sessionId, goals.at(-1)?.seq), events: nextTerms })
    for (const { folder, events } of lists) if (!existsSync(folder)) writeEvents(folder, events)
    replacePrivateFileSync(convertedMark(state, sessionId), '', { flush: true })
    for (const file of Object.values(formerFiles(state, sessionId))) rmSync(file, { recursive: true, force: true })
    removeGoalFromJournal(journalFile(state, sessionId))
    rmSync(convertedMark(state, sessionId))
  })
  return true
}

function removeGoalFromJournal(file: string): void {
  const { goal, marks: stored, ...rest } = parseObject(readTextSync(file)?.trim() ?? '') ?? {}
  if (typeof stored !== 'object' || !stored) return
  const {
    progress: _progress,
    revivedAfter: _revivedAfter,
    cancelled: _cancelled,
    ...marks
  } = stored as Record<string, unknown>
  const { stopSeq, cancelled } = FormerJournal.parse({ marks: stored }).marks
  // A goal that was cancelled before it had an id has no record, and only a Stop keeps its turn from being resumed.
  if (cancelled && cancelled.goalId === undefined && !goal) marks.stopSeq = Math.max(stopSeq, cancelled.seq)
  replacePrivateFileSync(file, JSON.stringify({ ...rest, marks }))
}

/** Whether that could be noted. */
export function markMigrated(state: string): boolean {
  try {
    for (const folder of FORMER_FOLDERS)
      if (existsSync(join(state, folder)) && namesIn(join(state, folder)).length === 0) rmdirSync(join(state, folder))
    mkdirSync(goalsFolder(state), { recursive: true, mode: 0o700 })
    writeFileSync(join(goalsFolder(state), MIGRATED), '', { mode: 0o600 })
    return true
  } catch {
    return false
  }
}

export interface FormerGoals {
  /** The oldest first. */
  goals: { seq: number; events: GoalEvent[] }[]
  nextTerms: GoalEvent[]
  /** Whether anything of the conversation is still in the former files. */
  remains: boolean
}

/** It changes nothing. */
export function readFormerGoals(state: string, sessionId: string): FormerGoals {
  // An id may come from a project's file, and dots alone would name a folder above.
  if (/^\.*$/.test(sessionId)) return { goals: [], nextTerms: [], remains: false }
  const files = formerFiles(state, sessionId)
  const journal = readJson(FormerJournal, journalFile(state, sessionId)) ?? FormerJournal.parse({})
  const { progress, cancelled } = journal.marks
  const remains =
    Boolean(journal.goal || progress || cancelled) || Object.values(files).some((file) => existsSync(file))
  if (!remains || existsSync(convertedMark(state, sessionId))) return { goals: [], nextTerms: [], remains }

  const records = recordsIn(files.records, journal)
  const asked = readLines(FormerUnanswered, files.unanswered)
  const terms = splitTerms(files.terms, records.at(-1), journal)
  const goals = records.map((record, index) => {
    const next = records[index + 1]
    const isOwn = ({ time }: { time: number }): boolean =>
      time >= record.startedAt && time < (next?.startedAt ?? Number.POSITIVE_INFINITY)
    const ofLast: Change[] = next
      ? []
      : [
          ...marksOf(record, journal),
          ...terms.own,
          ...readLines(FormerRequest, files.requests)
            .filter(isOwn)
            .map((request): Change => ({ type: 'spent', ...request })),
          ...(readTextSync(files.notices) ?? '')
            .split('\n')
            .filter(Boolean)
            .map((notice): Change => ({ type: 'undone', notice })),
        ]
    const state =
      next && !hasEnded(record) ? { reason: 'replaced' as const, since: next.startedAt } : stateOf(record, journal)
    return {
      seq: record.goalSeq,
      events: eventsOf({ ...record, state }, ofLast, asked.filter(isOwn), cancelled?.seq ?? -1),
    }
  })
  return { goals, nextTerms: terms.next.map((change) => ({ ...change, at: Date.now() })), remains }
}

const hasEnded = ({ state }: FormerRecord): boolean => ['done', 'reopened', 'cancelled'].includes(state.reason)

/** The mark of a cancel was made first, and may be all that there is of it. */
function stateOf(record: FormerRecord, { marks: { cancelled } }: FormerJournal): FormerRecord['state'] {
  const isCancelled = cancelled?.goalId === record.goalId && cancelled.seq >= record.goalSeq && !hasEnded(record)
  return isCancelled ? { reason: 'cancelled', since: record.state.since } : record.state
}

function recordsIn(folder: string, journal: FormerJournal): FormerRecord[] {
  const records = namesIn(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .flatMap((name) => readJson(FormerRecord, join(folder, name)) ?? [])
    .sort((a, b) => a.goalSeq - b.goalSeq)
  const { goal, marks } = journal
  const isUnrecorded = goal
    ? (goal.request?.seq ?? 0) > (records.at(-1)?.goalSeq ?? -1)
    : marks.progress && records.length === 0
  return isUnrecorded ? [...records, recordFromJournal(journal)] : records
}

/** 0.2.0 kept no more than the journal, and named no goal in it. */
function recordFromJournal({ goal, marks: { progress }, entries }: FormerJournal): FormerRecord {
  const startedAt = goal?.request?.time ?? entries[0]?.time ?? Date.now()
  const timeline = entries.filter(({ time }) => time >= startedAt)
  const { code = 'working', time = startedAt } =
    timeline.findLast((entry) => !['todo_done', 'undone'].includes(entry.code)) ?? {}
  return {
    goalSeq: goal?.request?.seq ?? 0,
    goalId: goal?.goalId ?? '',
    agentId: goal?.agentId ?? '',
    project: '',
    goalFolder: goal?.cwd ?? '',
    startedAt,
    state: { reason: isReason(code) ? code : 'working', since: time },
    todos: progress && { done: progress.done, total: progress.total },
    time: { workedMs: 0, waitedMs: 0, countedUntil: 0 },
    turns: [],
    timeline,
  }
}

/** They were the conversation's. Those that no goal had used belong to the last one, or after its end to the next. */
function splitTerms(
  file: string,
  last: FormerRecord | undefined,
  journal: FormerJournal,
): { own: Change[]; next: Change[] } {
  const isOver = !last || hasEnded({ ...last, state: stateOf(last, journal) })
  const stored: FormerTerms | undefined = existsSync(file) ? readJson(FormerTerms, file) : {}
  // A budget must not be dropped in silence.
  const waiting: Change[] = stored ? unusedTerms(stored) : [{ type: 'lost', count: 1 }]
  const next = isOver ? waiting : []
  if (!stored || !last || stored.goalSeq !== last.goalSeq) return { own: isOver ? [] : waiting, next }
  const { verdict } = stored
  // A finished goal's terms are in its verdict, since the next goal's may have replaced them.
  const own = termsIn(verdict && verdict.outcome !== 'failed' ? verdict : stored)
  const shown = last.account?.check?.command
  if (shown) own.push({ type: 'check_redacted', shown })
  if (verdict) {
    const { check: _check, budget: _budget, ...result } = verdict
    own.push({ type: 'verdict', result, seq: journal.marks.progress?.judgedSeq ?? -1 })
  }
  return { own, next }
}

function unusedTerms({ check, budget }: FormerTerms): Change[] {
  return termsIn({
    check: check?.by === 'person' && !check.used ? check : undefined,
    budget: budget?.used ? undefined : budget,
  })
}

function termsIn({ check, budget }: Pick<FormerTerms, 'check' | 'budget'>): Change[] {
  return [
    ...(check ? [{ type: 'check', command: check.command, by: check.by, used: check.used } as const] : []),
    ...(check ? [{ type: 'moved', folder: check.folder } as const] : []),
    ...(budget ? [{ type: 'budget', ...budget } as const] : []),
  ]
}

function marksOf({ goalId }: FormerRecord, { goal, marks: { stopSeq, progress } }: FormerJournal): Change[] {
  const { files = '', ...judged } = progress ?? {}
  return [
    ...('done' in judged
      ? [{ type: 'progress', ...judged, footprints: files.split(' ').filter(Boolean) } as Change]
      : []),
    ...(stopSeq >= 0 ? [{ type: 'stop', seq: stopSeq } as const] : []),
    ...(goal?.goalId === goalId && goal.invokedAt ? [{ type: 'invoked', time: goal.invokedAt } as const] : []),
  ]
}

function eventsOf(
  record: FormerRecord,
  ofLast: Change[],
  unanswered: FormerUnanswered[],
  cancelledSeq: number,
): GoalEvent[] {
  const {
    goalId,
    agentId,
    project,
    goalFolder: cwd,
    objective,
    startedAt,
    state,
    todos,
    time,
    turns,
    timeline,
    account,
  } = record
  const changes: Change[] = [
    { type: 'born', goalId, project, folder: project, startedAt },
    ...(goalId ? [{ type: 'bound', loopx: { goalId, agentId, cwd } } as const] : []),
    ...(objective ? [{ type: 'described', objective } as const] : []),
    ...(todos ? [{ type: 'progress', ...todos, judgedSeq: -1, idleTurns: 0, footprints: [] } as const] : []),
    ...ofLast,
    ...phaseOf(state.reason, cancelledSeq),
    { type: 'carried', past: { state, todos, time, turns, timeline, unanswered }, account },
  ]
  return changes.map((change) => ({ ...change, at: state.since }))
}

function phaseOf(reason: Reason, cancelledSeq: number): Change[] {
  switch (reason) {
    case 'done':
    case 'reopened':
      return [{ type: 'ended', how: 'done', seq: -1 }]
    case 'cancelled':
    case 'replaced':
      return [{ type: 'ended', how: reason, seq: cancelledSeq }]
    case 'paused':
    case 'other_conversation':
    case 'goal_files_missing':
    case 'no_goal':
      return [{ type: 'paused', reason }]
    default:
      return []
  }
}
