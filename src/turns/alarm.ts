import type { Hold } from './proposals.ts'

const POLL_MS = 2000
/** Timers stand still while a laptop sleeps, so a long wait keeps looking at the clock. */
const CLOCK_CHECK_MS = 30_000

/** Calls `ring` once, when the hold's time has come or what it watches has changed. Returns the way to cancel. */
export function setAlarm({ until = Number.POSITIVE_INFINITY, changed }: Hold, ring: () => void): () => void {
  let timer: NodeJS.Timeout | undefined
  let cancelled = false

  function arm(): void {
    const delay = Math.min(until - Date.now(), changed ? POLL_MS : CLOCK_CHECK_MS)
    timer = setTimeout(check, Math.max(0, delay)).unref()
  }
  async function check(): Promise<void> {
    const due = Date.now() >= until || (await changed?.().catch(() => false))
    if (cancelled) return
    if (due) ring()
    else arm()
  }

  if (changed || Number.isFinite(until)) arm()
  return () => {
    cancelled = true
    clearTimeout(timer)
  }
}
