import type { Translate } from '../../../wire/memory/panel.ts'
import { TAB_PATH } from '../../../wire/memory/tab-path.ts'
import type { TabCalls } from '../../../wire/memory/wire.ts'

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

export function explainTrouble(trouble: Trouble, t: Translate): string {
  return 'key' in trouble ? t(trouble.key) : trouble.line
}
