import { z } from 'zod'
import type { Quota } from '../../wire/goalbar/quota.ts'
import { ask, pairArgs } from './ask.ts'
import { describeQuota, QuotaFigures } from './quota.ts'
import type { Admission, Pair, Project, Refusal, WaitPlan } from './types.ts'

const MIN_DELAY_MS = 1000
const MAX_DELAY_MS = 24 * 60 * 60_000
const DEFAULT_MINUTES = 5

// Advice about timing never voids a decision: an odd value counts as absent.
const advice = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined)
const positive = z.number().positive()

const SchedulerHint = z.object({
  action: advice(z.string()),
  reason_code: advice(z.string()),
  reset_policy: advice(z.object({ reset_token: z.string() })),
  unchanged_poll: advice(z.object({ limits: z.object({ local_scheduler: z.int().nonnegative() }) })),
  cold_path_detail: advice(
    z.object({
      frontier_recheck: advice(z.object({ frontier_recheck_after_seconds: positive })),
      local_scheduler: z.object({
        example_progression_minutes: advice(z.array(positive).min(1)),
        recommended_interval_minutes: advice(positive),
        recheck_after_seconds: advice(positive),
      }),
    }),
  ),
})

const decisionFor = ({ goalId, agentId }: Pair, turnId: string) =>
  z
    .object({
      ok: z.literal(true),
      mode: z.literal('should-run'),
      goal_id: z.literal(goalId),
      agent_identity: z.object({ agent_id: z.literal(agentId), registered: z.literal(true) }),
      should_run: z.boolean(),
      state: z.string(),
      quota: z.looseObject({ state: z.string() }),
      effective_action: z.string().nullish(),
      heartbeat_receipt: z.object({ turn_instance_id: z.string() }).nullish(),
      unsettled_host_turn_recovery: z.object({ state: z.string().nullish() }).nullish(),
      scheduler_hint: advice(SchedulerHint),
      autonomous_replan_obligation: advice(z.object({})),
      goal_frontier_projection: advice(z.object({ acceptance_gaps: z.array(z.unknown()) })),
    })
    .refine((reply) => !reply.should_run || reply.heartbeat_receipt?.turn_instance_id === turnId, {
      path: ['heartbeat_receipt'],
    })

type Decision = z.infer<ReturnType<typeof decisionFor>>
type Why = Refusal['why']

const WHY_BY_STATE = new Map<string, Why>([
  ['paused', 'paused'],
  ['terminal_no_followup', 'done'],
  ['throttled', 'quota'],
  ['operator_gate', 'gate'],
  ['blocked_health', 'attention'],
])

/** May a turn run now? LoopX records a receipt under `turnId` and spends nothing, so asking again is safe. */
export async function askAdmission(project: Project, pair: Pair, turnId: string): Promise<Admission> {
  const decision = await ask(project, {
    purpose: 'decide whether a turn may run',
    args: [
      ...['quota', 'should-run', ...pairArgs(pair), '--runtime-profile', 'generic_cli'],
      ...['--include-detail', 'scheduler', `--turn-instance-id=${turnId}`],
    ],
    reply: decisionFor(pair, turnId),
  })
  return mayRun(decision) ? admitted(decision) : held(decision, turnId)
}

function mayRun({ should_run, quota, unsettled_host_turn_recovery: recovery }: Decision): boolean {
  if (!should_run || quota.state === 'paused') return false
  if (!recovery) return true
  // While an earlier turn is unsettled, LoopX says "run" and "eligible" whatever holds the goal, and then
  // refuses the settlement. Only `quota.state` still tells.
  return recovery.state !== 'attention_required' && !['throttled', 'operator_gate'].includes(quota.state)
}

function admitted({ quota, autonomous_replan_obligation, goal_frontier_projection: frontier }: Decision): Admission {
  const admission = { run: true, gate: quota.state === 'operator_gate' } as const
  if (autonomous_replan_obligation) return { ...admission, review: 'now' }
  return frontier?.acceptance_gaps.length ? { ...admission, review: 'at-the-end' } : admission
}

function held(decision: Decision, turnId: string): Admission {
  const why = reasonFor(decision)
  if (!why && decision.effective_action === 'heartbeat_settled_skip') {
    // This id is used up, which says nothing about the goal: a new id may run at once.
    return { run: false, why: 'schedule', plan: { delaysMs: [MIN_DELAY_MS], limit: 3, resetToken: turnId } }
  }
  const quota = why === 'done' || why === 'quota' ? usedUpQuota(decision) : undefined
  if (why === 'done' && quota) return { run: false, why, quota }
  const plan = waitPlan(decision)
  // With no reason and no time to ask again, only a person can move the goal on.
  const refusal: Refusal = plan ? { run: false, why: why ?? 'schedule', plan } : { run: false, why: why ?? 'attention' }
  if (quota) return { ...refusal, quota }
  const dueIn = decision.scheduler_hint?.cold_path_detail?.frontier_recheck?.frontier_recheck_after_seconds
  return dueIn === undefined ? refusal : { ...refusal, dueInMs: dueIn * 1000 }
}

function usedUpQuota(decision: Decision): Quota | undefined {
  const { data } = QuotaFigures.safeParse(decision.quota)
  return data && data.spent_slots >= data.allowed_slots ? describeQuota(data) : undefined
}

function reasonFor({ state, quota, scheduler_hint: hint, unsettled_host_turn_recovery }: Decision): Why | undefined {
  // A quota of zero is also called "paused", but resuming the goal would not lift it.
  if (hint?.reason_code === 'quota_paused') return 'quota'
  const why = WHY_BY_STATE.get(state) ?? WHY_BY_STATE.get(quota.state)
  if (why) return why
  if (unsettled_host_turn_recovery?.state === 'attention_required') return 'attention'
  return hint?.action === 'backoff_waiting_for_user' ? 'gate' : undefined
}

function waitPlan({ scheduler_hint: hint }: Decision): WaitPlan | undefined {
  const local = hint?.cold_path_detail?.local_scheduler
  if (!hint || !local || hint.action === 'stop_until_explicit_resume') return undefined
  const minutes = local.example_progression_minutes ?? [local.recommended_interval_minutes ?? DEFAULT_MINUTES]
  const cap = Math.min(MAX_DELAY_MS, (local.recheck_after_seconds ?? Number.POSITIVE_INFINITY) * 1000)
  return {
    delaysMs: minutes.map((each) => Math.max(MIN_DELAY_MS, Math.round(Math.min(each * 60_000, cap)))),
    limit: hint.unchanged_poll?.limits.local_scheduler ?? null,
    resetToken: hint.reset_policy?.reset_token ?? '',
  }
}
