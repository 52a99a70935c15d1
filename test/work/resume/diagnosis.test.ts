import { describe, expect, test } from 'vitest'
import { diagnose } from '../../../src/work/resume/diagnosis/index.ts'
import { SIGNS } from '../../../src/work/resume/diagnosis/table.ts'

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const NOW = Date.parse('2030-03-10T12:00:00Z')

const direct = (status, message, code = `HTTP_${status}`) => ({ code, status, message })
const gateway = (status, body, code = 'PI_AI_ERROR') => ({ code, message: `${status}: ${JSON.stringify(body)}` })
const bare = (message, code = '') => ({ code, message })
const causeOf = (error, patterns = []) => diagnose(error, patterns, NOW).cause
const cases = (title, rows) =>
  describe(title, () => test.each(rows)('%j is %s', (error, cause) => expect(causeOf(error)).toBe(cause)))

cases('the status comes first', [
  [direct(401, 'upstream busy, insufficient balance'), 'credentials'],
  [gateway(401, { code: 'insufficient_user_quota' }), 'credentials'],
  [bare('', 'HTTP_402'), 'balance'],
  [direct(408, ''), 'network'],
  [direct(429, 'slow down', 'RATE_LIMIT'), 'rate_limit'],
  [direct(500, 'invalid_request_error', 'INVALID_REQUEST'), 'overload'],
  [direct(400, 'timeout 429', 'INVALID_REQUEST'), 'unknown'],
  [gateway(400, { message: 'timeout 429' }, 'RATE_LIMIT'), 'unknown'],
  [gateway(429, { message: 'Too many tokens.' }, 'CONTEXT_WINDOW_EXCEEDED'), 'rate_limit'],
  [gateway(502, { message: 'Invalid API key upstream.', code: 'invalid_api_key' }, 'AUTH'), 'overload'],
  [direct(503, 'The request was blocked: moderation is down.'), 'overload'],
  [direct(500, 'context deadline exceeded'), 'overload'],
  [direct(404, 'No such model.'), 'unknown'],
  [bare('OpenAI API error (402): {"message":"No."}', 'PI_AI_ERROR'), 'balance'],
])

cases("then the provider's code", [
  [gateway(429, { code: '1113', message: 'Too many requests.' }), 'balance'],
  [gateway(429, { code: 1310, message: '' }), 'usage_window'],
  [gateway(400, { code: 'Arrearage', message: 'Denied.' }), 'balance'],
  [gateway(400, { message: 'Failed', metadata: { raw: '{"error":{"code":"context_length_exceeded"}}' } }), 'context'],
  [direct(400, "Upstream said {'error': {'type': 'content_filter'}}"), 'refusal'],
  [gateway(403, { code: 'insufficient_user_quota', message: 'x'.repeat(100_000) }), 'balance'],
  [bare('429 {"type":"error","error":{"type":"overloaded_error","message":"Later."}}', 'RATE_LIMIT'), 'overload'],
])

cases('then the wording, which beats a broad code', [
  [direct(429, '余额不足或无可用资源包,请充值。', 'RATE_LIMIT'), 'balance'],
  [direct(429, '请求频率过高，请充值以提升等级', 'RATE_LIMIT'), 'rate_limit'],
  [direct(429, 'Quota exceeded: 60 requests per minute.', 'QUOTA'), 'rate_limit'],
  [direct(429, 'Usage limit reached: 60 requests per minute.', 'QUOTA'), 'rate_limit'],
  [direct(429, '今日调用已达上限', 'RATE_LIMIT'), 'usage_window'],
  [gateway(429, { type: 'rate_limit_error', message: "You've hit this week's weekly limit." }), 'usage_window'],
  [direct(400, 'Your credit balance is too low.', 'INVALID_REQUEST'), 'balance'],
  [direct(400, 'API key not valid.', 'INVALID_REQUEST'), 'credentials'],
  [direct(500, '输入超出了模型的上下文长度', 'SERVER'), 'context'],
  [bare('403 {"message":"\\u4f59\\u989d\\u4e0d\\u8db3"}', 'AUTH'), 'balance'],
  [bare('403 "Insufficient credit"', 'AUTH'), 'balance'],
])

cases("DSH's own codes", [
  [direct(429, '', 'QUOTA'), 'balance'],
  [direct(400, '', 'CONTEXT_WINDOW_EXCEEDED'), 'context'],
  [bare('', 'ACCOUNT_QUOTA'), 'balance'],
  [bare('', 'AUTH'), 'credentials'],
  [bare('', 'ACCOUNT_TOKEN_INVALID'), 'credentials'],
  [bare('', 'ACCOUNT_SIGN_IN_REQUIRED'), 'credentials'],
  [bare('', 'MISSING_CREDENTIAL'), 'credentials'],
  [bare('', 'TIMEOUT'), 'network'],
  [bare('', 'INVALID_TOOL_ARGUMENTS'), 'network'],
  [bare('', 'CONTENT_REFUSED'), 'refusal'],
  [bare('', 'EMPTY_RESPONSE'), 'overload'],
  [bare('The backend answered 403.', 'AUTH'), 'unknown'],
  [bare('', 'constructor'), 'unknown'],
])

cases("the model's own words decide nothing", [
  [bare('arguments: {"quota": "unauthorized, insufficient balance"}', 'MALFORMED_RESPONSE'), 'network'],
  [bare('malformed SSE payload: unsupported stop reason refusal, ENOSPC', 'MALFORMED_RESPONSE'), 'network'],
  [direct(400, 'Unknown tool "sensitive words"', 'INVALID_REQUEST'), 'unknown'],
  [direct(400, "Bad value: 'insufficient balance'", 'QUOTA'), 'unknown'],
  [gateway(400, { message: 'Bad arguments: {"code":"1301","message":"敏感内容"}' }), 'unknown'],
  [gateway(403, { message: 'Not allowed.', metadata: { flagged_input: 'usage limit' } }), 'credentials'],
])

cases("only this machine's disk is the disk", [
  [bare('ENOSPC: no space left on device, write', 'UNKNOWN'), 'disk'],
  [bare("EDQUOT: disk quota exceeded, open '/logs/rate limit'", 'UNKNOWN'), 'disk'],
  [bare('Unknown system error -122: Unknown system error -122, write', 'UNKNOWN'), 'disk'],
  [bare('write failed', 'ENOSPC'), 'disk'],
  [direct(500, 'ENOSPC: no space left on device', 'SERVER'), 'overload'],
  [bare("EACCES: permission denied, open '/logs/ENOSPC'", 'UNKNOWN'), 'unknown'],
])

cases('the text of a failed compaction', [
  [bare('503: {"message":"Later."}'), 'overload'],
  [bare('DeepSeek API error (HTTP 503)'), 'overload'],
  [bare('DeepSeek Messages request failed (429)'), 'rate_limit'],
  [bare('DeepSeek Messages transport failed: fetch failed: connect ECONNREFUSED'), 'network'],
  [bare('Service Unavailable'), 'overload'],
  [bare('Insufficient Balance'), 'balance'],
  [bare('Authentication failed.'), 'credentials'],
  [bare('ENOSPC: no space left on device, write'), 'disk'],
  [bare('The summary is no shorter than what it replaces.'), 'unknown'],
])

test.each([
  [direct(400, 'Upstream BUSY (pool a+b)'), 'listed'],
  [direct(403, 'upstream busy (pool a+b)', 'AUTH'), 'listed'],
  [direct(400, 'Sensitive content: upstream busy (pool a+b)'), 'listed'],
  [direct(413, 'upstream busy (pool a+b)'), 'listed'],
  [direct(400, 'upstream busy (pool aab)'), 'unknown'],
  [direct(402, 'upstream busy (pool a+b)'), 'balance'],
  [direct(401, 'upstream busy (pool a+b)', 'AUTH'), 'credentials'],
  [gateway(401, { message: 'upstream busy (pool a+b)' }, 'AUTH'), 'credentials'],
])('with a listed pattern, %j is %s', (error, cause) => {
  expect(causeOf(error, ['Upstream busy (pool a+b'])).toBe(cause)
})

test('every code in the table is in lower case, and stands once', () => {
  const all = SIGNS.flatMap(({ codes = [], hints = [] }) => [...codes, ...hints])
  expect(all).toEqual([...new Set(all.map((code) => code.toLowerCase()))])
})

describe('the time at which a limit lifts', () => {
  const resetAt = (message, status = 429) => diagnose(direct(status, message), [], NOW).resetAt

  test.each([
    ['It refills in one hour.', HOUR],
    ['Try again in half an hour.', HOUR / 2],
    ['Try again in 6m0s.', 6 * MINUTE],
    ['Try again in 1h2m3.5s', HOUR + 2 * MINUTE + 3500],
    ['Try again in 250ms.', 250],
    ['Please wait 2 hours and 15 minutes.', 135 * MINUTE],
    ['Limit of 100 in 1 hour. Retry after 20 seconds.', 20_000],
    ['Resets in 8 days.', 8 * 24 * HOUR],
    ['5小时后重置', 5 * HOUR],
    ['每 5 小时限 100 次，请 1 小时 30 分钟后再试', 90 * MINUTE],
    ['请二十五分钟之后重试', 25 * MINUTE],
    ['半小时后恢复', HOUR / 2],
    ['额度已用完（5小时后）', 5 * HOUR],
    ['Resets at 2030-03-10T15:00:00.000Z.', 3 * HOUR],
    ['Resets at 2030-03-10T15:00:00-05:00', 8 * HOUR],
    ['Resets at 2030-03-10 23:00 (UTC+8)', 3 * HOUR],
    ['Resets at 2030-03-10 23:00:00 +0800 CST', 3 * HOUR],
    ['You regain access on 2030-03-11 at 00:00 UTC.', 12 * HOUR],
    ['Blocked until Sun, 10 Mar 2030 14:00:00 GMT', 2 * HOUR],
    ['Try again on March 10, 2030 at 3:30 PM UTC', 3.5 * HOUR],
    ['已达到 5 小时的使用上限。限额将在 2030-03-10 23:00:00 重置', 3 * HOUR],
    ['恢复时间：2030年3月11日 08:00', 12 * HOUR],
    ['Resets at 2030-03-10 15:00:00', 3 * HOUR],
    [`{"X-RateLimit-Reset":"${NOW + HOUR}"}`, HOUR],
    [`{"resets_at":${(NOW + HOUR) / 1000}}`, HOUR],
    [`Usage limit reached|${(NOW + HOUR) / 1000}`, HOUR],
    ['{"resets_in_seconds":90}', 90_000],
    ['{"retryDelay": "34s"}', 34_000],
  ])('%s', (message, ms) => {
    expect(resetAt(message)).toBe(NOW + ms)
  })

  test.each([
    'At most 100 requests in 1 hour; retry later.',
    '5小时内最多请求100次',
    'Try again in a moment.',
    'Resets in 9 days.',
    'Resets at 2030-03-09T15:00:00Z',
    'Resets at 2030-13-45 99:00',
    'Your trial ends on 2030-03-12.',
    `Request id ${NOW + HOUR}`,
    // A minute ago in China: the clocks differ a little, which is no reason to wait 8 hours more.
    '限额将在 2030-03-10 19:59:00 重置',
  ])('none in: %s', (message) => {
    expect(resetAt(message)).toBeUndefined()
  })

  test('only a limit has one', () => {
    expect(resetAt('Try again in 2 hours.', 400)).toBeUndefined()
  })
})
