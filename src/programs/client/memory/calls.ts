import { useCallback, useEffect, useState } from 'react'
import { TAB_PATH } from '../../../wire/memory/tab-path.ts'
import type { Overview, TabCalls } from '../../../wire/memory/wire.ts'
import type { MemoryWords } from '../../../wire/memory/words.ts'
import { poll } from '../../../wire/waiting.ts'
import { pause } from '../channel.ts'

/** Why a call failed: one of the tab's own texts, or the host's line with the cause and the cure. */
export type Trouble = { key: 'offline' | 'unanswered' | 'refused' | 'off' } | { line: string }
export type CallResult<T> = { value: T; trouble?: undefined } | { value?: undefined; trouble: Trouble }

/** Never rejects. */
export async function callHost<Name extends keyof TabCalls>(
  name: Name,
  request: TabCalls[Name][0],
): Promise<CallResult<TabCalls[Name][1]>> {
  // Only the overview is asked for again by itself.
  const silence = name === 'overview' ? 'offline' : 'unanswered'
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(request) }
  const response = await fetch(`${TAB_PATH}/${name}`, init).catch(() => undefined)
  if (!response) return { trouble: { key: silence } }
  if (response.status === 401 || response.status === 403) return { trouble: { key: 'refused' } }
  const body = await response.json().catch(() => undefined)
  // With the row off, DSH answers for the route; a proxy answers for a DSH that is down.
  if (!body) return { trouble: { key: response.status >= 500 ? silence : 'off' } }
  return response.ok ? { value: body } : { trouble: { line: String(body.error) } }
}

export function explainTrouble(trouble: Trouble, t: MemoryWords): string {
  return 'key' in trouble ? t[trouble.key] : trouble.line
}

/** What every part of the tab needs to change the store. */
export interface Tab {
  sessionId: string
  t: MemoryWords
  /** The store may have changed, so the lists are to be asked for again. */
  changed(): void
}

/** One call at a time. `run` resolves with the answer, or with undefined after it has set `problem`. */
export function useAction({ sessionId, t, changed }: Tab) {
  const [isBusy, setBusy] = useState(false)
  const [problem, setProblem] = useState<string>()

  async function run<Name extends keyof TabCalls>(
    name: Name,
    request: Omit<TabCalls[Name][0], 'sessionId'>,
  ): Promise<TabCalls[Name][1] | undefined> {
    if (isBusy) return undefined
    setBusy(true)
    const { value, trouble } = await callHost(name, { ...request, sessionId } as TabCalls[Name][0])
    setProblem(trouble && explainTrouble(trouble, t))
    setBusy(false)
    changed()
    return value
  }

  return { isBusy, problem, run }
}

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
    const outdated = new AbortController()
    async function look(): Promise<number> {
      if (document.hidden) return POLL_MS
      const { value, trouble } = await callHost('overview', { sessionId })
      if (!outdated.signal.aborted) setSeen((before) => ({ overview: value ?? before.overview, trouble }))
      return POLL_MS
    }
    void poll(outdated.signal, look, pause)
    return () => outdated.abort()
  }, [sessionId, round])

  return { ...seen, refresh: useCallback(() => setRound((n) => n + 1), []) }
}
