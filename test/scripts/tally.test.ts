import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/cache.mjs'
import { describeFailures, describeTally, sum, tallyCheck, tallyPytest, tallyVitest } from '../../scripts/tally.mjs'

const PATH = join(ROOT, 'smoke', 'night.test.ts')
const ERROR = `Error: Never \x1b[31mdone\x1b[39m\nwhat DSH said\n    at waitFor (${ROOT}/wait.ts:9:1)\n    at ${PATH}:41:5`
const file = (status, ...tests) => ({
  name: PATH,
  status,
  message: 'Cannot find module',
  assertionResults: tests.map((status, index) => ({ status, fullName: `case ${index}`, failureMessages: [ERROR] })),
})
const report = (...testResults) => JSON.stringify({ testResults })

test('skipped tests are counted apart from passed ones', () => {
  const tally = tallyVitest(report(file('passed', 'passed', 'skipped', 'todo')), true)
  expect(describeTally(tally)).toBe('1 passed, 0 failed, 2 skipped')
})

test('cases that belong to the full run are named, apart from what the machine skips', () => {
  const slow = { status: 'skipped', meta: { isLeftOut: true } }
  const tally = tallyVitest(report(file('passed', 'passed', 'skipped'), { assertionResults: [slow, slow] }), true)
  expect(describeTally(sum([tally])).split('\n')).toEqual([
    expect.stringMatching(/^Not run: 2 .*test:full/),
    '1 passed, 0 failed, 1 skipped',
  ])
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

test("a failed test is named with its line and its error's first line, and so is a file that fails to load", () => {
  expect(describeFailures(tallyVitest(report(file('failed', 'passed', 'failed'), file('failed')), false))).toEqual([
    'FAILED smoke/night.test.ts:41 > case 1: Error: Never done',
    'FAILED smoke/night.test.ts > a hook or an import: Cannot find module',
  ])
})

test("pytest's failures are named too", () => {
  const xml = `<testsuite errors="0" failures="1" skipped="0" tests="2">
<testcase classname="test.python.test_a" name="test_ok" time="0.1" /><testcase classname="test.python.test_a" name="test_b[x]" time="0.1"><failure message="assert 2 &lt; 1&#10;more">def test_b():
test/python/test_a.py:7: AssertionError</failure></testcase>`
  expect(describeFailures(tallyPytest(xml, false))).toEqual([
    'FAILED test/python/test_a.py:7 > test_b[x]: assert 2 < 1',
  ])
})

test('the list of failures is bounded over all parts, and counts the rest', () => {
  const six = tallyVitest(report(file('failed', ...Array(6).fill('failed'))), false)
  expect(describeFailures(sum([six, tallyCheck(true), six])).slice(7)).toEqual([
    expect.stringContaining('case 1'),
    'and 4 more',
  ])
})
