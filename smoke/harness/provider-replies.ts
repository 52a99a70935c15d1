// Failures in the shapes that providers send them, each with its cause. The codes are theirs; the sentences are ours.
import type { Cause } from '../../src/wire/reasons/table.ts'
import type { Reply } from './model.ts'

/** DSH's own adapter or a gateway's, on the older host or the newer. */
export type Route = `${'deepseek' | 'gateway'} ${'npm' | 'wheel'}`

export interface ProviderReply {
  name: string
  reply: Reply
  cause: Cause
  /** How long after the failure the limit lifts. */
  liftsInMs?: number
  /** What is left to conclude on the routes that drop the telling part of the reply. */
  except?: Partial<Record<Route, Cause>>
}

const HOUR = 3_600_000
const failure = (status: number, message: string, fields: object = {}): Reply => ({
  status,
  body: { error: { message, ...fields } },
})
const page = (status: number): Reply => ({
  status,
  headers: { 'content-type': 'text/html' },
  body: '<!DOCTYPE html><html><body>One moment while we look at your browser.</body></html>',
})
const stream = (body: string): Reply => ({ status: 200, headers: { 'content-type': 'text/event-stream' }, body })
const streamError = (message: string, type: string): Reply =>
  stream(`event: error\ndata: ${JSON.stringify({ type: 'error', error: { message, type } })}\n\n`)
const onDeepseek = (cause: Cause) => ({ 'deepseek npm': cause, 'deepseek wheel': cause })

type Row = [name: string, reply: Reply, cause: Cause, more?: Pick<ProviderReply, 'liftsInMs' | 'except'>]

// biome-ignore format: a table reads best with a row on each line
const ROWS: Row[] = [
  ['an empty 400', { status: 400, body: '' }, 'unknown'],
  ['a 400 that quotes the model', failure(400, 'Bad arguments: {"note": "insufficient balance"}'), 'unknown'],
  ['a refused key', failure(401, 'We know no such key.', { type: 'authentication_error' }), 'credentials'],
  ['a plain 402', failure(402, 'Please settle the bill.'), 'balance'],
  ['a plain 403', failure(403, 'This key may not use that model.', { type: 'permission_error' }), 'credentials'],
  ['a window as 403', failure(403, 'Usage limit hit. It refills in one hour.', { type: 'permission_error' }), 'usage_window', { liftsInMs: HOUR }],
  ["a firewall's page", page(403), 'network'],
  ["a proxy's page", page(502), 'network', { except: onDeepseek('overload') }],
  ['a plain 408', failure(408, 'That took a while.'), 'network'],
  ['a request too large', failure(413, 'Send less.'), 'context'],
  ['a rate limit with a wait', failure(429, 'Over the TPM limit. Try again in 6m0s.', { code: 'rate_limit_exceeded' }), 'rate_limit', { liftsInMs: HOUR / 10 }],
  ['an overflow as 500', failure(500, 'This prompt exceeds the context window.', { type: 'exceed_context_size_error' }), 'context'],
  ['a 500 with the wrong type', failure(500, 'A worker tripped.', { type: 'invalid_request_error' }), 'overload'],
  ['a 503 that names 403', failure(503, 'Every backend failed, the last with 403.'), 'overload'],
  ['a plain 504', failure(504, 'Nothing came back.'), 'network'],

  ['the stop reason refusal', { text: 'No.', finish: 'refusal' }, 'refusal'],
  ['the stop reason content_filter', { text: 'No.', finish: 'content_filter' }, 'refusal'],
  ['an unheard-of stop reason', { text: 'Hm.', finish: 'daydream' }, 'unknown'],
  ['a dropped socket', { cut: true }, 'network'],
  ['a stream that ends early', { cut: 'eof' }, 'network'],
  ['a stream with broken JSON', stream('data: {"text": "insufficient balance, invalid api key\n\n'), 'network'],
  ['a page as 200', page(200), 'network'],
  ['an overload in a stream', streamError('Every worker is busy.', 'overloaded_error'), 'overload', { except: { 'deepseek npm': 'network' } }],
  ['a rate limit in a stream', streamError('[1302][请求频率太高][id-7]', 'api_error'), 'rate_limit', { except: { 'deepseek npm': 'network' } }],
  ["the server's full disk in a stream", streamError('Internal error: ENOSPC', 'api_error'), 'overload', { except: { 'deepseek npm': 'network' } }],

  ['DeepSeek: balance', failure(402, 'Insufficient Balance', { code: 'invalid_request_error' }), 'balance'],
  ['DeepSeek: risk', failure(400, 'Content Exists Risk', { type: 'invalid_request_error' }), 'refusal'],
  ['DeepSeek: overflow', failure(400, 'The maximum context length is 1000 tokens, and you sent 1200.'), 'context'],
  ['DeepSeek: parameter', failure(422, 'temperature is out of range.'), 'unknown'],
  ['DeepSeek: no resources', { text: 'Hal', finish: 'insufficient_system_resource' }, 'overload'],

  ['OpenRouter: credits', failure(402, 'You can afford only 429 tokens.', { code: 402 }), 'balance'],
  ['OpenRouter: moderation', failure(403, 'The input was flagged.', { code: 403, metadata: { flagged_input: 'usage limit' } }), 'refusal'],
  ['OpenRouter: daily limit', failure(429, 'Rate limit on free-models-per-day.', { code: 429 }), 'usage_window'],
  ["OpenRouter: an upstream's 429", failure(429, 'Provider returned error', { code: 429, metadata: { raw: 'Slow down.' } }), 'rate_limit'],
  ['OpenRouter: stop reason error', { text: 'Hal', finish: 'error' }, 'overload'],

  ['Zhipu: arrears', failure(429, '账户欠费，充值后可用。', { code: '1113' }), 'balance'],
  ['Zhipu: overflow', failure(400, '输入内容超长。', { code: '1261' }), 'context'],
  ['Zhipu: sensitive', failure(400, '请求里有敏感内容。', { code: '1301' }), 'refusal'],
  ['Zhipu: crowded', failure(429, '模型访问量过大。', { code: '1305' }), 'overload'],
  ['Zhipu: window', failure(429, '已到使用上限，5小时后恢复。', { code: '1308' }), 'usage_window', { liftsInMs: 5 * HOUR }],

  ['Moonshot: high risk', failure(400, 'This was considered high risk.', { type: 'content_filter' }), 'refusal'],
  ['Moonshot: overflow', failure(400, 'You exceeded model token limit 1000.', { type: 'invalid_request_error' }), 'context'],
  ['Moonshot: balance', failure(429, 'Suspended for insufficient balance.', { type: 'exceeded_current_quota_error' }), 'balance'],
  ['Moonshot: engine', failure(429, 'Our engine is overloaded.', { type: 'engine_overloaded_error' }), 'overload'],
  ['Moonshot: daily tokens', failure(429, 'You are at the TPD rate limit.', { type: 'rate_limit_reached_error' }), 'usage_window'],

  ['Qwen: arrears', failure(400, 'Keep the account in good standing.', { code: 'Arrearage' }), 'balance'],
  ['Qwen: inspection', failure(400, 'We found inappropriate content.', { code: 'data_inspection_failed' }), 'refusal'],
  ['Qwen: tokens per minute', failure(429, 'Allocated quota exceeded for now.', { code: 'insufficient_quota' }), 'rate_limit'],
  ['Qwen: free tier', failure(403, 'Your free tier is exhausted.', { code: 'AllocationQuota.FreeTierOnly' }), 'balance'],

  ['SiliconFlow: balance', { status: 403, body: { code: 30001, message: 'The balance is insufficient.' } }, 'balance', { except: { ...onDeepseek('network'), 'gateway npm': 'unknown' } }],
  ['SiliconFlow: rate', { status: 429, body: { message: 'Over the TPM limit.', data: null } }, 'rate_limit'],
  ['SiliconFlow: load', { status: 503, body: { code: 50505, message: 'The model is overloaded.' } }, 'overload'],

  ['new-api: quota', failure(403, '用户额度不足。', { code: 'insufficient_user_quota' }), 'balance'],
  ['new-api: a code alone', failure(403, 'Declined.', { code: 'pre_consume_token_quota_failed' }), 'balance', { except: onDeepseek('credentials') }],
  ['new-api: sensitive words', failure(500, 'Found sensitive words.', { code: 'sensitive_words_detected' }), 'refusal'],
  ['new-api: saturated', failure(429, '上游负载已饱和。', { type: 'new_api_error' }), 'overload'],
  ['new-api: no channel', failure(503, '该模型无可用渠道。', { code: 'model_not_found' }), 'overload'],
]

export const PROVIDER_REPLIES: ProviderReply[] = ROWS.map(([name, reply, cause, more]) => ({
  name,
  reply,
  cause,
  ...more,
}))
