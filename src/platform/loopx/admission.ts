import { z } from 'zod'
import type { Quota } from '../../wire/goalbar/wire.ts'
import type { Admission, Pair, Project, Refusal, WaitPlan } from './ask.ts'
import { ask, pairArgs, shouldRunArgs } from './ask.ts'
import { HEARTBEAT_SCHEMAS } from './differences.ts'
import { isShortWay } from './short-way.ts'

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
    args: [...shouldRunArgs(pair), '--include-detail', 'scheduler', `--turn-instance-id=${turnId}`],
    reply: decisionFor(pair, turnId),
  })
  // In a goal of `loopx-goal`, the plan says which todos a question holds.
  const gate = decision.quota.state === 'operator_gate' && !isShortWay(pair)
  return mayRun(decision, gate) ? admitted(decision, gate) : held(decision, turnId)
}

function mayRun({ should_run, quota, unsettled_host_turn_recovery: recovery }: Decision, gate: boolean): boolean {
  if (!should_run || quota.state === 'paused') return false
  if (!recovery) return true
  // While an earlier turn is unsettled, LoopX says "run" and "eligible" whatever holds the goal, and then
  // refuses the settlement. Only `quota.state` still tells.
  return recovery.state !== 'attention_required' && quota.state !== 'throttled' && !gate
}

function admitted(decision: Decision, gate: boolean): Admission {
  const { autonomous_replan_obligation, goal_frontier_projection: frontier } = decision
  const admission = { run: true, gate } as const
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

// LoopX's quota: `compute` is the share of a rolling window's slots that the goal may spend, one for each turn.

const HOUR_MS = 3_600_000
/** A turn leaves a few runs in LoopX's history beside its spend. */
const RUNS_FOR_EACH_TURN = 5

const QuotaFigures = z.object({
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

const MAX_CHARS = 32_000
// `LOOPX_TURN=id` in a POSIX shell, `$LOOPX_TURN = "id"` in PowerShell.
const TURN_ASSIGNMENT = /\bLOOPX_TURN *= *(["']?)([^\s"'`;]+)\1/g

/** LoopX's own instructions for one turn. They hold local paths: for the model, never for a log or a wire. */
export async function heartbeatText(project: Project, pair: Pair, turnId: string): Promise<string> {
  const reply = await ask(project, {
    purpose: "write the next turn's instructions",
    args: [
      ...['heartbeat-prompt', '--thin', ...pairArgs(pair)],
      ...['--runtime-profile', 'generic_cli', `--turn-instance-id=${turnId}`],
    ],
    reply: z.object({
      ok: z.literal(true),
      schema_version: z.enum(HEARTBEAT_SCHEMAS),
      goal_id: z.literal(pair.goalId),
      agent_id: z.literal(pair.agentId),
      turn_instance_id: z.literal(turnId),
      task_body: z
        .string()
        .max(MAX_CHARS)
        .refine((text) => assignsOnly(text, turnId)),
    }),
  })
  return reply.task_body
}

/** A model that settled under another id would leave the admitted turn open for ever. */
function assignsOnly(text: string, turnId: string): boolean {
  const ids = [...text.matchAll(TURN_ASSIGNMENT)].map((match) => match[2])
  return ids.length === 1 && ids[0] === turnId
}
