import { type Plan, readPlan } from '../../platform/loopx/plan.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { filesOf } from '../../platform/loopx/registry.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import { GoalStore } from '../store.ts'
import type { ReportSources } from './build.ts'

/** LoopX's plan, or the record's copy while LoopX's files are gone. */
export async function planToReport(
  record: GoalRecord,
  { runtime, signal }: ReportSources,
  reader?: GoalReader,
): Promise<Plan> {
  const { sessionId, goalSeq: seq, goalFolder: cwd, goalId } = record
  if ((await filesOf(cwd, goalId)) !== 'whole') {
    const file = new GoalStore().fileOf({ sessionId, seq })
    await file.load()
    if (file.goal.plan) return { ...file.goal.plan, check: undefined }
  }
  return reader?.plan(record) ?? readPlan({ runtime, cwd, signal, urgent: true }, goalId)
}
