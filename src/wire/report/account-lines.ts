// What a report says of the check, the time, the spend and the changed lines. The page shows the same lines.

import {
  formatDate,
  formatExactSpan,
  formatMoney,
  formatNumber,
  formatSpan,
  formatTokens,
  roundSpan,
  shownCurrency,
} from '../format.ts'
import { isReason, TRAITS } from '../reasons/table.ts'
import { describeBudget } from './budget-words.ts'
import type { LineCounts, ReportedFile } from './files.ts'
import { describeCounts } from './finding-words.ts'
import type { Account, CheckResult, Report } from './report.ts'
import { describeStart } from './start-words.ts'
import type { RunName } from './verdict.ts'
import type { Words } from './words.ts'

const RUN_FIELDS = { start: 'start', end: 'result', old_tests: 'withOldTests' } as const

export function resultOfRun({ account }: Pick<Report, 'account'>, run: RunName): CheckResult | undefined {
  return account?.check?.[RUN_FIELDS[run]]
}

/** The agent's explanations then stand under it, and otherwise beside the findings. */
export const hasFailedCheck = (report: Report): boolean => resultOfRun(report, 'end')?.outcome === 'failed'

export const showsFailures = ({ outcome, counts }: CheckResult): boolean =>
  outcome === 'failed' || (counts?.failed ?? 0) > 0

/** What came of one run of the check, with its counts. Of those that were not made, only the last gets a line. */
export function describeRun(report: Report, run: RunName, words: Words): string | undefined {
  const result = resultOfRun(report, run)
  if (run === 'start') return result && describeStart(result, words.language)
  const outcome = run === 'end' ? describeLastRun(report, words) : result && describeOldTests(result, report, words)
  if (!result?.counts) return outcome
  return [outcome, words.testCounts(describeCounts(result.counts, words.language))].join(words.betweenSentences)
}

function describeOldTests(result: CheckResult, { findings }: Report, words: Words): string {
  if (result.timedOut) return words.withOldTests.timedOut
  if (result.outcome !== 'passed') return words.withOldTests.failed
  // An exit code of 0 does not show that they ran.
  const isProved = result.counts?.passed && !showsFailures(result) && !findings.some(({ run }) => run === 'old_tests')
  return isProved ? words.oldTestsPass : words.withOldTests.passed
}

function describeLastRun({ account, phase }: Report, words: Words): string {
  const result = account?.check?.result
  if (!result || result.outcome === 'unchecked') return phase === 'ended' ? words.checkNeverRan : words.checkPending
  const time = formatDate(result.time, words.language)
  if (result.outcome === 'passed') return words.checkPassed(time)
  return result.timedOut ? words.checkTimedOut(time) : words.checkFailed(time, result.exitCode)
}

export function describeTime(report: Report, words: Words): string[] {
  const { time, turnCount, outages, restarts } = report
  const { language } = words
  const lost = outages.reduce((sum, { from, to = time.countedUntil }) => sum + to - from, 0)
  const causes = new Set(outages.flatMap(({ cause }) => (cause ? words.causes[cause].label : [])))
  const failures =
    outages.length > 0
      ? words.outages(outages.length, formatSpan(lost, language), [...causes].join(words.comma))
      : words.noOutages
  // In a goal that was never held, the rest is the moment between the person's message and its first record.
  const [rest, wasHeld] = [Math.max(0, uncountedMs(report)), report.timeline.some(({ code }) => isHold(code))]
  // The whole is the sum of the parts as they are printed.
  const [worked, waited, held] = [
    roundSpan(time.workedMs + (wasHeld ? 0 : rest)),
    roundSpan(time.waitedMs),
    roundSpan(wasHeld ? rest : 0),
  ]
  const span = (ms: number): string => formatExactSpan(ms, language)
  return [
    words.time(span(worked + waited + held), span(worked), turnCount, span(waited), held > 0 ? span(held) : ''),
    [failures, words.restarts(restarts)].join(words.betweenSentences),
  ]
}

const ENDINGS = ['done', 'cancelled', 'replaced']

/** It was paused, could not go on without the person, or was done and later started again. */
function isHold(code: string): boolean {
  return (
    code === 'started' || (isReason(code) && !ENDINGS.includes(code) && ['needs', 'held'].includes(TRAITS[code].tone))
  )
}

/** What is left of the time from its start to its end. */
function uncountedMs({ startedAt, phase, timeline, time }: Report): number {
  const ending = phase === 'ended' ? timeline.findLast(({ code }) => ENDINGS.includes(code)) : undefined
  return startedAt && (ending?.time ?? time.countedUntil) - startedAt - time.workedMs - time.waitedMs
}

/** Empty where a model has no price. */
export function moneySpent({ spend, budget }: Pick<Account, 'spend' | 'budget'>, { language }: Words): string {
  const currency = shownCurrency(spend, budget, language)
  const amount = currency && spend[currency]
  return currency && amount !== undefined ? formatMoney(amount, currency) : ''
}

export function describeSpend(account: Account, words: Words): string[] {
  const { spend, usage, budget } = account
  const count = (tokens: number): string => formatTokens(tokens, words.language)
  const limits = describeBudget(budget, words.language)
  const detail = words.usage(count(usage.input), count(usage.cached), count(usage.output), usage.requests)
  return [
    [words.spent(count(spend.tokens), moneySpent(account, words)), detail].join(words.betweenSentences),
    ...(spend.unreported > 0 ? [words.unreported(spend.unreported)] : []),
    ...(limits ? [words.budget(limits)] : []),
  ]
}

export function totalLines(files: readonly Pick<ReportedFile, 'lines'>[]): LineCounts {
  const sum = (side: keyof LineCounts): number => files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0)
  return { added: sum('added'), removed: sum('removed') }
}

export const signedLines = ({ added, removed }: LineCounts): string =>
  `+${formatNumber(added)} -${formatNumber(removed)}`
