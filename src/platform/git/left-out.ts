// What became of the files that checkpoints leave out. Only their names and times are looked at.
import type { Stats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { pathIn, type Repository } from './git.ts'
import { isNobodysWork, readLeftOutNames } from './snapshot.ts'

/** Past this many, the rest are taken to be as they were. */
const MAX_LOOKED_AT = 100_000

export interface LeftOutChange {
  /** Bytes, one in each character. A folder ends in `/`. */
  path: string
  kind: 'added' | 'changed' | 'deleted'
}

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
    const { ctimeMs = 0 } = (await statOf(repository, path)) ?? {}
    if (ctimeMs > from && ctimeMs < to) yield { path, kind: isNew ? 'added' : 'changed' }
    for (const inner of await pathsIn(repository, path)) waiting.push({ path: inner, isNew })
  }
}

const statOf = ({ project }: Repository, path: string): Promise<Stats | undefined> =>
  lstat(pathIn(project, path)).catch(() => undefined)

/** Of those that are no longer left out, some are recorded now. */
async function* deletions(repository: Repository, paths: readonly string[]): AsyncGenerator<LeftOutChange> {
  for (const path of paths)
    if (!isNobodysWork(path) && !(await statOf(repository, path))) yield { path, kind: 'deleted' }
}

async function pathsIn({ project }: Repository, path: string): Promise<string[]> {
  if (!path.endsWith('/')) return []
  const entries = await readdir(pathIn(project, path), { withFileTypes: true, encoding: 'buffer' }).catch(() => [])
  return entries.map((entry) => `${path}${entry.name.toString('latin1')}${entry.isDirectory() ? '/' : ''}`)
}

export async function hasLeftOutChange(repository: Repository, question: LeftOutQuestion): Promise<boolean> {
  return !(await leftOutChanges(repository, question).next()).done
}
