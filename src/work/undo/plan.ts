// Decides, file by file, what taking some steps back would write. It changes nothing in the project.
import { foldersOf, type Repository } from '../../platform/git/git.ts'
import type { Edit, Version } from '../../platform/git/versions.ts'
import { isSameVersion, MODES, mergeBlobs, storeBlob, verifyBlobs } from '../../platform/git/versions.ts'
import type { LeftReason, UndoAction } from '../../wire/undo/wire.ts'
import { databasesOf, objectionTo } from './databases.ts'
import { wasMovedIn } from './doubts.ts'
import type { Step, Way } from './steps.ts'
import { foldName, isSafePath, type PresentFile, WorkTree } from './work-tree.ts'

/** `before` is the file as it is now. */
export interface Restoration extends Edit {
  action: UndoAction
  mayBePersons: boolean
}

export interface Plan {
  restorations: Restoration[]
  left: LeftFile[]
  /** By path, the database that a file is part of. */
  databases: Map<string, string>
  /** By path, the permissions for a folder that has to be made. */
  folders: Map<string, number | undefined>
}

export async function planUndo(repository: Repository, { steps, origin, leftOut }: Way): Promise<Plan> {
  const tree = new WorkTree(repository.project)
  const wanted = new Map<string, Restoration>()
  const unrecorded = new Map(
    leftOut.map(({ path, kind }): [string, LeftReason] => [path, kind === 'deleted' ? 'was_deleted' : 'not_recorded']),
  )
  let left: LeftFile[] = []
  for (const [path, own] of [...Map.groupBy(steps, (step) => step.path)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const decision = await decideFile(repository, tree, path, own)
    // One that has grown too large only seems to have been deleted.
    if (typeof decision === 'string') left.push({ path, reason: unrecorded.get(path) ?? decision })
    else if (decision) wanted.set(path, decision)
  }
  const earlier = earlierNames(steps)
  const databases = await databasesOf(tree, [...wanted.keys()])
  async function findTorn(edits: readonly Edit[]): Promise<LeftFile[]> {
    const torn: LeftFile[] = []
    for (const [database, parts] of Map.groupBy(edits, ({ path }) => databases.get(path))) {
      const reason = database && (await objectionTo({ repository, tree, origin }, database, parts))
      if (reason) torn.push(...parts.map(({ path }) => ({ path, reason })))
    }
    return torn
  }
  // Each file that stays may hold another back.
  for (let count = -1; count !== left.length; ) {
    count = left.length
    const edits = [...wanted.values()]
    let held = findStranded(edits, left, earlier)
    if (held.length === 0) held = await findCrowdedOut(tree, edits)
    if (held.length === 0) held = await findTorn(edits)
    left = left.concat(held)
    for (const { path } of left) wanted.delete(path)
  }
  const restorations = [...wanted.values()]
  // Nothing is replaced or deleted that a redo could not bring back.
  const versions = restorations.flatMap(({ before, after }) => [before, after]).filter(hasContent)
  await verifyBlobs(
    repository,
    versions.map(({ blob }) => blob),
  )
  const named = new Set([...wanted.keys(), ...left.map(({ path }) => path)])
  const others = [...unrecorded].flatMap(([path, reason]) => (named.has(path) ? [] : { path, reason }))
  return { restorations, left: [...left, ...others], databases, folders: foldersRemovedBy(steps) }
}

export const hasContent = (version: Version | undefined): version is Version =>
  version !== undefined && version.mode !== MODES.folder

/** Each has the permissions that it had when a step first took a file out of it. */
function foldersRemovedBy(steps: readonly Step[]): Plan['folders'] {
  const entries = steps
    .filter(({ before, after }) => before && !after)
    .flatMap(({ path, earlier }) =>
      foldersOf(path).map((folder) => [folder, earlier.of(`${folder}/`, MODES.folder)] as const),
    )
  return new Map(entries.reverse())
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
  if (steps.some(({ doubt }) => doubt === 'other_branch')) return 'other_branch'
  if (!isSafePath(path)) return 'unsafe_name'
  const present = await tree.read(path)
  // If it is made again, it gets its permissions then.
  if (!present && path.endsWith('/')) return undefined
  if (present === 'unfit') return 'not_recorded'
  const before = present?.version
  const after = await takeBack(repository, present, edits)
  if (after === 'conflict') return after
  if (isSameVersion(before, after)) return undefined
  const doubt = doubtOf(steps, present)
  if (doubt) return doubt
  const mayBePersons = steps.some((step) => step.mayBePersons)
  return { path, before, after, action: actionOf({ path, before, after }, edits), mayBePersons }
}

function doubtOf(steps: readonly Step[], present: PresentFile | undefined): LeftReason | undefined {
  const has = (wanted: Step['doubt']): boolean => steps.some(({ doubt }) => doubt === wanted)
  if (has('not_recorded')) return 'not_recorded'
  if (present && steps.some(({ arrival }) => arrival && wasMovedIn(present.stats, arrival))) return 'not_recorded'
  if (present && has('only_copy')) return 'only_copy'
  return has('cut_turn') ? 'cut_turn' : undefined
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
    version = { ...mergeModes(version, after, before), blob }
  }
  return version
}

/** Where both sides changed the permissions, a right stays only if both give it. */
function mergeModes(ours: Version, base: Version, theirs: Version): Omit<Version, 'blob'> {
  if (ours.permissions === undefined || theirs.permissions === undefined)
    return { mode: theirs.mode === base.mode ? ours.mode : theirs.mode }
  if (theirs.permissions === base.permissions) return ours
  if (ours.permissions === base.permissions) return theirs
  const permissions = ours.permissions & theirs.permissions
  return { mode: permissions & 0o100 ? MODES.executable : MODES.file, permissions }
}

const isFile = (version: Version | undefined): version is Version => hasContent(version) && version.mode !== MODES.link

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
