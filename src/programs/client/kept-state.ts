import { useSyncExternalStore } from 'react'

// Not in the browser's storage: what is being typed has not passed the redactor.
const kept = new Map<string, unknown>()
const listeners = new Set<() => void>()

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** State that lasts until the page is reloaded, since DSH unmounts a tab that is left. `initial` must be a constant. */
export function useKept<T>(key: string, initial: T): [T, (change: (before: T) => T) => void] {
  const read = (): T => (kept.get(key) as T | undefined) ?? initial
  function update(change: (before: T) => T): void {
    kept.set(key, change(read()))
    for (const listener of listeners) listener()
  }
  return [useSyncExternalStore(subscribe, read), update]
}
