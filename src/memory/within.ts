import { Failure } from '../shared/failure.ts'

export interface AskOptions {
  signal?: AbortSignal | undefined
  /** Ends the wait, a cold start included, with `timed_out`. The worker still does what was asked. */
  timeoutMs?: number
}

/** `work`, unless the caller stops waiting first. */
export function within<T>(work: Promise<T>, { signal, timeoutMs }: AskOptions): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = (): void => {
      const hint = 'Try again when the machine is less busy.'
      reject(new Failure('timed_out', `Memory gave no answer in ${timeoutMs} ms.`, hint))
    }
    const timer = timeoutMs === undefined ? undefined : setTimeout(late, timeoutMs)
    const abort = (): void => reject(signal?.reason)
    if (signal?.aborted) abort()
    else signal?.addEventListener('abort', abort, { once: true })
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', abort)
    })
  })
}
