import { useState } from 'react'
import type { Translate } from '../../../wire/memory/panel.ts'
import type { TabCalls } from '../../../wire/memory/wire.ts'
import { callHost, explainTrouble } from './call.ts'

/** What every part of the tab needs to change the store. */
export interface Tab {
  sessionId: string
  t: Translate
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
