import { expect, test } from 'vitest'
import { parseRemember } from '../../src/memory/remember.ts'
import { placesOf, Settings } from '../../src/memory/settings.ts'
import { typedIn } from '../../src/platform/host/loop/messages.ts'
import { checkTrust } from '../../src/platform/host/web/routes.ts'

test.each([
  ['use tabs', undefined, 'use tabs'],
  ['--global use tabs', 'global', 'use tabs'],
  ['—Global: use tabs', 'global', 'use tabs'],
  ['--scope=session use tabs', 'session', 'use tabs'],
  ['－－全局　先说结论', 'global', '先说结论'],
  ['never npm install --global', undefined, 'never npm install --global'],
  ['--project --force is banned', 'project', '--force is banned'],
  ['- one\n- two', undefined, '- one\n- two'],
  ['-5 is the floor', undefined, '-5 is the floor'],
  ['--project-dir is required', undefined, '--project-dir is required'],
])('/remember %s', (input, scope, text) => {
  expect(parseRemember(input)).toEqual({ scope, text })
})

test.each(['', '--global', '--scope team x', '--globl x', '-g x', '—projet: x', '--全句 x', '--everywhere'])(
  '/remember %j is refused',
  (input) => {
    expect(() => parseRemember(input)).toThrow(expect.objectContaining({ code: 'bad_request' }))
  },
)

test('settings work as people type them', () => {
  const settings = Settings.parse({ recall: false, capture: 'off', routePrefix: 'mem/', storeRoot: ' "~/我的 记忆" ' })
  expect(settings).toMatchObject({ recall: 'off', capture: false, routePrefix: '/mem' })
  expect(placesOf(settings, { HOME: '/h', DSH_HOME: '/d' })).toEqual({ dshHome: '/d', storeRoot: '/h/我的 记忆' })
  for (const routePrefix of ['/', '/api', '/a/../b']) expect(Settings.safeParse({ routePrefix }).success).toBe(false)
})

test('only what a person typed in a root conversation is captured', () => {
  const event = (kind) => {
    const data = { id: 'm', source: { kind }, content: [{ type: 'text', text: 'hi' }] }
    return { type: 'user/message', seq: 1, time: 2, data }
  }
  expect(typedIn({ id: 's' }, event('user'))).toMatchObject({ id: 'm', session: 's', text: 'hi' })
  expect(typedIn({ id: 'session-x', origin: 'subagent' }, event('user'))).toBeUndefined()
  expect(typedIn({ id: 's' }, event('plugin:dsh-loopx-plugin'))).toBeUndefined()
})

test.each([
  [{ host: 'localhost:1', origin: 'http://localhost:1' }, 'trusted'],
  [{ host: 'box.example:9' }, 'trusted'],
  [{ host: 'proxy.example:8443' }, 'trusted'],
  [{ host: 'proxy.example:1' }, 403],
  [{ host: '127.0.0.1.example' }, 403],
  [{ host: 'localhost', origin: 'null' }, 403],
  [{ host: 'localhost', 'sec-fetch-site': 'cross-site' }, 403],
  [{}, 403],
])('where DSH exports no check, its rules and trusted hosts decide on %j', (headers, verdict) => {
  const ctx = { get: () => ({ trustedHosts: ['box.example', 'proxy.example:8443'] }) }
  expect(checkTrust(ctx, { headers })).toBe(verdict)
})

test.each([
  [{ peer: { principal: { kind: 'owner' } } }, 'trusted'],
  [{ peer: {} }, 'trusted'],
  [{ peer: { principal: { kind: 'guest' } } }, 403],
  [{ rejection: 401 }, 401],
])('where DSH has only `admit`, its answer %j decides', (admission, verdict) => {
  const ctx = { get: () => ({ admit: () => admission, trustedHosts: [] }) }
  expect(checkTrust(ctx, { headers: { host: 'box.example' } })).toBe(verdict)
})

test.each([
  [undefined, 'trusted'],
  [401, 401],
])('where DSH has only `requestRejection`, its answer %j decides', (rejection, verdict) => {
  expect(checkTrust({ get: () => ({ requestRejection: () => rejection }) }, { headers: {} })).toBe(verdict)
})

test('with no way to check, even loopback is not trusted', () => {
  expect(checkTrust({ get: () => undefined }, { headers: { host: 'localhost' } })).toBe('unknown')
})
