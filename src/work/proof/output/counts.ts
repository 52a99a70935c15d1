// How many tests a check ran. `passed + failed` never holds what no fix could make pass, such as a file that did not load.
import type { TestCounts } from '../../../wire/report/verdict.ts'
import { streamsOf } from './lines.ts'

type Reader = (lines: readonly string[]) => Iterable<TestCounts>

const NONE: TestCounts = { passed: 0, failed: 0, skipped: 0 }
const NOT_LOADED: TestCounts = { ...NONE, partial: true }

/** The sum of every summary in the output. Undefined is unknown, never 0. */
export function countTests(output: string): TestCounts | undefined {
  const readers: Reader[] = [pytest, unittest, jest, vitest, node, mocha, go, cargo]
  const runs = streamsOf(output).flatMap((lines) => readers.flatMap((read) => [...read(lines)]))
  if (runs.length === 0) return undefined
  const sum = (key: 'passed' | 'failed' | 'skipped'): number =>
    runs.reduce((total, run) => total + Math.max(0, run[key]), 0)
  const counts = { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }
  return runs.some((run) => run.partial) ? { ...counts, partial: true } : counts
}

/** Reads "2 passed, 1 skipped", and gives the sum for the words asked. */
function tally(summary: string): (...words: string[]) => number {
  const entries = [...summary.matchAll(/\b(\d+) ([a-z]+)/g)]
  return (...words) =>
    entries.reduce((sum, [, count, word = '']) => sum + (words.includes(word) ? Number(count) : 0), 0)
}

const countOf = (lines: readonly string[], pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length

/** Each run's lines, up to and with its summary. */
function* runsEndingIn(lines: readonly string[], summary: RegExp): Generator<{ body: string[]; end: number }> {
  let start = 0
  for (const [end, line] of lines.entries()) {
    if (!summary.test(line)) continue
    yield { body: lines.slice(start, end + 1), end }
    start = end + 1
  }
}

const PYTEST_SUMMARY =
  /^(?:=+ )?(?:no tests ran|\d+ [a-z]+(?: [a-z]+)?(?:, \d+ [a-z]+(?: [a-z]+)?)*) in \d+\.\d+(?:s| seconds)\b/
const PYTEST_OUTCOME = /no tests ran|\d (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)\b/
const PYTEST_STOPPED = /^!+ (?:Interrupted|stopping after|KeyboardInterrupt|xdist|_pytest\.outcomes\.Exit)/
const PYTEST_PROGRESS = /^([.FEsxXu,-]+) +\[ *(\d+)%\]$/

function* pytest(all: readonly string[]): Generator<TestCounts> {
  const lines = withoutInnerSessions(all)
  let rest = 0
  for (const { body, end } of runsEndingIn(lines, PYTEST_SUMMARY)) {
    const summary = lines[end] ?? ''
    if (!PYTEST_OUTCOME.test(summary)) continue
    rest = end + 1
    const count = tally(summary)
    // A test whose teardown or subtests fail may count as passed, and each of those failures counts too.
    const [inSetup, inTeardown] = [countOf(body, /^_+ ERROR at setup of /), countOf(body, /^_+ ERROR at teardown of /)]
    const named = (pattern: RegExp): Set<string> => new Set(body.flatMap((line) => pattern.exec(line)?.[1] ?? []))
    const failedThemselves = named(/^FAILED (\S+)/)
    const inSubtests = [...named(/^SUBFAIL.*? (\S+::\S+)/)].filter((name) => !failedThemselves.has(name)).length
    const spoiled = Math.min(inTeardown + inSubtests, count('passed'))
    yield {
      passed: count('passed', 'xpassed') - spoiled,
      failed: count('failed') - countOf(body, /^SUBFAIL/) + inSetup + spoiled,
      skipped: count('skipped', 'xfailed'),
      partial: count('error', 'errors') > inSetup + inTeardown || countOf(body, PYTEST_STOPPED) > 0,
    }
  }
  yield* pytestWithoutSummary(lines.slice(rest))
}

/** A failed test of a pytest plugin shows the session that it ran, summary and all. */
function withoutInnerSessions(lines: readonly string[]): string[] {
  let inner = false
  return lines.filter((line, index) => {
    inner ||= /^=+ test session starts/.test(line) && /^-+ Captured stdout/.test(lines[index - 1] ?? '')
    const kept = !inner
    if (PYTEST_SUMMARY.test(line)) inner = false
    return kept
  })
}

/** With -qq there is only a letter for each test. */
function* pytestWithoutSummary(lines: readonly string[]): Generator<TestCounts> {
  const stopped = countOf(lines, PYTEST_STOPPED) + countOf(lines, /^ImportError while loading conftest/) > 0
  const rows = lines.map((line) => PYTEST_PROGRESS.exec(line) ?? (stopped ? /^([.FEsxX]+)$/.exec(line) : null))
  const progress = rows.filter((row) => row !== null)
  if (!stopped && progress.at(-1)?.[2] !== '100') return
  const letters = progress.map(([, row]) => row).join('')
  const count = (pattern: RegExp): number => letters.match(pattern)?.length ?? 0
  const failed = count(/F/g) + countOf(lines, /^_+ ERROR at setup of /)
  yield { passed: count(/[.X]/g), failed, skipped: count(/[sx]/g), partial: stopped }
}

function* unittest(lines: readonly string[]): Generator<TestCounts> {
  for (const { body, end } of runsEndingIn(lines, /^Ran \d+ tests? in \d/)) {
    const result = lines.slice(end + 1, end + 4).find((line) => /^(?:OK|FAILED|NO TESTS RAN)\b/.test(line))
    if (result === undefined) continue
    const count = (name: string): number => Number(new RegExp(`(?:\\(|, )${name}=(\\d+)`).exec(result)?.[1] ?? 0)
    // A test is listed once for each of its subtests that failed.
    const listed = body.flatMap((line) => /^(?:FAIL|ERROR): (\S+ \([^)]*\))/.exec(line)?.[1] ?? [])
    const names = [...new Set(listed)]
    const notLoaded = countOf(names, /\(unittest\.loader\._FailedTest/)
    const hooks = countOf(names, /^(?:setUp|tearDown)(?:Class|Module) /)
    const ran = Number(lines[end]?.split(' ')[1]) - notLoaded
    const faults = count('failures') + count('errors') + count('unexpected successes')
    const failed = Math.min(ran, faults - (listed.length - names.length) - notLoaded - hooks)
    const skipped = count('skipped') + count('expected failures')
    yield { passed: ran - failed - skipped, failed, skipped, partial: notLoaded + hooks > 0 }
  }
}

function* jest(lines: readonly string[]): Generator<TestCounts> {
  if (countOf(lines, /^No tests found(?:, exiting with code| related to files)/) > 0) yield NONE
  for (const { body, end } of runsEndingIn(lines, /^Tests: +(?:\d+ [a-z]+, )*\d+ total$/)) {
    const count = tally(lines[end] ?? '')
    const bailed = /^Test Suites: .*\d of \d+ total/.test(lines[end - 1] ?? '') && count('failed') > 0
    const partial = bailed || countOf(body, /^ +● Test suite failed to run/) > 0
    yield { passed: count('passed'), failed: count('failed'), skipped: count('skipped', 'todo'), partial }
  }
}

function* vitest(lines: readonly string[]): Generator<TestCounts> {
  if (countOf(lines, /^No test files found, exiting with code/) > 0) yield NONE
  for (const { body, end } of runsEndingIn(lines, /^ *Tests {2}(?:no tests|\d+ [a-z].*\(\d+\))$/)) {
    const count = tally(lines[end] ?? '')
    const unreached = (line = ''): boolean =>
      tally(line)('passed', 'failed', 'skipped', 'todo', 'expected') < Number(/\((\d+)\)$/.exec(line)?.[1] ?? 0)
    const partial = unreached(lines[end]) || unreached(lines[end - 1]) || countOf(body, /^⎯+ Failed Suites \d/) > 0
    yield { passed: count('passed'), failed: count('failed'), skipped: count('skipped', 'todo', 'expected'), partial }
  }
}

const NODE_RESULT = /^(?:(✔|✖) (.+) \([\d.]+ms\)|(ok|not ok) \d+ - (.+))$/
const NODE_TEST_FILE = /^(?:\/.*|[A-Z]:\\.*|\S+|tests?[/\\].*)\.[cm]?[jt]sx?$/

function* node(lines: readonly string[]): Generator<TestCounts> {
  if (countOf(lines, /^Could not find '.+'$/) > 0) yield NONE
  for (const { body } of runsEndingIn(lines, /^[ℹ#] duration_ms \d/)) {
    const summary = body.slice(-8).join('\n')
    const count = (name: string): number => Number(new RegExp(`^[ℹ#] ${name} (\\d+)$`, 'm').exec(summary)?.[1] ?? 0)
    if (!/^[ℹ#] pass \d/m.test(summary)) continue
    const files = filesCountedAsTests(body)
    yield {
      passed: count('pass') - files.passed,
      failed: count('fail') + count('cancelled') - files.failed,
      skipped: count('skipped') + count('todo'),
      partial: files.failed > 0,
    }
  }
}

/** Node reports a file that has no tests, or that did not load, as a test with the file's name. */
function filesCountedAsTests(lines: readonly string[]): { passed: number; failed: number } {
  const files = { passed: 0, failed: 0 }
  for (const [index, line] of lines.entries()) {
    const [, mark, title, tapMark, tapTitle] = NODE_RESULT.exec(line) ?? []
    const name = title ?? tapTitle ?? ''
    if (!NODE_TEST_FILE.test(name) || !/test|spec|[/\\]/i.test(name)) continue
    const previous = lines[index - 1] ?? ''
    const endsSuite = /^ +(?:[✔✖﹣] |1\.\.\d)/.test(previous)
    const isRepeat = previous.startsWith('test at ')
    if (!endsSuite && !isRepeat) files[mark === '✔' || tapMark === 'ok' ? 'passed' : 'failed'] += 1
  }
  return files
}

function* mocha(lines: readonly string[]): Generator<TestCounts> {
  if (countOf(lines, /^Error: No test files found/) > 0) yield NONE
  if (countOf(lines, /^ ?Exception during run:/) > 0) yield NOT_LOADED
  for (const { body, end } of runsEndingIn(lines, /^ *\d+ passing \(\d+\w+\)$/)) {
    const after = lines.slice(end + 1, end + 3).filter((line) => /^ *\d+ (?:pending|failing)$/.test(line))
    const count = tally([lines[end], ...after].join())
    const hooks = Math.min(count('failing'), countOf(body, /^ +\d+\) "(?:before|after) (?:all|each)" hook.*[^:]$/))
    yield { passed: count('passing'), failed: count('failing') - hooks, skipped: count('pending'), partial: hooks > 0 }
  }
}

function* go(lines: readonly string[]): Generator<TestCounts> {
  const packages = lines.filter((line) => /^(?:ok {2}|FAIL|\? {3})\t\S/.test(line))
  const notBuilt = countOf(packages, /\[(?:build|setup) failed\]$/)
  const empty = countOf(packages, /\[no test(?: files|s to run)\]$/)
  const verbose = countOf(lines, /^=== RUN /) > 0
  // Without -v, go does not name the tests that pass.
  if (!verbose && (packages.length === 0 || packages.length > notBuilt + empty)) return
  const count = (result: string): number => countOf(lines, new RegExp(`--- ${result}: \\S+ \\(\\d+\\.\\d+s\\)$`))
  const partial = notBuilt + countOf(lines, /^panic: /) > 0
  yield { passed: count('PASS'), failed: count('FAIL'), skipped: count('SKIP'), partial }
}

function* cargo(lines: readonly string[]): Generator<TestCounts> {
  if (countOf(lines, /^error: could not compile .*\((?:.* test|test ".*")\)/) > 0) yield NOT_LOADED
  // Cargo stops at the first target that fails, unless it ends by listing them.
  const partial = countOf(lines, /^error: test failed/) > 0 && countOf(lines, /^error: \d+ targets? failed/) === 0
  for (const line of lines.filter((each) => /^test result: (?:ok|FAILED)\. \d+ passed/.test(each))) {
    const count = tally(line)
    yield { passed: count('passed'), failed: count('failed'), skipped: count('ignored'), partial }
  }
}
