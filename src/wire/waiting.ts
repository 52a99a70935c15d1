// Waiting, polling and backing off, for the host and the page alike.

export interface Backoff {
  firstMs: number
  longestMs: number
  /** How much longer each wait is than the last. The default is 2. */
  factor?: number
}

/** The wait after `faults` faults in a row, counted from 1. */
export function backoffMs({ firstMs, longestMs, factor = 2 }: Backoff, faults: number): number {
  return Math.min(firstMs * factor ** (faults - 1), longestMs)
}

/** Resolves early when `signal` aborts. It keeps no process alive. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      signal.removeEventListener('abort', end)
      resolve()
    }
    const timer = setTimeout(end, ms)
    // A browser's timer is a number.
    timer.unref?.()
    signal.addEventListener('abort', end)
    if (signal.aborted) end()
  })
}

/**
 * Calls `look` at once, and again after each wait that it asks for, until it asks for none or `signal` aborts.
 * `pause` is for a caller whose waits must end on other news too, or must keep the process alive.
 */
export async function poll(
  signal: AbortSignal,
  look: () => Promise<number | undefined>,
  pause: typeof sleep = sleep,
): Promise<void> {
  while (!signal.aborted) {
    const waitMs = await look()
    if (waitMs === undefined) return
    await pause(waitMs, signal)
  }
}
