// What came of the check on the files as the goal found them. The model, the commands and the page say the same.
import { counted, formatNumber } from '../format.ts'
import { type Language, translated } from '../language.ts'
import type { CheckResult } from './report.ts'

const en = {
  atStart: (outcome: string) => `At the start: ${outcome}.`,
  notFound: 'command not found',
  timedOut: 'the check ran out of time',
  noTests: 'the check finds no test',
  failing: (failed: number, total: number) =>
    `${formatNumber(failed)} of ${counted(total, 'test')} ${failed === 1 ? 'fails' : 'fail'}`,
  fails: (exitCode: number | null | undefined) => `the check fails${exitCode ? `, with exit code ${exitCode}` : ''}`,
  passes: (tests: number | undefined) => `the check already passes${tests ? `, with ${counted(tests, 'test')}` : ''}`,
}

const WORDS = translated(en, {
  atStart: (outcome) => `开始时：${outcome}。`,
  notFound: '找不到命令',
  timedOut: '验收命令超时',
  noTests: '验收命令没有找到测试',
  failing: (failed, total) => `${formatNumber(total)} 个测试中有 ${formatNumber(failed)} 个失败`,
  fails: (exitCode) => `验收未通过${exitCode ? `，退出码 ${exitCode}` : ''}`,
  passes: (tests) => `验收已能通过${tests ? `，共 ${formatNumber(tests)} 个测试` : ''}`,
})

export type StartResult = Pick<CheckResult, 'outcome' | 'exitCode' | 'timedOut' | 'notFound' | 'counts'>

export function describeStart(result: StartResult, language: Language): string {
  return WORDS[language].atStart(outcomeOf(result, WORDS[language]))
}

function outcomeOf({ outcome, exitCode, timedOut, notFound, counts }: StartResult, words: typeof en): string {
  if (notFound || exitCode === 127) return words.notFound
  if (timedOut) return words.timedOut
  const total = counts && counts.passed + counts.failed + counts.skipped
  if (total && counts.failed > 0) return words.failing(counts.failed, total)
  if (total === 0 && !counts?.partial) return words.noTests
  return outcome === 'passed' ? words.passes(counts?.passed) : words.fails(exitCode)
}
