// Settling a turn with LoopX: tie it to its todo, write its outcome back, and spend its slot of the quota.
import { z } from 'zod'
import { pairArgs } from '../../platform/loopx/ask.ts'
import { readActive } from '../../platform/loopx/goal.ts'
import type { Todo } from '../../platform/loopx/plan.ts'
import { attempt, refusalOf } from './change.ts'
import type { Goal } from './goal.ts'
import { needsReview, PROGRESS, reviewRefused, withReview } from './review.ts'

const Decision = z.object({
  ok: z.boolean(),
  should_run: z.boolean().optional(),
  effective_action: z.string().nullish(),
  quota: z.object({ state: z.string() }).nullish(),
  autonomous_replan_obligation: z.unknown().optional(),
  heartbeat_receipt: z
    .object({
      settlement_identity: z
        .object({ todo_id: z.string().nullish(), replan_obligation_id: z.string().nullish() })
        .nullish(),
    })
    .nullish(),
  unsettled_host_turn_recovery: z.object({ prior_turn_instance_id: z.string(), binding_id: z.string() }).nullish(),
})
type Decision = z.infer<typeof Decision>

export interface Turn {
  turnId: string
  todo: Todo | undefined
  /** The model's own words on how the work stands. */
  review: string | undefined
}

/** A turn that LoopX has tied to a todo, or to a review that it wants. */
interface Debt {
  turnId: string
  subjectId: string
  reviewDue: boolean
}

/** Does nothing where LoopX would not admit the turn now, as after a Pause, or has settled it already. */
export async function settleTurn(goal: Goal, turn: Turn): Promise<void> {
  let decision = await select(goal, turn)
  if (decision.quota?.state === 'paused') return
  const cut = decision.unsettled_host_turn_recovery
  if (cut) {
    await pay(goal, { turnId: cut.prior_turn_instance_id, subjectId: cut.binding_id, reviewDue: false }, turn.review)
    decision = await select(goal, turn)
  }
  const identity = decision.heartbeat_receipt?.settlement_identity
  const subjectId = identity?.todo_id ?? identity?.replan_obligation_id
  if (!subjectId || decision.effective_action === 'heartbeat_settled_skip') return
  await pay(goal, { turnId: turn.turnId, subjectId, reviewDue: !!decision.autonomous_replan_obligation }, turn.review)
}

/** LoopX may have tied the turn to something else already. It then refuses this todo, and the earlier tie stands. */
async function select(goal: Goal, { turnId, todo }: Omit<Turn, 'review'>): Promise<Decision> {
  const reply = await attempt(goal.project, [
    ...['quota', 'should-run', ...pairArgs(goal.pair), '--runtime-profile', 'generic_cli'],
    ...[`--turn-instance-id=${turnId}`, ...(todo ? [`--todo-id=${todo.id}`] : [])],
  ])
  const decision = Decision.safeParse(reply).data
  if (decision?.ok) return decision
  if (todo) return select(goal, { turnId, todo: undefined })
  throw refusalOf('take up this turn', reply)
}

async function pay(goal: Goal, { turnId, subjectId, reviewDue }: Debt, review: string | undefined): Promise<void> {
  const { project, pair } = goal
  const subject = subjectId.startsWith('replan-') ? '--replan-obligation-id' : '--todo-id'
  const identity = [...pairArgs(pair), `${subject}=${subjectId}`, `--turn-instance-id=${turnId}`]
  const writeBack = ['refresh-state', ...identity, ...PROGRESS]
  const plain = reviewDue
    ? undefined
    : await attempt(project, [...writeBack, '--delivery-boundary', 'in_flight_continuation'])
  const reviewed = !plain?.ok && review ? await withReview(goal, writeBack, review, 'continue') : undefined
  // Tried whatever came of those: a command that was cut may have written back already, in other words.
  const spent = await attempt(project, [
    'quota',
    'spend-slot',
    ...identity,
    '--slots',
    '1',
    '--source',
    'heartbeat',
    '--execute',
  ])
  if (spent.ok || !(await readActive(project, pair.goalId))) return
  if (reviewed && !reviewed.ok) throw reviewRefused(reviewed)
  if (!reviewed && (!plain || /replan|vision/.test(String(plain.error)))) throw needsReview()
  throw refusalOf('record this turn', plain?.ok || reviewed || !plain ? spent : plain)
}
