import { setTimeout as sleep } from 'node:timers/promises'

export interface WaitOptions {
  timeoutMs?: number
  what?: string
}

/** Poll `probe` until it returns something truthy, and resolve with that. */
export async function waitFor<T>(
  probe: () => T | Promise<T>,
  { timeoutMs = 120_000, what = String(probe) }: WaitOptions = {},
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs
  // Reading a log costs DSH real work, so a long wait asks less often.
  for (let pause = 25; ; pause = Math.min(pause * 1.5, 400)) {
    const value = await probe()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Timed out after ${timeoutMs} ms waiting for ${what}`)
    await sleep(pause)
  }
}
