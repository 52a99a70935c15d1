// The meter on DSH's real loop.
import { expect, test } from 'vitest'
import { followUsage } from '../../../src/platform/host/loop/meter.ts'
import { bootLoop } from '../../turns/loop.ts'

async function heardAfter(reply) {
  const loop = await bootLoop({ respond: () => reply })
  const heard = []
  followUsage(loop.ctx, (_session, usage) => heard.push(usage))
  await loop.type('字'.repeat(4000))
  return { ...loop, heard }
}

test('a reported request counts once, as it was reported, with its place in the log', async () => {
  const { heard } = await heardAfter({ usage: { inputTokens: 7, outputTokens: 3 } })
  expect(heard).toEqual([
    expect.objectContaining({ tokens: { input: 7, cached: 0, output: 3 }, seq: expect.any(Number) }),
  ])
  expect(heard[0].estimated).toBeUndefined()
})

test.each([
  ['answers with no usage', undefined],
  ['fails as malformed', { failure: { code: 'MALFORMED_RESPONSE', message: 'Bad arguments.' } }],
])('a request that %s is estimated once, from its bytes', async (_how, reply) => {
  const { heard } = await heardAfter(reply)
  expect(heard).toEqual([expect.objectContaining({ model: 'scripted', estimated: true, seq: expect.any(Number) })])
  expect(Math.floor(heard[0].tokens.input / 1000)).toBe(3)
})

test('a request that is turned away is free, and a web search is not', async () => {
  const { heard, agent } = await heardAfter({ failure: { code: 'RATE_LIMIT', message: 'Slow down.' } })
  expect(heard).toEqual([])
  agent.session.append('web/deepseek-search-llm-request', { endpoint: '', body: { model: 'deepseek-v4-flash' } })
  expect(heard).toMatchObject([{ provider: 'deepseek-official', model: 'deepseek-v4-flash', estimated: true }])
})
