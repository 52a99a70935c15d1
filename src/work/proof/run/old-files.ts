// Writes files as they were before a goal into a folder of ours. Paths are bytes, one in each character.
import type { Stats } from 'node:fs'
import { lstat, lutimes, mkdir, rm, symlink, writeFile } from 'node:fs/promises'
import { sep } from 'node:path'
import { foldersOf, pathIn, type Repository } from '../../../platform/git/git.ts'
import { type Edit, MODES, readBlobs } from '../../../platform/git/versions.ts'

const statsOf = (root: string, path: string): Promise<Stats | undefined> =>
  lstat(pathIn(root, path)).catch(() => undefined)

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
    for (const folder of foldersOf(path)) await makeFolder(root, folder)
    const file = pathIn(root, path)
    await rm(file, { recursive: true, force: true })
    if (mode === MODES.link) await symlink(content, file)
    else await writeFile(file, content, { flag: 'wx', mode: mode === MODES.executable ? 0o777 : 0o666 })
    await keepApartInTime(file, await statsOf(repository.project, path))
  }
}

async function makeFolder(root: string, path: string): Promise<void> {
  if ((await statsOf(root, path))?.isDirectory()) return
  await rm(pathIn(root, path), { force: true })
  await mkdir(pathIn(root, path))
}

/** Build tools reuse what is newer than its source, and Python's cache tells two versions apart by whole seconds. */
async function keepApartInTime(file: Buffer, replaced: Stats | undefined): Promise<void> {
  const nextSecond = Math.floor((replaced?.mtimeMs ?? 0) / 1000) + 1
  // The file system's clock can lag a little behind ours.
  if (nextSecond + 1 > Date.now() / 1000) await lutimes(file, nextSecond + 1, nextSecond + 1)
}

/** The paths to remove once the old files are in place. None of them leads through a link. */
export async function pathsToRemove(project: string, edits: readonly Edit[]): Promise<string[]> {
  const oldFiles = new Set(edits.filter(({ before }) => before).map(({ path }) => path))
  const oldFolders = new Set([...oldFiles].flatMap(foldersOf))
  const isFolder = new Map<string, boolean>()
  const paths: string[] = []
  for (const { path } of edits) {
    if (oldFiles.has(path) || oldFolders.has(path)) continue
    const folders = foldersOf(path)
    for (const folder of folders.filter((each) => !isFolder.has(each))) {
      isFolder.set(folder, !oldFiles.has(folder) && (await statsOf(project, folder))?.isDirectory() === true)
    }
    if (folders.every((folder) => isFolder.get(folder))) paths.push(path)
  }
  return paths
}
