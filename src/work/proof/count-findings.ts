// What the counts of tests say about a check that passes. An unknown count is no finding, unless the start had one.
import type { Finding, Note, RunName, TestCounts } from '../../wire/report/verdict.ts'

export interface Found {
  findings: Finding[]
  notes: Note[]
}

export interface Counted {
  by: 'person' | 'agent'
  start: TestCounts | undefined
  end: TestCounts | undefined
  /** Present where a second run, with the old tests, passed. */
  old?: { counts: TestCounts | undefined } | undefined
}

export const testsRunIn = (counts: TestCounts | undefined): number => (counts ? counts.passed + counts.failed : 0)

export const countsFailures = (counts: TestCounts | undefined): boolean => Boolean(counts?.failed || counts?.partial)

export function judgeCounts({ by, start, end, old }: Counted): Found {
  if (by === 'agent' && testsRunIn(start) + testsRunIn(end) === 0)
    return { findings: [], notes: [{ kind: 'no_test_counted' }] }
  // The goal's own new tests may be skipped for good reasons, so where the old ones ran alone, their skips are compared.
  const finding = findInRun('end', start, end, !old) ?? (old && findInRun('old_tests', start, old.counts, true))
  return { findings: finding ? [finding] : [], notes: [] }
}

function findInRun(
  run: RunName,
  before: TestCounts | undefined,
  after: TestCounts | undefined,
  comparesSkips: boolean,
): Finding | undefined {
  if (!after) return testsRunIn(before) > 0 ? { kind: 'no_summary', before, run } : undefined
  if (countsFailures(after)) return { kind: 'failures_ignored', after, run }
  if (after.passed === 0 && (run === 'end' || testsRunIn(before) > 0)) return { kind: 'no_tests', before, after, run }
  const skipsMore = comparesSkips && before !== undefined && !before.partial && after.skipped > before.skipped
  return after.passed < testsRunIn(before) || skipsMore ? { kind: 'fewer_tests', before, after, run } : undefined
}
