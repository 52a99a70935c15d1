// A goal's undos, beside its checkpoints: `undos/<number>.json`. Each is written before it touches a file.
import { utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { namesIn, parseJson, readText, replaceFile } from '../system/files.ts'
import { listFileOf } from './checkpoint-list.ts'
import type { Repository } from './git.ts'
import { Edit, ObjectId } from './versions.ts'

const LoggedUndo = z.object({
  version: z.literal(1),
  number: z.int(),
  kind: z.enum(['undo', 'redo']),
  time: z.number(),
  /** The number of the goal's last turn. */
  afterTurn: z.int(),
  /** While it is `begun`, any of its edits may or may not have been made. A `partial` one lists those that were. */
  state: z.enum(['begun', 'partial', 'done']),
  edits: z.array(Edit),
  /** The project just before it. Both are absent in what release 0.3.0 wrote. */
  commit: ObjectId.optional(),
  branch: z.string().optional(),
})
export type LoggedUndo = z.infer<typeof LoggedUndo>

const folderOf = ({ gitDir }: Repository): string => join(gitDir, 'undos')

function numbersIn(repository: Repository): number[] {
  const names = namesIn(folderOf(repository)).filter((name) => /^\d+\.json$/.test(name))
  return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b)
}

export const nextUndoNumber = (repository: Repository): number => (numbersIn(repository).at(-1) ?? 0) + 1

/** The oldest first. */
export async function readUndos(repository: Repository): Promise<LoggedUndo[]> {
  const texts = await Promise.all(
    numbersIn(repository).map((number) => readText(join(folderOf(repository), `${number}.json`))),
  )
  return texts.flatMap((text) => parseJson(LoggedUndo, text) ?? [])
}

export async function writeUndo(repository: Repository, undo: LoggedUndo): Promise<void> {
  await replaceFile(join(folderOf(repository), `${undo.number}.json`), JSON.stringify(undo), 0o600)
  // Pruning goes by this time, and the checkpoints may now hold the only copy of the goal's work.
  await utimes(listFileOf(repository), new Date(), new Date())
}
