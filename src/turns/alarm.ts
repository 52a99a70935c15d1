import { poll, sleep } from '../wire/waiting.ts'
import type { Hold } from './proposals.ts'

const POLL_MS = 2000
/** Timers stand still while a laptop sleeps, so a long wait keeps looking at the clock. */
const CLOCK_CHECK_MS = 30_000

/** Calls `ring` once, when the hold's time has come or what it watches has changed. Returns the way to cancel. */
export function setAlarm({ until = Number.POSITIVE_INFINITY, changed }: Hold, ring: () => void): () => void {
  const cancelled = new AbortController()
  const { signal } = cancelled
  const waitMs = (): number => Math.max(0, Math.min(until - Date.now(), changed ? POLL_MS : CLOCK_CHECK_MS))

  async function look(): Promise<number | undefined> {
    const due = Date.now() >= until || (await changed?.().catch(() => false))
    if (!due) return waitMs()
    if (!signal.aborted) ring()
    return undefined
  }

  if (changed || Number.isFinite(until)) void sleep(waitMs(), signal).then(() => poll(signal, look))
  return () => cancelled.abort()
}
