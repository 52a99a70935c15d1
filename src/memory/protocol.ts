// What python/memory-serve.py takes and answers, and the cursors that it writes. Its replies may gain fields.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { TypedMessage } from '../platform/host/loop/messages.ts'
import { parseJson, readText } from '../platform/system/files.ts'
import { orUndefined } from '../wire/failure.ts'
import { Found, Hit, NotesHere, SavedNote, type Scope, StoreStatus } from '../wire/memory/wire.ts'

export const Part = z.object({ text: z.string(), bytes: z.int(), truncated: z.boolean(), ids: z.array(z.string()) })
export type Part = z.infer<typeof Part>

/** One recalled note or message, as the prompt has it. */
export const Item = z.object({ id: z.string(), line: z.string() })
export type Item = z.infer<typeof Item>

export const Pin = z.object({
  text: z.string(),
  holds: z.array(z.string()),
  tag: z.unknown().optional(),
  at: z.number(),
})
export type Pin = z.infer<typeof Pin>

/** `cwd` names the project. Without it, the one known for `session` counts. */
interface Place {
  session?: string | undefined
  cwd?: string | undefined
}
interface NoteBudgets {
  sessionBytes?: number
  projectBytes?: number
}

/** Text that came from the store, by what it was there. `blocks` are copies of our block in AGENTS.md. */
export type Quotes = Record<'notes' | 'messages' | 'blocks' | 'messageIds', string[]>

type Nothing = Record<string, never>

export interface Requests {
  hello: Nothing
  capture: { messages: readonly TypedMessage[]; cursors?: Record<string, unknown>; backfill?: true }
  note: Place & { text: string; scope: Scope; by: 'person' | 'model'; section?: string; evidence?: string }
  'note.change': Place & { note: string; text?: string | undefined; scope?: Scope | undefined }
  'note.promote': Place & { message: string; from: string }
  forget: ({ note: string } | { message: string } | { conversation: string }) & Place
  deleted: { sessions: readonly string[] }
  search: Place & { query: string; limit?: number | undefined; allProjects?: boolean; maxChars?: number }
  browse: Place & { query: string; limit: number; allProjects: boolean }
  notes: Place
  'recall.notes': Place & NoteBudgets & { session: string }
  'recall.matches': Place & NoteBudgets & { session: string; query: string; bytes?: number; limit?: number }
  'recall.withdrawn': Place & Quotes
  'pin.get': { session: string }
  'pin.set': Place & { text: string; holds: string[]; found: Item[]; tag?: unknown; revision?: unknown }
  redact: { text: string }
  status: Nothing
  data: { kind: string; session?: string | undefined }
  housekeep: Nothing
  index: Nothing
}
export type Op = keyof Requests

export const VALUES = {
  hello: z.object({ protocol: z.literal(1), python: z.string(), sqlite: z.string().nullable() }),
  capture: z.object({ stored: z.int(), skipped: z.int() }),
  note: SavedNote,
  'note.change': SavedNote,
  'note.promote': SavedNote,
  forget: z.object({ notes: z.int(), messages: z.int(), conversations: z.int() }),
  deleted: z.object({ messages: z.int() }),
  search: z.object({ hits: z.array(Hit) }),
  browse: Found,
  notes: NotesHere,
  /** `leftOut` lists the notes that do not fit whole. */
  'recall.notes': z.object({ session: Part, project: Part, leftOut: z.array(z.string()), revision: z.unknown() }),
  'recall.withdrawn': z.object({ count: z.int() }),
  'recall.matches': Part,
  /** `found` outlives the pin, less what was forgotten. It is null where release 0.2.0 wrote the pin. */
  'pin.get': z.object({ pin: Pin.nullable(), found: z.array(Item).nullable() }),
  'pin.set': z.object({ pin: Pin.nullable() }),
  redact: z.object({ text: z.string() }),
  status: StoreStatus,
  data: z.record(z.string(), z.unknown()),
  housekeep: z.object({
    agentsMd: z.enum(['written', 'unchanged', 'removed', 'none', 'failed']),
    warnings: z.array(z.string()),
  }),
  index: z.object({ documents: z.int() }),
} satisfies Record<Op, z.ZodType>
export type Value<O extends Op> = z.infer<(typeof VALUES)[O]>

export const Reply = z.discriminatedUnion('ok', [
  z.object({ id: z.int(), ok: z.literal(true), value: z.unknown() }),
  z.object({
    id: z.int(),
    ok: z.literal(false),
    error: z.object({ code: z.string(), message: z.string(), hint: z.string() }),
  }),
])

/** Changes when anything has left the store, by whichever process. Reading it needs no worker. */
export function forgettingMark(storeRoot: string): string {
  const stats = orUndefined(() => statSync(join(storeRoot, 'forgotten.jsonl')))
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : ''
}

/** Per conversation: how its log stood when it was last read whole, and where DSH kept it. */
export interface Cursor {
  stamp?: string | undefined
  projectFolderId?: string | undefined
}

const StoredCursor = z.object({ stamp: z.string().optional(), shelf: z.string().optional() })

const File = z.object({ version: z.literal(1), cursors: z.record(z.string(), StoredCursor.catch({})) })

/** Python writes this file. Reading it here lets a pass that finds nothing new end without starting a process. */
export async function readCursors(storeRoot: string): Promise<Map<string, Cursor>> {
  const text = await readText(join(storeRoot, 'cursors.json'))
  const stored = Object.entries(parseJson(File, text)?.cursors ?? {})
  return new Map(stored.map(([id, { stamp, shelf }]) => [id, { stamp, projectFolderId: shelf }]))
}

/** A cursor under the keys of cursors.json. */
export function toStoredCursor({ stamp, projectFolderId }: Cursor): z.infer<typeof StoredCursor> {
  return { stamp, shelf: projectFolderId }
}
