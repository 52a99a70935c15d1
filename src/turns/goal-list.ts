import { readdir } from 'node:fs/promises'
import { setImmediate as breathe } from 'node:timers/promises'
import { isReason, type Reason } from '../wire/reasons/table.ts'
import { Journal } from './journal.ts'
import type { GoalPointer } from './journal-file.ts'

export interface ListedGoal {
  sessionId: string
  /** Absent from a journal that only 0.2.0 has written. */
  goal: GoalPointer | undefined
  /** As the Driver last counted them. */
  todos: { done: number; total: number } | undefined
  /** The last state that was recorded, which is `working` for a turn that never ended. */
  reason: Reason
  lastActivity: number | undefined
}

/** Every conversation that has a goal, from the journals alone: no log is opened and no process started. */
export async function listJournalGoals(folder: string): Promise<ListedGoal[]> {
  const goals: ListedGoal[] = []
  for (const name of await readdir(folder).catch(() => [])) {
    const sessionId = sessionIdOf(name)
    const goal = sessionId && describeGoal(sessionId, new Journal(folder, sessionId))
    if (goal) goals.push(goal)
    // Journals are read synchronously, and there may be thousands.
    await breathe()
  }
  return goals
}

function sessionIdOf(fileName: string): string | undefined {
  try {
    return fileName.endsWith('.json') ? decodeURIComponent(fileName.slice(0, -'.json'.length)) : undefined
  } catch {
    return undefined
  }
}

function describeGoal(sessionId: string, { goal, marks: { progress }, entries }: Journal): ListedGoal | undefined {
  if (!goal && !progress) return undefined
  const code =
    entries.findLast((entry) => entry.code !== 'todo_done' && entry.code !== 'undone')?.code ?? 'not_activated'
  return {
    sessionId,
    goal,
    todos: progress && { done: progress.done, total: progress.total },
    reason: isReason(code) ? code : 'working',
    lastActivity: entries.at(-1)?.time,
  }
}
