// What failed in a check's output, and why.
import { countTests } from './counts.ts'
import { readLine, splitLines, streamsOf } from './lines.ts'

export { failuresIn } from './excerpt.ts'

const FAILED_TEST = [
  /^(?:FAILED|ERROR) ([^\s(]\S*\.py(?:::.+?)?)(?: - .*)?$/, // pytest
  /^(?:FAIL|ERROR): (\S+ \([^)]*\))/, // unittest
  /^ {2}● (?!Console$|Test suite failed to run)(.+)$/, // jest
  /^ FAIL {2}(.+?)(?: \[ .+ \])?$/, // vitest
  /^ *✖ (.+) \([\d.]+ms\)$/, // node
  /^ *not ok \d+ (?:- )?(?!.* # (?:TODO|SKIP))(.+)$/, // TAP
  /^ *--- FAIL: (\S+)/, // go
  /^---- (.+) stdout ----$/, // cargo
]

/** The names of the tests that failed, or of the files that did not load, each once. */
export function failedTestsIn(output: string): string[] {
  const names = streamsOf(output).flatMap((lines) =>
    lines.flatMap((line) => FAILED_TEST.flatMap((pattern) => pattern.exec(line)?.[1] ?? [])),
  )
  return [...new Set(names)]
}

const COVERAGE_MISSED = /coverage.*(?:threshold|not reached|less than fail-under)/i
const NAME_GONE = /ImportError|ModuleNotFoundError|Cannot find module|is not a function|undefined: |cannot find /

export function causeOfFailures(output: string): 'other_results' | 'names_gone' | 'coverage' {
  const lines = splitLines(output).map((line) => readLine(line).text)
  const counts = countTests(output)
  if (counts?.failed === 0 && !counts.partial && lines.some((line) => COVERAGE_MISSED.test(line))) return 'coverage'
  const gone = lines.some((line) => NAME_GONE.test(line)) && !lines.some((line) => /AssertionError/.test(line))
  return gone ? 'names_gone' : 'other_results'
}
