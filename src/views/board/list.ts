// Every goal of this DSH, from the plugin's own files. It opens no log and starts no process.
import { basename } from 'node:path'
import type { ListedRecord } from '../../goal/store.ts'
import type { ListedGoal } from '../../wire/board/wire.ts'
import { byUrgency } from '../../wire/reasons/table.ts'
import { oneLine } from '../../wire/text.ts'

const MAX_OBJECTIVE_CHARS = 300

/** Those that need the person, then those that run, then those at rest; within each, the latest to start first. */
export function listGoals(
  newestFirst: readonly ListedRecord[],
  isArchived: (sessionId: string) => boolean,
): ListedGoal[] {
  return newestFirst
    .filter(({ sessionId }) => !isArchived(sessionId))
    .map(listed)
    .sort((a, b) => byUrgency(a.state.reason, b.state.reason))
}

function listed(record: ListedRecord): ListedGoal {
  const { sessionId, goalSeq, isEarlier, goalId, agentId, project, objective, state, todos, account } = record
  return {
    sessionId,
    goalSeq,
    isEarlier,
    goal: goalId ? { goalId, agentId, project: basename(project) } : undefined,
    objective: objective && oneLine(objective, MAX_OBJECTIVE_CHARS),
    state: { reason: state.reason, until: state.until, cause: state.cause },
    todos,
    account: account && { checked: account.checked, spend: account.spend, budget: account.budget },
    lastActivity: Math.max(record.startedAt, record.turns.at(-1)?.to ?? 0, record.timeline.at(-1)?.time ?? 0),
  }
}
