// DSH's stored conversations, through its own persistence service, so that any log format works.
import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { sha256 } from '../system/hash.ts'
import type { Context, SessionEvent, SessionHeader } from './types.ts'

type Events = { events: readonly SessionEvent[] }

interface Snapshot {
  header: SessionHeader
  revision: unknown
  sizeBytes?: number
}

interface Persistence {
  locate?(header: Pick<SessionHeader, 'id' | 'cwd'>): { kind: string; path: string } | undefined
  /** Before DSH 0.1.5, where `list` gives bare headers. */
  listSnapshots?(): Promise<Snapshot[]>
  readFrom?(id: string, seq: number): Promise<Events>
  list(): Promise<Snapshot[]>
  open(id: string, access: 'read'): Promise<Handle>
}

interface Handle {
  read(offset?: number, length?: number): Promise<Events>
  close(): Promise<void>
}

const PAGE_EVENTS = 2000

export interface StoredLog {
  header: SessionHeader
  /** Differs once the log has changed. */
  stamp: string
  bytes: number | undefined
  /** The conversation's own folder, where DSH keeps logs as files. */
  folder: string | undefined
  /**
   * Where a DSH that keeps conversations in SQLite has this one: in its `database`, or still in an `old-file`. Merely
   * opening an old file imports it for good, after which an older DSH no longer sees what is added to it.
   */
  storage?: 'database' | 'old-file'
}

export interface StoredConversations {
  list(): Promise<StoredLog[]>
  /** The events, in pages. DSH holds the whole of a log file in memory for this, at many times its size on disk. */
  read(log: StoredLog): AsyncIterable<readonly SessionEvent[]>
  /** Names the folder that holds this conversation and its project's others, without giving its path away. */
  projectFolderIdOf(header: SessionHeader): string | undefined
  /** Those of `known` (each with its project folder's id) that are surely deleted. `listed` is the answer of `list`. */
  confirmDeleted(known: ReadonlyMap<string, string>, listed: readonly StoredLog[]): Promise<string[]>
}

/** `usualRoot` is where DSH keeps conversations unless it says otherwise. */
export function storedConversations(ctx: Context, usualRoot: string): StoredConversations | undefined {
  const service = ctx.get('sessionPersistence') as Persistence | undefined
  if (!service) return undefined

  function logOf(header: Pick<SessionHeader, 'id' | 'cwd'>): string | undefined {
    const location = service?.locate?.(header)
    return location?.kind === 'jsonl' ? location.path : undefined
  }

  return {
    async list() {
      const snapshots = await (service.listSnapshots?.() ?? service.list())
      // The service that keeps conversations in SQLite cannot name a file for one.
      if (!service.locate && !service.readFrom) return placeAmongDatabaseAndFiles(snapshots, usualRoot)
      const listed: StoredLog[] = []
      for (const snapshot of snapshots) listed.push(await describeFile(snapshot, logOf(snapshot.header)))
      return listed
    },

    async *read({ header: { id }, storage }) {
      if (service.readFrom) return yield (await service.readFrom(id, 0)).events
      const handle = await service.open(id, 'read')
      try {
        if (storage === 'database') yield* pagesOf(handle)
        else yield (await handle.read()).events
      } finally {
        await handle.close()
      }
    },

    projectFolderIdOf(header) {
      const log = logOf(header)
      return log && digest(dirname(dirname(log)))
    },

    // DSH announces no deletion, and its list also leaves out a log that it cannot read or that is under another root.
    // So a conversation counts as deleted only when the very folder that held it is there, readable, and without it.
    async confirmDeleted(known, listed) {
      const present = new Set(listed.map(({ header }) => header.id))
      const gone: string[] = []
      let projectFolders: Map<string, string> | undefined
      for (const [id, folderId] of known) {
        const log = present.has(id) ? undefined : logOf({ id })
        if (!log) continue
        projectFolders ??= await projectFoldersIn(dirname(dirname(dirname(log))))
        const folder = projectFolders.get(folderId)
        const held = folder ? await readdir(folder).catch(() => undefined) : undefined
        if (held && !held.includes(basename(dirname(log)))) gone.push(id)
      }
      return gone
    },
  }
}

async function describeFile({ header, revision, sizeBytes }: Snapshot, log: string | undefined): Promise<StoredLog> {
  const bytes = sizeBytes ?? (log ? (await stat(log).catch(() => undefined))?.size : undefined)
  // A log only grows. Its revision also moves with a copy, and for an older format with every other log.
  const stamp = log && bytes !== undefined ? `${header.version}:${bytes}` : digest(JSON.stringify(revision))
  return { header, stamp, bytes, folder: log && dirname(log) }
}

/** DSH leaves a record, named by the id's hash, for each conversation in its database. Without one, it is an old file. */
async function placeAmongDatabaseAndFiles(snapshots: readonly Snapshot[], root: string): Promise<StoredLog[]> {
  const records = new Set(await namesIn(join(root, '.segments')))
  const folders = new Map<string, string>()
  for (const project of (await projectFoldersIn(root)).values()) {
    for (const name of await namesIn(project)) folders.set(name, join(project, name))
  }
  return snapshots.map(({ header, revision, sizeBytes: bytes }) => {
    if (records.has(`${sha256(header.id)}.json`)) {
      return { header, stamp: digest(JSON.stringify(revision)), bytes, folder: undefined, storage: 'database' }
    }
    return { header, stamp: `${header.version}:${bytes}`, bytes, folder: folders.get(header.id), storage: 'old-file' }
  })
}

async function* pagesOf(handle: Handle): AsyncIterable<readonly SessionEvent[]> {
  for (let offset = 0; ; offset += PAGE_EVENTS) {
    const { events } = await handle.read(offset, PAGE_EVENTS)
    yield events
    if (events.length < PAGE_EVENTS) return
  }
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => [])
}

async function projectFoldersIn(root: string): Promise<Map<string, string>> {
  const folders = (await namesIn(root)).map((name) => join(root, name))
  return new Map(folders.map((folder) => [digest(folder), folder]))
}

function digest(text: string): string {
  return sha256(text).slice(0, 16)
}
