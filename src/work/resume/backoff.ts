import { hash } from 'node:crypto'

const SHORTEST_MS = 250
const LONGEST_MS = 15 * 60_000

/**
 * The wait before retry number `attempt`. The jitter comes from `seed`, so that conversations spread out while each
 * one's time stays the same whenever it is worked out, after a restart too.
 */
export function backoffMs(firstMs: number, attempt: number, seed: string): number {
  const step = Math.min(Math.max(firstMs, SHORTEST_MS) * 3 ** (attempt - 1), Math.max(LONGEST_MS, firstMs))
  const jitter = hash('sha256', seed, 'buffer').readUInt16BE() / 0xffff
  return Math.round(step * (1 - jitter / 5))
}
