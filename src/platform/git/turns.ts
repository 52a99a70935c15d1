// A goal's checkpoints, read as its turns and what each changed.
import { join } from 'node:path'
import { stateFolder } from '../system/dsh-home.ts'
import { git, type Repository } from './git.ts'
import type { Checkpoint } from './series.ts'

export const checkpointsFolder = (): string => join(stateFolder(), 'checkpoints-v1')

export const gitDirName = (sessionId: string, goalSeq: number): string => `${encodeURIComponent(sessionId)}-${goalSeq}`

/** Two commits, between which only the goal worked. */
export interface Span {
  before: string
  after: string
}

export interface RecordedTurn extends Span {
  /** From 1, among the turns that called a tool. The report and /loopx-undo name a turn by it. */
  number: number
  time: number
  /** A crash left it with no checkpoint at its end, so it ends at a later one. */
  cut: boolean
  leftOut: Checkpoint['leftOut']
}

/** Without a last turn that has not ended. */
export function turnsIn(checkpoints: readonly Checkpoint[]): RecordedTurn[] {
  const turns: RecordedTurn[] = []
  for (const [index, { turn, side, commit, time, leftOut }] of checkpoints.entries()) {
    const next = checkpoints[index + 1]
    if (side !== 'before' || !next) continue
    const cut = next.turn !== turn || next.late === true
    turns.push({ number: turns.length + 1, time, before: commit, after: next.commit, cut, leftOut })
  }
  return turns
}

/** Joins the turns between which nobody else changed anything. */
export function joinSpans(turns: readonly Span[]): Span[] {
  const spans: Span[] = []
  for (const { before, after } of turns) {
    const last = spans.at(-1)
    if (last?.after === before) last.after = after
    else spans.push({ before, after })
  }
  return spans
}

/** What `git diff-tree --stdin` takes to compare the two ends of each span. */
export function diffTreeInput(spans: readonly Span[]): string {
  return spans.map(({ before, after }) => `${after} ${before}\n`).join('')
}

export interface FileChange {
  /** Bytes, one in each character. */
  path: string
  kind: 'added' | 'deleted' | 'changed'
  /** Absent for a binary file. */
  lines: { added: number; removed: number } | undefined
}

const KINDS: Record<string, FileChange['kind']> = { A: 'added', D: 'deleted' }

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
    } else if (change) change.lines = added === '-' ? undefined : { added: Number(added), removed: Number(removed) }
    else if (field) changes.push(new Map())
  }
  return changes.map((files) => [...files.values()])
}
