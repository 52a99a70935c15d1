// What became of the files that checkpoints leave out. Only their names and times are looked at.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readText, replaceFile } from '../system/files.ts'
import { sha256 } from '../system/hash.ts'
import type { LeftOutChange } from './checkpoint-list.ts'
import { isNobodysWork } from './file-kinds.ts'
import { isCoveredBy, namesInOutput, pathsInFolder, type Repository, statsAt } from './git.ts'

/** Past this many, the rest are taken to be as they were. */
const MAX_LOOKED_AT = 100_000

export interface LeftOutQuestion {
  /** The name of a checkpoint's list. Without it, nothing counts as added or deleted. */
  before?: string | undefined
  now: readonly string[]
  /** A file that was written again after `to` is not among the changes. */
  from: number
  to: number
  /** Whether to look at the files in a folder. */
  enters(folder: string): boolean
}

/** Lazily, since the first one often settles the matter. */
export async function* leftOutChanges(
  repository: Repository,
  { before, now, from, to, enters }: LeftOutQuestion,
): AsyncGenerator<LeftOutChange> {
  const earlier = await readLeftOutNames(repository, before)
  yield* deletions(repository, [...(earlier?.difference(new Set(now)) ?? [])])
  const isWanted = (path: string): boolean => !isNobodysWork(path) && (!path.endsWith('/') || enters(path))
  const waiting = now.map((path) => ({ path, isNew: earlier?.has(path) === false }))
  // The list grows as folders are entered.
  for (const [index, { path, isNew }] of waiting.entries()) {
    if (index === MAX_LOOKED_AT) return
    if (!isWanted(path)) continue
    // Unlike mtime, no command can set it back.
    const { ctimeMs = 0 } = (await statsAt(repository.project, path)) ?? {}
    if (ctimeMs > from && ctimeMs < to) yield { path, kind: isNew ? 'added' : 'changed' }
    for (const inner of await pathsInFolder(repository.project, path)) waiting.push({ path: inner, isNew })
  }
}

/** Of those that are no longer left out, some are recorded now. */
async function* deletions(repository: Repository, paths: readonly string[]): AsyncGenerator<LeftOutChange> {
  for (const path of paths)
    if (!isNobodysWork(path) && !(await statsAt(repository.project, path))) yield { path, kind: 'deleted' }
}

export async function hasLeftOutChange(repository: Repository, question: LeftOutQuestion): Promise<boolean> {
  return !(await leftOutChanges(repository, question).next()).done
}

// The names that a checkpoint left out. Without them, a file that a turn stopped ignoring would pass for one that it made.

export const leftOutFolderOf = ({ gitDir }: Repository): string => join(gitDir, 'left-out-v1')

/** Resolves with the list's name. Most turns share one list. */
export async function keepLeftOutList(repository: Repository, paths: readonly string[]): Promise<string> {
  const text = paths.toSorted().join('\0')
  const name = sha256(text)
  const file = join(leftOutFolderOf(repository), name)
  if (!existsSync(file)) await replaceFile(file, text, 0o600)
  return name
}

/** Undefined where the list is lost. */
export async function readLeftOutNames(
  repository: Repository,
  name: string | undefined,
): Promise<Set<string> | undefined> {
  const text = name && (await readText(join(leftOutFolderOf(repository), name)))
  return text === undefined ? undefined : new Set(namesInOutput(text))
}

/** Whether a path may have been there unrecorded. Where the list is lost, any may. */
export async function readLeftOutList(
  repository: Repository,
  name: string | undefined,
): Promise<(path: string) => boolean> {
  const listed = await readLeftOutNames(repository, name)
  return (path) => !listed || isCoveredBy(listed, path)
}
