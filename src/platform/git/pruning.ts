import { rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { namesIn } from '../system/files.ts'
import { git } from './git.ts'
import { LIST_FILE } from './series.ts'

const DAY_MS = 86_400_000
export const KEPT = { goals: 30, bytes: 2 * 2 ** 30, ms: 30 * DAY_MS }

/** Removes the checkpoints of old goals, the oldest first. Those in use within the last day always stay. */
export async function prune(folder: string, kept = KEPT, now = Date.now()): Promise<void> {
  const all = await Promise.all(
    namesIn(folder).map(async (name) => ({ gitDir: join(folder, name), usedAt: await lastUse(join(folder, name)) })),
  )
  let bytes = 0
  for (const [place, { gitDir, usedAt }] of all.sort((a, b) => b.usedAt - a.usedAt).entries()) {
    const age = now - usedAt
    bytes += await sizeOf(gitDir)
    const beyondCap = place >= kept.goals || bytes > kept.bytes || age > kept.ms
    if (beyondCap && age > DAY_MS) await rm(gitDir, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function lastUse(gitDir: string): Promise<number> {
  return (await stat(join(gitDir, LIST_FILE)).catch(() => stat(gitDir))).mtimeMs
}

async function sizeOf(gitDir: string): Promise<number> {
  const counted = await git({ gitDir, project: gitDir }, ['count-objects']).catch(() => '')
  return Number(/(\d+) kilobytes/.exec(counted)?.[1] ?? 0) * 1024
}
