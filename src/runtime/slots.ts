/** Runs at most `size` jobs at once, in order of arrival. A job whose signal aborts gives up its place in the queue. */
export function createSlots(size: number): <T>(job: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  const waiting = new Set<() => void>()
  let free = size

  function take(signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted()
    if (free > 0) {
      free--
      return Promise.resolve()
    }
    return new Promise((resolve, reject) => {
      const start = (): void => {
        waiting.delete(start)
        signal?.removeEventListener('abort', leave)
        resolve()
      }
      const leave = (): void => {
        waiting.delete(start)
        reject(signal?.reason)
      }
      waiting.add(start)
      signal?.addEventListener('abort', leave, { once: true })
    })
  }

  return async (job, signal) => {
    await take(signal)
    try {
      return await job()
    } finally {
      const [next] = waiting
      if (next) next()
      else free++
    }
  }
}
