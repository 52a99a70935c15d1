// What failed in a check's output, and why.
import { countTests } from './counts.ts'
import { streamsOf } from './lines.ts'

export { failuresIn } from './excerpt.ts'

const FAILED_TEST = [
  /^(?:FAILED|ERROR|SUBFAILED\S*(?: \(.*\))?) ([^\s(]+\.py(?:::.+?)?)(?: - .*)?$/, // pytest
  /^(?:FAIL|ERROR): (\S+ \([^)]*\))/, // unittest
  /^ {2}● (?!Console$|Test suite failed to run)(.+)$/, // jest
  /^ FAIL {2}(.+?)(?: \[ .+ \])?$/, // vitest
  /^ *✖ (.+) \([\d.]+ms\)$/, // node
  /^ *not ok \d+ (?!.* # (?:TODO|SKIP))(?:- )?(.+)$/, // TAP
  /^ *--- FAIL: (\S+)/, // go
  /^---- (.+) stdout ----$/, // cargo
]

/** The names of the tests that failed, or of the files that did not load, each once. */
export function failedTestsIn(output: string): string[] {
  const names = streamsOf(output).flatMap((lines) =>
    lines.flatMap((line, index) => {
      if (line === '  ● Test suite failed to run') return /^FAIL +(\S+)/.exec(lines[index - 1] ?? '')?.[1] ?? []
      return mochaTitleAt(lines, index) ?? FAILED_TEST.flatMap((pattern) => pattern.exec(line)?.[1] ?? [])
    }),
  )
  return [...new Set(names)]
}

/** After a blank line, mocha gives a number, and then a line for each suite down to the test, which ends in a colon. */
function mochaTitleAt(lines: readonly string[], index: number): string | undefined {
  if (lines[index - 1] !== '' || !/^ {2}\d+\) /.test(lines[index] ?? '')) return undefined
  const parts = lines.slice(index, index + 10)
  const title = parts.slice(0, parts.findIndex((part) => part.endsWith(':')) + 1)
  if (title.length === 0 || !title.slice(1).every((part) => /^ {7}/.test(part))) return undefined
  return title
    .map((part) => part.trim())
    .join(' ')
    .replace(/^\d+\) |:$/g, '')
}

const COVERAGE_MISSED =
  /coverage.*(?:threshold.*not met|does not meet.*threshold|not reached|less than fail-under)|fail-under=.*not (?:met|reached)/i

/** Where the account of one failure starts. */
const HEADING =
  /^_+ [^_ ].* _+$|^(?:FAIL|ERROR): \S+ \(|^ {2}● (?!Console$)|^ FAIL {2}|^test at \S|^ *not ok \d+ (?!.* # (?:TODO|SKIP))|^ *--- FAIL: |^---- .+ stdout ----$/
/** A failure whose reason is told elsewhere: a file that did not load, or a suite with a failed test. */
const TOLD_ELSEWHERE = /^ +(?:error: )?'(?:test failed|\d+ subtests? failed)'$/
const REASON =
  /^E {3}|^[\s#]*(?:Exception during run: )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|^ +(?:expect\(|assert[.(]|error: |Cannot find module|ENOENT)|No such file or directory$/
const COMPILER_ERROR = /^\S+\.go:\d+:\d+: |^error(?:\[E\d+\])?: |\berror TS\d+: /
/** These only say that another error follows, or came before. */
const ECHO =
  /^ImportError: Failed to import test module|^error: (?:could not compile|aborting due|(?:doc)?test failed|\d+ targets? failed|script ")|too many errors$/

const NAME_GONE = [
  /\b(?:ModuleNotFound|FileNotFound|Name)Error\b|ImportError: (?:cannot import name|No module named)|fixture '.+' not found/,
  // A built-in value that lacks an attribute is a wrong value.
  /AttributeError: (?!'(?:NoneType|int|float|bool|str|bytes|list|tuple|dict|set)' ).*(?:has no|does not have the) attribute/,
  /Cannot find (?:module|package)|Failed to (?:resolve import|load url)|does not provide an export named|Named export .+ not found/,
  /is not (?:a function|a constructor|defined)'?$|ENOENT|No such file or directory|error TS(?:2304|2305|2307|2339|2551|2724)\b/,
  /: undefined: |undefined \(type .+ has no field or method|unknown field|is not in std|no required module provides|cannot find package/,
  /^error\[E0(?:405|412|422|425|432|433|531|560|583|599|603|609)\]/,
]
const isNameGone = (reason: string): boolean =>
  !/Assertion|^E +assert /.test(reason) && NAME_GONE.some((pattern) => pattern.test(reason))

/** For a run that failed. Where the output leaves a doubt, the answer is `other_results`. */
export function causeOfFailures(output: string): 'other_results' | 'names_gone' | 'coverage' {
  const streams = streamsOf(output)
  const counts = countTests(output)
  // This cause is no finding, so it needs a whole run with a count.
  const noTestFailed = counts?.passed && !counts.failed && !counts.partial && failedTestsIn(output).length === 0
  if (noTestFailed && streams.flat().some((line) => COVERAGE_MISSED.test(line))) return 'coverage'
  const reasons = streams.flatMap((lines) => reasonsIn(lines.filter((line) => !ECHO.test(line))))
  return reasons.length > 0 && reasons.every(isNameGone) ? 'names_gone' : 'other_results'
}

/** A line for each failure, which is empty where it gives no reason that we know. */
function reasonsIn(lines: readonly string[]): string[] {
  const starts = lines.flatMap((line, index) => (HEADING.test(line) || mochaTitleAt(lines, index) ? index : []))
  // Tests that failed in the same way may share one account.
  const accounts = starts
    .map((start, place) => lines.slice(start + 1, starts[place + 1]))
    .filter((each) => each.length > 0)
  const told = accounts.filter((account) => !account.some((line) => TOLD_ELSEWHERE.test(line)))
  const isReason = (line: string): boolean => REASON.test(line) && !TOLD_ELSEWHERE.test(line)
  const reasons = told.map((account) => account.find(isReason) ?? '')
  const others = told.length === 0 || told.length < accounts.length ? lines.filter(isReason) : []
  return [...reasons, ...others, ...lines.filter((line) => COMPILER_ERROR.test(line))]
}
