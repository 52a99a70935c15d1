import { expect, test } from 'vitest'
import { counted, formatDate, formatExactSpan, formatSpan, parseSpan, sumSpan } from '../../src/wire/format.ts'
import { WORDS } from '../../src/wire/report/words.ts'

test.each([
  [0, '0 requests reported no usage.', '0 次请求未报告用量。'],
  [1, '1 request reported no usage.', '1 次请求未报告用量。'],
  [12, '12 requests reported no usage.', '12 次请求未报告用量。'],
])('a count of %i takes its own form', (count, english, chinese) => {
  expect([WORDS.en.unreported(count), WORDS.zh.unreported(count)]).toEqual([english, chinese])
})

test('a large count is grouped, and an odd plural is given', () => {
  expect(counted(1200, 'entry', 'entries')).toBe('1,200 entries')
})

test.each([
  [-5000, '0 sec', '0秒'],
  [0, '0 sec', '0秒'],
  [1000, '1 sec', '1秒'],
  [30_400, '30 sec', '30秒'],
  [90_000, '1 min 30 sec', '1分钟30秒'],
  [3_599_000, '1 hr', '1小时'],
  [7_510_000, '2 hr 5 min', '2小时5分钟'],
  [86_400_000, '1 day', '1天'],
  [180_000_000, '2 days 2 hr', '2天2小时'],
])('%i ms reads as %s and %s', (ms, english, chinese) => {
  expect([formatSpan(ms, 'en'), formatSpan(ms, 'zh')]).toEqual([english, chinese])
})

test.each([0, 1, 1500, 5_400_000, 90_061_001, 1234 * 86_400_000])('an exact span of %i ms is read back', (ms) => {
  expect([parseSpan(formatExactSpan(ms, 'en')), parseSpan(formatExactSpan(ms, 'zh'))]).toEqual([ms, ms])
})

test('a date is on a clock of 24 hours in both languages', () => {
  const time = new Date(2026, 2, 4, 0, 5, 9).getTime()
  expect([formatDate(time, 'en'), formatDate(time, 'zh')]).toEqual(['Mar 4, 00:05', '3月4日 00:05'])
  expect([formatDate(time, 'en', 'clock'), formatDate(time, 'zh', 'clockWithSeconds')]).toEqual(['00:05', '00:05:09'])
})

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
