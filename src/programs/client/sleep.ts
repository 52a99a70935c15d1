/** Ends early when the person comes back, since a hidden tab's timers may be a minute late. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', end)
      signal.removeEventListener('abort', end)
      resolve()
    }
    const timer = setTimeout(end, signal.aborted ? 0 : ms)
    document.addEventListener('visibilitychange', end)
    signal.addEventListener('abort', end)
  })
}
