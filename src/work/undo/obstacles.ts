// What one file's restoration must not do to another's.
import { foldersOf } from '../../platform/git/paths.ts'
import type { Edit } from '../../platform/git/versions.ts'
import type { LeftReason } from '../../wire/undo/wire.ts'
import { foldName } from './names.ts'
import type { Step } from './steps.ts'
import type { WorkTree } from './work-tree.ts'

export interface LeftFile {
  path: string
  reason: LeftReason
}

/** For each file that was renamed, all the names that its content has had. */
export function earlierNames(steps: readonly Step[]): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>()
  for (const { path, from } of steps) {
    if (from) names.set(path, new Set([...(names.get(path) ?? []), from, ...(names.get(from) ?? [])]))
  }
  return names
}

/** A renamed file stays as it is if it cannot have its old name back. It is the only copy. */
export function findStranded(
  edits: readonly Edit[],
  left: readonly LeftFile[],
  earlier: ReadonlyMap<string, ReadonlySet<string>>,
): LeftFile[] {
  // Where case does not count, two names that differ only by it are one file.
  const reasons = new Map(left.map(({ path, reason }) => [foldName(path), reason]))
  return edits.flatMap(({ path, after }) => {
    const names = [...(earlier.get(path) ?? []), ...(after ? [] : [path])]
    const reason = names.map((name) => reasons.get(foldName(name))).find(Boolean)
    return reason ? { path, reason } : []
  })
}

/** The files that would be brought back where something else is, or will be. */
export async function findCrowdedOut(tree: WorkTree, edits: readonly Edit[]): Promise<LeftFile[]> {
  const hasRoom = tree.roomAfter(new Set(edits.filter(({ after }) => !after).map(({ path }) => path)))
  const coming = edits.filter(({ before }) => !before).map(({ path }) => path)
  const neededFolders = new Set(coming.flatMap(foldersOf))
  const crowdedOut: LeftFile[] = []
  for (const path of coming) {
    if (neededFolders.has(path) || !(await hasRoom(path))) crowdedOut.push({ path, reason: 'in_the_way' })
  }
  return crowdedOut
}
