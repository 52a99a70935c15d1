// A turn may move a file in from a place that no checkpoint holds. It then looks like the turn's work, but is the only copy.
import type { Stats } from 'node:fs'
import type { Edit } from '../../platform/git/versions.ts'

/** The coarsest file systems keep times to two seconds. */
export const CLOCK_SLACK_MS = 2000

/** How content that no checkpoint had came to be in the project. */
export interface Arrival {
  /** When that turn began. */
  time: number
  /** `beside_deletion`: as a new file, which may be a recorded one that was renamed and edited. */
  as: 'new_file' | 'beside_deletion' | 'replacement'
}

/** Follows such content through the turns, which it is given in order. */
export class Arrivals {
  readonly #byBlob = new Map<string | undefined, Arrival>()

  /** One for each edit; undefined where the content is that of a recorded file. */
  inTurn(time: number, edits: readonly Edit[]): (Arrival | undefined)[] {
    const replaced = new Set(edits.map(({ before }) => before?.blob))
    const asNew = edits.some(({ after }) => !after) ? 'beside_deletion' : 'new_file'
    return edits.map(({ before, after }) => {
      if (!after || after.blob === before?.blob) return undefined
      if (replaced.has(after.blob)) return this.#byBlob.get(after.blob)
      const arrival: Arrival = { time, as: before ? 'replacement' : asNew }
      this.#byBlob.set(after.blob, arrival)
      return arrival
    })
  }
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
