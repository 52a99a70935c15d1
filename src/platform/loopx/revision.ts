import { statSync } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { orUndefined } from '../../wire/failure.ts'
import { loopxStateRoot } from '../runtime/paths.ts'
import { sha256 } from '../system/hash.ts'
import { parseRegistry, REGISTRY } from './registry.ts'
import { readSmallFile, realPathInside } from './untrusted-file.ts'

const MAX_HASHED_BYTES = 2 * 1024 * 1024
/** Longer than the tick of any file system's clock, within which a second write leaves the same times. */
const SETTLED_MS = 3000

/**
 * An opaque value that changes when LoopX's answers may have: bindings, pause and quota settings, and with
 * `goalId` that goal's todos. It starts no process and never rejects; a missing or refused file is a value too.
 */
export async function sourceRevision(cwd: string, goalId?: string): Promise<string> {
  return (await readSources(cwd, goalId)).revision
}

/**
 * The revision, and a way to ask whether it has moved. That may be asked all night, so files at rest are not read.
 * It is not `complete` when the goal's state file cannot be read, and a change of todos may then go unseen.
 */
export async function watchRevision(
  cwd: string,
  goalId?: string,
): Promise<{ revision: string; complete: boolean; changed(): Promise<boolean> }> {
  const { revision, files } = await readSources(cwd, goalId)
  let unchanged: string | undefined
  async function changed(): Promise<boolean> {
    const stamps = files && settledStamps(files)
    if (stamps !== undefined && stamps === unchanged) return false
    const moved = (await sourceRevision(cwd, goalId)) !== revision
    unchanged = moved ? undefined : stamps
    return moved
  }
  return { revision, complete: files !== undefined, changed }
}

/** `files` are those that it depends on; undefined when the registry names one that could not be read. */
async function readSources(cwd: string, goalId?: string): Promise<{ revision: string; files: string[] | undefined }> {
  const registry = await contentOf(cwd, REGISTRY)
  const parts = [registry]
  let files: string[] | undefined = [join(cwd, REGISTRY)]
  if (goalId !== undefined) {
    const stateFile = parseRegistry(registry.toString()).find(({ id }) => id === goalId)?.stateFile
    const state = stateFile ? await contentOf(cwd, stateFile) : ''
    const database = await databaseOf(cwd, goalId)
    parts.push(goalId, state, ...database.stamps)
    files = stateFile && state ? [...files, resolve(cwd, stateFile), ...database.files] : undefined
  }
  return { revision: `sha256:${sha256(parts.map(sha256).join())}`, files }
}

/** Undefined while a file is too fresh for its times to be trusted. */
function settledStamps(files: readonly string[]): string | undefined {
  const all = orUndefined(() => files.map((file) => statSync(file, { throwIfNoEntry: false })))
  if (!all || all.some((stats) => stats && Date.now() - stats.ctimeMs < SETTLED_MS)) return undefined
  return all.map((stats) => stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`).join()
}

/** A project file's bytes, or its stamp when it is too large to hash at every poll. */
async function contentOf(cwd: string, path: string): Promise<Buffer | string> {
  const real = await realPathInside(cwd, path)
  if (!real) return ''
  return (await readSmallFile(real, MAX_HASHED_BYTES)) ?? stampOf(real)
}

/** Empty counts as missing: SQLite creates and removes an empty log on mere reads. */
async function stampOf(path: string | undefined): Promise<string> {
  const stats = path ? await lstat(path, { bigint: true }).catch(() => undefined) : undefined
  return stats?.isFile() && stats.size > 0n ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : ''
}

/** Where todos live in SQLite, the state file is only a projection, written later or not at all. */
async function databaseOf(cwd: string, goalId: string): Promise<{ files: string[]; stamps: string[] }> {
  const database = join('authority', 'sqlite-v0', `authority-${sha256(goalId)}.sqlite`)
  const root = orUndefined(() => loopxStateRoot(cwd))
  // The project names a root that we do not trust. The next question to LoopX reports that.
  if (!root) return { files: [], stamps: [] }
  const files = [database, `${database}-wal`].map((file) => join(root, file))
  return { files, stamps: await Promise.all(files.map((file) => realPathInside(root, file).then(stampOf))) }
}
