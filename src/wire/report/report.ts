// A goal as the views, the page and the terminal get it. Its texts are redacted.
import type { BranchView, QueueNews, QueueView } from '../branches/branch.ts'
import type { AccountView } from '../goalbar/wire.ts'
import type { Cause, Happening, Reason } from '../reasons/table.ts'
import type { LineCounts, ReportedFile } from './files.ts'
import type { Explanation, Standing, TestCounts } from './verdict.ts'

export type Phase = 'queued' | 'setting_up' | 'active' | 'paused' | 'ended'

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
  /** The shell cannot find its first word. Known only at the start, when it is then not run. */
  notFound?: boolean | undefined
  /** Absent where the output has no summary that we can read. */
  counts?: TestCounts | undefined
  /** Its failures, or else its end, redacted. Absent if it could not be. */
  output?: string | undefined
  /** The file with its whole output, redacted. */
  outputFile?: string | undefined
}

/** `total` includes the dropped ones. */
export interface TodoCounts {
  done: number
  total: number
  dropped?: number | undefined
}

/** Those that are still part of the plan. Release 0.3.0 stored this as its total. */
export const keptIn = ({ total, dropped = 0 }: TodoCounts): number => total - dropped

export const unfinishedIn = (todos: TodoCounts): number => keptIn(todos) - todos.done

export const hasPlanMoved = (a: TodoCounts, b: TodoCounts): boolean => a.done !== b.done || keptIn(a) !== keptIn(b)

export interface ReportedCheck {
  /** Absent while it could not be redacted. */
  command?: string | undefined
  by: 'person' | 'agent'
  /** On the files as the goal found them. */
  start?: CheckResult | undefined
  result?: CheckResult | undefined
  /** With the tests as they were at the start, if that took a second run. */
  withOldTests?: CheckResult | undefined
}

export interface Account extends AccountView {
  usage: { input: number; cached: number; output: number; requests: number }
  check?: ReportedCheck | undefined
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

export interface GoalRecord extends Standing {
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
  /** Its folder is a home, or holds DSH_HOME, so it has no checkpoints. */
  isInHome?: true
  /** The person's task, or LoopX's objective for a goal that was first seen there. */
  objective?: string | undefined
  /** What the person wrote: the task, and then each amendment. */
  words: { time: number; text: string }[]
  startedAt: number
  phase: Phase
  state: GoalState
  /** For a goal that works in a copy of the repository, which is then its `project`. */
  branch?: BranchView | undefined
  queue?: QueueView | undefined
  queueNews?: (QueueNews & { at: number }) | undefined
  /** While a question holds one todo: when the latest such was asked, and whether another holds the whole goal. */
  asking?: { since: number; holdsGoal: boolean } | undefined
  todos?: TodoCounts | undefined
  /** Absent if the Driver's row was never on. */
  account?: Account | undefined
  time: { workedMs: number; waitedMs: number; countedUntil: number }
  /** When each of its turns began, and was last heard of. */
  turns: { from: number; to: number }[]
  timeline: TimelineEntry[]
  unanswered: Unanswered[]
  explanations: Explanation[]
}

// A goal's report as data: what `dsh-loopx report --json` prints. Every text of the project in it is redacted.

/** What `loopx-goal` records where the model gave none. */
export const NO_EVIDENCE = 'Reported as done; no evidence was given.'

export interface ReportedTodo {
  text: string
  state: 'open' | 'waiting' | 'done' | 'dropped'
  /** Its evidence, its progress so far, or why it was dropped. */
  note?: string | undefined
}

/** A LoopX gate: the goal, or one of its todos, waits until the person has answered. */
export interface GateQuestion {
  id: string
  text: string
  open: boolean
  answer?: string | undefined
}

export interface ReportedTurn extends LineCounts {
  number: number
  /** Greater than `number` where later turns were joined to it, to save room. */
  lastNumber: number
  /** It came after the goal's end. */
  followUp: boolean
  time: number
  files: number
}

interface Changes {
  /** Those with the most changed lines come first. */
  files: ReportedFile[]
  turns: ReportedTurn[]
  /** What became of files that checkpoints leave out. A folder ends in `/`. */
  leftOut: Pick<ReportedFile, 'path' | 'kind'>[]
  /** Some of what these turns did is in no checkpoint. */
  lostTurns: number[]
}

export interface Outage {
  from: number
  /** Absent while it lasts. */
  to?: number
  cause?: Cause | undefined
}

export interface Report extends Omit<GoalRecord, 'turns' | 'isSetUp'> {
  /** Absent if LoopX could not be asked. */
  plan?: { todos: ReportedTodo[]; questions: GateQuestion[] } | undefined
  /** Absent without checkpoints. */
  changes?: Changes | undefined
  commits: { hash: string; subject: string }[]
  turnCount: number
  outages: Outage[]
  restarts: number
  /** Why a part is missing, each with its cure. */
  problems: string[]
}
