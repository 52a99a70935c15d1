import type PQueue from 'p-queue'
import type { RunOptions } from './launcher.ts'

type Ticket = Pick<RunOptions, 'signal' | 'urgent'>

/**
 * Runs at most `size` jobs at once: the urgent ones first, and otherwise in order of arrival.
 * A job whose signal aborts gives up its place in the queue.
 */
export function createSlots(size: number): <T>(job: () => Promise<T>, ticket?: Ticket) => Promise<T> {
  let loading: Promise<PQueue> | undefined
  return async (job, { signal, urgent } = {}) => {
    // Loaded at first use: a healthy start calls no LoopX.
    loading ??= import('p-queue').then(({ default: Queue }) => new Queue({ concurrency: size }))
    const queue = await loading
    signal?.throwIfAborted()
    // The queue hears only an abort that comes while the job waits: later it would free the slot while the child lives.
    const waiting = new AbortController()
    const leave = (): void => waiting.abort(signal?.reason)
    signal?.addEventListener('abort', leave, { once: true })
    const start = (): ReturnType<typeof job> => {
      signal?.removeEventListener('abort', leave)
      return job()
    }
    return queue.add(start, { priority: urgent ? 1 : 0, signal: waiting.signal })
  }
}
