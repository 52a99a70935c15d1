import { describe, expect, test } from 'vitest'
import { countTests } from '../../../../src/work/proof/output/counts.ts'
import { RUNNERS, recorded } from './recorded.ts'

const counts = (passed, failed, skipped, partial) => ({ passed, failed, skipped, partial })

describe.each(RUNNERS)('%s', (runner) => {
  const count = (name) => countTests(recorded(runner, name))

  test('counts what passed, failed and was skipped', () => {
    expect(count('passing')).toEqual(counts(2, 0, 0))
    expect(count('failing')).toMatchObject({ passed: 2, failed: 1, skipped: 1 })
    expect(count('skipped')).toEqual(counts(0, 0, 2))
    expect(count('none')).toMatchObject({ passed: 0, failed: 0, skipped: 0 })
  })

  test('a file that does not load is no test, and makes the count partial', () => {
    expect(count('importGone')).toEqual(counts(0, 0, 0, true))
    expect(count('syntaxError')).toEqual(counts(0, 0, 0, true))
  })
})

test.each([
  ['pytest', ['failing', 'quiet', 'quieter', 'verbose', 'xdist'], counts(2, 1, 1)],
  ['pytest', ['bail', 'quieterBail'], counts(1, 1, 0, true)],
  ['pytest', ['deselected'], counts(2, 0, 0)],
  ['pytest', ['allDeselected'], counts(0, 0, 0)],
  ['pytest', ['xfail'], counts(1, 0, 1)],
  ['pytest', ['subtests'], counts(1, 1, 1)],
  ['pytest', ['fixtures'], counts(1, 2, 0)],
  ['pytest', ['conftest'], counts(0, 0, 0, true)],
  ['pytest', ['exits'], undefined],
  ['unittest', ['verbose'], counts(2, 1, 1)],
  ['unittest', ['subtests'], counts(1, 1, 1)],
  ['unittest', ['hook'], counts(0, 0, 0, true)],
  ['jest', ['verbose'], counts(2, 1, 2)],
  ['jest', ['noFile'], counts(0, 0, 0)],
  ['jest', ['bail'], counts(1, 1, 0, true)],
  ['vitest', ['verbose'], counts(2, 1, 3)],
  ['vitest', ['noFile'], counts(0, 0, 0)],
  ['vitest', ['bail'], counts(1, 1, 1, true)],
  ...['node-spec', 'node-tap'].flatMap((runner) => [
    [runner, ['emptyFile'], counts(1, 0, 0)],
    [runner, ['todo'], counts(1, 0, 1)],
    [runner, ['suite'], counts(2, 1, 0)],
    [runner, ['noFile'], counts(0, 0, 0)],
  ]),
  ['mocha', ['dots'], counts(2, 1, 1)],
  ['mocha', ['noFile'], counts(0, 0, 0)],
  ['mocha', ['hook'], counts(0, 0, 0, true)],
  ['go', ['quietPassing', 'quietFailing', 'emptyMain'], undefined],
  ['go', ['noFile'], counts(0, 0, 0)],
  ['go', ['subtests'], counts(1, 2, 0)],
  ['cargo', ['failing'], counts(2, 1, 1, true)],
  ['cargo', ['quiet'], counts(2, 1, 1)],
  ['cargo', ['filtered'], counts(0, 0, 0)],
])('%s: %j', (runner, names, expected) => {
  for (const name of names) expect(countTests(recorded(runner, name)), name).toEqual(expected)
})

test('an output with no summary is unknown', () => {
  for (const output of ['', 'ok', '3 checks passed', 'built 4 files in 0.20s', 'Ran 3 tests in 1s']) {
    expect(countTests(output), output).toBeUndefined()
  }
})

test('summaries add up, with either line ending', () => {
  const output = [...RUNNERS, ...RUNNERS].map((runner) => recorded(runner, 'passing')).join('\n')
  expect(countTests(output)).toEqual(counts(36, 0, 0))
  expect(countTests(output.replaceAll('\n', '\r\n'))).toEqual(counts(36, 0, 0))
})

test.each(RUNNERS)('packages that run %s at once are read apart', (runner) => {
  const labels = ['packages/a test: ', '@my/b:test:unit: ', '[2] ']
  const lines = recorded(runner, 'failing').split('\n')
  const output = lines.flatMap((line) => labels.map((label) => label + line)).join('\n')
  expect(countTests(output)).toMatchObject({ passed: 6, failed: 3, skipped: 3 })
})

test("a session that a failed test printed is not pytest's own", () => {
  const inner = `----- Captured stdout call -----\n${recorded('pytest', 'passing')}\n`
  const output = recorded('pytest', 'failing').replace(/^=+ short test summary/m, (line) => inner + line)
  expect(countTests(output)).toEqual(counts(2, 1, 1))
})
