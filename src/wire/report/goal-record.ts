// A goal as the views, the page and the terminal get it. Its texts are redacted.
import type { AccountView } from '../goalbar/wire.ts'
import type { Cause } from '../reasons/causes.ts'
import type { Happening, Reason } from '../reasons/table.ts'

export type Phase = 'setting_up' | 'active' | 'paused' | 'ended'

export interface TimelineEntry {
  time: number
  code: Reason | Happening
  cause?: Cause | undefined
}

export interface CheckResult {
  outcome: 'passed' | 'failed' | 'unchecked'
  time: number
  exitCode?: number | null | undefined
  timedOut?: boolean | undefined
  /** Its end, redacted. Absent if it could not be. */
  output?: string | undefined
}

export interface Account extends AccountView {
  usage: { input: number; cached: number; output: number; requests: number }
  /** `command` is absent while it could not be redacted. */
  check?: { command?: string | undefined; by: 'person' | 'agent'; result?: CheckResult | undefined } | undefined
}

export interface GoalState {
  reason: Reason
  /** When it began. Deciding again, or a restart, does not move it. */
  since: number
  until?: number | undefined
  cause?: Cause | undefined
  /** The cause and the cure, where something failed. */
  failure?: string | undefined
}

/** What a goal's turn asked while nobody was there. `text` is absent if it could not be redacted. */
export interface Unanswered {
  time: number
  kind: 'approval' | 'question'
  text?: string | undefined
}

export interface GoalRecord {
  sessionId: string
  /** Where in the conversation's log the goal began. With `sessionId` it names the goal, and its checkpoints. */
  goalSeq: number
  /** Empty, like `project`, for a goal of release 0.2.0 whose conversation has not been opened since. */
  goalId: string
  agentId: string
  /** The conversation's folder, and the one that holds LoopX's files: the same, or one inside it. */
  project: string
  goalFolder: string
  /** Whether LoopX has, or had, the goal. */
  isSetUp: boolean
  /** The person's task, or LoopX's objective for a goal that was first seen there. */
  objective?: string | undefined
  /** What the person wrote: the task, and then each amendment. */
  words: { time: number; text: string }[]
  startedAt: number
  phase: Phase
  state: GoalState
  todos?: { done: number; total: number } | undefined
  /** Absent if the Driver's row was never on. */
  account?: Account | undefined
  time: { workedMs: number; waitedMs: number; countedUntil: number }
  /** When each of its turns began, and was last heard of. */
  turns: { from: number; to: number }[]
  timeline: TimelineEntry[]
  unanswered: Unanswered[]
}
