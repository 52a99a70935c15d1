// A faithful copy of a project, with all that git ignores. Paths in it are bytes, one in each character.
import { constants, type Stats } from 'node:fs'
import { copyFile, lstat, mkdir, readdir, readlink, stat, statfs, symlink, utimes } from 'node:fs/promises'
import { pathIn } from '../git/git.ts'

const MAX_ENTRIES = 250_000
const MAX_BYTES = 4 * 2 ** 30
/** Left free for the check, and for DSH's own logs. */
const SPARE_BYTES = 256 * 2 ** 20
const BLOCK_BYTES = 4096
const BATCH = 32

export interface Entry extends Pick<Stats, 'size' | 'mode' | 'mtimeMs'> {
  path: string
  kind: 'folder' | 'file' | 'link'
}

/** Throws if the project is too large, or there is no room for it. `leftOut` is a path within it. */
export async function copyProject(project: string, copy: string, leftOut: string, signal: AbortSignal): Promise<void> {
  const entries = await listEntries(project, signal, { leftOut })
  const bytes = entries.reduce((sum, { size }) => sum + size, 0)
  const { bavail, bsize } = await statfs(copy)
  if (bytes > MAX_BYTES) throw new Error('The project is too large to copy.')
  if (diskUsedBy(entries) + SPARE_BYTES > bavail * bsize) throw new Error('No room for a copy.')
  await copyEntries(project, copy, entries, signal)
}

export function diskUsedBy(entries: readonly Entry[]): number {
  return entries.reduce((sum, { size }) => sum + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES, 0)
}

/** Reflinks where the disk has them, and never hard links. A link keeps its text. */
export async function copyEntries(
  project: string,
  copy: string,
  entries: readonly Entry[],
  signal: AbortSignal,
): Promise<void> {
  for (const { path, mode } of entries.filter(({ kind }) => kind === 'folder')) {
    signal.throwIfAborted()
    await mkdir(pathIn(copy, path), { mode: mode | 0o700 })
  }
  await inBatches(entries, signal, async ({ path, kind, mtimeMs }) => {
    const [from, to] = [pathIn(project, path), pathIn(copy, path)]
    if (kind === 'link') await linkTo(await readlink(from, 'buffer'), to, from)
    if (kind !== 'file') return
    // With their times, so that what was built counts as built.
    await copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL)
      .then(() => utimes(to, mtimeMs / 1000, mtimeMs / 1000))
      .catch(unlessOutOfReach)
  })
}

/** Windows lets anyone make a junction, which leads only to a folder. `leadsTo` is any name of the link's end. */
export async function linkTo(target: Buffer, link: Buffer, leadsTo = target): Promise<void> {
  const isFolder = (await stat(leadsTo).catch(() => undefined))?.isDirectory()
  await symlink(target, link, isFolder ? 'junction' : 'file')
}

interface Listing {
  /** Those paths in `root`, with all that they hold, in place of all of it. */
  only?: readonly string[]
  leftOut?: string
  maxEntries?: number
}

/** A folder comes before what it holds. No link is followed, and sockets, pipes and devices are left out. */
export async function listEntries(
  root: string,
  signal: AbortSignal,
  { only, leftOut, maxEntries = MAX_ENTRIES }: Listing = {},
): Promise<Entry[]> {
  const entries: Entry[] = []
  const pathsIn = async (folder: string): Promise<string[]> =>
    ((await readdir(pathIn(root, folder), 'latin1').catch(unlessOutOfReach)) ?? []).map((name) => folder + name)
  for (let level = only ?? (await pathsIn('')); level.length > 0; ) {
    if (entries.length + level.length > maxEntries) throw new Error('The project has too many files to copy.')
    const below: string[][] = []
    await inBatches(level, signal, async (path) => {
      const stats = path === leftOut ? undefined : await lstat(pathIn(root, path)).catch(unlessOutOfReach)
      const kind = stats && kindOf(stats)
      if (kind) entries.push({ path, kind, size: stats.size, mode: stats.mode, mtimeMs: stats.mtimeMs })
      if (kind === 'folder') below.push(await pathsIn(`${path}/`))
    })
    level = below.flat()
  }
  return entries
}

function kindOf(stats: Stats): Entry['kind'] | undefined {
  if (stats.isDirectory()) return 'folder'
  if (stats.isSymbolicLink()) return 'link'
  return stats.isFile() ? 'file' : undefined
}

/** What has just gone, or is another user's, the check could not have read either. */
export function unlessOutOfReach(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'EACCES') throw error
}

/** A fault waits for its batch, so that nothing is still being written when the copy is removed. */
export async function inBatches<T>(
  items: readonly T[],
  signal: AbortSignal,
  job: (item: T) => Promise<void>,
): Promise<void> {
  for (let first = 0; first < items.length; first += BATCH) {
    signal.throwIfAborted()
    const jobs = items.slice(first, first + BATCH).map(job)
    await Promise.allSettled(jobs)
    await Promise.all(jobs)
  }
}
