// Decides, file by file, what taking some steps back would write. It changes nothing in the project.
import { foldersOf, type Repository } from '../../platform/git/git.ts'
import type { Edit, Version } from '../../platform/git/versions.ts'
import { isSameVersion, MODES, mergeBlobs, sizesOf, storeBlob } from '../../platform/git/versions.ts'
import type { LeftReason, UndoAction } from '../../wire/undo/wire.ts'
import { type Step, wasMovedIn } from './steps.ts'
import { foldName, isSafePath, type PresentFile, WorkTree } from './work-tree.ts'

/** `before` is the file as it is now. */
interface Restoration extends Edit {
  action: UndoAction
}

export interface Plan {
  restorations: Restoration[]
  left: LeftFile[]
}

export async function planUndo(repository: Repository, steps: readonly Step[]): Promise<Plan> {
  const tree = new WorkTree(repository.project)
  const wanted = new Map<string, Restoration>()
  let left: LeftFile[] = []
  for (const [path, own] of [...Map.groupBy(steps, (step) => step.path)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const decision = await decideFile(repository, tree, path, own)
    if (typeof decision === 'string') left.push({ path, reason: decision })
    else if (decision) wanted.set(path, decision)
  }
  const earlier = earlierNames(steps)
  // Each file that stays may hold another back.
  for (let count = -1; count !== left.length; ) {
    count = left.length
    const edits = [...wanted.values()]
    const stranded = findStranded(edits, left, earlier)
    left = left.concat(stranded.length > 0 ? stranded : await findCrowdedOut(tree, edits))
    for (const { path } of left) wanted.delete(path)
  }
  const restorations = [...wanted.values()]
  // Nothing is replaced or deleted that a redo could not bring back.
  const blobs = restorations.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat())
  await sizesOf(repository, blobs)
  return { restorations, left }
}

/** Undefined for a file that is as it should be. */
async function decideFile(
  repository: Repository,
  tree: WorkTree,
  path: string,
  steps: readonly Step[],
): Promise<Restoration | LeftReason | undefined> {
  const edits = netEdits(steps)
  if (edits.length === 0) return undefined
  if (!isSafePath(path)) return 'unsafe_name'
  const present = await tree.read(path)
  if (present === 'unfit') return 'not_recorded'
  const before = present?.version
  const after = await takeBack(repository, present, edits)
  if (after === 'conflict') return after
  if (isSameVersion(before, after)) return undefined
  if (steps.some(({ doubt }) => doubt === 'not_recorded')) return 'not_recorded'
  if (present && steps.some(({ arrival }) => arrival && wasMovedIn(present.stats, arrival))) return 'not_recorded'
  if (steps.some(({ doubt }) => doubt === 'cut_turn')) return 'cut_turn'
  return { path, before, after, action: actionOf({ path, before, after }, edits) }
}

/** Joins the steps between which nobody else changed the file, and drops what then comes to nothing. */
function netEdits(steps: readonly Step[]): Step[] {
  const edits: Step[] = []
  for (const step of steps) {
    const last = edits.at(-1)
    const areSure = last?.doubt !== 'maybe_not_made' && step.doubt !== 'maybe_not_made'
    if (last && areSure && isSameVersion(last.after, step.before)) last.after = step.after
    else edits.push({ ...step })
  }
  return edits.filter(({ before, after }) => !isSameVersion(before, after))
}

async function takeBack(
  repository: Repository,
  present: PresentFile | undefined,
  edits: readonly Edit[],
): Promise<Version | undefined | 'conflict'> {
  let version = present?.version
  for (const { before, after } of edits.toReversed()) {
    if (isSameVersion(version, after) || isSameVersion(version, before)) {
      version = before
      continue
    }
    if (!isFile(version) || !isFile(before) || !isFile(after)) return 'conflict'
    if (present?.version === version) await storeBlob(repository, present.content.toString('latin1'))
    const blob = await mergeBlobs(repository, [version.blob, after.blob, before.blob])
    if (!blob) return 'conflict'
    version = { mode: before.mode === after.mode ? version.mode : before.mode, blob }
  }
  return version
}

const isFile = (version: Version | undefined): version is Version =>
  version !== undefined && version.mode !== MODES.link

function actionOf({ before, after }: Edit, edits: readonly Edit[]): UndoAction {
  if (!after) return 'delete'
  if (!before) return 'recreate'
  return isSameVersion(after, edits[0]?.before) ? 'restore' : 'merge'
}

// What one file's restoration must not do to another's.

interface LeftFile {
  path: string
  reason: LeftReason
}

/** For each file that was renamed, all the names that its content has had. */
function earlierNames(steps: readonly Step[]): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>()
  for (const { path, from } of steps) {
    if (from) names.set(path, new Set([...(names.get(path) ?? []), from, ...(names.get(from) ?? [])]))
  }
  return names
}

/** A renamed file stays as it is if it cannot have its old name back. It is the only copy. */
function findStranded(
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
async function findCrowdedOut(tree: WorkTree, edits: readonly Edit[]): Promise<LeftFile[]> {
  const hasRoom = tree.roomAfter(new Set(edits.filter(({ after }) => !after).map(({ path }) => path)))
  const coming = edits.filter(({ before }) => !before).map(({ path }) => path)
  const neededFolders = new Set(coming.flatMap(foldersOf))
  const crowdedOut: LeftFile[] = []
  for (const path of coming) {
    if (neededFolders.has(path) || !(await hasRoom(path))) crowdedOut.push({ path, reason: 'in_the_way' })
  }
  return crowdedOut
}
