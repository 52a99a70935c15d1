// LoopX's quota: `compute` is the share of a rolling window's slots that the goal may spend, one for each turn.
import { z } from 'zod'
import type { Quota } from '../../wire/goalbar/quota.ts'
import { ask } from './ask.ts'
import type { Project } from './types.ts'

const HOUR_MS = 3_600_000
/** A turn leaves a few runs in LoopX's history beside its spend. */
const RUNS_FOR_EACH_TURN = 5

export const QuotaFigures = z.object({
  spent_slots: z.number(),
  allowed_slots: z.number(),
  window_hours: z.number().positive(),
  slot_minutes: z.number().positive(),
})

export function describeQuota(figures: z.infer<typeof QuotaFigures>): Quota {
  const { spent_slots: spent, allowed_slots: allowed, window_hours: windowHours } = figures
  const slots = (windowHours * 60) / figures.slot_minutes
  // LoopX keeps two decimals.
  const compute = Math.min(100, Math.ceil((100 * Math.max(2 * spent, 1)) / slots)) / 100
  const raised = { allowed: Math.round(slots * compute), compute }
  return { spent, allowed, windowHours, raised: raised.allowed > spent ? raised : undefined }
}

/** Undefined for a quota of zero, which time does not lift. */
export async function readReturnTime(project: Project, goalId: string, quota: Quota): Promise<number | undefined> {
  if (quota.allowed === 0) return undefined
  const { runs } = await ask(project, {
    purpose: "list the goal's turns",
    args: ['history', `--goal-id=${goalId}`, `--limit=${RUNS_FOR_EACH_TURN * (quota.spent + 1)}`],
    reply: z.object({ runs: z.array(z.object({ classification: z.string().nullish(), generated_at: z.string() })) }),
  })
  const latestFirst = runs
    .filter(({ classification }) => classification === 'quota_slot_spent')
    .map(({ generated_at }) => Date.parse(generated_at))
    .sort((a, b) => b - a)
  const spentAt = latestFirst[quota.allowed - 1]
  return spentAt ? spentAt + quota.windowHours * HOUR_MS : undefined
}

export async function setQuota(project: Project, goalId: string, compute: number): Promise<void> {
  await ask(project, {
    purpose: "raise the goal's quota",
    args: ['configure-goal', `--goal-id=${goalId}`, `--quota-compute=${compute}`, '--execute'],
    reply: z.object({ ok: z.literal(true) }),
  })
}
