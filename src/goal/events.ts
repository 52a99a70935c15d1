// All that can happen to a goal. Stored records hold these, so a type and its fields never change their meaning.

import type { Access } from '../platform/host/conversations.ts'
import type { Pair } from '../platform/loopx/ask.ts'
import type { Plan } from '../platform/loopx/plan.ts'
import type { NewIds } from '../platform/loopx/rebuild.ts'
import type { QuotaSetting } from '../platform/loopx/registry.ts'
import type { LogPlace } from '../turns/history.ts'
import type { BranchView, QueueNews } from '../wire/branches/branch.ts'
import type {
  Account,
  CheckResult,
  GoalRecord,
  GoalState,
  TimelineEntry,
  TodoCounts,
  Unanswered,
} from '../wire/report/report.ts'
import type { Explanation, FindingKind, Proof, Verdict } from '../wire/report/verdict.ts'
import type { DefaultLimit, Limits } from './limits.ts'
import type { Prices, SpentRequest } from './spend.ts'

/** Where LoopX keeps a goal: under which ids, and in which folder. */
export type LoopxGoal = Pair & { cwd: string }

/** LoopX's plan as we last saw it, redacted. */
export type PlanCopy = Omit<Plan, 'check'> & { quota?: QuotaSetting | undefined }

/** Why a goal that has not ended gets no turns until something outside changes. */
export type PauseReason = 'paused' | 'other_conversation' | 'goal_files_missing' | 'no_goal'

export type QueueStage = 'queued' | 'queue_budget' | 'preparing' | 'setup_failed'

/** `id` names the branch and the copy. A later goal of the same conversation goes on with both. */
export interface Branch extends Partial<Omit<BranchView, 'name'>> {
  id: string
  original: string
  base: string
  /** What the verdict was before a merge, until the proof has run again. */
  unproved?: { verdict: Verdict; findings: FindingKind[] } | undefined
}

export type Ending = 'done' | 'cancelled' | 'replaced'

/** The Driver's settings that bear on a goal's account. */
export interface Defaults {
  budget: Limits
  prices: Prices
}

export interface TermSource {
  /** The goal has it from the project's terms, and nobody set it for this one. */
  ofProject?: true | undefined
}

/** How the Driver last judged the goal's progress. */
export interface Progress extends TodoCounts {
  judgedSeq: number
  idleTurns: number
  /** What its latest turns did, by which a repeat is known. */
  footprints: readonly string[]
}

/** The check on the files as the goal found them. */
export interface Baseline {
  /** Absent if it could not be run on those files. */
  result?: CheckResult | undefined
  seq: number
  /** The checkpoint that it left, if it ran in the project itself. */
  commit?: string | undefined
}

/** One run of the check on the goal's work. */
export interface Judgement {
  result: CheckResult
  seq: number
  /** The checkpoint that it belongs to. */
  commit?: string | undefined
  withOldTests?: CheckResult | undefined
  /** For a check that fails: a digest that is the same where the failures are. */
  failures?: string | undefined
  /** Absent unless every todo was finished and the check passed, and from what an earlier release judged. */
  proof?: Proof | undefined
}

/** What an undo means for the todos: those done `since` then are to be done again, which a `redo` takes back. */
export type UndoneTodos = { since: number } | 'none' | 'redo'

/** Each `seq` is a place in the conversation's log. Each text is redacted, but for the `command` of a check or a set-up. */
export type Change =
  /** `project` is the folder that checkpoints cover, and `folder` the one in it where the work and the check run. */
  | { type: 'born'; goalId: string; project: string; folder: string; startedAt: number }
  /** It waits for a conversation. One that `isAlone` was started from a terminal, and takes no place in the queue. */
  | { type: 'queued'; access: Access; isAlone?: true | undefined }
  | { type: 'placed'; order: number }
  | { type: 'reworded'; text: string }
  /** `result` is that of a set-up command that failed. */
  | { type: 'queue_stage'; reason: QueueStage; failure?: string | undefined; result?: CheckResult | undefined }
  /** News of the whole queue, kept with the goal that brought it about. */
  | { type: 'queue_news'; news: QueueNews }
  /** Its conversation has taken up the task. */
  | { type: 'began'; start: LogPlace }
  | { type: 'on_branch'; branch: Branch }
  | { type: 'copied'; bytes: number }
  | ({ type: 'published' } & Pick<Branch, 'commit' | 'changes' | 'held' | 'failure' | 'bytes'>)
  /** The copy is about to get files that no proof has seen. */
  | { type: 'merged'; before: NonNullable<Branch['unproved']> }
  | { type: 'conflicted'; files: string[] }
  /** The branch that it came from has its work. */
  | { type: 'landed' }
  | { type: 'discarded' }
  | { type: 'copy_removed' }
  /** What the person wrote: first the task, then each amendment. */
  | { type: 'said'; messageId: string; text: string }
  /** LoopX's own objective, for a goal that we first saw there. */
  | { type: 'described'; objective: string }
  | { type: 'bound'; loopx: LoopxGoal }
  /** The todos and questions that are new or have changed, the ids of those that are gone, and a changed objective. */
  | ({ type: 'plan'; removed: string[]; objective: string | undefined } & Omit<PlanCopy, 'objective'>)
  /** LoopX's files were removed, and the goal is being set up again under this id. */
  | { type: 'restoring'; goalId: string }
  | { type: 'restored'; goalId: string; ids: NewIds }
  /** The model made no plan, and just did the work. */
  | { type: 'unplanned' }
  /** Of several conversations that are bound to one goal, that which invoked the skill last drives it. */
  | { type: 'invoked'; time: number }
  | { type: 'moved'; folder: string }
  /** `command` is null after `off`, which keeps the agent's from being pinned. */
  | ({ type: 'check'; command: string | null; by: 'person' | 'agent'; used?: boolean } & TermSource)
  | { type: 'check_redacted'; shown: string }
  | ({ type: 'budget'; limits: Limits; used?: boolean } & TermSource)
  /** What prepares the goal's own copy of the repository. */
  | ({ type: 'setup'; command: string | null } & TermSource)
  /** At its birth, and again when the person raises it. A goal of an earlier release has none. */
  | { type: 'default_limit'; limit: DefaultLimit }
  | ({ type: 'defaults' } & Defaults)
  /** A copy of the gate's Stop, which is -1 once that is lifted. */
  | { type: 'stop'; seq: number }
  | { type: 'paused'; reason: PauseReason }
  | { type: 'revived' }
  /** It begins to wait for a folder that another goal holds, or waits no longer. */
  | { type: 'folder'; waits: boolean }
  | { type: 'ended'; how: Ending; seq: number }
  /** Whether a done goal has todos that were added since. They wait for Start. */
  | ({ type: 'todos_added'; open: boolean } & TodoCounts)
  | { type: 'reopened'; seq: number }
  /** Another DSH process writes from here on. */
  | { type: 'opened'; process: string }
  | ({ type: 'state' } & Omit<GoalState, 'since'>)
  | ({ type: 'happened' } & Omit<TimelineEntry, 'time'>)
  | { type: 'turn'; start: LogPlace; to: number }
  | ({ type: 'todos' } & TodoCounts)
  | ({ type: 'progress' } & Progress)
  /** A subagent's request has no `seq`, nor has the reviewer's. */
  | ({ type: 'spent'; seq?: number | undefined; review?: true } & SpentRequest)
  /** What an earlier release had added up. */
  | {
      type: 'carried'
      past: Pick<GoalRecord, 'state' | 'todos' | 'time' | 'turns' | 'timeline' | 'unanswered'>
      account: Account | undefined
    }
  | ({ type: 'baseline' } & Baseline)
  | ({ type: 'verdict' } & Judgement)
  /** The person had a done goal proved again. */
  | ({ type: 'rechecked' } & Judgement)
  /** The reviewer's objections became todos. */
  | { type: 'sent_back' }
  /** It has had its first checkpoint, or gets none in that folder. */
  | { type: 'checkpoints'; are: 'begun' | 'in_home' }
  | ({ type: 'explained' } & Explanation)
  /** A turn of the person's after the goal was done: it has `begun` to call tools, and then it `changed` files or not. */
  | { type: 'follow_up'; stage: 'begun' | 'changed' | 'harmless' }
  | { type: 'accepted' }
  | ({ type: 'unanswered' } & Unanswered)
  /** LoopX has a new question for the person. It `holds` one todo while the others go on, or the whole goal. */
  | { type: 'asked'; questionId: string; holds: 'todo' | 'goal' }
  | { type: 'question_closed'; questionId: string; byPerson?: true }
  /** `notice` is what the model will be told. */
  | { type: 'undone'; notice: string; todos?: UndoneTodos }
  /** LoopX's todos agree with every undo so far. */
  | { type: 'undo_settled' }
  | { type: 'undo_told' }
  /** That many vital events cannot be read. */
  | { type: 'lost'; count: number }
  /** The person pressed Start, knowing of that many. */
  | { type: 'loss_accepted'; count: number }

export type GoalEvent = Change & { at: number }

const VITAL: Change['type'][] = [
  'born',
  'queued',
  'began',
  'reworded',
  'on_branch',
  'copied',
  'merged',
  'discarded',
  'copy_removed',
  'carried',
  'said',
  'bound',
  'restoring',
  'restored',
  'unplanned',
  'check',
  'budget',
  'setup',
  'default_limit',
  'stop',
  'paused',
  'revived',
  'baseline',
  'verdict',
  'rechecked',
  'follow_up',
  'undone',
  'ended',
  'reopened',
  'loss_accepted',
]

/** Whether losing it could let a goal run that must not, run on other terms, or keep a verdict that is not true. */
export const isVital = ({ type }: Change): boolean => VITAL.includes(type)

/** Whether it keeps a goal from running, and so must hold even where nothing can be written. */
export const isBrake = ({ type }: Change): boolean => type === 'stop' || type === 'paused' || type === 'ended'
