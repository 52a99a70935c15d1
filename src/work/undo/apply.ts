// Carries out a plan. Each file changes in one step, so a kill leaves it as it was or as it should be.
import type { Stats } from 'node:fs'
import { chmod, mkdir, readdir, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises'
import { foldersOf, pathIn, type Repository } from '../../platform/git/git.ts'
import type { Series } from '../../platform/git/series.ts'
import { type LoggedUndo, nextUndoNumber, writeUndo } from '../../platform/git/undo-log.ts'
import { type Edit, isSameVersion, MODES, readBlobs, type Version } from '../../platform/git/versions.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { hasContent, type Plan } from './plan.ts'
import type { GoalPast } from './steps.ts'
import { isSafePath, readPresent, statIfThere } from './work-tree.ts'

/** Resolves with what was done. A file that cannot be written is left, and the others go on. */
export async function applyPlan(
  series: Series,
  { turns, undos, branch }: GoalPast,
  kind: LoggedUndo['kind'],
  plan: Plan,
): Promise<Plan> {
  const { repository } = series
  const { project } = repository
  for (const killed of undos.filter(({ state }) => state === 'begun')) await removeDrafts(project, killed)
  const edits = plan.restorations.map(({ path, before, after }) => ({ path, before, after }))
  const undo: LoggedUndo = {
    version: 1,
    number: nextUndoNumber(repository),
    kind,
    time: Date.now(),
    afterTurn: turns.at(-1)?.lastNumber ?? 0,
    state: 'begun',
    edits,
    commit: (await series.look()).commit,
    branch,
  }
  await writeUndo(repository, undo)
  const made = await makeEdits(repository, undo, plan)
  const wasMade = ({ path }: Edit): boolean => made.has(path)
  const state = edits.every(wasMade) ? 'done' : 'partial'
  await writeUndo(repository, { ...undo, state, edits: edits.filter(wasMade) })
  const failed = edits.filter((edit) => !wasMade(edit)).map(({ path }) => ({ path, reason: 'not_written' as const }))
  return { ...plan, restorations: plan.restorations.filter(wasMade), left: [...failed, ...plan.left] }
}

interface Write extends Edit {
  content: Buffer | undefined
  draft: string
}

/** Resolves with the paths of those that were made. */
async function makeEdits(repository: Repository, undo: LoggedUndo, { databases, folders }: Plan): Promise<Set<string>> {
  const { project } = repository
  // Deletions first, since a file may give way to a folder, or to itself in another case. A folder is locked last.
  const rankOf = (group: readonly Edit[]): number =>
    Math.max(...group.map(({ after }) => (after ? 2 - Number(hasContent(after)) : 0)))
  const groups = [...Map.groupBy(undo.edits, ({ path }) => databases.get(path) ?? path).values()].sort(
    (a, b) => rankOf(a) - rankOf(b),
  )
  const blobs = groups.flat().flatMap(({ after }) => (hasContent(after) ? after.blob : []))
  const contents = readBlobs(repository, blobs)
  const made = new Set<string>()
  const newFolders: string[] = []
  for (const group of groups) {
    const writes: Write[] = []
    for (const edit of group) {
      const content = hasContent(edit.after) ? (await contents.next()).value : undefined
      writes.push({ ...edit, content, draft: draftOf(undo, edit.path) })
    }
    const makeFolder = async (folder: string): Promise<void> => {
      await mkdir(pathIn(project, folder), { mode: folders.get(folder) === undefined ? 0o777 : 0o700 })
      newFolders.push(folder)
    }
    await makeTogether(project, writes, makeFolder, made).catch(() => undefined)
  }
  await removeEmptiedFolders(
    project,
    undo.edits.filter(({ after }) => !after),
  )
  for (const folder of newFolders.reverse()) {
    const permissions = folders.get(folder)
    if (permissions !== undefined) await chmod(pathIn(project, folder), permissions).catch(() => undefined)
  }
  return made
}

/** All that can fail, short of the last step for each, is done before any of them changes. */
async function makeTogether(
  project: string,
  writes: readonly Write[],
  makeFolder: (folder: string) => Promise<void>,
  made: Set<string>,
): Promise<void> {
  const drafts: Buffer[] = []
  try {
    for (const write of writes) {
      await checkFolders(project, write.path, write.content && makeFolder)
      if (write.content) drafts.push(pathIn(project, write.draft))
      await prepareWrite(project, write)
    }
    for (const { path, before } of writes) await checkUnchanged(project, path, before)
    for (const write of writes) {
      await finishWrite(project, write)
      made.add(write.path)
    }
  } catch (error) {
    await Promise.all(drafts.map((draft) => rm(draft, { force: true })))
    throw error
  }
}

async function prepareWrite(project: string, { path, after, content, draft }: Write): Promise<void> {
  if (!after || !content) return
  const old = await statIfThere(pathIn(project, path))
  await writeDraft(pathIn(project, draft), content, after, old?.isFile() ? old : undefined)
  if (old?.isDirectory()) await removeEmptyTree(project, path)
}

function finishWrite(project: string, { path, after, content, draft }: Write): Promise<void> {
  const file = pathIn(project, path)
  if (content) return rename(pathIn(project, draft), file)
  return after?.permissions === undefined ? unlink(file) : chmod(file, after.permissions)
}

const draftOf = ({ time }: LoggedUndo, path: string): string =>
  `${path.slice(0, path.lastIndexOf('/') + 1)}.loopx-undo-${time}-${sha256(path).slice(0, 8)}.tmp`

async function writeDraft(
  draft: Buffer,
  content: Buffer,
  version: Version,
  replaced: Stats | undefined,
): Promise<void> {
  if (version.mode === MODES.link) return symlink(content, draft)
  await writeFile(draft, content, { flag: 'wx', mode: 0o600, flush: true })
  await chmod(draft, version.permissions ?? guessPermissions(version, replaced))
}

/** Release 0.3.0 recorded only the right to run a file. One that is replaced keeps the rest, and any other is private. */
function guessPermissions({ mode }: Version, replaced: Stats | undefined): number {
  const readWrite = (replaced?.mode ?? 0o600) & 0o666
  return mode === MODES.executable ? readWrite | ((readWrite & 0o444) >> 2) | 0o100 : readWrite
}

/** Throws unless the way to `path` is real folders of the project, and no links. */
async function checkFolders(project: string, path: string, make?: (folder: string) => Promise<void>): Promise<void> {
  if (!isSafePath(path)) throw new Error('Not a name inside the project.')
  for (const folder of foldersOf(path)) {
    const stats = await statIfThere(pathIn(project, folder))
    if (!stats && make) await make(folder)
    else if (!stats?.isDirectory()) throw new Error('Not a folder.')
  }
}

async function checkUnchanged(project: string, path: string, expected: Version | undefined): Promise<void> {
  const present = await readPresent(project, path)
  if (present === 'unfit' || !isSameVersion(present?.version, expected)) throw new Error('Changed since the plan.')
}

/** Throws at the first thing in it that is no folder. */
async function removeEmptyTree(project: string, path: string): Promise<void> {
  const folder = pathIn(project, path)
  if (!(await statIfThere(folder))?.isDirectory()) throw new Error('Not a folder.')
  for (const name of await readdir(folder, 'latin1')) await removeEmptyTree(project, `${path}/${name}`)
  await rmdir(folder)
}

async function removeEmptiedFolders(project: string, deletions: readonly Edit[]): Promise<void> {
  const folders = new Set(deletions.flatMap(({ path }) => foldersOf(path)))
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    await checkFolders(project, `${folder}/any`)
      .then(() => rmdir(pathIn(project, folder)))
      .catch(() => undefined)
  }
}

async function removeDrafts(project: string, killed: LoggedUndo): Promise<void> {
  for (const draft of killed.edits.map(({ path }) => draftOf(killed, path))) {
    await checkFolders(project, draft)
      .then(() => unlink(pathIn(project, draft)))
      .catch(() => undefined)
  }
}
