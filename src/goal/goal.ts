import type { Access } from '../platform/host/conversations.ts'
import type { QueueNews } from '../wire/branches/branch.ts'
import type { Account, CheckResult, GoalRecord, GoalState, Phase, TodoCounts } from '../wire/report/report.ts'
import type {
  Baseline,
  Branch,
  Defaults,
  Ending,
  Judgement,
  LoopxGoal,
  PauseReason,
  PlanCopy,
  Progress,
  TermSource,
  UndoneTodos,
} from './events.ts'
import type { DefaultLimit, Limits } from './limits.ts'
import type { Metered } from './spend.ts'

export interface Goal
  extends Pick<GoalRecord, 'time' | 'turns' | 'timeline' | 'unanswered' | 'explanations' | 'acceptedAt'> {
  sessionId: string
  /** Where in the conversation's log it began. With `sessionId` it names the goal's folder and its checkpoints. */
  seq: number
  /** Empty, like `project`, until its birth has been read. */
  id: string
  project: string
  folder: string
  startedAt: number
  words: { messageId: string; time: number; text: string }[]
  objective?: string
  loopx?: LoopxGoal
  plan?: PlanCopy | undefined
  /** The id under which it is being set up again. */
  restoringAs?: string | undefined
  isUnplanned?: boolean
  invokedAt: number

  /** For a goal that was born before its conversation. */
  queue?: {
    access: Access
    isAlone?: true | undefined
    order: number
    dequeuedAt?: number | undefined
    setup?: CheckResult | undefined
    /** Its `seq` is 0, and this is where it began in the log. */
    firstTurnSeq?: number
    spentByHour: Record<number, Metered>
    news?: QueueNews & { at: number }
  }
  branch?: Branch | undefined

  phase: Phase
  pausedFor?: PauseReason | undefined
  /** When it was last paused. */
  pausedAt?: number
  ended?: { how: Ending; at: number; seq: number } | undefined
  state: GoalState
  stopSeq: number
  /** When it waited for its folder. What the conversation said and spent then is not the goal's. */
  folderWaits: { from: number; to?: number }[]

  /** A term that no turn or check has `used` passes on to the next goal. */
  check?: ({ command: string | null; by: 'person' | 'agent'; shown?: string; used: boolean } & TermSource) | undefined
  budget?: { limits: Limits; used: boolean } & TermSource
  /** As it was typed, so no view may show it. */
  setup?: { command: string | null } & TermSource
  defaultLimit?: DefaultLimit
  defaults?: Defaults
  /** A failure `stands` until Start, another check or another plan, and then the check runs again. */
  verdict?: (Judgement & { stands: boolean }) | undefined
  /** The same, but only another check clears it. The next run is compared with it. */
  lastRun?: Judgement | undefined
  /** With `overruled`, the person pressed Start after it. */
  baseline?: (Baseline & { overruled?: boolean }) | undefined
  /** The check's latest failures in a row, since Start was last pressed. */
  failedRuns: { seq: number; failures: string }[]
  /** When the reviewer sent work back. */
  sentBackAt: number[]
  inFollowUp: boolean
  checkpoints?: 'begun' | 'in_home'

  todos?: TodoCounts
  /** Those that were not done when the model swapped LoopX's goal for another. */
  shedTodos: number
  progress?: Progress
  /** The oldest first. */
  questions: { id: string; holds: 'todo' | 'goal'; askedAt: number; open: boolean; byPerson?: true | undefined }[]
  lastTurnSeq: number
  metered: Metered
  /** The log is counted up to here. */
  meteredSeq: number
  carried?: Account | undefined
  /** What the model has yet to be told. */
  undoNotices: string[]
  /** Of each undo and redo. LoopX has been told of the first `undosSettled`. */
  undos: { at: number; todos: UndoneTodos }[]
  undosSettled: number

  process?: string
  lost: number
  lossAccepted: number
}

export type Terms = Pick<Goal, 'check' | 'budget' | 'setup'>

export function unborn(sessionId: string, seq: number): Goal {
  return {
    sessionId,
    seq,
    id: '',
    project: '',
    folder: '',
    startedAt: 0,
    words: [],
    invokedAt: 0,
    phase: 'setting_up',
    state: { reason: 'setting_up', since: 0 },
    stopSeq: -1,
    folderWaits: [],
    time: { workedMs: 0, waitedMs: 0, countedUntil: 0 },
    turns: [],
    timeline: [],
    unanswered: [],
    explanations: [],
    failedRuns: [],
    sentBackAt: [],
    inFollowUp: false,
    shedTodos: 0,
    questions: [],
    lastTurnSeq: -1,
    metered: {},
    meteredSeq: -1,
    undoNotices: [],
    undos: [],
    undosSettled: 0,
    lost: 0,
    lossAccepted: 0,
  }
}

export const isUnderWay = (goal: Goal | undefined): boolean => goal?.phase === 'setting_up' || goal?.phase === 'active'

/** Where in the conversation's log its first turn began. */
export const firstTurnSeqOf = ({ seq, queue }: Goal): number => queue?.firstTurnSeq ?? seq

export const hasCopy = (goal: Goal | undefined): goal is Goal & { branch: Branch } => goal?.branch?.bytes !== undefined

/** Those that wait for a place in the queue, the next to start first. */
export function inLine(goals: readonly Goal[]): Goal[] {
  return goals
    .filter(({ queue, state }) => !queue?.isAlone && (state.reason === 'queued' || state.reason === 'queue_budget'))
    .sort((a, b) => (a.queue?.order ?? 0) - (b.queue?.order ?? 0) || a.sessionId.localeCompare(b.sessionId))
}

export const isInTurnOf = ({ turns }: Goal, time: number): boolean =>
  turns.some(({ from, to }) => time >= from && time <= to)

export const waitsForFolder = (goal: Goal | undefined): boolean =>
  goal !== undefined && !goal.ended && goal.folderWaits.some(({ to }) => to === undefined)

export const waitedForFolderAt = ({ folderWaits }: Goal, time: number): boolean =>
  folderWaits.some(({ from, to = Number.POSITIVE_INFINITY }) => time >= from && time < to)

/** Its terms or a Stop may be missing, so it waits for the person. */
export const isDamaged = (goal: Goal): boolean => goal.lost > goal.lossAccepted

/** The one that a conversation works on: the latest that has not ended, or else the last to end. */
export function presentGoal(oldestFirst: readonly Goal[]): Goal | undefined {
  const lastToEnd = oldestFirst.toSorted((a, b) => (a.ended?.at ?? 0) - (b.ended?.at ?? 0)).at(-1)
  return oldestFirst.findLast(({ ended }) => !ended) ?? lastToEnd
}
