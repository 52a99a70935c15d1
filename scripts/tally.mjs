// Turns the reports of the test runners into one honest count, and names what failed.
import { relative } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { ROOT } from './cache.mjs'

/** CI keeps about 20 lines of output, and half of those are the list of parts. */
const MAX_FAILURES_SHOWN = 8
const MAX_ERROR_CHARS = 300

/**
 * Each of `failures` has the `place` in its test file, the test's `name`, and the whole `error`.
 * `leftOut` counts the cases that belong to the full run.
 */
const count = (passed, failed, skipped, failures = [], leftOut = 0) => ({ passed, failed, skipped, failures, leftOut })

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
    const leftOut = file.assertionResults.filter(({ meta }) => meta?.isLeftOut).length
    tally.leftOut += leftOut
    tally.skipped += file.assertionResults.length - having('passed') - having('failed') - leftOut
    tally.failures.push(...vitestFailures(file))
  }
  return withExit({ ...tally, failed: tally.failures.length }, ok)
}

function vitestFailures({ name: path, status, message, assertionResults }) {
  function failure(name, error) {
    // The innermost frame in the test file: the error itself is often thrown by the harness.
    const line = /^\d+/.exec(error.split(`${path}:`)[1] ?? '')
    return { place: `${relative(ROOT, path)}${line ? `:${line[0]}` : ''}`, name, error }
  }
  const failed = assertionResults.filter((test) => test.status === 'failed')
  // A file whose import or hook fails has no failed test in it.
  if (failed.length === 0 && status === 'failed') return [failure('a hook or an import', message || 'see above')]
  return failed.map(({ fullName, failureMessages }) => failure(fullName, failureMessages.join('\n')))
}

/** `report` is the text of pytest's JUnit file, or undefined if it wrote none. */
export function tallyPytest(report, ok) {
  const suite = /<testsuite [^>]*>/.exec(report ?? '')?.[0]
  if (suite === undefined) return tallyCheck(false)
  const number = (name) => Number(new RegExp(` ${name}="(\\d+)"`).exec(suite)[1])
  const failed = number('failures') + number('errors')
  const passed = number('tests') - failed - number('skipped')
  return withExit(count(passed, failed, number('skipped'), pytestFailures(report)), ok)
}

const FAILED_CASE =
  /<testcase classname="([^"]*)" name="([^"]*)"[^>]*><(?:failure|error) message="([^"]*)"[^>]*>([^<]*)/g
const XML_ESCAPES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&', '&#10;': '\n' }
const unescapeXml = (text) => text.replace(/&[#\w]+;/g, (escaped) => XML_ESCAPES[escaped] ?? escaped)

function pytestFailures(report) {
  return [...report.matchAll(FAILED_CASE)].map(([, module, name, message, traceback]) => ({
    place: /^test\S+\.py:\d+/m.exec(traceback)?.[0] ?? module,
    name: unescapeXml(name),
    error: unescapeXml(message),
  }))
}

export function sum(tallies) {
  const total = (key) => tallies.reduce((n, tally) => n + tally[key], 0)
  const failures = tallies.flatMap((tally) => tally.failures)
  return count(total('passed'), total('failed'), total('skipped'), failures, total('leftOut'))
}

/** One line for each of the first failures. */
export function describeFailures({ failures }) {
  const lines = failures.slice(0, MAX_FAILURES_SHOWN).map(({ place, name, error }) => {
    const [firstLine] = stripVTControlCharacters(error).trim().split('\n')
    return `FAILED ${place} > ${name}: ${firstLine.slice(0, MAX_ERROR_CHARS)}`
  })
  return failures.length > lines.length ? [...lines, `and ${failures.length - lines.length} more`] : lines
}

export function describeTally({ passed, failed, skipped, leftOut }) {
  const rest = leftOut > 0 ? `Not run: ${leftOut} slow or repeated cases, which are in npm run test:full.\n` : ''
  return `${rest}${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`
}
