// Which part of a conversation belongs to its goal. It goes by the log and the journal, and never asks LoopX.
import { isReason } from '../wire/reasons/table.ts'
import type { LogPlace } from './history.ts'
import type { Entry } from './journal.ts'
import type { GoalPointer } from './journal-file.ts'
import type { Status, Subject } from './proposals.ts'

// The other codes, such as a provider's failure, can come of any turn and say nothing of the goal.
const OVER: Entry['code'][] = ['done', 'reopened', 'paused', 'cancelled', 'other_conversation', 'goal_files_missing']
const ALIVE: Entry['code'][] = [
  'turn',
  'waiting_jobs',
  'waiting_quota',
  'waiting_schedule',
  'needs_gate',
  'needs_attention',
  'folder_refused',
  'running_check',
  'budget_limit',
]

/** The last word on the goal itself. Undefined with no goal, and `turn` for one that is too new to have any. */
export function goalStanding({ journal }: Subject): Entry['code'] | undefined {
  const { goal, marks } = journal
  if (!goal) return undefined
  if (marks.cancelled?.goalId === goal.goalId && marks.cancelled.seq >= (goal.request?.seq ?? 0)) return 'cancelled'
  return lastWord(journal)?.code ?? 'turn'
}

function lastWord({ goal, entries, marks }: Subject['journal']): Entry | undefined {
  const since = Math.max(goal?.request?.time ?? 0, (marks.revivedAfter ?? -1) + 1)
  return entries.findLast(({ code, time }) => time >= since && (OVER.includes(code) || ALIVE.includes(code)))
}

/** LoopX has the goal active again. What comes next, a resumed turn or a hand-over, would not show that by its code. */
export function noteRevival({ journal }: Subject): void {
  const word = lastWord(journal)
  if (word && OVER.includes(word.code)) journal.mark({ revivedAfter: word.time })
}

export function isGoalUnderWay(subject: Subject): boolean {
  const standing = goalStanding(subject)
  return standing !== undefined && !OVER.includes(standing)
}

/** The goal's own state. After its end, or during its Pause, the conversation may be in another: a chat can fail too. */
export function goalStatus(subject: Subject & { status: Status }): Status {
  const standing = goalStanding(subject)
  return standing && isReason(standing) && OVER.includes(standing) ? { reason: standing } : subject.status
}

/** Whether the open turn works on a goal: the person began it with /loopx, or it runs without them while one is under way. */
export function inGoalTurn(subject: Subject): boolean {
  const { open, invoked, settingUp } = subject.history
  if (!open || !invoked) return false
  if (invoked.seq > open.start.seq) return true
  if (open.automatic !== undefined) return settingUp || isGoalUnderWay(subject)
  return !open.typed && !open.notice && isGoalUnderWay(subject)
}

/** Where the present goal began: the one that is being set up, or else the last one seen. It also names that goal. */
export function goalStart(subject: Subject): LogPlace | undefined {
  const { history, journal } = subject
  return inGoalTurn(subject) && !isGoalUnderWay(subject) ? history.request : journal.goal?.request
}

/** A goal that the model starts unasked, in place of one under way, inherits its beginning: its check and budget hold. */
export function noteGoal(subject: Subject, goal: Omit<GoalPointer, 'request' | 'invokedAt'>): void {
  const { history, journal } = subject
  const inherits = isGoalUnderWay(subject) && !history.settingUp
  const request = inherits ? journal.goal?.request : history.request
  journal.noteGoal({ ...goal, request, invokedAt: history.invoked?.time })
}
