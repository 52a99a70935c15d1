// Each kind of target, against a loopback server that answers as the service's documents say.
import { createHmac } from 'node:crypto'
import { describe, expect, test, vi } from 'vitest'
import { send } from '../../../src/views/alerts/delivery.ts'
import { KIND_NAMES } from '../../../src/wire/alerts/kinds.ts'
import { mayPass } from '../../../src/wire/alerts/problem.ts'
import { Target } from '../../../src/wire/alerts/target.ts'
import { isolateEachTest, serve, serveSocks } from './kit.ts'

isolateEachTest()

const MESSAGE = { id: 'one', event: 'test', title: 'LoopX: 测试', text: 'a\nb' }
const WHOLE = 'LoopX: 测试\na\nb'
const TOO_MANY = { status: 429, headers: { 'retry-after': '7' } }
const fetchDispatchers = () => [1, 2].map((version) => globalThis[Symbol.for(`undici.globalDispatcher.${version}`)])
const dispatchersAtFirst = fetchDispatchers()

function deliver(target, { message = MESSAGE, secrets = {}, signal = new AbortController().signal } = {}) {
  return send(Target.parse(target), message, async (name) => secrets[name], signal)
}

/** `limit` is the service's own, for the part of a request that `sized` picks. */
const SERVICES = {
  feishu: {
    path: '/open-apis/bot/v2/hook/KEY',
    body: { msg_type: 'text', content: { text: WHOLE } },
    accepted: { body: { code: 0, msg: 'success' } },
    refused: { body: { code: 19001 } },
    throttled: { body: { code: 11232 } },
    limit: 20_000,
  },
  dingtalk: {
    path: '/robot/send?access_token=KEY',
    body: { msgtype: 'text', text: { content: WHOLE } },
    accepted: { body: { errcode: 0, errmsg: 'ok' } },
    refused: { body: { errcode: 300005 } },
    throttled: { body: { errcode: 410100 } },
    limit: 20_000,
  },
  wecom: {
    path: '/cgi-bin/webhook/send?key=KEY',
    body: { msgtype: 'text', text: { content: WHOLE } },
    accepted: { body: { errcode: 0, errmsg: 'ok' } },
    refused: { body: { errcode: 93000 } },
    throttled: { body: { errcode: 45009 } },
    limit: 2048,
    sized: (body) => body.text.content,
  },
  serverchan: {
    path: '/KEY.send',
    body: { title: 'LoopX: 测试', desp: 'a\n\nb' },
    accepted: { body: { code: 0 } },
    refused: { status: 400, body: { code: 40001 } },
    limit: 32_000,
  },
  telegram: {
    path: '/bot1:KEY',
    more: { chatId: -100 },
    sentTo: '/bot1:KEY/sendMessage',
    body: { chat_id: '-100', text: WHOLE, link_preview_options: { is_disabled: true } },
    accepted: { body: { ok: true, result: {} } },
    refused: { status: 401, body: { ok: false, error_code: 401 } },
    throttled: { status: 429, body: { ok: false, parameters: { retry_after: 7 } } },
    limit: 4096,
    sized: (body) => body.text,
  },
  slack: {
    path: '/services/T/B/KEY',
    body: { text: WHOLE, mrkdwn: false },
    accepted: { body: 'ok' },
    refused: { status: 404, body: 'no_service' },
    limit: 40_000,
  },
  discord: {
    path: '/api/webhooks/1/KEY?thread_id=2',
    sentTo: '/api/webhooks/1/KEY?thread_id=2&wait=true',
    body: { content: WHOLE, allowed_mentions: { parse: [] }, flags: 4 },
    accepted: { body: { id: '3' } },
    refused: { status: 404, body: { code: 10015 } },
    throttled: { status: 429, body: { retry_after: 7 } },
    limit: 2000,
    sized: (body) => body.content,
  },
  ntfy: {
    path: '/ntfy/KEY',
    sentTo: '/ntfy/',
    body: { topic: 'KEY', title: 'LoopX: 测试', message: 'a\nb' },
    accepted: { body: { id: 'x' } },
    refused: { status: 403, body: { code: 40301 } },
    throttled: { status: 429, body: { code: 42901 } },
    limit: 4096,
  },
  bark: {
    path: `/${'k'.repeat(22)}/sample-text`,
    sentTo: '/push',
    body: { device_key: 'k'.repeat(22), title: 'LoopX: 测试', body: 'a\nb', group: 'LoopX' },
    accepted: { body: { code: 200, message: 'success' } },
    refused: { status: 400, body: { code: 400 } },
    limit: 4096,
  },
  webhook: {
    path: '/hook',
    body: { version: 1, sentAt: expect.any(Number), ...MESSAGE },
    accepted: { status: 204 },
    refused: { status: 403 },
    limit: 17_000,
  },
}

describe.each(KIND_NAMES)('%s', (kind) => {
  const { path, more, sentTo = path, body, accepted, refused, throttled = TOO_MANY, limit, sized } = SERVICES[kind]
  const decode = (text) => (kind === 'serverchan' ? Object.fromEntries(new URLSearchParams(text)) : JSON.parse(text))

  async function exchange(answer, message) {
    const service = await serve(answer)
    const problem = await deliver({ kind, url: service.url + path, ...more }, { message })
    return { problem, requests: service.received.map(({ path, body }) => ({ path, body: decode(body) })) }
  }

  test('takes a message in its own format', async () => {
    expect(await exchange(accepted)).toEqual({ problem: undefined, requests: [{ path: sentTo, body }] })
  })

  test('a refusal is final', async () => {
    const { problem } = await exchange(refused)
    expect([problem.cause, mayPass(problem)]).toEqual(['refused', false])
  })

  test('throttling may pass, after the wait that was asked for', async () => {
    const { problem } = await exchange(throttled)
    const asksToWait = /retry.after/.test(JSON.stringify(throttled))
    expect([problem.cause, mayPass(problem), problem.waitMs]).toEqual(['throttled', true, asksToWait ? 7000 : 0])
  })

  test('a long message is cut to its size in bytes, between characters', async () => {
    const { requests } = await exchange(accepted, { ...MESSAGE, text: `first ${'汉😀'.repeat(10_000)}` })
    const sent = (sized ?? JSON.stringify)(requests[0].body)
    expect(Buffer.byteLength(sent)).toBeLessThanOrEqual(limit)
    expect(sent).toMatch(/first (汉😀)+汉?…/u)
  })

  if (kind !== 'webhook') {
    test('a sign-in page with HTTP 200 is no delivery', async () => {
      expect((await exchange({ body: '<html>Sign in</html>' })).problem.cause).toBe('refused')
    })
  }
})

test.for([
  ['feishu', { code: 19021 }, 'signature'],
  ['feishu', { code: 19022 }, 'ip_address'],
  ['feishu', { code: 19024 }, 'keyword'],
  ['dingtalk', { errcode: 310000, errmsg: 'sign not match' }, 'signature'],
  ['dingtalk', { errcode: 310000, errmsg: 'ip 10.0.0.1 not in whitelist' }, 'ip_address'],
  ['dingtalk', { errcode: 310000, errmsg: '关键词不匹配' }, 'keyword'],
  ['wecom', { errcode: -1 }, 'down'],
])("%s's %j within an HTTP 200 means %s, and its words are not kept", async ([kind, body, cause]) => {
  const { url } = await serve({ body })
  const codes = `HTTP 200, code ${body.code ?? body.errcode}`
  expect(await deliver({ kind, url })).toEqual({ cause, codes, waitMs: 0 })
})

test.for([
  ['feishu', 400, { code: 9499, msg: 'too many request' }, 'throttled'],
  ['feishu', 400, { code: 9499, msg: 'Bad Request' }, 'refused'],
  ['dingtalk', 200, { errcode: 660026 }, 'throttled'],
  ['dingtalk', 200, { errcode: -1 }, 'down'],
  ['wecom', 200, { errcode: 45033 }, 'throttled'],
  ['serverchan', 200, { code: 40001, message: '发送频率过快' }, 'throttled'],
])("%s's HTTP %i with %j means %s", async ([kind, status, body, cause]) => {
  expect((await deliver({ kind, url: (await serve({ status, body })).url })).cause).toBe(cause)
})

test('Feishu signs in the body, DingTalk in the URL and a webhook in a header', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: 1_700_000_000_000 })
  const { url, received } = await serve()
  for (const kind of ['feishu', 'dingtalk', 'webhook']) await deliver({ kind, url, secret: 'SECtest' })

  const [feishu, dingtalk, webhook] = received
  const sign = 'G7XpBpG8NgG02fJOAhX6FRAObIljmFoxVReo8I62pEk='
  expect(JSON.parse(feishu.body)).toMatchObject({ timestamp: '1700000000', sign })
  expect(dingtalk.path).toBe('/?timestamp=1700000000000&sign=aZLLrriXgn05YbwaGR7knYsLeJADjr9NwLaNNKpxh4g%3D')
  const digest = createHmac('sha256', 'SECtest').update(webhook.body).digest('hex')
  expect(webhook.headers['x-loopx-signature']).toBe(`sha256=${digest}`)
  expect(JSON.stringify(received)).not.toContain('SECtest')
})

test('a field may name a secret, and a login in the URL becomes a header', async () => {
  const { url, received } = await serve()
  const secrets = { HOOK: ` "${url}/hook"\r\n`, TOKEN: 'tk_1' }
  await deliver({ kind: 'webhook', url: '$HOOK', token: '$TOKEN' }, { secrets })
  await deliver({ kind: 'webhook', url: url.replace('//', '//me:p%40ss@') })

  expect(received.map(({ path, headers }) => [path, headers.authorization])).toEqual([
    ['/hook', 'Bearer tk_1'],
    ['/', `Basic ${btoa('me:p@ss')}`],
  ])
})

test('a target that cannot work is not called, and its fault is named without its values', async () => {
  const { url, received } = await serve()
  expect(await deliver({ kind: 'feishu', url, secret: '$ecret' })).toEqual({ cause: 'unset', codes: 'secret' })
  expect(await deliver({ kind: 'slack', url: '$HOOK' }, { secrets: { HOOK: 'KEY' } })).toEqual({ cause: 'bad_url' })
  expect(await deliver({ kind: 'ntfy', url })).toEqual({ cause: 'bad_url' })
  expect(await deliver({ kind: 'webhook', url, token: '令牌' })).toEqual({ cause: 'bad_token' })
  expect(received).toEqual([])
})

test.for([301, 302, 307, 308])('a redirect with HTTP %i is not followed', async (status) => {
  const elsewhere = await serve()
  const { url } = await serve({ status, headers: { location: elsewhere.url } })
  expect((await deliver({ kind: 'webhook', url })).cause).toBe('redirected')
  expect(elsewhere.received).toEqual([])
})

test('a service that is gone, failing or silent may come back', async () => {
  const service = await serve({ status: 503 })
  const target = { kind: 'webhook', url: `${service.url}/KEY` }
  const failing = await deliver(target)

  service.answer = 'hang'
  const timeUp = new AbortController()
  vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(timeUp.signal)
  const silent = deliver(target)
  await expect.poll(() => service.received.length, { timeout: 60_000 }).toBe(2)
  timeUp.abort()
  await silent
  await service.close()

  const problems = [failing, await silent, await deliver(target)]
  expect(problems.map(({ cause, codes }) => [cause, codes])).toEqual([
    ['down', 'HTTP 503'],
    ['timed_out', undefined],
    ['unreachable', 'ECONNREFUSED'],
  ])
  expect(problems.every(mayPass)).toBe(true)
})

describe('a proxy', () => {
  test.for(['http_proxy', 'HTTP_PROXY', 'ALL_PROXY'])('in %s is used, also with no scheme', async (name) => {
    const [proxy, service] = [await serve(), await serve()]
    vi.stubEnv(name, proxy.url.replace('http://', ''))
    expect(await deliver({ kind: 'webhook', url: `${service.url}/hook` })).toBeUndefined()
    expect([proxy.received.map(({ path }) => path), service.received]).toEqual([[`${service.url}/hook`], []])
  })

  test.for(['socks5h', 'SOCKS5H', 'socks5'])('of the scheme %s is given the name, and carries it', async (scheme) => {
    const service = await serve()
    const socks = await serveSocks(service)
    vi.stubEnv('ALL_PROXY', `${scheme}://127.0.0.1:${socks.port}`)
    expect(await deliver({ kind: 'webhook', url: service.url.replace('127.0.0.1', 'localhost') })).toBeUndefined()
    expect([socks.names, service.received.length]).toEqual([['localhost'], 1])
  })

  test.for(['http', 'socks5h'])('of the scheme %s is passed by for a host in NO_PROXY', async (scheme) => {
    const [proxy, service] = [await serve(), await serve()]
    vi.stubEnv('HTTP_PROXY', proxy.url.replace('http', scheme))
    vi.stubEnv('NO_PROXY', 'localhost,127.0.0.1')
    await deliver({ kind: 'webhook', url: service.url })
    expect([proxy.received.length, service.received.length]).toEqual([0, 1])
  })

  test('is asked for a tunnel to an https URL, and does not hold up a closing when it is silent', async () => {
    const [proxy, service] = [await serve(), await serve()]
    vi.stubEnv('HTTPS_PROXY', proxy.url)
    const target = { kind: 'webhook', url: `${service.url.replace('http', 'https')}/KEY` }
    expect((await deliver(target)).cause).toBe('unreachable')
    expect(proxy.tunnels).toEqual([new URL(service.url).host])

    proxy.answer = 'hang'
    const closing = new AbortController()
    const sending = deliver(target, { signal: closing.signal })
    await expect.poll(() => proxy.tunnels.length, { timeout: 60_000 }).toBe(2)
    closing.abort(new Error('closed'))
    await expect(sending).rejects.toThrow('closed')
  })

  test('that is no URL is named, and not passed by', async () => {
    const { url, received } = await serve()
    vi.stubEnv('HTTP_PROXY', 'http://[')
    expect([await deliver({ kind: 'webhook', url }), received]).toEqual([{ cause: 'bad_proxy' }, []])
  })
})

test("sending leaves the dispatcher of DSH's own fetch alone", async () => {
  await deliver({ kind: 'webhook', url: (await serve()).url })
  for (const [index, dispatcher] of fetchDispatchers().entries()) expect(dispatcher).toBe(dispatchersAtFirst[index])
})
