// The names that a checkpoint left out. Without them, a file that a turn stopped ignoring would pass for one that it made.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readText, replaceFile } from '../system/files.ts'
import { sha256 } from '../system/hash.ts'
import type { Repository } from './git.ts'
import { foldersOf } from './paths.ts'

const fileOf = ({ gitDir }: Repository, name: string): string => join(gitDir, 'left-out-v1', name)

/** Resolves with the list's name. Most turns share one list. */
export async function keepLeftOutList(repository: Repository, paths: readonly string[]): Promise<string> {
  const text = paths.join('\0')
  const name = sha256(text)
  if (!existsSync(fileOf(repository, name))) await replaceFile(fileOf(repository, name), text, 0o600)
  return name
}

/** Whether a path may have been there unrecorded. Where the list is lost, any may. */
export async function readLeftOutList(
  repository: Repository,
  name: string | undefined,
): Promise<(path: string) => boolean> {
  const text = name && (await readText(fileOf(repository, name)))
  if (text === undefined) return () => true
  const listed = new Set(text.split('\0'))
  return (path) => listed.has(path) || foldersOf(path).some((folder) => listed.has(`${folder}/`))
}
