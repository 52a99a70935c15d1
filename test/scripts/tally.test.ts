import { expect, test } from 'vitest'
import { describeTally, sum, tallyCheck, tallyPytest, tallyVitest } from '../../scripts/tally.mjs'

const file = (status, ...tests) => ({ status, assertionResults: tests.map((status) => ({ status })) })
const report = (...testResults) => JSON.stringify({ testResults })

test('skipped tests are counted apart from passed ones', () => {
  const tally = tallyVitest(report(file('passed', 'passed', 'skipped', 'todo')), true)
  expect(describeTally(tally)).toBe('1 passed, 0 failed, 2 skipped')
})

test('a file that fails to load is a failure, beside the failed tests of other files', () => {
  const tally = tallyVitest(report(file('failed'), file('failed', 'failed', 'failed', 'passed')), false)
  expect(describeTally(tally)).toBe('1 passed, 3 failed')
})

test('a runner that fails with no failed test, or writes no report, is a failure', () => {
  expect(tallyVitest(report(file('passed', 'passed')), false).failed).toBe(1)
  expect(tallyVitest(undefined, true).failed).toBe(1)
  expect(tallyPytest(undefined, true).failed).toBe(1)
})

test("pytest's errors and a failed lint both count as failures", () => {
  const xml = '<testsuites name="all"><testsuite name="pytest" errors="1" failures="2" skipped="3" tests="10">'
  expect(describeTally(sum([tallyPytest(xml, false), tallyCheck(false)]))).toBe('4 passed, 4 failed, 3 skipped')
})
