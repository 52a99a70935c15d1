// How much room checkpoints take, and the removal of old goals'.
import { rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { namesIn } from '../system/files.ts'
import { LIST_FILE } from './checkpoint-list.ts'
import { git, type Repository, statsAt } from './git.ts'
import { leftOutFolderOf } from './left-out.ts'

/** What one goal's checkpoints may take beyond the first. */
export const MAX_GROWTH_BYTES = 200 * 2 ** 20

const DAY_MS = 86_400_000
export const KEPT = { goals: 30, bytes: 2 * 2 ** 30, ms: 30 * DAY_MS }

export async function diskUse(repository: Repository): Promise<number> {
  const counted = await git(repository, ['count-objects', '-v']).catch(() => '')
  const lists = leftOutFolderOf(repository)
  const sizes = [
    ...Array.from(counted.matchAll(/^size\S*: (\d+)/gm), ([, kilobytes]) => Number(kilobytes) * 1024),
    ...(await Promise.all(namesIn(lists).map(async (name) => (await statsAt(lists, name))?.size ?? 0))),
  ]
  return sizes.reduce((sum, size) => sum + size, 0)
}

/** Removes the checkpoints of old goals, the oldest first. Those in use within the last day always stay. */
export async function prune(folder: string, kept = KEPT, now = Date.now()): Promise<void> {
  const all = await Promise.all(
    namesIn(folder).map(async (name) => ({ gitDir: join(folder, name), usedAt: await lastUse(join(folder, name)) })),
  )
  let bytes = 0
  for (const [place, { gitDir, usedAt }] of all.sort((a, b) => b.usedAt - a.usedAt).entries()) {
    const age = now - usedAt
    bytes += await diskUse({ gitDir, project: gitDir })
    const beyondCap = place >= kept.goals || bytes > kept.bytes || age > kept.ms
    if (beyondCap && age > DAY_MS) await rm(gitDir, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function lastUse(gitDir: string): Promise<number> {
  return (await stat(join(gitDir, LIST_FILE)).catch(() => stat(gitDir))).mtimeMs
}
