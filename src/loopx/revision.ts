import { createHash } from 'node:crypto'
import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { loopxStateRoot } from '../runtime/paths.ts'
import { registryPayload } from './differences.ts'
import { readSmallFile, realPathInside } from './untrusted-file.ts'

const MAX_HASHED_BYTES = 2 * 1024 * 1024
const Registry = z.object({
  goals: z.array(z.object({ id: z.string(), state_file: z.string() }).nullable().catch(null)),
})

/**
 * An opaque value that changes when LoopX's answers may have: bindings, pause and quota settings, and with
 * `goalId` that goal's todos. It starts no process and never rejects; a missing or refused file is a value too.
 */
export async function sourceRevision(cwd: string, goalId?: string): Promise<string> {
  const registry = await contentOf(cwd, join('.loopx', 'registry.json'))
  const parts = [registry]
  if (goalId !== undefined) {
    const stateFile = stateFileOf(registry, goalId)
    parts.push(goalId, stateFile ? await contentOf(cwd, stateFile) : '', ...(await databaseStamps(cwd, goalId)))
  }
  return `sha256:${sha256(parts.map(sha256).join())}`
}

function sha256(data: Buffer | string): string {
  return createHash('sha256').update(data).digest('hex')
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

function stateFileOf(registry: Buffer | string, goalId: string): string | undefined {
  try {
    const { goals } = Registry.parse(registryPayload(JSON.parse(registry.toString().trim())))
    return goals.find((goal) => goal?.id === goalId)?.state_file
  } catch {
    return undefined
  }
}

/** Where todos live in SQLite, the state file is only a projection, written later or not at all. */
async function databaseStamps(cwd: string, goalId: string): Promise<string[]> {
  const database = join('authority', 'sqlite-v0', `authority-${sha256(goalId)}.sqlite`)
  try {
    const root = loopxStateRoot(cwd)
    return await Promise.all([database, `${database}-wal`].map((file) => realPathInside(root, file).then(stampOf)))
  } catch {
    // The project names a root that we do not trust. The next question to LoopX reports that.
    return []
  }
}
