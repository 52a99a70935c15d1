// A database and its side files are one thing: restoring only some of them, or any while it is open, corrupts it.
import { readdir, readFile, readlink, realpath, rename, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { mapPaths, pathsInFolder, type Repository, statsAt, textOfPath } from '../../platform/git/git.ts'
import { type Edit, isSameVersion, type Version, versionsIn } from '../../platform/git/versions.ts'
import { namesIn } from '../../platform/system/files.ts'
import { runProcess } from '../../platform/system/process.ts'
import type { LeftReason } from '../../wire/undo/wire.ts'
import type { Origin } from './steps.ts'
import type { WorkTree } from './work-tree.ts'

const SIDE_FILES = ['-wal', '-shm', '-journal', '.wal', '-lock']
const EXTENSION = /\.(db3?|s3db|sqlite3?|duckdb|mdb|accdb|realm)$/i
const SQLITE_HEADER = 'SQLite format 3\0'
/** A folder with one of these is a database as a whole. */
const FOLDER_MARKS = /^(PG_VERSION|WiredTiger|ibdata1|data\.mdb|MANIFEST-\d+)$/
const LSOF_TIMEOUT_MS = 30_000

/** The database that each of the paths is part of, if any: its main file, or its folder with a `/`. */
export async function databasesOf(tree: WorkTree, paths: readonly string[]): Promise<Map<string, string>> {
  const marked = new Map<string, boolean>()
  async function isDatabaseFolder(folder: string): Promise<boolean> {
    const names = marked.has(folder) ? [] : await pathsInFolder(tree.project, folder)
    marked.set(folder, marked.get(folder) ?? names.some((name) => FOLDER_MARKS.test(posix.basename(name))))
    return marked.get(folder) === true
  }
  async function isDatabaseFile(path: string): Promise<boolean> {
    const present = EXTENSION.test(path) ? undefined : await tree.read(path)
    return (
      EXTENSION.test(path) ||
      (typeof present === 'object' && present.content.toString('latin1', 0, SQLITE_HEADER.length) === SQLITE_HEADER)
    )
  }
  async function databaseOf(path: string): Promise<string | undefined> {
    for (const { index } of path.matchAll(/\//g))
      if (await isDatabaseFolder(path.slice(0, index + 1))) return path.slice(0, index + 1)
    const side = SIDE_FILES.find((ending) => path.endsWith(ending))
    const main = side ? path.slice(0, -side.length) : path
    return /^-(wal|shm)$/.test(side ?? '') || (await isDatabaseFile(main)) ? main : undefined
  }
  const databases = new Map<string, string>()
  for (const path of paths.filter((each) => !each.endsWith('/'))) {
    const database = await databaseOf(path)
    if (database) databases.set(path, database)
  }
  return databases
}

const isPartOf = (database: string, path: string): boolean =>
  database.endsWith('/')
    ? path.startsWith(database) && !path.endsWith('/')
    : ['', ...SIDE_FILES].some((ending) => path === database + ending)

async function presentParts(project: string, database: string): Promise<string[]> {
  if (database.endsWith('/')) {
    const inner = await pathsInFolder(project, database)
    return (await mapPaths(inner, async (path) => (path.endsWith('/') ? presentParts(project, path) : [path]))).flat()
  }
  const paths = ['', ...SIDE_FILES].map((ending) => database + ending)
  return (await mapPaths(paths, async (path) => ((await statsAt(project, path)) ? [path] : []))).flat()
}

/** Why these edits must not be made to a database, unless each of its files would then be as it was at `origin`. */
export async function objectionTo(
  { repository, tree, origin }: { repository: Repository; tree: WorkTree; origin: Origin | undefined },
  database: string,
  edits: readonly Edit[],
): Promise<LeftReason | undefined> {
  const present = await presentParts(tree.project, database)
  const files = present.map((path) => join(tree.project, textOfPath(path)))
  if (await isInUse(files)) return 'database_in_use'
  const wasThere = origin ? await versionsIn(repository, origin.commit, (path) => isPartOf(database, path)) : undefined
  const wasLeftOut = [...(origin?.leftOut ?? [])].some((path) => isPartOf(database, path) || path === database)
  const outcome = new Map<string, Version | undefined>(edits.map(({ path, after }) => [path, after]))
  for (const path of new Set([...present, ...(wasThere?.keys() ?? []), ...outcome.keys()])) {
    const now = outcome.has(path) ? undefined : await tree.read(path)
    if (now === 'unfit') return 'database'
    const expected = wasThere ? wasThere.get(path) : outcome.get(path)
    if (!isSameVersion(outcome.get(path) ?? now?.version, expected)) return 'database'
  }
  return wasLeftOut ? 'database' : undefined
}

/** Whether any program has one of the files open. Where that cannot be told, it is taken to be so. */
export async function isInUse(files: readonly string[], platform = process.platform): Promise<boolean> {
  if (files.length === 0) return false
  try {
    if (platform === 'linux') return await isOpenOnLinux(files)
    // Windows refuses this for a file that a database has open.
    if (platform === 'win32') for (const file of files) await rename(file, file)
    else {
      const options = { label: 'lsof', cwd: '/', env: { PATH: '/usr/sbin:/usr/bin' }, timeoutMs: LSOF_TIMEOUT_MS }
      return (await runProcess('lsof', ['-t', '--', ...files], options)).stdout !== ''
    }
    return false
  } catch {
    return true
  }
}

/** The locks also show other users' processes and those in a container. */
async function isOpenOnLinux(files: readonly string[]): Promise<boolean> {
  const locks = await readFile('/proc/locks', 'utf8').catch(() => '')
  for (const file of files) if (locks.includes(`:${(await stat(file)).ino} `)) return true
  const real = new Set(await Promise.all(files.map((file) => realpath(file))))
  for (const folder of namesIn('/proc').flatMap((name) => (/^\d+$/.test(name) ? `/proc/${name}/fd` : []))) {
    const descriptors = await readdir(folder).catch(() => [])
    const targets = await Promise.all(descriptors.map((each) => readlink(join(folder, each)).catch(() => '')))
    if (targets.some((target) => real.has(target))) return true
  }
  return false
}
