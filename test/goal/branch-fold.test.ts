import { expect, test } from 'vitest'
import { fold } from '../../src/goal/fold.ts'
import { unborn } from '../../src/goal/goal.ts'

const time = { since: 0, spanMs: 7_200_000 }
const dollars = (amount) => ({ money: { amount, currency: 'usd' } })

test.for([
  ["a time keeps the profile's money", { keepsDefault: true, time }, dollars(2), { ...dollars(2), time }],
  ["money keeps the profile's time", dollars(5), { keepsDefault: true, time }, { ...dollars(5), time }],
  ['off stays off', {}, dollars(2), {}],
])('in a budget that was queued with no DSH running, %s', ([, typed, ofProfile, expected]) => {
  const events = [
    { type: 'budget', limits: typed },
    { type: 'born', goalId: 'g', project: '/p', folder: '/p', startedAt: 1 },
    { type: 'queued', access: {} },
    { type: 'defaults', budget: ofProfile, prices: {} },
    { type: 'defaults', budget: { tokens: 9 }, prices: {} },
  ].map((change) => ({ ...change, at: 1 }))
  expect(fold(unborn('s', 0), events).budget.limits).toEqual(expected)
})
