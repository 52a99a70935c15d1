import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { causeOfFailures, failedTestsIn, failuresIn } from '../../../../src/work/proof/output/failures.ts'
import { RUNNERS, recorded } from './recorded.ts'

/** For each runner, a line of a test that passes, and what its failure says. */
const LINES = {
  pytest: ['test_errors.py::test_FAIL_on_Error[N] PASSED [ 50%]', 'assert 2 == 3'],
  unittest: ['test_error_N (test_fail.T.test_error_N) ... ok', 'AssertionError'],
  jest: ['  ✓ TypeError: FAILED with error N (1 ms)', 'Expected value to be equal to'],
  vitest: [' ✓ test/error.test.js > FAIL with AssertionError N 1ms', 'AssertionError: 2 == 3'],
  'node-spec': ['✔ Error: FAIL N (0.3ms)', '2 == 3'],
  'node-tap': ['ok N - not ok: FAILED with an error', '2 == 3'],
  mocha: ['  ✔ panicked at error N', '2 == 3'],
  go: ['--- PASS: TestError/FAIL_N (0.00s)', 'got 2, want 3'],
  cargo: ['test error::FAILED_N ... ok', 'left: 2'],
}
const many = (line) => Array.from({ length: 3000 }, (_, index) => line.replace('N', index)).join('\n')
const buried = (text, line) => `${many(line)}\n${text}\n${many(line)}\nthe last line\n`

describe('the failures that are shown', () => {
  test.each(RUNNERS)('hold the one of %s among 6,000 lines, and the end', (runner) => {
    const [passing, reason] = LINES[runner]
    const shown = failuresIn(buried(recorded(runner, 'failing'), passing), 2000)
    for (const part of ['fail_1', reason, 'lines left out …]', 'the last line']) expect(shown).toContain(part)
  })

  test.each([
    ["src/a.ts(3,1): error TS2322: Type 'string' is not assignable", 'checked src/error-N.ts'],
    ['a.c:3:1: error: expected a semicolon', 'cc -Werror -c fail_N.c'],
    ['make: *** [Makefile:2: all] Error 1', 'built N with 0 errors'],
    ['FAIL: the sum is 3', 'ok: handles error N'],
    ['check.sh: line 4: jq: command not found', 'ERROR retrying request N'],
    ['case 17 failed: got 3', 'checking error case N'],
    ['mismatch in row 17', 'row N has no errors'],
  ])("hold another tool's: %s", (failure, other) => {
    expect(failuresIn(buried(failure, other), 1000)).toContain(failure)
  })

  test('hold the failure among passing tests whose names all differ', () => {
    const word = (index) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])
    const lines = Array.from({ length: 6000 }, (_, index) => `checking the error of ${word(index)}`)
    lines[3000] = 'sum failed: expected 2, got 3'
    expect(failuresIn(lines.join('\n'), 1000)).toContain(lines[3000])
  })

  test('explain the first of many', () => {
    const shown = failuresIn(many('--- FAIL: TestN (0.00s)\n    a_test.go:1: the reason'), 1000)
    expect(shown).toMatch(/^--- FAIL: Test0 .*\n.*the reason/)
  })

  test('are a short output whole, and the end of one with no failure', () => {
    expect(failuresIn('a\n\nb\n', 10)).toBe('a\n\nb\n')
    expect(failuresIn(many('line N'), 200)).toMatch(/^\[… 29\d\d lines left out …\]\n(line \d+\n)+line 2999$/)
    expect(failuresIn(`${'x'.repeat(5000)}end`, 200)).toMatch(/^…x{196}end$/)
  })

  test('never exceed the limit', () => {
    const line = fc.oneof(fc.constantFrom('', 'FAIL a', 'error', '😀'.repeat(200)), fc.string())
    fc.assert(
      fc.property(fc.array(line, { size: 'medium' }), fc.nat(1000), (lines, limit) => {
        expect(failuresIn(lines.join('\n'), limit).length).toBeLessThanOrEqual(limit)
      }),
    )
  })
})

describe.each(RUNNERS)('%s', (runner) => {
  const cause = (name) => causeOfFailures(recorded(runner, name))

  test('names the test that failed, once', () => {
    expect(failedTestsIn(recorded(runner, 'failing'))).toEqual([expect.stringContaining('fail_1')])
    expect(failedTestsIn(recorded(runner, 'passing'))).toEqual([])
  })

  test('tells names that are gone from other results', () => {
    expect(['gone', 'importGone'].map(cause)).toEqual(['names_gone', 'names_gone'])
    const both = ['go', 'cargo'].includes(runner) ? 'otherType' : 'goneAndCrash'
    for (const name of ['failing', 'syntaxError', both]) expect(cause(name), name).toBe('other_results')
    expect(causeOfFailures(`${recorded(runner, 'importGone')}\n${recorded(runner, 'failing')}`)).toBe('other_results')
  })
})

test.each([
  ...RUNNERS.filter((runner) => !['go', 'cargo'].includes(runner)).map((runner) => [runner, 'coverage', 'coverage']),
  ['pytest', 'coverageAndFailure', 'other_results'],
  ['pytest', 'fixtureGone', 'names_gone'],
  ['pytest', 'conftest', 'names_gone'],
  ['pytest', 'goneNoTraceback', 'other_results'],
  ['jest', 'expectation', 'other_results'],
  ['vitest', 'twoGone', 'names_gone'],
  ['node-tap', 'suiteGone', 'names_gone'],
])('the cause for %s with %s is %s', (runner, name, cause) => {
  expect(causeOfFailures(recorded(runner, name))).toBe(cause)
})

test('words about coverage are not enough where the run was cut short, or no test passed', () => {
  const words = 'ERROR: Coverage for lines (50%) does not meet global threshold (100%)'
  for (const name of ['exits', 'importGone', 'none']) {
    expect(causeOfFailures(`${words}\n${recorded('pytest', name)}`), name).not.toBe('coverage')
  }
})

test('passing tests are no part of a failure', () => {
  const passing = Array(500).fill('  ✓ it works')
  const output = [...passing, '  × it rounds', 'expected 1', ...passing, ...Array(12).fill('Summary')].join('\n')
  expect(failuresIn(output, 2000)).toMatch(/^\[… 500 lines left out …\]\n {2}× it rounds\nexpected 1\n\[… 500 /)
})
