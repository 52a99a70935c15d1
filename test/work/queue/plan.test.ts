import { expect, test } from 'vitest'
import { fold } from '../../../src/goal/fold.ts'
import { inLine, unborn } from '../../../src/goal/goal.ts'
import { orderAfterMove } from '../../../src/goal/queued.ts'
import { QueueBudget } from '../../../src/goal/typed/budget-setting.ts'
import { planQueue } from '../../../src/work/queue/plan.ts'

const HOUR = 3_600_000
const NOW = 1000 * HOUR
let clock = 0

function queued(id, ...changes) {
  const born = { type: 'born', goalId: id, project: '/p', folder: '/p', startedAt: 1 }
  const events = [born, { type: 'queued', access: {} }, ...changes].map((change) => ({ at: ++clock, ...change }))
  return fold(unborn(id, 0), events)
}
const BEGUN = [
  { type: 'queue_stage', reason: 'preparing' },
  { type: 'began', start: { seq: 3, time: 1 } },
]
const inState = (id, reason) => queued(id, ...BEGUN, { type: 'state', reason })
const DONE = { type: 'ended', how: 'done', seq: 9 }
const spent = (hoursAgo, model, output) => ({
  type: 'spent',
  time: NOW - hoursAgo * HOUR,
  provider: 'p',
  model,
  tokens: { input: 0, cached: 0, output },
})

function plan(goals, { budget, language = 'en', asleep = [] } = {}) {
  const rates = (output) => ({ input: 0, output })
  const settings = {
    maxRunningGoals: 2,
    queueBudget: QueueBudget.parse(budget),
    prices: { priced: { usd: rates(1), cny: rates(1) } },
  }
  const planned = planQueue({ goals, isAttended: ({ id }) => !asleep.includes(id), language, now: NOW }, settings)
  return Object.fromEntries(Object.entries(planned).map(([name, list]) => [name, list.map(({ id }) => id).join(' ')]))
}

test.for([
  ['working', 'a'],
  ['retrying', 'a'],
  ['needs_gate', 'a b'],
  ['budget_limit', 'a b'],
  ['paused', 'a b'],
])('beside a goal that is %s, these start, oldest first: %s', ([reason, start]) => {
  const goals = [queued('a'), queued('b'), queued('c'), inState('first', reason)]
  expect(plan(goals.toReversed()).start).toBe(start)
})

test('a goal that nobody resumes, one whose set-up failed and one from a terminal take no place', () => {
  const failed = queued('failed', { type: 'queue_stage', reason: 'setup_failed' })
  const alone = fold(unborn('alone', 0), [{ type: 'queued', access: {}, isAlone: true, at: 0 }])
  expect(plan([alone, failed, inState('cut', 'working'), queued('a'), queued('b')], { asleep: ['cut'] }).start).toBe(
    'a b',
  )
})

test.for([
  ['$30 within the day', {}, [spent(23, 'priced', 20e6), spent(1, 'priced', 10e6)], true],
  ['the same, a part of it before', {}, [spent(25, 'priced', 20e6), spent(1, 'priced', 10e6)], false],
  ['¥209 on a Chinese page', { language: 'zh' }, [spent(1, 'priced', 209e6)], false],
  ['300M tokens with no price', {}, [spent(1, 'free', 300e6)], true],
  ['the same, under a budget in money', { budget: '$500' }, [spent(1, 'free', 300e6)], true],
  ['the budget in tokens', { budget: '2M tokens' }, [spent(1, 'free', 2e6)], true],
  ['anything, with no budget', { budget: 'off' }, [spent(1, 'priced', 900e6)], false],
])('after %s, whether the queue is held', ([, options, requests, isHeld]) => {
  const goals = [...requests.map((request, index) => queued(`old${index}`, ...BEGUN, request, DONE)), queued('a')]
  expect(plan(goals, options)).toEqual({ start: isHeld ? '' : 'a', heldByBudget: isHeld ? 'a' : '', toSumUp: '' })
})

test('a queue that has run dry is summed up once', () => {
  const first = [queued('a', ...BEGUN, DONE), inState('b', 'needs_gate')]
  expect(plan([...first, inState('c', 'working')]).toSumUp).toBe('')
  expect(plan(first).toSumUp).toBe('a b')
  const told = fold(first[0], [{ type: 'queue_news', news: { kind: 'dry', goals: [] }, at: ++clock }])
  expect(plan([told, first[1]]).toSumUp).toBe('')
  expect(plan([told, first[1], queued('d', ...BEGUN, DONE)]).toSumUp).toBe('d')
})

test.for([
  ['c', -1, 'a c b'],
  ['b', -1, 'b a c'],
  ['b', 1, 'a c b'],
  ['a', -1, 'a b c'],
])('moving %s by %d gives %s', ([id, by, expected]) => {
  const line = ['a', 'b', 'c'].map((each) => queued(each))
  const moved = line.map((goal) => {
    const order = goal.id === id ? orderAfterMove(line, goal, by) : undefined
    return order === undefined ? goal : fold(goal, [{ type: 'placed', order, at: 1 }])
  })
  expect(
    inLine(moved)
      .map((goal) => goal.id)
      .join(' '),
  ).toBe(expected)
})

test('a time is no budget for the queue', () => {
  expect(QueueBudget.safeParse('8h').success).toBe(false)
})
