import { expect, test } from 'vitest'
import { isDiary, withoutCounter, withoutPlaces } from '../../src/wire/sameness.ts'

test.each([
  ['Attempt N: still blocked', 'draft', true, true],
  ['no luck, go N', 'out.txt', true, true],
  ['// idea N', 'src/a.ts', true, true],
  ['retries = N', 'state.py', false, true],
  ['第N次尝试', 'a.json', false, true],
  ['N', 'value', false, true],
  ['part N', 'draft', true, false],
  ['第N章', '书.md', true, false],
  ['export const fN = N', 'src/a.ts', true, false],
  ['rate = 0.N', 'rate', false, false],
])('%j in %s, appended %s: only a counter is %s', (line, path, isAppended, onlyCounts) => {
  const [first, second] = [1, 22].map((n) => withoutCounter(line.replaceAll('N', n), path, isAppended))
  expect(first === second).toBe(onlyCounts)
})

test('a diary is known by its name', () => {
  const diaries = ['NOTES.md', 'docs/progress.txt', 'agent.log', 'attempt-12.md', 'counter']
  const work = ['src/log.ts', 'catalog.md', 'CHANGELOG.md', 'progress-bar.md', 'status.py']
  expect([...diaries, ...work].filter(isDiary)).toEqual(diaries)
})

test('a failure is the same on another line, and another with other numbers in its message', () => {
  const output = (line, left) =>
    `a.c:${line}:3: error at 0x7f${line} in /tmp/run${line}/x (${line}.5s)\n${left} problems`
  expect(withoutPlaces(output(10, 3))).toBe(withoutPlaces(output(24, 3)))
  expect(withoutPlaces(output(10, 3))).not.toBe(withoutPlaces(output(10, 2)))
})
