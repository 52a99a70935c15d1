import { hash } from 'node:crypto'
import { backoffMs } from '../../wire/waiting.ts'

const SHORTEST_MS = 250
const LONGEST_MS = 15 * 60_000

/**
 * The wait before retry number `attempt`. The jitter comes from `seed`, so that conversations spread out while each
 * one's time stays the same whenever it is worked out, after a restart too.
 */
export function retryWaitMs(firstMs: number, attempt: number, seed: string): number {
  const backoff = { firstMs: Math.max(firstMs, SHORTEST_MS), longestMs: Math.max(firstMs, LONGEST_MS), factor: 3 }
  const jitter = hash('sha256', seed, 'buffer').readUInt16BE() / 0xffff
  return Math.round(backoffMs(backoff, attempt) * (1 - jitter / 5))
}
