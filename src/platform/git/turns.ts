// A goal's checkpoints, read as its turns and what each changed.

import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { hasFailureCode } from '../../wire/failure.ts'
import type { ReportedFile } from '../../wire/report/files.ts'
import { isDiary, withoutCounter, withoutNumbers } from '../../wire/sameness.ts'
import { timeless } from '../../wire/text.ts'
import type { UndoTarget } from '../../wire/undo/wire.ts'
import { stateFolder } from '../system/dsh-home.ts'
import { sha256 } from '../system/hash.ts'
import type { Checkpoint } from './checkpoint-list.ts'
import { git, pathIn, type Repository, textOfPath } from './git.ts'

export const checkpointsFolder = (): string => join(stateFolder(), 'checkpoints-v1')

export const gitDirName = (sessionId: string, goalSeq: number): string => `${encodeURIComponent(sessionId)}-${goalSeq}`

/** Two commits, between which the goal worked. */
export interface Span {
  before: string
  after: string
  /** Only where spans were joined to save room: what somebody else changed between them. */
  theirs?: string[] | undefined
}

/** A time in which something of the goal ran: one step's tool calls, a background job, or the check. */
export interface RecordedSpan extends Span {
  /** Its turn's, from 1, among the turns that called a tool. The report and /loopx-undo name a turn by it. */
  number: number
  opening: Checkpoint
  closing: Checkpoint
}

export interface RecordedTurn {
  number: number
  /** Greater than `number` where later turns were joined to it. */
  lastNumber: number
  time: number
  followUp: boolean
  /** Some of what it did is in no checkpoint. */
  lost: boolean
  /** Without those that are lost. */
  spans: RecordedSpan[]
}

export const isLost = ({ opening }: RecordedSpan): boolean => opening.lost === true

/** Without a last one that has not ended. */
export function allSpansIn(checkpoints: readonly Checkpoint[]): RecordedSpan[] {
  const spans: RecordedSpan[] = []
  for (const [index, line] of checkpoints.entries()) {
    const next = line.lost ? line : checkpoints[index + 1]
    if (line.side !== 'before' || !next) continue
    const opening = next.lost ? { ...line, lost: true } : line
    // After a crash, release 0.3.0 went on to the next turn without closing the last.
    const closing: Checkpoint =
      next.side === 'after'
        ? next
        : { turn: line.turn, side: 'after', commit: next.commit, time: next.time, late: true }
    const last = spans.at(-1)
    const number = last?.opening.turn === line.turn ? last.number : (last?.closing.through ?? last?.number ?? 0) + 1
    spans.push({ number, before: line.commit, after: closing.commit, theirs: closing.theirs, opening, closing })
  }
  return spans
}

export const spansIn = (checkpoints: readonly Checkpoint[]): RecordedSpan[] =>
  allSpansIn(checkpoints).filter((span) => !isLost(span))

export function turnsIn(checkpoints: readonly Checkpoint[]): RecordedTurn[] {
  return Array.from(
    Map.groupBy(allSpansIn(checkpoints), ({ number }) => number),
    ([number, spans]) => ({
      number,
      lastNumber: spans.at(-1)?.closing.through ?? number,
      time: spans[0]?.opening.time ?? 0,
      followUp: spans[0]?.opening.followUp === true,
      lost: spans.some(isLost),
      spans: spans.filter((span) => !isLost(span)),
    }),
  )
}

/** Those that an undo takes back. */
export function turnsSince(turns: readonly RecordedTurn[], target: UndoTarget): RecordedTurn[] {
  return target.to === 'redo' ? [] : turns.filter(({ number }) => target.to === 'start' || number >= target.turn)
}

/** Joins the spans between which nobody else changed anything. */
export function joinSpans(parts: readonly Span[]): Span[] {
  const spans: Span[] = []
  for (const { before, after, theirs } of parts) {
    const last = spans.at(-1)
    if (last?.after === before && !last.theirs && !theirs) last.after = after
    else spans.push({ before, after, theirs })
  }
  return spans
}

export function withoutTheirs<T extends { path: string }>(spans: readonly Span[], changes: T[][]): T[][] {
  return changes.map((ofSpan, index) => {
    const theirs = new Set(spans[index]?.theirs)
    return ofSpan.filter(({ path }) => !theirs.has(path))
  })
}

/** What `git diff-tree --stdin` takes to compare the two ends of each span. */
export function diffTreeInput(spans: readonly Span[]): string {
  return spans.map(({ before, after }) => `${after} ${before}\n`).join('')
}

/** Its `path` is bytes, one in each character. */
export type FileChange = ReportedFile

const KINDS: Record<string, FileChange['kind']> = { A: 'added', D: 'deleted' }

/** Undefined for a binary file. */
export const linesInNumstat = (added = '-', removed = '-'): FileChange['lines'] =>
  added === '-' ? undefined : { added: Number(added), removed: Number(removed) }

/** What changed in each span, from one process. */
export async function changesIn(repository: Repository, spans: readonly Span[]): Promise<FileChange[][]> {
  if (spans.length === 0) return []
  const args = ['diff-tree', '--stdin', '--always', '-r', '-z', '--raw', '--numstat', '--no-renames', '--no-textconv']
  const output = await git(repository, args, { input: diffTreeInput(spans) })
  const changes: Map<string, FileChange>[] = []
  const fields = output.split('\0').values()
  for (const field of fields) {
    const [, added, removed, counted = ''] = /^(\d+|-)\t(\d+|-)\t(.*)$/s.exec(field) ?? []
    const change = changes.at(-1)?.get(counted)
    if (field.startsWith(':')) {
      const path = fields.next().value ?? ''
      changes.at(-1)?.set(path, { path, kind: KINDS[field.slice(-1)] ?? 'changed', lines: undefined })
    } else if (change) change.lines = linesInNumstat(added, removed)
    else if (field) changes.push(new Map())
  }
  return withoutTheirs(
    spans,
    changes.map((files) => [...files.values()]),
  )
}

// What a turn did to the files, as one digest: two turns that did the same have the same.

/** More than this is real work, and not worth the time that comparing takes. */
const MAX_DIFF_BYTES = 2 ** 20
const DIFF = ['diff-tree', '-r', '--patch', '--unified=0', '--no-renames', '--no-ext-diff', '--no-textconv']

/** Undefined when nothing changed but dates and durations. */
export async function footprint(repository: Repository, before: string, after: string): Promise<string | undefined> {
  if (before === after) return undefined
  try {
    const patch = await git(repository, [...DIFF, before, after], { maxOutputBytes: MAX_DIFF_BYTES })
    const changes = patch.split(/^(?=diff --git )/m).flatMap(changesOfFile)
    return changes.length > 0 ? sha256(changes.join('\n')) : undefined
  } catch (error) {
    if (hasFailureCode(error, 'output_too_large')) return sha256(after)
    throw error
  }
}

/** Where in the file a line went does not count, nor a counter in it: each "Attempt 7: still blocked" is the same change. */
function changesOfFile(patch: string): string[] {
  const [header = '', ...hunks] = patch.split(/^@@ .*\n/m)
  // A binary file, an empty one or a change of mode: the header says all.
  if (hunks.length === 0) return header ? [header] : []
  const path = header.slice(header.indexOf(' b/') + 3, header.indexOf('\n'))
  const lines = timeless(textOfPath(hunks.join(''))).split('\n')
  const signed = (sign: string): string[] => lines.flatMap((line) => (line[0] === sign ? line.slice(1) : []))
  const [removed, added] = [signed('-'), signed('+')]
  if (removed.length > 0 && removed.join('\n') === added.join('\n')) return []
  if (isDiary(path)) return [withoutNumbers(path)]
  const plain = (side: string[]): string =>
    side.map((line) => withoutCounter(line, path, removed.length === 0)).join('\n')
  return [`${path}\n-${plain(removed)}\n+${plain(added)}`]
}

/** Whether the project links to a folder, whose files a checkpoint does not follow. */
export async function linksToFolder(repository: Repository): Promise<boolean> {
  const index = await git(repository, ['ls-files', '--stage', '-z'])
  for (const [, link = ''] of index.matchAll(/(?<=^|\0)120000 \S+ \d\t([^\0]+)/g)) {
    if ((await stat(pathIn(repository.project, link)).catch(() => undefined))?.isDirectory()) return true
  }
  return false
}
