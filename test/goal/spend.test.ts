import { expect, test } from 'vitest'
import { defaultLimitIn } from '../../src/goal/limits.ts'
import { addUp, budgetObjection, hasPrice, reachedLimits, withRequest } from '../../src/goal/spend.ts'
import { UsageFold } from '../../src/platform/host/loop/requests.ts'

const spendOf = (requests, prices) => addUp(requests.reduce(withRequest, {}), prices)
const costOf = (request, tokens, currency, prices) => spendOf([{ ...request, tokens }], prices).money[currency].amount

const flash = { provider: 'deepseek-official', model: 'deepseek-flash' }
const gateway = { provider: 'gateway', model: 'deepseek-flash' }
const million = { input: 1e6, cached: 1e6, output: 1e6 }
const PEAK = Date.parse('2031-01-06T02:00Z')

test("DeepSeek's own API costs half off-peak and at weekends, and a gateway has no price until it is given one", () => {
  const costs = ['2031-01-06T02:00Z', '2031-01-06T04:00Z', '2031-01-05T02:00Z'].map((time) =>
    costOf({ ...flash, time: Date.parse(time) }, million, 'cny', {}),
  )
  expect(costs).toEqual([10.04, 5.02, 5.02])
  const own = { 'gateway/deepseek-flash': { usd: { input: 1, output: 2 } } }
  expect([
    hasPrice(gateway, 'usd', {}),
    hasPrice(gateway, 'cny', own),
    costOf({ ...gateway, time: 0 }, million, 'usd', own),
  ]).toEqual([false, false, 4])
})

const request = (route, tokens) => ({ ...route, time: PEAK, tokens })
const small = { input: 10, cached: 80, output: 10 }

const byDefault = defaultLimitIn('en')
const output = (count) => ({ input: 0, cached: 0, output: count })

test.for([
  ['under the limit', [request(flash, small)], { tokens: 101 }, undefined],
  ['at the limit', [request(flash, small)], { tokens: 100 }, 'budget_limit'],
  [
    'with a silent request, which counts as the largest',
    [request(flash, small), request(flash)],
    { tokens: 200 },
    'budget_limit',
  ],
  ['with a provider that never reports', [request(gateway)], { tokens: 1e9 }, 'budget_unknown'],
  ['with that provider and a time budget', [request(gateway)], { time: { since: 0, spanMs: 2000 } }, undefined],
  ['past the deadline', [], { time: { since: 0, spanMs: 1000 } }, 'budget_limit'],
  ['over the money', [request(flash, million)], { money: { amount: 1.5, currency: 'usd' } }, 'budget_limit'],
  ['under the money', [request(flash, million)], { money: { amount: 1.6, currency: 'usd' } }, undefined],
  [
    'with money and a model with no price',
    [request(gateway, small)],
    { money: { amount: 9, currency: 'usd' } },
    'budget_unknown',
  ],
  [
    'with an estimate, which counts as it is',
    [request(flash, small), { ...request(flash, output(1)), estimated: true }],
    { tokens: 102 },
    undefined,
  ],
  ['by default, with a provider that never reports', [request(gateway)], { byDefault }, undefined],
  [
    'by default, just under both halves, with many cheap tokens',
    [request(flash, { input: 0, cached: 1.6e9, output: 0 }), request(gateway, output(99e6))],
    { byDefault },
    undefined,
  ],
  [
    "by default, over the money with Flash's old name",
    [request({ ...flash, model: 'deepseek-v4-flash-vision-exp' }, output(9e6))],
    { byDefault },
    'budget_limit',
  ],
  ['by default, at the tokens', [request(flash, small), request(gateway, output(1e8))], { byDefault }, 'budget_limit'],
  ['with no budget', [request(gateway)], {}, undefined],
])('%s', ([, requests, limits, objection]) => {
  expect(budgetObjection(spendOf(requests, {}), limits, 0, 1000)).toBe(objection)
})

test('each limit that is reached is named, with a raise that leaves room', () => {
  const budget = { tokens: 1e6, money: { amount: 20, currency: 'usd' }, time: { since: 0, at: 500 } }
  expect(reachedLimits(spendOf([request(flash, output(3.9e6))], {}), budget, 0, 1000)).toEqual([
    { kind: 'tokens', limit: 1e6, raiseTo: 5e6 },
    { kind: 'deadline', limit: 500 },
  ])
})

test('each request of a log counts once: answered, failed, or for a compaction', () => {
  const usage = (inputTokens) => ({ inputTokens, cacheReadTokens: 900, cacheWriteTokens: 1, outputTokens: 5 })
  const chunk = (input) => ({ chunk: { type: 'usage', usage: usage(input) } })
  const log = [
    ['request/context', flash],
    ['assistant/chunk', chunk(10)],
    ['llm/retry', {}],
    ['assistant/chunk', chunk(20)],
    ['assistant/message', { message: { source: flash }, usage: usage(20) }],
    ['step/end', {}],
    ['assistant/attempt', { stream: [{ type: 'text-chunks' }, chunk(30)] }],
    ['assistant/attempt', { stream: [] }],
    ['compaction/summary', { ...gateway, usage: usage(40) }],
    ['assistant/message', { message: { source: gateway }, usage: { inputTokens: 0, outputTokens: 0 } }],
  ]
  const fold = new UsageFold()
  const requests = log.flatMap(([type, data]) => fold.add({ type, time: 0, data }) ?? [])
  expect(requests.map(({ provider, tokens }) => [provider, tokens?.input])).toEqual([
    [flash.provider, 11],
    [flash.provider, 21],
    [flash.provider, 31],
    ['gateway', 41],
    ['gateway', undefined],
  ])
})
