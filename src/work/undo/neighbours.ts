// Who else works in a conversation's folder, in one above it or in one inside it.

import type { Goals } from '../../goal/service.ts'
import { liveAgents, projectOf } from '../../platform/host/loop/agents.ts'
import type { Context } from '../../platform/host/types.ts'
import { foldersOverlap } from '../../platform/system/files.ts'
import { isProving, TRAITS } from '../../wire/reasons/table.ts'
import type { GoalRecord } from '../../wire/report/report.ts'

/** Any turn, subagent or check of this DSH; of another DSH, only a goal's. */
export function isFolderBusy(ctx: Context, goals: Goals, records: readonly GoalRecord[], folder: string): boolean {
  const here = liveAgents(ctx).filter(
    ({ id, status }) => status === 'running' || isProving(goals.keeperOf(id)?.status.reason),
  )
  const elsewhere = records.filter(
    ({ sessionId, state }) => TRAITS[state.reason].tone === 'moving' && goals.gate.records.heldByLiveOther(sessionId),
  )
  const busy = [...here.map(({ session }) => projectOf(session)), ...elsewhere.map(({ project }) => project)]
  return busy.some((other) => foldersOverlap(folder, other))
}

/** The ids of other conversations' goals that had a turn in the folder after `since`. */
export function goalsSharingFolder(
  own: Pick<GoalRecord, 'sessionId' | 'project'>,
  records: readonly GoalRecord[],
  since: number,
): string[] {
  const others = records.filter(
    ({ sessionId, turns, project }) =>
      sessionId !== own.sessionId && turns.some(({ to }) => to >= since) && foldersOverlap(own.project, project),
  )
  return [...new Set(others.map(({ goalId }) => goalId))]
}
