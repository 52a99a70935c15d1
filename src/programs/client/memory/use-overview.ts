import { useCallback, useEffect, useState } from 'react'
import type { Overview } from '../../../wire/memory/wire.ts'
import { callHost, type Trouble } from './call.ts'

const POLL_MS = 5000

interface Seen {
  /** The last that arrived, kept through an outage. */
  overview?: Overview
  trouble?: Trouble
}

/** Asks while the tab is in view, one request at a time. `refresh` asks at once and discards any older answer. */
export function useOverview(sessionId: string): Seen & { refresh(): void } {
  const [seen, setSeen] = useState<Seen>({})
  const [round, setRound] = useState(0)

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round restarts the polling
  useEffect(() => {
    let isCurrent = true
    let timer: ReturnType<typeof setTimeout> | undefined
    async function poll(): Promise<void> {
      if (!document.hidden) {
        const { value, trouble } = await callHost('overview', { sessionId })
        if (!isCurrent) return
        setSeen((before) => ({ overview: value ?? before.overview, trouble }))
      }
      timer = setTimeout(poll, POLL_MS)
    }
    void poll()
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [sessionId, round])

  return { ...seen, refresh: useCallback(() => setRound((n) => n + 1), []) }
}
