// A goal's undos, beside its checkpoints: `undos/<number>.json`. Each is written before it touches a file.
import { utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Repository } from '../../platform/git/git.ts'
import { LIST_FILE } from '../../platform/git/series.ts'
import { Edit } from '../../platform/git/versions.ts'
import { namesIn, parseJson, readText, replaceFile } from '../../platform/system/files.ts'

const LoggedUndo = z.object({
  version: z.literal(1),
  number: z.int(),
  kind: z.enum(['undo', 'redo']),
  time: z.number(),
  /** How many turns the goal had had. */
  afterTurn: z.int(),
  /** While it is `begun`, any of its edits may or may not have been made. A `partial` one lists those that were. */
  state: z.enum(['begun', 'partial', 'done']),
  edits: z.array(Edit),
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
  await utimes(join(repository.gitDir, LIST_FILE), new Date(), new Date())
}

/** The last undo that has not been taken back, after any unfinished tries that led to it. */
export function lastStandingUndo(undos: readonly LoggedUndo[]): LoggedUndo[] {
  const standing: LoggedUndo[][] = []
  const effective = undos.filter(({ edits }) => edits.length > 0)
  for (const [index, undo] of effective.entries()) {
    const previous = effective[index - 1]
    const finishesPrevious =
      previous?.kind === 'undo' && previous.state !== 'done' && previous.afterTurn === undo.afterTurn
    if (undo.kind === 'undo') standing.push([...((finishesPrevious && standing.pop()) || []), undo])
    else if (undo.state === 'done') standing.pop()
  }
  return standing.at(-1) ?? []
}
