// What LoopX's files say and its CLI does not, and whether they have changed. They are the project's, so untrusted.

import { existsSync, statSync } from 'node:fs'
import { access, lstat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { orUndefined } from '../../wire/failure.ts'
import { loopxStateRoot } from '../runtime/paths.ts'
import { parseJson } from '../system/files.ts'
import { sha256 } from '../system/hash.ts'
import { readProjectFile, readSmallFile, realPathInside } from '../system/untrusted-file.ts'
import { registryPayload } from './differences.ts'

export const REGISTRY = join('.loopx', 'registry.json')
export const HOST_SURFACE = 'deepseek-harness-native'

const ThreadBinding = z.object({ thread_id: z.string(), host_surface: z.string(), agent_id: z.string() })
const Goal = z.object({
  id: z.string(),
  state_file: z.string(),
  coordination: z
    .object({
      thread_agent_bindings: z.array(ThreadBinding).catch([]),
      storage_target: z.object({ provider: z.string() }).optional().catch(undefined),
    })
    .optional()
    .catch(undefined),
  quota: z
    .object({ compute: z.number().default(1), window_hours: z.number().optional() })
    .optional()
    .catch(undefined),
})
const Registry = z.preprocess(registryPayload, z.object({ goals: z.array(Goal.nullable().catch(null)) }))

export interface QuotaSetting {
  compute: number
  windowHours?: number | undefined
}

interface RegisteredGoal {
  id: string
  stateFile: string
  /** The DSH conversations that are bound to it. */
  threads: { threadId: string; agentId: string }[]
  /** Only where somebody has set one. */
  quota?: QuotaSetting
  hasDatabase?: true
}

export function parseRegistry(text: string): RegisteredGoal[] {
  const goals = parseJson(Registry, text.trim())?.goals.filter((goal) => goal !== null) ?? []
  return goals.map(({ id, state_file, coordination, quota }) => ({
    id,
    stateFile: state_file,
    threads: (coordination?.thread_agent_bindings ?? [])
      .filter(({ host_surface }) => host_surface === HOST_SURFACE)
      .map(({ thread_id, agent_id }) => ({ threadId: thread_id, agentId: agent_id })),
    ...(quota && { quota: { compute: quota.compute, windowHours: quota.window_hours } }),
    ...(coordination?.storage_target?.provider === 'sqlite' && { hasDatabase: true }),
  }))
}

export async function readRegisteredGoal(cwd: string, goalId: string): Promise<RegisteredGoal | undefined> {
  return parseRegistry(await readProjectFile(cwd, REGISTRY)).find(({ id }) => id === goalId)
}

/** The ids of the goals that a conversation is bound to. */
export async function goalsBinding(cwd: string, threadId: string): Promise<string[]> {
  const goals = parseRegistry(await readProjectFile(cwd, REGISTRY))
  return goals.filter(({ threads }) => threads.some((each) => each.threadId === threadId)).map(({ id }) => id)
}

/** How much is there of the files that LoopX needs for a goal. A root that we do not trust is for LoopX's calls to report. */
export async function filesOf(cwd: string, goalId: string): Promise<'whole' | 'part' | 'none'> {
  const root = orUndefined(() => loopxStateRoot(cwd))
  if (!root) return 'whole'
  const goal = await readRegisteredGoal(cwd, goalId)
  const hash = sha256(goalId)
  const stored = [
    databaseName(goalId),
    join('authority', `provider-${hash}.json`),
    join('authority-transition', 'file-v0', `legacy-writer-fence-${hash.slice(0, 16)}.json`),
  ]
  if (!goal) {
    const remains = [join('goals', goalId), ...stored.map((file) => join('runtime', file))]
    return remains.some((path) => existsSync(join(cwd, '.loopx', path))) ? 'part' : 'none'
  }
  const needed = goal.hasDatabase ? ['registry.global.json', ...stored] : []
  const hasStateFile = (await realPathInside(cwd, goal.stateFile)) !== undefined
  return hasStateFile && needed.every((file) => existsSync(join(root, file))) ? 'whole' : 'part'
}

const databaseName = (goalId: string): string => join('authority', 'sqlite-v0', `authority-${sha256(goalId)}.sqlite`)

export function hasRegistry(cwd: string): Promise<boolean> {
  return access(join(cwd, REGISTRY)).then(
    () => true,
    () => false,
  )
}

// A goal's objective and its archived todos, which LoopX's CLI does not list: they stand only in the goal's state file.

const ARCHIVE = /^## Completed Work Archive\r?$([\s\S]*?)(?=^## |$(?![\s\S]))/m
const ARCHIVED_TODO = /^- \[x\] (?:\[P\d\] )?(.*?)\r?\n +<!-- loopx:todo (.*) -->/gm

/** The fields are LoopX's own, as `todo list` names them. */
type ArchivedTodo = Record<string, string>

export async function readStateFile(
  cwd: string,
  goalId: string,
): Promise<{ objective: string; archived: ArchivedTodo[] }> {
  const goal = await readRegisteredGoal(cwd, goalId)
  const text = goal ? await readProjectFile(cwd, goal.stateFile) : ''
  const objective = parseJson(z.string(), /^objective: (".*")/m.exec(text)?.[1]) ?? ''
  const archived = [...(ARCHIVE.exec(text)?.[1] ?? '').matchAll(ARCHIVED_TODO)].map(([, title = '', fields = '']) => ({
    role: 'agent',
    ...Object.fromEntries(new URLSearchParams(fields.replaceAll(' ', '&'))),
    title,
  }))
  return { objective, archived }
}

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
  const database = databaseName(goalId)
  const root = orUndefined(() => loopxStateRoot(cwd))
  // The project names a root that we do not trust. The next question to LoopX reports that.
  if (!root) return { files: [], stamps: [] }
  const files = [database, `${database}-wal`].map((file) => join(root, file))
  return { files, stamps: await Promise.all(files.map((file) => realPathInside(root, file).then(stampOf))) }
}
