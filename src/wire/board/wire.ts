// The board's wire. Unlike the GoalBar's it carries the project's texts, each of them redacted.
import { z } from 'zod'
import { AccountView, Cursor, ReachedLimit, SessionId, TodosView, VerdictView } from '../goalbar/wire.ts'
import { CAUSES, REASONS } from '../reasons/table.ts'
import type { Report } from '../report/report.ts'
import { RUN_NAMES } from '../report/verdict.ts'
import { MAX_TYPED_CHARS } from '../text.ts'
import { UndoPreview, UndoResult, UndoTarget } from '../undo/wire.ts'
import { Comparison, Extent, FileTraits } from './diff.ts'

const typed = z.string().max(MAX_TYPED_CHARS)
const conversation = { sessionId: SessionId }
/** The goal that the page showed. LoopX's own way reuses an id, so `goalSeq` tells its goals apart. */
const shown = { ...conversation, goalId: z.string().min(1).max(512), goalSeq: z.number().optional() }

/** The queue refuses a text that is too long in its own words. A term that is empty stays as it would be. */
const GoalForm = z.strictObject({ task: z.string(), check: z.string(), budget: z.string(), setup: z.string() })

/** Why a queued goal could not be prepared. */
const SetupFailure = z.strictObject({
  failure: z.string().optional(),
  exitCode: z.int().nullish(),
  output: z.string().optional(),
})
export type SetupFailure = z.infer<typeof SetupFailure>

export const ListedGoal = z.strictObject({
  sessionId: z.string(),
  goalSeq: z.number(),
  /** Its conversation has gone on to another goal. */
  isEarlier: z.boolean(),
  /** Absent for a goal of 0.2.0 whose conversation has not been opened since. */
  goal: z.strictObject({ goalId: z.string(), agentId: z.string(), project: z.string() }).optional(),
  objective: z.string().optional(),
  state: z.strictObject({ reason: z.enum(REASONS), until: z.number().optional(), cause: z.enum(CAUSES).optional() }),
  /** A question holds one todo, whatever the state. */
  asking: z.literal(true).optional(),
  ...VerdictView.shape,
  todos: TodosView.optional(),
  account: AccountView.optional(),
  lastActivity: z.number().optional(),
  /** Its conversation is archived or may not exist, so it is not to be opened. */
  lacksConversation: z.literal(true).optional(),
  /** `bytes` is what its copy takes. The goals of a conversation share one, which only the present goal counts. */
  branch: z.strictObject({ name: z.string(), bytes: z.number().optional() }).optional(),
  /** Until it has begun. Of those that wait for a place, the lowest `order` starts first. */
  queued: z.strictObject({ order: z.number().optional(), setup: SetupFailure.optional() }).optional(),
})
export type ListedGoal = z.infer<typeof ListedGoal>

/** Without `gateId` it is answered in a message. `text` is absent if it could not be redacted. */
export const Question = z.strictObject({
  gateId: z.string().optional(),
  text: z.string().optional(),
  holdsTodo: z.literal(true).optional(),
})
export type Question = z.infer<typeof Question>

/** `stale`: the goal or its question is no longer what was shown. `busy`: another action on it is under way. */
const Refusal = z.union([z.enum(['stale', 'busy', 'driver_off']), z.strictObject({ line: z.string() })])
export type Refusal = z.infer<typeof Refusal>

const orRefused = <T extends z.ZodType>(value: T) =>
  z.union([z.strictObject({ refused: Refusal }), z.strictObject({ value })])
/** A reply leaves `value` out when the page's `cursor` is still the latest. */
const followed = <T extends z.ZodType>(value: T) => z.strictObject({ cursor: Cursor, value: value.optional() })
const following = { cursor: Cursor.optional() }

/** Each call's request and reply. */
export const CALLS = {
  list: [z.strictObject(following), followed(z.array(ListedGoal))],
  /** Without `goalSeq`, of the conversation's present goal. */
  report: [
    z.strictObject({ ...conversation, goalSeq: z.number().optional(), ...following }),
    followed(z.custom<Report>().nullable()),
  ],
  question: [z.strictObject({ ...conversation, ...following }), followed(Question.nullable())],
  /** Null, like a diff, if it could not be redacted. */
  fileTraits: [z.strictObject(shown), orRefused(z.array(FileTraits).nullable())],
  diff: [
    z.strictObject({ ...shown, path: z.string().min(1).max(4096), ...Extent.shape }),
    orRefused(z.array(Comparison).nullable()),
  ],
  /** The whole output of a run of the check. Null if it was not kept, or is gone. */
  output: [z.strictObject({ ...shown, run: z.enum(RUN_NAMES) }), orRefused(z.string().nullable())],
  wake: [z.strictObject(shown), orRefused(z.null())],
  answer: [
    z.strictObject({ ...shown, gateId: z.string().max(80), decision: z.enum(['approve', 'decline', 'words']), typed }),
    orRefused(z.null()),
  ],
  raiseQuota: [z.strictObject({ ...shown, allowed: z.number() }), orRefused(z.null())],
  raiseBudget: [z.strictObject({ ...shown, reached: ReachedLimit }), orRefused(z.null())],
  setTerm: [z.strictObject({ ...shown, term: z.enum(['check', 'budget']), typed }), orRefused(z.string())],
  cancel: [z.strictObject(shown), orRefused(z.string())],
  /** These three may take minutes. */
  recheck: [z.strictObject(shown), orRefused(z.string())],
  accept: [z.strictObject({ ...shown, resolves: z.boolean().optional() }), orRefused(z.string())],
  /** With `onlyIfQueued` it is refused once the goal has begun. */
  discard: [z.strictObject({ ...shown, onlyIfQueued: z.boolean() }), orRefused(z.string())],
  /** The projects that a new goal can have, and what it gets from the profile. */
  queueChoices: [
    z.strictObject({}),
    orRefused(
      z.strictObject({
        folders: z.array(z.string()),
        model: z.string().optional(),
        permissions: z.string().optional(),
      }),
    ),
  ],
  enqueue: [z.strictObject({ folder: z.string().max(4096), ...GoalForm.shape }), orRefused(z.string())],
  /** A goal whose set-up failed is tried again, even with no change. */
  editQueued: [z.strictObject({ ...shown, ...GoalForm.partial().shape }), orRefused(z.null())],
  moveQueued: [z.strictObject({ ...shown, by: z.literal([-1, 1]) }), orRefused(z.null())],
  /** Queues a goal that waits for its folder, and cancels it there. */
  moveToBranch: [z.strictObject(shown), orRefused(z.string())],
  previewUndo: [z.strictObject({ ...shown, target: UndoTarget }), orRefused(UndoPreview)],
  undo: [z.strictObject({ ...shown, token: z.string().max(200) }), orRefused(UndoResult)],
} as const

export type CallName = keyof typeof CALLS
export type RequestOf<Name extends CallName> = z.infer<(typeof CALLS)[Name][0]>
export type ReplyOf<Name extends CallName> = z.infer<(typeof CALLS)[Name][1]>
export type ValueOf<Name extends CallName> = Exclude<Exclude<ReplyOf<Name>, { refused: unknown }>['value'], undefined>
export type FollowedName = 'list' | 'report' | 'question'
export type ShownGoal = RequestOf<'wake'>
