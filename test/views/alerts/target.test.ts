import { createRequire } from 'node:module'
import { expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import { apply } from '../../../src/rows/alerts.ts'
import { Targets } from '../../../src/wire/alerts/target.ts'
import { isolateEachTest } from './kit.ts'

isolateEachTest()

const HOOK = 'http://127.0.0.1/KEY'

test.for([
  `\uFEFF${HOOK}\r\n`,
  ` "${HOOK}" `,
  `“${HOOK}”`,
  `<${HOOK}>`,
  HOOK.replace(':', '：'),
  HOOK.replace('KEY', 'K\u200BEY'),
])('a pasted %j is the clean URL', (url) => {
  expect(Targets.parse({ kind: ' Slack', url, secret: '' })).toEqual([{ kind: 'slack', url: HOOK }])
})

test.for([
  [`{kind: skype, url: "${HOOK}"}`, 'targets.0.kind'],
  ['{kind: slack, url: KEY}', 'targets.0.url (expected an http or https URL'],
  ['{kind: slack, url: "ftp://127.0.0.1/KEY"}', 'targets.0.url'],
  [`{kind: slack, url:${HOOK}}`, 'expected kind and url'],
  [`{kind: telegram, url: "${HOOK}"}`, 'targets.0.chatId (telegram needs it)'],
  [`{kind: slack, url: "${HOOK}", secret: KEY}`, 'targets.0.secret (slack takes none)'],
  [`{kind: ntfy, url: "${HOOK}", token: [KEY]}`, 'targets.0.token'],
  [HOOK, 'expected kind and url'],
])('the target %s switches the row off with a line that names the fault and no value', async ([yaml, fault]) => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  await apply({}, { targets: [parse(yaml)] })
  const output = printed.mock.calls.join('\n')
  expect(output).toMatch(/^\[loopx\] loopx-alerts is off\..*\[bad_setting\]$/)
  expect(output).toContain(fault)
  expect(output).not.toContain('KEY')
})

test('the row loads no HTTP client until something is sent', async () => {
  const hasClient = () => Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes('undici'))
  expect(hasClient()).toBe(false)
  await import('../../../src/views/alerts/post.ts')
  expect(hasClient()).toBe(true)
})
