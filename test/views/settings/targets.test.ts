import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { bootRows, savedAs, targetForm } from './rows.ts'

/** Every secret in these tests holds this. */
const HUSH = 'hush'

async function startReceiver() {
  const received = []
  const server = createServer(({ url, headers }, response) => {
    received.push([url, headers.authorization])
    response.writeHead(url.includes('wrong') ? 404 : 200).end(JSON.stringify({ url }))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { received, at: (path) => `http://127.0.0.1:${server.address().port}/${HUSH}-${path}` }
}

async function withSavedTarget() {
  const [rows, receiver] = [await bootRows(), await startReceiver()]
  const { view } = await rows.save({ targets: [targetForm('webhook', receiver.at('a'), { token: `${HUSH}-token` })] })
  const sendTest = (targets) => rows.call('test', { targets, language: 'en' })
  return { ...rows, ...receiver, sendTest, kept: view.settings.targets.value[0] }
}

test('a saved target gets the test at once, keeps its secrets through an edit, and never shows them', async () => {
  const { save, sendTest, kept, at, received, replies, printed } = await withSavedTarget()
  expect(kept).toMatchObject({ kind: 'webhook', url: null, token: null, secret: '' })
  await save({ targets: [targetForm('webhook', ` “${at('wrong')}” `), kept] })

  expect((await sendTest()).results).toMatchObject([{ ok: false, text: expect.stringContaining('404') }, { ok: true }])
  expect(received.sort()).toEqual([
    ['/hush-a', 'Bearer hush-token'],
    ['/hush-wrong', undefined],
  ])
  expect(JSON.stringify(replies) + printed()).not.toMatch(/hush|127\.0/)
})

test('a test of the form saves nothing', async () => {
  const [{ call, file }, { at, received }] = [await bootRows(), await startReceiver()]
  const { results } = await call('test', { targets: [targetForm('webhook', at('a'))], language: 'zh' })
  expect(results).toEqual([{ kind: 'webhook', ok: true, text: expect.stringContaining('已接收') }])
  expect([received.length, existsSync(file)]).toEqual([1, false])
})

test('a saved token does not follow its target to another address or service', async () => {
  const { save, sendTest, kept, at, received } = await withSavedTarget()
  for (const change of [{ url: at('b') }, { kind: 'ntfy' }, { savedAs: 'unknown' }]) {
    const targets = [{ ...kept, ...change }]
    for (const { problems } of [await sendTest(targets), await save({ targets })]) {
      expect(problems).toContainEqual({ key: 'targets', why: 'retype', target: 0, field: 'token' })
    }
  }
  expect(received).toEqual([])
})

test.for([
  [targetForm('slack', ' '), 'url', 'missing'],
  [targetForm('slack', `example.invalid/${HUSH}`), 'url', 'invalid'],
  [targetForm('slack', `https://example.invalid/${HUSH.repeat(500)}`), 'url', 'too_long'],
  [targetForm('telegram', `https://example.invalid/${HUSH}`), 'chatId', 'missing'],
])('a bad target is refused at its field, and not quoted (%#)', async ([form, field, why]) => {
  const { save, replies, printed } = await bootRows()
  expect((await save({ targets: [form] })).problems).toEqual([{ key: 'targets', why, target: 0, field }])
  expect(JSON.stringify(replies) + printed()).not.toContain(HUSH)
})

test("the profile's targets can be tested, but neither read nor replaced", async () => {
  const { at, received } = await startReceiver()
  const config = { 'loopx-alerts': { targets: { kind: 'webhook', url: at('a') } } }
  const { call, shown, replies } = await bootRows({ config })

  expect(await shown('targets')).toMatchObject({ locked: true, value: [{ kind: 'webhook', url: null }] })
  const other = await call('test', { targets: [targetForm('webhook', at('b'))], language: 'en' })
  expect(other).toEqual({ problems: [{ key: 'targets', why: 'locked' }], results: [] })
  await call('test', { language: 'en' })
  expect(received).toEqual([['/hush-a', undefined]])
  expect(JSON.stringify(replies)).not.toContain(HUSH)
})

test.for([
  ['a bad target', savedAs({ 'loopx-alerts': { targets: [{ kind: HUSH, url: HUSH }] } })],
  ['bad JSON', `{ "version": 1, "rows": ${HUSH} }`],
])('%s in the file is named without being quoted', async ([, text]) => {
  const { call, said, printed } = await bootRows({ text })
  expect(said()).toHaveLength(1)
  expect(JSON.stringify(await call('read')) + printed()).not.toContain(HUSH)
})
