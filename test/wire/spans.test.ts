import { expect, test } from 'vitest'
import { parseSpan, sumSpan } from '../../src/wire/spans.ts'

test.each([
  ['0s', 0],
  ['1 second', 1000],
  ['.5h', 1_800_000],
  ['1 Hour and 30 mins', 5_400_000],
  ['半个小时', 1_800_000],
  ['1时30分', 5_400_000],
  ['2天', 172_800_000],
])('%s is %i ms', (typed, ms) => {
  expect(parseSpan(typed)).toBe(ms)
})

test.each(['', '30', '-5 min', '30m 1h', '1h 1h', '1 week', 'an hour', '1h or so'])('"%s" is refused', (typed) => {
  expect(parseSpan(typed)).toBeUndefined()
})

test.each([
  ['half an hour', 1_800_000],
  ['one week, 2 days', 777_600_000],
  ['二十五秒', 25_000],
])('in prose, %s adds up to %i ms', (text, ms) => {
  expect(sumSpan(text)).toBe(ms)
})
