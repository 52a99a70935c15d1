// What is known of one goal without its conversation's log, format 1. Its texts are redacted.
import { z } from 'zod'
import { AccountView } from '../goalbar/wire.ts'
import { CAUSES } from '../reasons/causes.ts'
import { HAPPENINGS, REASONS } from '../reasons/table.ts'

const cause = z.enum(CAUSES).optional().catch(undefined)

export const TimelineEntry = z.object({ time: z.number(), code: z.enum([...REASONS, ...HAPPENINGS]), cause })
export type TimelineEntry = z.infer<typeof TimelineEntry>

export const CheckResult = z.object({
  outcome: z.enum(['passed', 'failed', 'unchecked']),
  time: z.number(),
  exitCode: z.number().nullable().optional(),
  timedOut: z.boolean().optional(),
  /** Its end, redacted. Absent if it could not be. */
  output: z.string().optional(),
})
export type CheckResult = z.infer<typeof CheckResult>

export const Account = AccountView.extend({
  usage: z.object({ input: z.number(), cached: z.number(), output: z.number(), requests: z.number() }),
  /** `command` is absent while it could not be redacted. */
  check: z
    .object({ command: z.string().optional(), by: z.enum(['person', 'agent']), result: CheckResult.optional() })
    .optional(),
}).strip()
export type Account = z.infer<typeof Account>

export const GoalState = z.object({
  reason: z.enum(REASONS).catch('needs_attention'),
  /** When it began. Deciding again, or a restart, does not move it. */
  since: z.number(),
  until: z.number().optional(),
  cause,
  /** The cause and the cure, where something failed. */
  failure: z.string().optional(),
})
export type GoalState = z.infer<typeof GoalState>

export const GoalRecord = z.object({
  version: z.literal(1),
  sessionId: z.string(),
  /** Where in the conversation's log the goal began. With `sessionId` it names the goal, and its checkpoints. */
  goalSeq: z.number(),
  goalId: z.string(),
  agentId: z.string(),
  /** The conversation's folder, and the one that holds LoopX's files: the same, or one inside it. */
  project: z.string(),
  goalFolder: z.string(),
  objective: z.string().optional(),
  startedAt: z.number(),
  state: GoalState,
  todos: z.object({ done: z.number(), total: z.number() }).optional(),
  /** Absent if the Driver's row was never on. */
  account: Account.optional(),
  time: z.object({ workedMs: z.number(), waitedMs: z.number(), countedUntil: z.number() }),
  /** When each of its turns began, and was last heard of. */
  turns: z.array(z.object({ from: z.number(), to: z.number() })),
  timeline: z
    .array(TimelineEntry.nullable().catch(null))
    .transform((entries) => entries.filter((entry) => entry !== null)),
  /** The DSH process that wrote it. */
  writer: z.string(),
})
export type GoalRecord = z.infer<typeof GoalRecord>
