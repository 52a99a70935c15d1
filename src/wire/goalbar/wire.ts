// The GoalBar's wire. Every object is strict, so nothing but these ids, counts, times and codes can leave the host.
import { z } from 'zod'
import { LANGUAGES } from '../language.ts'
import { CAUSES, HAPPENINGS, REASONS } from '../reasons/table.ts'
import { FINDING_KINDS, VERDICTS } from '../report/verdict.ts'

/** A used-up LoopX quota, in turns. */
export const Quota = z.strictObject({
  spent: z.number(),
  allowed: z.number(),
  windowHours: z.number(),
  /** When a turn leaves the window, and so frees the next one. */
  returnsAt: z.number().optional(),
  /** Twice what is used, up to the whole window. Absent where the quota is at that already. */
  raised: z.strictObject({ allowed: z.number(), compute: z.number() }).optional(),
})
export type Quota = z.infer<typeof Quota>

export const MAX_TIMELINE_ENTRIES = 100

const count = z.int().nonnegative()
const time = z.number()
export const SessionId = z.string().regex(/^[^\s/\\'"]{1,128}$/)
export const Cursor = z.string().regex(/^[\da-f]{16}$/)
const pair = { goalId: z.string().min(1).max(512), agentId: z.string().min(1).max(80) }

/** `cursor` names the row that the page has. With `wait`, the reply is held until there is a newer one. */
export const ReadRequest = z.strictObject({
  sessionId: SessionId,
  cursor: Cursor.optional(),
  wait: z.boolean().optional(),
})
export type ReadRequest = z.infer<typeof ReadRequest>

export const LanguageRequest = z.strictObject({ language: z.enum(LANGUAGES) })

export const ActionRequest = z.strictObject({ sessionId: SessionId, ...pair })
export type ActionRequest = z.infer<typeof ActionRequest>

export const Action = z.enum(['start', 'pause'])
export type Action = z.infer<typeof Action>

export const State = z.enum([...REASONS, 'starting']).exclude(['no_goal', 'binding_ambiguous'])
export type State = z.infer<typeof State>

/** Failure codes that the page has a cure for. Any other travels as `internal`. */
export const Problem = z.enum([
  'runtime_missing',
  'timed_out',
  'spawn_failed',
  'output_too_large',
  'state_root_untrusted',
  'loopx_refused',
  'loopx_invalid_reply',
  'folder_missing',
  'git_origin_missing',
  'git_origin_unusable',
  'internal',
])
export type Problem = z.infer<typeof Problem>

const amount = z.number().nonnegative()
const money = { usd: amount.optional(), cny: amount.optional() }

/** A click raises it to `raiseTo`, or a deadline to an hour from then. */
export const ReachedLimit = z.strictObject({
  kind: z.enum(['tokens', 'unpricedTokens', 'usd', 'cny', 'deadline']),
  limit: amount,
  raiseTo: amount.optional(),
})
export type ReachedLimit = z.infer<typeof ReachedLimit>

export const AccountView = z.strictObject({
  /** Whether the verdict is `checked`. */
  checked: z.boolean(),
  /** `unreported` requests had no usage. Money is absent where a price is. */
  spend: z.strictObject({
    tokens: amount,
    ...money,
    unreported: count,
    /** What counts against a budget that has `unpricedTokens`: money in its currency, and the other requests' tokens. */
    priced: amount.optional(),
    unpricedTokens: amount.optional(),
  }),
  budget: z.strictObject({
    tokens: amount.optional(),
    ...money,
    deadline: time.optional(),
    /** Only in the default budget, raised or not. Its money then limits only the models that have a price. */
    unpricedTokens: amount.optional(),
    isDefault: z.literal(true).optional(),
    /** Only while the goal waits at its budget. */
    reached: z.array(ReachedLimit).optional(),
  }),
})
export type AccountView = z.infer<typeof AccountView>

export const VerdictView = z.strictObject({
  verdict: z.enum(VERDICTS),
  findings: z.array(z.strictObject({ kind: z.enum(FINDING_KINDS) })),
  acceptedAt: time.optional(),
})
export type VerdictView = z.infer<typeof VerdictView>

export const TodosView = z.strictObject({ done: count, total: count, dropped: count.optional() })

/** What came of the check on the files as the goal found them. */
const StartView = z.strictObject({
  outcome: z.enum(['passed', 'failed', 'unchecked']),
  exitCode: z.int().nullish(),
  timedOut: z.boolean().optional(),
  notFound: z.boolean().optional(),
  counts: z.strictObject({ passed: count, failed: count, skipped: count, partial: z.boolean().optional() }).optional(),
})

export const BarView = z.strictObject({
  /** Absent while it is being set up, LoopX has never answered, or the goal's files are gone. */
  goal: z.strictObject({ ...pair, ...TodosView.shape }).optional(),
  state: State,
  /** A question holds one todo, whatever the state. */
  asking: z.literal(true).optional(),
  ...VerdictView.shape,
  /** Until the check has a later result, or the goal has ended. */
  start: StartView.optional(),
  /** Until the goal has ended. */
  isInHome: z.literal(true).optional(),
  until: time.optional(),
  attempt: count.optional(),
  cause: z.enum(CAUSES).optional(),
  quota: Quota.optional(),
  /** `start` would try a failed turn again at once. */
  offersRetry: z.literal(true).optional(),
  problem: Problem.optional(),
  /** What the row's button does. */
  action: Action.optional(),
  account: AccountView.optional(),
  totals: z.strictObject({ turns: count, resumes: count, todosDone: count, waitedMs: time }),
  timeline: z
    .array(z.strictObject({ time, code: z.enum([...REASONS, ...HAPPENINGS]), cause: z.enum(CAUSES).optional() }))
    .max(MAX_TIMELINE_ENTRIES),
})
export type BarView = z.infer<typeof BarView>

export const Snapshot = z.strictObject({
  cursor: Cursor,
  /** The host's clock, which `until` is on. */
  now: time,
  /** False until DSH has opened the conversation. */
  live: z.boolean(),
  row: BarView.nullable(),
})
export type Snapshot = z.infer<typeof Snapshot>

export const ActionOutcome = z.enum([
  'applied',
  'session_unavailable',
  'binding_mismatch',
  'not_actionable',
  'action_in_flight',
  'failed',
  'operation_result_unknown',
])
export type ActionOutcome = z.infer<typeof ActionOutcome>

export const ActionReply = z.strictObject({ outcome: ActionOutcome, snapshot: Snapshot })
export type ActionReply = z.infer<typeof ActionReply>
