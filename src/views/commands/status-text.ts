import type { TodoCounts } from '../../platform/loopx/types.ts'
import type { Totals } from '../../turns/journal.ts'
import type { Status } from '../../turns/proposals.ts'
import type { Failure } from '../../wire/failure.ts'
import { failureLine } from '../../wire/failure-line.ts'
import { formatDate, formatSpan } from '../../wire/format.ts'
import type { Quota } from '../../wire/goalbar/quota.ts'
import type { Language } from '../../wire/language.ts'
import type { Unanswered } from '../../wire/report/goal-record.ts'
import { WORDS } from '../../wire/report/words.ts'
import { UNIT_MS } from '../../wire/spans.ts'
import { oneLine } from '../../wire/text.ts'
import { STATUS_WORDS } from './status-words.ts'

export type GoalSummary = { goalId: string; todos: TodoCounts | undefined } | 'missing' | 'ambiguous' | Failure

export interface Report {
  versions: Record<'plugin' | 'DSH' | 'Python' | 'LoopX', string | undefined>
  goal: GoalSummary
  folderProblem: Failure | undefined
  status: Status
  /** What the goal is asking, redacted. */
  question?: string | undefined
  /** The provider's code for the last turn's failure. Never its message, which may hold a URL or a key. */
  errorCode: string | undefined
  /** Why we ended the last turn, if we did. */
  endedBecause?: string | undefined
  checked?: boolean | undefined
  unanswered?: Unanswered[] | undefined
  /** Whole lines on the check, the spend and the budget. */
  account?: string[]
  totals: Totals
  alertFailures?: string[]
  /** A whole line, while the shadow observer is configured. */
  observer: string | undefined
}

const MAX_QUESTION_CHARS = 2000
const MAX_UNANSWERED = 5

/** The state comes first, because DSH shows one line until the result is opened. */
export function renderStatus(report: Report, now: number, language: Language = 'en'): string {
  const { versions, goal, question, folderProblem, status, errorCode, totals, observer } = report
  const words = STATUS_WORDS[language]
  const versionList = Object.entries(versions).map(([name, version]) => `${name} ${version ?? words.unknown}`)
  return [
    `${headline(report, language)} [${status.reason}]`,
    question && words.question(oneLine(question, MAX_QUESTION_CHARS)),
    status.quota && describeQuota(status.quota, now, language),
    status.failure && failureLine(status.failure, language),
    errorCode && words.failedWith(errorCode),
    words.ended[report.endedBecause ?? ''],
    nextLook(status, now, language),
    folderProblem && failureLine(folderProblem, language),
    describeGoal(goal, language),
    ...describeUnanswered(report.unanswered ?? [], language),
    ...(report.account ?? []),
    words.totals(totals.turns, totals.todosDone, totals.resumes, formatSpan(totals.waitedMs, language)),
    ...(report.alertFailures ?? []),
    observer,
    words.versions(versionList.join(', ')),
  ]
    .filter(Boolean)
    .join('\n')
}

function headline({ status: { reason, cause }, checked }: Report, language: Language): string {
  const { causes, reasons } = WORDS[language]
  if (reason !== 'done') return `${cause ? `${causes[cause].hint} ` : ''}${reasons[reason].hint}`
  return checked ? WORDS[language].doneChecked : WORDS[language].doneUnchecked
}

function describeGoal(goal: GoalSummary, language: Language): string {
  const words = STATUS_WORDS[language]
  if (typeof goal === 'string') return words[goal]
  if (!('goalId' in goal)) return words.unreadable(failureLine(goal, language))
  return goal.todos ? words.goal(goal.goalId, goal.todos.done, goal.todos.total) : words.goalWithoutPlan(goal.goalId)
}

function describeUnanswered(asked: readonly Unanswered[], language: Language): string[] {
  const words = STATUS_WORDS[language]
  return [
    ...(asked.length > MAX_UNANSWERED ? [words.latestUnanswered(asked.length)] : []),
    ...asked
      .slice(-MAX_UNANSWERED)
      .map(({ time, kind, text }) => words.unanswered(kind, formatDate(time, language, 'clock'), text)),
  ]
}

function describeQuota({ spent, allowed, windowHours, returnsAt }: Quota, now: number, language: Language): string {
  const words = STATUS_WORDS[language]
  const next = returnsAt === undefined ? '' : words.nextFree(formatSpan(returnsAt - now, language))
  return words.quota(spent, allowed, formatSpan(windowHours * UNIT_MS.hour, language)) + next
}

function nextLook({ reason, until, attempt }: Status, now: number, language: Language): string | undefined {
  if (until === undefined || reason === 'needs_gate') return undefined
  const clock = formatDate(until, language, 'clockWithSeconds')
  return STATUS_WORDS[language].nextLook(formatSpan(until - now, language), clock, attempt)
}
