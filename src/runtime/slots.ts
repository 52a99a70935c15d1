import type { RunOptions } from './types.ts'

type Ticket = Pick<RunOptions, 'signal' | 'urgent'>

/**
 * Runs at most `size` jobs at once: the urgent ones first, and otherwise in order of arrival.
 * A job whose signal aborts gives up its place in the queue.
 */
export function createSlots(size: number): <T>(job: () => Promise<T>, ticket?: Ticket) => Promise<T> {
  const [ahead, behind] = [new Set<() => void>(), new Set<() => void>()]
  let free = size

  function take({ signal, urgent }: Ticket): Promise<void> {
    const waiting = urgent ? ahead : behind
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

  return async (job, ticket = {}) => {
    await take(ticket)
    try {
      return await job()
    } finally {
      const [next] = ahead.size > 0 ? ahead : behind
      if (next) next()
      else free++
    }
  }
}
