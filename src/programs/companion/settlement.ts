// Settling a turn with LoopX: tie it to its todo, write its outcome back, and spend its slot of the quota.
// A review, where LoopX wants one, holds the model's own words and the ids of todos: nothing is made up.

import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { pairArgs, shouldRunArgs } from '../../platform/loopx/ask.ts'
import { readActive } from '../../platform/loopx/goal.ts'
import type { Todo } from '../../platform/loopx/plan.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { clip } from '../../wire/text.ts'
import { attempt, type Goal, Refusal, type Reply, refusalOf } from './goal.ts'

/** What LoopX takes in each field of a review. */
const MAX_REVIEW_CHARS = 220
const ASK = 'one sentence on what is now true, and whether the plan still fits the objective'

/** In place of words that LoopX refuses, as it does whatever looks like a path or a credential. */
const WITHHELD = "The agent gave a review, in words that LoopX does not store. They are in the goal's conversation."

const PROGRESS = [
  // Without one LoopX takes a todo's text, and refuses the write-back if that looks like a credential.
  '--recommended-action=Go on with the plan.',
  ...['--classification', 'validated_progress'],
  ...['--delivery-batch-scale', 'single_surface', '--delivery-outcome', 'outcome_progress'],
]
const ONE_SLOT = ['--slots', '1', '--source', 'heartbeat', '--execute']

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
  const args = [...shouldRunArgs(goal.pair), `--turn-instance-id=${turnId}`]
  const reply = await attempt(goal.project, todo ? [...args, `--todo-id=${todo.id}`] : args)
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
  const reviewed =
    !plain?.ok && review ? await withReview(goal, writeBack, { words: review, outcome: 'continue' }) : undefined
  // Tried whatever came of those: a command that was cut may have written back already, in other words.
  const spent = await attempt(project, ['quota', 'spend-slot', ...identity, ...ONE_SLOT])
  if (spent.ok || !(await readActive(project, pair.goalId))) return
  if (reviewed && !reviewed.ok) throw refusalOf('record the review', reviewed)
  if (!reviewed && (!plain || /replan|vision/.test(String(plain.error)))) throw needsReview()
  throw refusalOf('record this turn', plain?.ok || reviewed || !plain ? spent : plain)
}

interface Review {
  words: string
  outcome: 'continue' | 'stop'
}

async function withReview(goal: Goal, args: string[], review: Review): Promise<Reply> {
  const reply = await writeBackReview(goal, args, review, clip(review.words, MAX_REVIEW_CHARS))
  return reply.ok ? reply : writeBackReview(goal, args, review, WITHHELD)
}

/** LoopX reads a review from a file. */
async function writeBackReview(goal: Goal, args: string[], { words, outcome }: Review, said: string): Promise<Reply> {
  const { project, plan } = goal
  // LoopX wants each review to point at something new; this names the plan as it stands and what was said of it.
  const evidence = `review:${sha256(JSON.stringify([plan.todos, words])).slice(0, 12)}`
  const vision = {
    schema_version: 'goal_vision_replan_contract_v0',
    state: outcome === 'stop' ? 'no_followup' : 'vision_patch_proposed',
    vision_patch: { acceptance_summary: said },
    path_delta: {
      outcome,
      prior_assumption: 'The todos meet the objective.',
      observed_reality: said,
      [outcome === 'stop' ? 'stopped' : 'retained']: ['The plan of todos'],
      evidence_refs: [evidence],
    },
  }
  const folder = await mkdtemp(join(project.cwd, '.loopx', 'review-'))
  try {
    await writeFile(join(folder, 'review.json'), JSON.stringify(vision))
    return await attempt(project, [...args, `--agent-vision-json=${join(folder, 'review.json')}`])
  } finally {
    await rm(folder, { recursive: true })
  }
}

/** A goal that was reviewed on its way ends only with a last review. Any other has ended with its last todo. */
export async function closeOut(goal: Goal, words: string | undefined): Promise<void> {
  const { project, pair } = goal
  const decision = await attempt(project, shouldRunArgs(pair))
  if (!decision.ok) throw refusalOf('say whether the goal has ended', decision)
  if (decision.state === 'terminal_no_followup' || decision.state === 'paused') return
  if (!words) {
    throw new Refusal(
      `every todo is closed, and LoopX wants a last review. Run \`loopx-goal review --text TEXT\`, with ${ASK}.`,
    )
  }
  const reply = await withReview(goal, ['refresh-state', ...pairArgs(pair), ...PROGRESS], { words, outcome: 'stop' })
  if (!reply.ok) throw refusalOf('record the review', reply)
}

function needsReview(): Refusal {
  return new Refusal(`LoopX wants a review first. Run the same command again with --review TEXT: ${ASK}.`)
}
