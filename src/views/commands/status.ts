// Gathers and words what /loopx-status says. Its states and causes are those of the page.
import manifest from '../../../package.json' with { type: 'json' }
import type { Reach } from '../../goal/actions.ts'
import type { Goal } from '../../goal/goal.ts'
import { readQuestion } from '../../goal/question.ts'
import { askingOf, idsOf } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { describeCheck, describeGoalsBudget, describeSpend, TERMS_WORDS } from '../../goal/terms-text.ts'
import type { Sight } from '../../goal/watch.ts'
import { dshVersion } from '../../platform/host/profile.ts'
import { unsupportedFeatures } from '../../platform/host/support.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Totals } from '../../turns/journal.ts'
import type { Status } from '../../turns/proposals.ts'
import { ALERTS, type Alerts } from '../../wire/alerts/target.ts'
import type { BranchView } from '../../wire/branches/branch.ts'
import { describeBranch } from '../../wire/branches/words.ts'
import { type Failure, failureLine } from '../../wire/failure.ts'
import { describeUnsupported, type Feature } from '../../wire/features.ts'
import { counted, formatDate, formatNumber, formatSpan, UNIT_MS } from '../../wire/format.ts'
import type { Quota } from '../../wire/goalbar/wire.ts'
import { type Language, translated } from '../../wire/language.ts'
import type { Accounted } from '../../wire/report/budget-words.ts'
import type { TodoCounts, Unanswered } from '../../wire/report/report.ts'
import { describeVerdict, hintOfState, type Judged, WORDS } from '../../wire/report/words.ts'
import { MAX_TITLE_CHARS, oneLine } from '../../wire/text.ts'
import { observerLine } from './observer.ts'

export async function statusText(
  ctx: Context,
  goals: Goals,
  { keeper, watch }: Reach,
  { signal, language }: { signal: AbortSignal; language: Language },
): Promise<string> {
  const { conversation, reader } = keeper
  const { id, history, journal } = conversation
  const [{ python, loopx }, observer] = await Promise.all([
    goals.runtime.versions(),
    observerLine({ ...reader.project, signal, urgent: true }, id, process.env, language),
    watch.lookNow(),
  ])
  const { goal, status } = keeper
  const ending = history.open ? undefined : history.last?.ending
  const { driver } = goals
  const record = goal && goals.recordOf(goal)
  const report = {
    versions: { plugin: manifest.version, DSH: dshVersion(ctx), Python: python, LoopX: loopx },
    goal: summaryOf(goal, watch.sight),
    folderProblem: watch.sight?.folderProblem ?? (await reader.folderProblem(undefined)),
    status,
    question: (await readQuestion(keeper, goals.runtime).catch(() => undefined))?.text,
    errorCode: ending?.kind === 'error' ? /^[\w-]{1,60}$/.exec(ending.error.code)?.[0] : undefined,
    endedBecause: ending?.kind === 'ended-by-us' ? ending.cause : undefined,
    asking: goal && askingOf(goal) && true,
    judged: record,
    objective: record?.objective,
    branch: record?.branch,
    unanswered: goal?.unanswered,
    account: [
      ...(goal && driver ? describeAccount({ defaults: driver.defaults, ...goal }, language) : []),
      ...(driver?.describe(keeper, language) ?? []),
    ],
    totals: journal.summary(),
    alertFailures: (await (ctx.get(ALERTS) as Alerts | undefined)?.failures()) ?? [],
    observer,
    unsupported: unsupportedFeatures(ctx),
  }
  return renderStatus(report, Date.now(), language)
}

function summaryOf(goal: Goal | undefined, { binding = 'missing', failure }: Sight = {}): GoalSummary {
  if (failure) return failure
  if (binding === 'ambiguous') return binding
  return goal ? { goalId: idsOf(goal).goalId, todos: goal.todos } : 'missing'
}

function describeAccount(goal: Goal, language: Language): string[] {
  const words = TERMS_WORDS[language]
  return [describeCheck(goal, words), ...describeSpend(goal, words), describeGoalsBudget(goal, words)]
}

type GoalSummary = { goalId: string; todos: TodoCounts | undefined } | 'missing' | 'ambiguous' | Failure

export interface Report {
  versions: Record<'plugin' | 'DSH' | 'Python' | 'LoopX', string | undefined>
  goal: GoalSummary
  /** The person's words, redacted. */
  objective?: string | undefined
  branch?: BranchView | undefined
  folderProblem: Failure | undefined
  status: Status
  /** What the goal is asking, redacted. */
  question?: string | undefined
  /** A question holds one todo. */
  asking?: boolean | undefined
  /** The provider's code for the last turn's failure. Never its message, which may hold a URL or a key. */
  errorCode: string | undefined
  /** Why we ended the last turn, if we did. */
  endedBecause?: string | undefined
  judged?: (Judged & Accounted) | undefined
  unanswered?: Unanswered[] | undefined
  /** Whole lines on the check, the spend and the budget. */
  account?: string[]
  totals: Totals
  alertFailures?: string[]
  unsupported?: Feature[]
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
    report.asking && status.reason !== 'needs_gate' && WORDS[language].asking,
    question && words.question(oneLine(question, MAX_QUESTION_CHARS)),
    status.quota && describeQuota(status.quota, now, language),
    status.failure && failureLine(status.failure, language),
    errorCode && words.failedWith(errorCode),
    words.ended[report.endedBecause ?? ''],
    nextLook(status, now, language),
    folderProblem && failureLine(folderProblem, language),
    describeGoal(goal, language),
    report.objective && WORDS[language].objective(oneLine(report.objective, MAX_TITLE_CHARS)),
    ...(report.branch && status.reason !== 'discarded' ? describeBranch(report.branch, language) : []),
    ...describeUnanswered(report.unanswered ?? [], language),
    ...(report.account ?? []),
    words.totals(totals.turns, totals.todosDone, totals.resumes, formatSpan(totals.waitedMs, language)),
    ...(report.alertFailures ?? []),
    observer,
    describeUnsupported(report.unsupported ?? [], language),
    words.versions(versionList.join(', ')),
  ]
    .filter(Boolean)
    .join('\n')
}

function headline({ status: { reason, cause }, judged }: Report, language: Language): string {
  if (reason !== 'done') return hintOfState({ reason, cause }, judged ?? {}, WORDS[language])
  return judged ? describeVerdict(judged, WORDS[language]) : WORDS[language].doneUnchecked
}

function describeGoal(goal: GoalSummary, language: Language): string {
  const words = STATUS_WORDS[language]
  if (typeof goal === 'string') return words[goal]
  if (!('goalId' in goal)) return words.unreadable(failureLine(goal, language))
  return goal.todos ? words.goal(goal.goalId, goal.todos) : words.goalWithoutPlan(goal.goalId)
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

const en = {
  question: (text: string) => `The question: ${text}`,
  quota: (spent: number, allowed: number, span: string) =>
    `Turns used: ${formatNumber(spent)} of ${formatNumber(allowed)} in ${span}.`,
  nextFree: (span: string) => ` The next one is free in ${span}.`,
  failedWith: (code: string) => `The last turn failed with ${code}.`,
  ended: {
    repeating: 'The last turn was ended because it kept repeating the same tool calls.',
    'too-many-steps': 'The last turn was ended at maxStepsPerTurn.',
    budget: 'The last turn was ended at the budget.',
  } as Record<string, string>,
  nextLook: (span: string, clock: string, attempt: number | undefined) =>
    `Looks again in ${span}, at ${clock}${attempt ? ` (attempt ${attempt})` : ''}.`,
  goal: (goalId: string, { done, total, dropped }: TodoCounts) =>
    `Goal: ${goalId}, ${formatNumber(done)} of ${counted(total, 'todo')} done${dropped ? `, ${formatNumber(dropped)} dropped` : ''}.`,
  goalWithoutPlan: (goalId: string) => `Goal: ${goalId}, with no todos yet.`,
  latestUnanswered: (count: number) => `${counted(count, 'request')} went unanswered. The latest:`,
  unanswered: (kind: 'approval' | 'question', time: string, text = '(see the conversation)') =>
    `Unanswered ${kind} at ${time}: ${text}`,
  missing: 'Goal: none is bound to this conversation.',
  ambiguous: 'Goal: several are bound to this conversation, so none runs or is shown.',
  unreadable: (failure: string) => `Goal: unknown. ${failure}`,
  totals: (turns: number, todosDone: number, resumes: number, waited: string) =>
    `Since your last message: automatic turns ${formatNumber(turns)}, todos done ${formatNumber(todosDone)}, resumes ${formatNumber(resumes)}, waited ${waited}.`,
  versions: (list: string) => `Versions: ${list}.`,
  unknown: 'unknown',
}

const STATUS_WORDS = translated(en, {
  question: (text) => `问题：${text}`,
  quota: (spent, allowed, span) => `${span}内的 ${formatNumber(allowed)} 轮配额已用 ${formatNumber(spent)} 轮。`,
  nextFree: (span) => `${span}后恢复一轮。`,
  failedWith: (code) => `上一轮失败，错误码 ${code}。`,
  ended: {
    repeating: '上一轮因反复调用相同的工具而被结束。',
    'too-many-steps': '上一轮因达到 maxStepsPerTurn 而被结束。',
    budget: '上一轮因预算用完而被结束。',
  },
  nextLook: (span, clock, attempt) => `${span}后（${clock}）再次查看${attempt ? `，这是第 ${attempt} 次尝试` : ''}。`,
  goal: (goalId, { done, total, dropped }) =>
    `目标：${goalId}，共 ${formatNumber(total)} 项待办，已完成 ${formatNumber(done)} 项${dropped ? `，已放弃 ${formatNumber(dropped)} 项` : ''}。`,
  goalWithoutPlan: (goalId) => `目标：${goalId}，尚无待办。`,
  latestUnanswered: (count) => `有 ${formatNumber(count)} 个请求无人回应。最近的是：`,
  unanswered: (kind, time, text = '（见对话）') =>
    `${time} 的${kind === 'approval' ? '审批' : '提问'}无人回应：${text}`,
  missing: '目标：此对话没有绑定目标。',
  ambiguous: '目标：此对话绑定了多个目标，因此都不会运行或显示。',
  unreadable: (failure) => `目标：未知。${failure}`,
  totals: (turns, todosDone, resumes, waited) =>
    `自你上一条消息以来：自动运行 ${formatNumber(turns)} 轮，完成待办 ${formatNumber(todosDone)} 项，恢复 ${formatNumber(resumes)} 次，等待 ${waited}。`,
  versions: (list) => `版本：${list}。`,
  unknown: '未知',
})
