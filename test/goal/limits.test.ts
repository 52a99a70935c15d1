import { afterEach, expect, test, vi } from 'vitest'
import { deadlineOf } from '../../src/goal/limits.ts'
import { readBudget } from '../../src/goal/typed/budget.ts'
import { DefaultBudget } from '../../src/goal/typed/budget-setting.ts'
import { unquoted } from '../../src/goal/typed/terms.ts'

afterEach(() => vi.unstubAllEnvs())

/** As the setting reads it. */
const parseLimits = (typed) => readBudget(typed).limits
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
      '两百万',
      '二百万个 token',
      'two million tokens',
      '2M TOKENS',
    ],
  ],
  [{ tokens: 1500 }, ['1.5k', '1500 tokens']],
  [{ tokens: 15_000_000 }, ['一千五百万', '0.15亿']],
  [{ tokens: 25_000 }, ['两万五', '二万五千']],
  [{ tokens: 100_500_000 }, ['一亿零五十万']],
  [usd(5), ['五美元', 'five dollars', '“$5”。', '$5', '$ 5.00', '5$', '5 USD', '5 dollars', '5美元', '＄5']],
  [cny(30), ['三十块', '¥30', '￥30', '30元', '30 块钱', 'RMB 30']],
  [
    minutes(480),
    ['8 HOURS', '八个钟头', 'eight hours', '８Ｈ', '8h', '8 hours', 'for 8H', '8小时', '8个小时', '480min'],
  ],
  [minutes(30), ['半小时', '半个小时', 'half an hour', '三十分钟', '30 MIN']],
  [minutes(150), ['2 hours and 30 minutes', '2 hours, 30 minutes', '两个半小时', '2小时零30分钟', '2H30M']],
  [minutes(26 * 60), ['1 day 2 hours', '1d2h', '一天两小时']],
  [minutes(90), ['an hour and a half', '一个半小时', '一点五小时', '1h30m', '1h 30m', '1.5h', '1小时30分', '90 分钟']],
  [
    clock(7, 30),
    ['until 7:30', 'Until 07:30', 'until 7:30am', '到7:30', '到明早7点半', '到 7：30', '到七点半', '7:30 A.M.'],
  ],
  [clock(19), ['until 7pm', 'until 19:00', '到晚上7点']],
  [clock(0), ['until 12am', 'until 0:00']],
  [
    { tokens: 2e6, ...usd(5), ...minutes(480) },
    ['2M tokens $5 8h', '8h, $5 and 2M', '200万，$5、8小时', '$5 8h 2M tokens', '2000000和$5 or 8h'],
  ],
  [{ tokens: 2e7, ...minutes(480) }, ['8h 20M tokens', '8h 20M']],
])('%j is typed in many ways', ([limits, forms]) => {
  for (const typed of forms) expect(parseLimits(typed), typed).toEqual(limits)
})

test.for([
  '',
  '5',
  '30m',
  '$0',
  '-5k',
  '$5 ¥30',
  '8h until 7:30',
  'until',
  'until 7am PST',
  'until 7am 8am',
  'until tomorrow',
  'until Monday 9am',
  '到上午12点',
  '七八小时',
  '5十万',
  '2h 3h',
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
  expect(parseLimits(typed)).toBeUndefined()
})

test.for([
  ['5', ['$5', '¥5', '5h']],
  ['30m', ['30min', '30M tokens']],
  ['$5 30m', ['30min', '30M tokens']],
  ['8H 20M', ['8h 20min', '8h, 20M tokens']],
  ['1:30', ['until 1:30', '1h30min']],
])('%j is refused with its readings, each of which can be typed', ([typed, readings]) => {
  expect(readBudget(typed, 0)).toEqual({ readings })
  for (const reading of readings) expect(readBudget(reading, 0), reading).toHaveProperty('limits')
})

/** The 1st is a Wednesday. */
const at = (day, hour, minute = 0) => new Date(2031, 0, day, hour, minute).getTime()
const typedDeadline = (typed, now) => readBudget(typed, now).limits?.time.at

test.for(['UTC', 'Asia/Shanghai', 'America/St_Johns', 'Pacific/Kiritimati'])('deadlines in %s', (zone) => {
  vi.stubEnv('TZ', zone)
  const cases = [
    [
      at(1, 10),
      at(2, 15),
      ['到明天下午3点', '到明天下午三点', '明天15:00之前', 'until 3pm tomorrow', 'BY TOMORROW AT 3 PM'],
    ],
    [at(1, 10), at(2, 23), ['到明天晚上11点', '到明晚十一点', 'until tomorrow night at 11', 'until 11 tomorrow night']],
    [at(1, 10), at(2, 1), ['到晚上1点', '到今晚1点', '到明天凌晨1点', 'until 1am tonight', 'until tonight 1']],
    [at(1, 10), at(3, 1), ['到明天晚上1点', '到后天凌晨一点']],
    [at(1, 10), at(2, 0), ['到晚上12点', '到24点', 'until midnight', 'until midnight tonight', '到午夜']],
    [at(1, 10), at(1, 12), ['until noon', 'until 12 noon', 'until 12pm', 'until 12', '到中午', '到中午十二点']],
    [at(1, 10), at(1, 13, 15), ['到中午一点一刻', '到今天下午1:15', 'until 1:15 this afternoon']],
    [at(1, 10), at(1, 17), ['until 5', "until five o'clock", 'until 5 in the evening', '到晚上5点']],
    [at(1, 22), at(2, 7), ['until 7', '7am', '７ＡＭ', 'until 07', '明早七点', '到7点', '到早上7点整']],
    [at(1, 6), at(2, 7, 30), ['until tomorrow 7:30', 'until 7:30 tomorrow morning', 'until 2031-01-02 07:30']],
    [at(1, 22), at(6, 9, 5), ['until Monday 9:05', 'until 9:05am on mon', '到周一九点零五', '到星期一上午9点5分']],
    [at(1, 22), at(8, 9), ['until Wednesday 9am']],
    [at(2, 0, 30), at(2, 1), ['到今晚1点', '到晚上1点', 'until 1am tonight']],
    [at(2, 0, 30), at(2, 23), ['到今晚11点']],
    [at(1, 22), undefined, ['until 2031-02-30 7:00', 'until today 7am tomorrow', 'until 7pm in the morning']],
  ]
  for (const [now, deadline, forms] of cases)
    for (const typed of forms) expect(typedDeadline(typed, now), typed).toBe(deadline)

  // For whoever has not slept yet, tomorrow morning is today.
  const { readings } = readBudget('until tomorrow 7:30', at(2, 0, 30))
  expect(readings.map((reading) => typedDeadline(reading, at(2, 0, 30)))).toEqual([at(2, 7, 30), at(3, 7, 30)])
})

test('over a change of daylight saving, a time of day stays on the clock and a span keeps its length', () => {
  vi.stubEnv('TZ', 'America/New_York')
  const [spring, autumn] = ['2031-03-08T22:00-05:00', '2031-11-01T22:00-04:00'].map(Date.parse)
  const hoursUntil = (typed, now) => (deadlineOf(readBudget(typed, now).limits, now) - now) / 3_600_000
  expect(['until 7', '到明早7点', '9h'].map((typed) => [hoursUntil(typed, spring), hoursUntil(typed, autumn)])).toEqual(
    [
      [8, 10],
      [8, 10],
      [9, 9],
    ],
  )
})

test("a span counts from the goal's start if that is later, and so does a time of day in the setting, but not a typed one", () => {
  const deadline = (typed, typedAt, startedAt) => deadlineOf(readBudget(typed, typedAt).limits, startedAt)
  expect(deadline('8h', at(1, 22), at(1, 23))).toBe(at(2, 7))
  expect(deadline('8h', at(2, 1), at(1, 23))).toBe(at(2, 9))
  expect(deadline('until 23:00', at(1, 22, 50), at(1, 23, 5))).toBe(at(1, 23))
  expect(deadline('until 23:00', undefined, at(1, 23, 5))).toBe(at(2, 23))
  // As release 0.3.0 stored a typed one.
  expect(deadlineOf({ time: { since: at(1, 22), clock: 450 } }, at(1, 23))).toBe(at(2, 7, 30))
})

test('the budget setting takes what the command takes, and what YAML makes of it', () => {
  const setting = (budget) => DefaultBudget.safeParse(budget).data
  for (const unset of [undefined, null, '']) expect(setting(unset)).toEqual({ keepsDefault: true })
  for (const off of [false, 0, 'off', 'None', '关闭']) expect(setting(off)).toEqual({})
  expect([' $5 ', 2_000_000, '8h', 5, 'lots', true].map(setting)).toEqual([
    usd(5),
    { tokens: 2e6 },
    { ...minutes(480), keepsDefault: true },
    undefined,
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
