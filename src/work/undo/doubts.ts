// When a step cannot be taken at its word: its file may be the only copy of something, or belongs to another branch.
import type { Stats } from 'node:fs'
import type { LeftOutChange } from '../../platform/git/checkpoint-list.ts'
import { isDerived, isSecretFile } from '../../platform/git/file-kinds.ts'
import { foldersOf, isCoveredBy } from '../../platform/git/git.ts'
import { netLeftOutChanges } from '../../platform/git/stamps.ts'
import type { RecordedSpan } from '../../platform/git/turns.ts'
import type { Edit } from '../../platform/git/versions.ts'

type EditTest = (span: RecordedSpan, edit: Edit) => boolean

const leftOutChangesOf = ({ closing }: RecordedSpan): LeftOutChange[] => closing.leftOutChanges ?? []

/** The next run writes a log again, but not what this one said. */
const canBeMadeAgain = (path: string): boolean => isDerived(path) && !path.endsWith('.log')

/**
 * Whether an edit may hold what was in a left-out file that the goal then deleted or overwrote. Tools rewrite their own
 * files all the time, so of those that are no secret, only one that a command named counts as overwritten.
 * What a file tool wrote is also in the conversation's log, and so is no only copy.
 */
export function holdersOfLostContent(spans: readonly RecordedSpan[]): EditTest {
  const changes = netLeftOutChanges(spans.flatMap(leftOutChangesOf)).filter(({ path }) => !canBeMadeAgain(path))
  const deleted = changes.filter(({ kind }) => kind === 'deleted')
  const changed = changes.filter(({ kind }) => kind === 'changed')
  const replaced = changed.filter(({ isReplaced }) => isReplaced)
  const tookDeleted = [...spansThatUsed(spans, deleted), ...spansThatNamed(spans, replaced)]
  const tookAny = spansThatUsed(spans, [...deleted, ...changed.filter(({ path }) => isSecretFile(path))])
  const tookChanged = spansThatNamed(
    spans,
    changed.filter(({ path }) => !isDerived(path)),
  )
  // An earlier command of the same turn may have read it without naming it.
  const preceded = (span: RecordedSpan): boolean =>
    tookAny.some(({ number, opening }) => number === span.number && opening.time >= span.opening.time)
  return (span, { path, before, after }) => {
    if (!after || after.blob === before?.blob || span.closing.byTool?.includes(path)) return false
    return tookDeleted.includes(span) || (!before && (preceded(span) || tookChanged.includes(span)))
  }
}

/** Those that changed one of the files, or named it. */
function spansThatUsed(spans: readonly RecordedSpan[], files: readonly LeftOutChange[]): RecordedSpan[] {
  const paths = new Set(files.map(({ path }) => path))
  const changing = spans.filter((span) => leftOutChangesOf(span).some(({ path }) => isCoveredBy(paths, path)))
  return [...changing, ...spansThatNamed(spans, files)]
}

/** Those whose commands named one of the files, or its folder. */
function spansThatNamed(spans: readonly RecordedSpan[], files: readonly LeftOutChange[]): RecordedSpan[] {
  const paths = new Set(files.map(({ path }) => path))
  const folders = new Set([...paths].flatMap(foldersOf).map((folder) => `${folder}/`))
  return spans.filter(({ closing }) => closing.drawnOn?.some((path) => isCoveredBy(paths, path) || folders.has(path)))
}

/** For each span, the branch that its work is on. It follows the goal's own switches, but not the person's. */
export function branchesOf(spans: readonly RecordedSpan[]): (string | undefined)[] {
  const branches: (string | undefined)[] = []
  let next: RecordedSpan | undefined
  for (const span of spans.toReversed()) {
    branches.push(next && next.opening.branch === span.closing.branch ? branches.at(-1) : span.closing.branch)
    next = span
  }
  return branches.reverse()
}

// A turn may move a file in from a place that no checkpoint holds. It then looks like the turn's work, but is the only copy.

/** The coarsest file systems keep times to two seconds. */
export const CLOCK_SLACK_MS = 2000

/** How content that no checkpoint had came to be in the project. */
export interface Arrival {
  /** When that span began. */
  time: number
  /** `beside_deletion`: as a new file, which may be a recorded one that was renamed and edited. */
  as: 'new_file' | 'beside_deletion' | 'replacement'
}

/** One for each edit; undefined where the content is that of a recorded file. `known` follows it from turn to turn. */
export function arrivalsInSpan(
  time: number,
  edits: readonly Edit[],
  known: Map<string, Arrival>,
): (Arrival | undefined)[] {
  const replaced = new Set(edits.map(({ before }) => before?.blob))
  const asNew = edits.some(({ after }) => !after) ? 'beside_deletion' : 'new_file'
  return edits.map(({ before, after }) => {
    if (!after || after.blob === before?.blob) return undefined
    if (replaced.has(after.blob)) return known.get(after.blob)
    const arrival: Arrival = { time, as: before ? 'replacement' : asNew }
    known.set(after.blob, arrival)
    return arrival
  })
}

/** A file that is older than the turn that brought it was not written by that turn. */
export function wasMovedIn(
  { birthtimeMs, mtimeMs, ctimeMs }: Pick<Stats, 'birthtimeMs' | 'mtimeMs' | 'ctimeMs'>,
  { time, as }: Arrival,
): boolean {
  const isOlder = (ms: number): boolean => ms < time - CLOCK_SLACK_MS
  // Zero where the file system does not keep it.
  if (!isOlder(birthtimeMs || mtimeMs)) return false
  if (as === 'new_file') return true
  // A move renews ctime. Where that is old too, the clock of a file server is behind ours.
  return isOlder(mtimeMs) && (as === 'beside_deletion' || !isOlder(ctimeMs))
}
