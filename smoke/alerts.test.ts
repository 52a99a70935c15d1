// A goal's end reaches the person's phone once, whatever the service and DSH do meanwhile.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'vitest'
import { startAlertService } from './harness/alert-service.ts'
import { inFullRun } from './harness/cases.ts'
import { goalWorker } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { ONE_HOST } from './harness/hosts.ts'
import { waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const KEY = 'hook-key-7f3a9c'

inFullRun.for(ONE_HOST)('DSH $name sends the alert that a silent service and an exit had cut off', async (host, t) => {
  const phone = await startAlertService('hang')
  const feishu = await startAlertService({ body: { code: 19021, msg: `sign match fail for ${KEY}` } })
  t.onTestFinished(phone.close)
  t.onTestFinished(feishu.close)
  const targets = [
    { kind: 'webhook', url: '$PHONE_HOOK' },
    { kind: 'feishu', url: `${feishu.url}/${KEY}`, secret: '$FEISHU_SECRET' },
  ]
  const scene = await openScene(host, {
    settings: { 'loopx-alerts': { targets } },
    disabled: ['loopx-memory'],
    env: { FEISHU_SECRET: KEY },
    prepare: ({ dshHome }) =>
      writeFile(join(dshHome, '.credentials.yaml'), `PHONE_HOOK: ${phone.url}/${KEY}\n`, { mode: 0o600 }),
  })
  t.onTestFinished(scene.close)
  const chat = await scene.chat(goalWorker({ todos: 1 }))
  await chat.startGoal()
  await waitFor(() => phone.received.length > 0)

  chat.script = () => ({ text: 'You are welcome.' })
  await scene.dsh.turn(chat.id, 'Thanks')
  const status = await waitFor(() => chat.status().then((text) => text.includes('An alert') && text))
  expect(status).toMatch(/^An alert to target 2 \(feishu\) failed on .* refused the signature.*code 19021\)$/m)
  const first = scene.dsh
  expect((await first.stop()).signal).not.toBe('SIGKILL')

  phone.answer = {}
  const unanswered = phone.received.length
  await scene.restart()
  await waitFor(() => phone.received.length > unanswered)
  await goalBar(scene.dsh, chat.id).call('language', { language: 'zh' })
  const tested = await chat.command('/loopx-alert-test')

  expect(tested).toMatch(/^共 2 个渠道，1 个已接收。\n1\. webhook: 服务已接收消息。\n2\. feishu: 签名校验未通过/)
  expect(phone.json().slice(unanswered)).toMatchObject([
    {
      id: phone.json()[0].id,
      event: 'done',
      text: expect.stringMatching(/^The goal is done.*\nGoal: do-the-steps-\w+, in project-1-dir\.\nTodos: 1 of 1/),
    },
    { event: 'test', title: 'LoopX: 测试' },
  ])
  expect(feishu.received).toHaveLength(2)
  expect(await chat.command(`/loopx-alert-test ${phone.url}/${KEY}`)).toMatch(/\[usage\]$/)
  const shown = [status, tested, await chat.command('/loopx-report'), first.output(), scene.dsh.output()]
  expect(JSON.stringify([shown, await chat.events(), chat.requests])).not.toContain(KEY)
})
