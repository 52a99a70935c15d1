// Writes files as they were before a goal into a folder of ours. Paths are bytes, one in each character.
import type { Stats } from 'node:fs'
import { lutimes, mkdir, rm, symlink, writeFile } from 'node:fs/promises'
import { sep } from 'node:path'
import { foldersOf, pathIn, type Repository, statsAt } from '../../../platform/git/git.ts'
import { type Edit, MODES, readBlobs } from '../../../platform/git/versions.ts'

export const staysInside = ({ path }: Edit): boolean =>
  !path.includes('\0') && path.split(sep === '/' ? '/' : /[/\\]/).every((name) => !['', '.', '..'].includes(name))

/** Whatever stands in a file's way is replaced, so nothing is written through a link. */
export async function writeOldFiles(repository: Repository, edits: readonly Edit[], root: string): Promise<void> {
  const files = edits.flatMap(({ path, before }) => (before ? { path, ...before } : []))
  const contents = readBlobs(
    repository,
    files.map(({ blob }) => blob),
  )
  for (const { path, mode } of files) {
    repository.signal?.throwIfAborted()
    const { value: content = Buffer.alloc(0) } = await contents.next()
    for (const folder of foldersOf(path)) await makeFolder(root, folder, repository.project)
    const file = pathIn(root, path)
    await rm(file, { recursive: true, force: true })
    if (mode === MODES.link) await symlink(content, file)
    else await writeFile(file, content, { flag: 'wx', mode: mode === MODES.executable ? 0o777 : 0o666 })
    const time = freshTime(await statsAt(repository.project, path))
    await lutimes(file, time, time)
  }
}

async function makeFolder(root: string, path: string, project: string): Promise<void> {
  if ((await statsAt(root, path))?.isDirectory()) return
  await rm(pathIn(root, path), { force: true })
  // In an overlay, this folder's mode shows in place of the project's.
  const real = await statsAt(project, path)
  await mkdir(pathIn(root, path), { mode: real?.isDirectory() ? real.mode | 0o700 : 0o777 })
}

/** Build tools reuse what is newer than its source, and Python's cache tells two versions apart by whole seconds. */
function freshTime(replaced: Stats | undefined): number {
  return Math.max((Date.now() + 1) / 1000, Math.floor((replaced?.mtimeMs ?? 0) / 1000) + 1)
}

/** What must be absent, and is not replaced by an old file or its folder anyway. None of it lies behind a link. */
export async function pathsToRemove(root: string, edits: readonly Edit[]): Promise<string[]> {
  const oldFiles = edits.filter(({ before }) => before).map(({ path }) => path)
  const oldFolders = new Set(oldFiles.flatMap(foldersOf))
  const replaced = new Set([...oldFiles, ...oldFolders])
  const edited = new Set(edits.map(({ path }) => path))
  const paths: string[] = []
  for (const path of edited) {
    const folders = foldersOf(path)
    const goesWithFolder = folders.some((folder) => edited.has(folder) && !oldFolders.has(folder))
    if (replaced.has(path) || goesWithFolder || !(await statsAt(root, path))) continue
    const link = await firstLink(root, folders)
    if (link === undefined) paths.push(path)
    else if (!replaced.has(link)) throw new Error('A file to remove lies behind a link.')
  }
  return paths
}

async function firstLink(root: string, folders: readonly string[]): Promise<string | undefined> {
  for (const folder of folders) if ((await statsAt(root, folder))?.isSymbolicLink()) return folder
  return undefined
}
