// A goal's state on its conversation's row in the sidebar.
import { type ReactNode, useSyncExternalStore } from 'react'
import type { ListedGoal } from '../../../wire/board/wire.ts'
import type { Followed } from '../board-channel/followed.ts'
import { labelOf, toneOf } from '../goalbar/describe.ts'
import type { T } from './text.en.ts'

export function RowBadge({ sessionId, list, t }: { sessionId: string; list: Followed<'list'>; t: T }): ReactNode {
  const reason = useSyncExternalStore(
    list.subscribe,
    () => list.get().value?.find((goal) => goal.sessionId === sessionId)?.state.reason,
  )
  if (!reason) return null
  const label = t('goalState', { state: labelOf(reason, t) })
  return (
    <span className="loopx-dot loopx-badge" data-tone={toneOf(reason)} role="img" aria-label={label} title={label} />
  )
}

/** After a turn that nobody watched, DSH shows a green dot in the badge's place, however the goal stands. */
export function NeedsYouDots({ goals }: { goals: ListedGoal[] }): ReactNode {
  const rules = goals.map(
    ({ sessionId }) =>
      `[data-row-key=${CSS.escape(`session:${sessionId}`)}] span[data-state=done] { color: var(--dsw-alias-state-error-primary); }`,
  )
  return <style>{rules.join('\n')}</style>
}
