// A deadline as people type it, on the clock of this machine.
// chrono-node would not do: it takes 晚上1点 for 13:00 and 晚上12点 for noon, and cannot read "until 7".

import { UNIT_MS } from '../../wire/format.ts'
import { type Limits, nextTimeOfDay, timeOfDay } from '../limits.ts'

const DAY_MINUTES = 24 * 60
/** Before this hour it is still the night before, for whoever has not slept. */
const DAWN = 5

const WEEKDAYS = ['sun|[周期拜][日天]', 'mon|一', 'tue|二', 'wed|三', 'thu|四', 'fri|五', 'sat|六']
const DAYS_AHEAD = ['today|tonight|this|今', 'tomorrow|明', '后天']
const DAY = String.raw`today|tonight|this|tomorrow|[今明][天日]?|后天|\d{4}-\d\d-\d\d|(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun|(?:周|星期|礼拜)[一二三四五六日天]`

/** The hours that can be named with each part of the day, and the hour that each then means. */
const PARTS: [spellings: string, hourOf: (hour: number) => number | false][] = [
  ['凌晨|a\\.?m\\.?', (hour) => hour <= 12 && hour % 12],
  ['morning|早[上晨]?|上午', (hour) => hour < 12 && hour],
  ['中午', (hour) => (hour >= 1 && hour <= 2 ? hour + 12 : hour >= 11 && hour <= 14 && hour)],
  ['afternoon|下午|傍晚|p\\.?m\\.?', (hour) => hour >= 1 && hour < 24 && (hour % 12) + 12],
  // 晚上5点 and "5 in the evening" are before dinner, while 夜里5点 is before dawn.
  ['evening|晚上?', (hour) => (hour === DAWN ? 17 : hourOfTheNight(hour))],
  ['(?:to)?night|夜[里间]?|半夜|深夜', hourOfTheNight],
]
const PART = 'morning|afternoon|evening|night|凌晨|早[上晨]?|上午|中午|下午|傍晚|晚上?|夜[里间]?|半夜|深夜'
const HOUR = String.raw`(?<hour>\d{1,2})(?<mark>[:.](?=\d\d)| ?[点时]钟?| o ?clock|oclock)?(?:(?<=[:.点时])(?<minute>[13]刻|\d\d?|半|整)分?)?`

export const DEADLINE = [
  '(?<until>until|till?|by|before|直?到|截[至止]到?)? ?',
  `(?:(?<day>${DAY}) ?)?(?:(?<part>${PART}) ?)?(?:at )?`,
  `(?:(?:12 ?)?(?<named>noon|midday|midnight|中午|午夜)|${HOUR}(?: ?(?<half>[ap]\\.?m\\.?))?)`,
  `(?: (?:in the |at )?(?<partAfter>morning|afternoon|evening|night))?(?: (?:on )?(?<dayAfter>${DAY})(?: (?<lastPart>morning|afternoon|evening|night))?)?`,
  '(?:为止|之?前)?',
].join('')

type DeadlineWords = Partial<Record<string, string>>

/** Several strings are the ways to read it, each as it could be typed. Without `typedAt` it is for every goal to come. */
export function readDeadline(words: DeadlineWords, typedAt: number | undefined): Limits | string[] | undefined {
  const day = words.day ?? words.dayAfter
  const part = words.part ?? words.partAfter ?? words.lastPart ?? /tonight/i.exec(day ?? '')?.[0]
  const minutes = minutesAfterMidnight(words, part)
  if (minutes === undefined || (words.day && words.dayAfter)) return undefined
  if (!(day || part || words.half || words.named)) return readDigits(words, minutes % DAY_MINUTES, typedAt)
  if (!day || (typedAt === undefined && daysAhead(day) >= 0)) return nextOf([minutes % DAY_MINUTES], typedAt)
  if (typedAt === undefined) return undefined
  const [at, other] = timesOn(day, minutes, typedAt)
  if (at === undefined) return undefined
  return other === undefined ? { time: { since: typedAt, at } } : [at, other].map(spelledOut)
}

/** A time with no word for the day or a part of it. "7:00" is on the 24-hour clock, but "7" is the next seven o'clock. */
function readDigits(
  { until, hour = '', mark = '', minute }: DeadlineWords,
  clock: number,
  typedAt: number | undefined,
): Limits | string[] | undefined {
  if (!until && mark === ':') return [`until ${hour}:${minute}`, `${hour}h${minute}min`]
  if (!until && !/点|clock/i.test(mark)) return undefined
  const isEitherHalf = !/[:.点时]/.test(mark) && /^(?:[1-9]|1[0-2])$/.test(hour)
  return nextOf(isEitherHalf ? [clock, (clock + DAY_MINUTES / 2) % DAY_MINUTES] : [clock], typedAt)
}

/** For the goals to come it is the first of `clocks`. */
function nextOf(clocks: [number, ...number[]], typedAt: number | undefined): Limits {
  if (typedAt === undefined) return { time: { since: 0, clock: clocks[0] } }
  return { time: { since: typedAt, at: Math.min(...clocks.map((clock) => nextTimeOfDay(clock, typedAt))) } }
}

function hourOfTheNight(hour: number): number {
  if (hour > 12) return hour
  return hour % 12 <= DAWN ? (hour % 12) + 24 : hour + 12
}

/** From 24 hours on, it is in the night that follows the day. */
function minutesAfterMidnight({ hour, minute = '0', named, half }: DeadlineWords, part?: string): number | undefined {
  if (named) return /midnight|午夜/i.test(named) ? DAY_MINUTES : DAY_MINUTES / 2
  const minutes = { 半: 30, 整: 0, '1刻': 15, '3刻': 45 }[minute] ?? Number(minute)
  const [typed, meant = typed] = [Number(hour), hourIn(part ?? half, Number(hour))]
  const disagrees = half && (typed > 12 || hourIn(half, typed) !== Number(meant) % 24)
  if (meant === false || disagrees || minutes > 59 || typed * 60 + minutes > DAY_MINUTES) return undefined
  return meant * 60 + minutes
}

function hourIn(part: string | undefined, hour: number): number | false | undefined {
  return PARTS.find(([spellings]) => new RegExp(`^(?:${spellings})$`, 'i').test(part ?? ''))?.[1](hour)
}

const placeIn = (spellings: string[], day: string): number =>
  spellings.findIndex((each) => new RegExp(each, 'i').test(day))
const daysAhead = (day: string): number => placeIn(DAYS_AHEAD, day)

/** Each time that it may mean. */
function timesOn(day: string, minutes: number, typedAt: number): number[] {
  const after = (days: number): number => timeOfDay(minutes, typedAt, days)
  const now = new Date(typedAt)
  const days = daysAhead(day)
  if (days >= 0) {
    const isLastNight = now.getHours() < DAWN && after(days - 1) > typedAt
    if (!isLastNight) return [after(days)]
    return days === 0 ? [after(-1)] : [after(days - 1), after(days)]
  }
  if (/\d/.test(day)) {
    const noon = new Date(`${day}T12:00`)
    // The 30th of February would be read as a day in March.
    return noon.getDate() === Number(day.slice(-2)) ? [timeOfDay(minutes, noon.getTime())] : []
  }
  const toWeekday = (placeIn(WEEKDAYS, day) - now.getDay() + 7) % 7
  return [after(toWeekday) > typedAt ? after(toWeekday) : after(toWeekday + 7)]
}

function spelledOut(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * UNIT_MS.minute)
  return `until ${local.toISOString().slice(0, 16).replace('T', ' ')}`
}
