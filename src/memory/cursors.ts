import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, readText } from '../platform/system/files.ts'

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
