// The project's own texts, which an alert holds only with `detail: true`.
import { readPlan } from '../../platform/loopx/plan.ts'
import { redactAll } from '../../platform/runtime/redact.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'

const MAX_QUESTIONS = 3

/** Redacted. A text that is not known is empty. */
export interface Detail {
  objective: string
  path: string
  failure: string
  questions: string[]
}

/** Undefined if it cannot be redacted. The alert then goes without it. */
export async function readDetail(
  record: GoalRecord,
  runtime: Runtime,
  signal: AbortSignal,
): Promise<Detail | undefined> {
  const { goalId, goalFolder, project, state } = record
  const plan =
    state.reason === 'needs_gate'
      ? await readPlan({ runtime, cwd: goalFolder, signal }, goalId).catch(() => undefined)
      : undefined
  const asked = (plan?.questions ?? []).filter(({ open }) => open).slice(0, MAX_QUESTIONS)
  const texts = [record.objective ?? '', project, state.failure ?? '', ...asked.map(({ text }) => text)]
  const safe = await redactAll(runtime, texts, signal)
  if (!safe) return undefined
  const [objective = '', path = '', failure = '', ...questions] = safe
  return { objective, path, failure, questions }
}
