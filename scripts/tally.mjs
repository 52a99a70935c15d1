// Turns the reports of the test runners into one honest count.

const count = (passed, failed, skipped) => ({ passed, failed, skipped })

/** A check with no tests of its own, such as a linter, counts as one. */
export const tallyCheck = (ok) => count(ok ? 1 : 0, ok ? 0 : 1, 0)

/** A runner that fails without naming a failed test (a crash, an unhandled error) still counts as a failure. */
const withExit = (tally, ok) => ({ ...tally, failed: Math.max(tally.failed, ok ? 0 : 1) })

/** `report` is the text from vitest's JSON reporter, or undefined if it wrote none. */
export function tallyVitest(report, ok) {
  if (report === undefined) return tallyCheck(false)
  const tally = count(0, 0, 0)
  for (const file of JSON.parse(report).testResults) {
    const having = (status) => file.assertionResults.filter((test) => test.status === status).length
    tally.passed += having('passed')
    tally.skipped += file.assertionResults.length - having('passed') - having('failed')
    // A file whose import or hook fails has no failed test in it.
    tally.failed += Math.max(having('failed'), file.status === 'failed' ? 1 : 0)
  }
  return withExit(tally, ok)
}

/** `report` is the text of pytest's JUnit file, or undefined if it wrote none. */
export function tallyPytest(report, ok) {
  const suite = /<testsuite [^>]*>/.exec(report ?? '')?.[0]
  if (suite === undefined) return tallyCheck(false)
  const number = (name) => Number(new RegExp(` ${name}="(\\d+)"`).exec(suite)[1])
  const failed = number('failures') + number('errors')
  return withExit(count(number('tests') - failed - number('skipped'), failed, number('skipped')), ok)
}

export function sum(tallies) {
  const total = (key) => tallies.reduce((n, tally) => n + tally[key], 0)
  return count(total('passed'), total('failed'), total('skipped'))
}

export function describeTally({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`
}
