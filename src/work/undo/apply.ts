// Carries out a plan. Each file changes in one step, so a kill leaves it as it was or as it should be.
import type { Stats } from 'node:fs'
import { chmod, mkdir, readdir, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises'
import { foldersOf, pathIn, type Repository } from '../../platform/git/git.ts'
import { type Edit, isSameVersion, MODES, readBlobs, type Version } from '../../platform/git/versions.ts'
import type { Plan } from './plan.ts'
import { type GoalPast, type LoggedUndo, nextUndoNumber, writeUndo } from './steps.ts'
import { isSafePath, readPresent, statIfThere } from './work-tree.ts'

/** Resolves with what was done. A file that cannot be written is left, and the others go on. */
export async function applyPlan(
  repository: Repository,
  { turns, undos }: GoalPast,
  kind: LoggedUndo['kind'],
  { restorations, left }: Plan,
): Promise<Plan> {
  const { project } = repository
  for (const killed of undos.filter(({ state }) => state === 'begun')) await removeDrafts(project, killed)
  const number = nextUndoNumber(repository)
  const edits = restorations.map(({ action: _, ...edit }) => edit)
  const afterTurn = turns.length
  const undo: LoggedUndo = { version: 1, number, kind, time: Date.now(), afterTurn, state: 'begun', edits }
  await writeUndo(repository, undo)

  const failed = new Set<string>()
  const deletions = edits.filter(({ after }) => !after)
  // First, since a file may give way to a folder, or to itself in another case.
  for (const edit of deletions) await deleteFile(project, edit).catch(() => failed.add(edit.path))
  const writes = edits.flatMap(({ after, ...edit }) => (after ? { ...edit, after } : []))
  const blobs = writes.map(({ after }) => after.blob)
  const contents = readBlobs(repository, blobs)
  for (const edit of writes) {
    const { value: content } = await contents.next()
    await putFile(project, edit, content as Buffer, draftName(undo)).catch(() => failed.add(edit.path))
  }
  await removeEmptiedFolders(project, deletions)

  const wasMade = ({ path }: Edit): boolean => !failed.has(path)
  await writeUndo(repository, { ...undo, state: failed.size > 0 ? 'partial' : 'done', edits: edits.filter(wasMade) })
  return {
    restorations: restorations.filter(wasMade),
    left: [...[...failed].map((path) => ({ path, reason: 'not_written' as const })), ...left],
  }
}

const draftName = ({ time }: LoggedUndo): string => `.loopx-undo-${time}.tmp`
const besideFile = (path: string, name: string): string => path.slice(0, path.lastIndexOf('/') + 1) + name

async function deleteFile(project: string, { path, before }: Edit): Promise<void> {
  await checkFolders(project, path)
  await checkUnchanged(pathIn(project, path), before)
  await unlink(pathIn(project, path))
}

async function putFile(
  project: string,
  { path, before, after }: Edit & { after: Version },
  content: Buffer,
  draftName: string,
): Promise<void> {
  const [file, draft] = [pathIn(project, path), pathIn(project, besideFile(path, draftName))]
  await checkFolders(project, path, (missing) => mkdir(missing))
  const old = await statIfThere(file)
  try {
    await writeDraft(draft, content, after, old?.isFile() ? old : undefined)
    if (old?.isDirectory()) await removeEmptyTree(project, path)
    await checkUnchanged(file, before)
    await rename(draft, file)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}

/** A file that is replaced keeps its permissions, but for the right to run it. */
async function writeDraft(
  draft: Buffer,
  content: Buffer,
  { mode }: Version,
  replaced: Stats | undefined,
): Promise<void> {
  if (mode === MODES.link) return symlink(content, draft)
  const readWrite = (replaced?.mode ?? 0o666) & 0o666
  const run = (replaced?.mode ?? 0) & 0o100 ? (replaced?.mode ?? 0) & 0o111 : ((readWrite & 0o444) >> 2) | 0o100
  const permissions = readWrite | (mode === MODES.executable ? run : 0)
  await writeFile(draft, content, { flag: 'wx', mode: permissions, flush: true })
  if (replaced) await chmod(draft, permissions)
}

/** Throws unless the way to `path` is real folders of the project, and no links. */
async function checkFolders(project: string, path: string, make?: (folder: Buffer) => Promise<unknown>): Promise<void> {
  if (!isSafePath(path)) throw new Error('Not a name inside the project.')
  for (const folder of foldersOf(path).map((each) => pathIn(project, each))) {
    const stats = await statIfThere(folder)
    if (!stats && make) await make(folder)
    else if (!stats?.isDirectory()) throw new Error('Not a folder.')
  }
}

async function checkUnchanged(file: Buffer, expected: Version | undefined): Promise<void> {
  const present = await readPresent(file)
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
  for (const draft of new Set(killed.edits.map(({ path }) => besideFile(path, draftName(killed))))) {
    await checkFolders(project, draft)
      .then(() => unlink(pathIn(project, draft)))
      .catch(() => undefined)
  }
}
