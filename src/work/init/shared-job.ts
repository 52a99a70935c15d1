interface Flight<T> {
  result: Promise<T>
  controller: AbortController
  callers: number
}

/** Callers that overlap share one run of `job`, which is cancelled only when all of them have left. */
export function shareJob<T>(job: (signal: AbortSignal) => Promise<T>): (signal: AbortSignal) => Promise<T> {
  let current: Flight<T> | undefined

  function start(): Flight<T> {
    const controller = new AbortController()
    // A cancelled run may still be cleaning up.
    const result = Promise.allSettled([current?.result])
      .then(() => job(controller.signal))
      .finally(() => {
        if (current === flight) current = undefined
      })
    const flight: Flight<T> = { result, controller, callers: 0 }
    return flight
  }

  return async (signal) => {
    signal.throwIfAborted()
    if (!current || current.controller.signal.aborted) current = start()
    const flight = current
    flight.callers++
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        if (--flight.callers === 0) flight.controller.abort(signal.reason)
        reject(signal.reason)
      }
      signal.addEventListener('abort', leave, { once: true })
      flight.result.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
    })
  }
}
