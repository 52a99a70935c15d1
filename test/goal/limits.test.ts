import { expect, test } from 'vitest'
import { deadlineOf, parseLimits } from '../../src/goal/limits.ts'
import { unquoted } from '../../src/goal/terms.ts'
import { DefaultBudget } from '../../src/work/limits/budget.ts'

const usd = (amount) => ({ money: { amount, currency: 'usd' } })
const cny = (amount) => ({ money: { amount, currency: 'cny' } })
const minutes = (count) => ({ time: { since: 0, spanMs: count * 60_000 } })
const clock = (hour, minute = 0) => ({ time: { since: 0, clock: hour * 60 + minute } })

test.for([
  [
    { tokens: 2e6 },
    [
      '2M tokens',
      '2m tokens',
      '2M',
      '200万',
      '200 万 token',
      '200万个token',
      '2,000,000',
      '2 million tokens',
      '２Ｍ　tokens',
      '"2000k"',
      '200w',
    ],
  ],
  [{ tokens: 1500 }, ['1.5k', '1500 tokens']],
  [usd(5), ['$5', '$ 5.00', '5$', '5 USD', '5 dollars', '5美元', '＄5']],
  [cny(30), ['¥30', '￥30', '30元', '30 块钱', 'RMB 30']],
  [minutes(480), ['8h', '8 hours', 'for 8H', '8小时', '8个小时', '480min']],
  [minutes(90), ['1h30m', '1h 30m', '1.5h', '1小时30分', '90 分钟']],
  [clock(7, 30), ['until 7:30', 'Until 07:30', 'until 7:30am', '到7:30', '到明早7点半', '到 7：30']],
  [clock(19), ['until 7pm', 'until 19:00', '到晚上7点']],
  [clock(0), ['until 12am', 'until 0:00']],
  [
    { tokens: 2e6, ...usd(5), ...minutes(480) },
    ['2M tokens $5 8h', '8h, $5 and 2M', '200万，$5、8小时', '$5 8h 2M tokens'],
  ],
  [{ tokens: 2e7, ...minutes(480) }, ['8h 20M tokens', '8h 20M']],
])('%j is typed in many ways', ([limits, forms]) => {
  for (const typed of forms) expect(parseLimits(typed, 0), typed).toEqual(limits)
})

test.for([
  '',
  '5',
  '30m',
  '$0',
  '-5k',
  '$5 ¥30',
  '8h until 7:30',
  'until 7',
  'until 25:00',
  'until 7:60',
  'until 13pm',
  '€5',
  '5万元',
  '$5k',
  '1,50$',
  '1e9',
  '$5 please',
  '2M tokens off',
  '999d',
  '8h'.repeat(200),
])('%j is not clear', (typed) => {
  expect(parseLimits(typed, 0)).toBeUndefined()
})

test("a time counts from when it was set, or from the goal's start if that is later", () => {
  const at = (day, hour, minute = 0) => new Date(2031, 0, day, hour, minute).getTime()
  expect(deadlineOf(parseLimits('8h', at(1, 22)), at(1, 23))).toBe(at(2, 7))
  expect(deadlineOf(parseLimits('8h', at(2, 1)), at(1, 23))).toBe(at(2, 9))
  expect(deadlineOf(parseLimits('until 7:30', at(1, 22)), at(1, 23))).toBe(at(2, 7, 30))
  expect(deadlineOf(parseLimits('until 7:30', 0), at(2, 1))).toBe(at(2, 7, 30))
})

test('the budget setting takes what the command takes, and what YAML makes of it', () => {
  const setting = (budget) => DefaultBudget.safeParse(budget).data
  expect([undefined, null, false, 'off', ' $5 ', 2_000_000, 5, 'lots'].map(setting)).toEqual([
    {},
    {},
    {},
    {},
    usd(5),
    { tokens: 2e6 },
    undefined,
    undefined,
  ])
})

test.for([
  ['`npm test`', 'npm test'],
  ['"npm test"', 'npm test'],
  ['“npm\u00a0test”', 'npm test'],
  ['```npm test```', 'npm test'],
  ['`pytest -k "a b"`', 'pytest -k "a b"'],
  [`"pytest -k 'a b'"`, "pytest -k 'a b'"],
  ['"./my test" && echo "ok"', '"./my test" && echo "ok"'],
  ['a\r\nb', 'a\nb'],
])('the check %j runs as %j', ([typed, command]) => {
  expect(unquoted(typed)).toBe(command)
})
