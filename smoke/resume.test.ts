// Auto-resume in conversations that have no LoopX goal.
import { readdir } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect } from 'vitest'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { bootWeb, HOSTS, runHeadless, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const settings = { 'loopx-autoresume': { initialDelayMs: 300, pollIntervalMs: 200, balanceProbeMs: 300 } }
const ok = () => ({ text: 'ok' })
const hang = () => ({ hang: true })
const inOrder =
  (...replies) =>
  () =>
    replies.shift() ?? ok()
const bash = (command) => ({ tool: { name: 'bash', args: { command, description: 'Run it' } } })

async function begin(scene, script, options) {
  const chat = await scene.chat(script, options)
  await chat.type('hello')
  await waitFor(() => chat.requests.length > 0)
  return chat
}

async function endings(chat) {
  return (await chat.events()).filter(({ type }) => type === 'turn/end').map(({ data }) => data.reason.kind)
}
const completes = (chat, times = 1) =>
  waitFor(async () => (await endings(chat)).filter((kind) => kind === 'completed').length >= times)
const typedTexts = async (chat) =>
  (await chat.events())
    .filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
    .map(({ data }) => data.content[0].text)

describe.each(HOSTS)('DSH $name', (host) => {
  onOneHost(host)('while DSH runs, passing failures are resumed and lasting ones are not', async (t) => {
    const scene = await openScene(host, { settings })
    t.onTestFinished(scene.close)
    for (const failure of [{ status: 429 }, { status: 408 }, { status: 503 }, { status: 402 }, { cut: true }]) {
      const chat = await begin(scene, inOrder(failure))
      await completes(chat)
      expect(await chat.automatic(), JSON.stringify(failure)).toEqual(['Continue (automatic).'])
    }
    for (const [failure, reason, requests] of [
      [{ status: 401 }, 'needs_credentials', 1],
      [{ status: 400 }, 'turn_failed', 1],
      [{ status: 500 }, 'resume_limit', 3],
      [{ status: 429, headers: { 'retry-after': '3600' } }, 'retrying', 1],
    ]) {
      const chat = await begin(scene, () => failure)
      await chat.reaches(reason)
      expect(chat.requests, reason).toHaveLength(requests)
      const { text } = await scene.dsh.command(chat.id, '/loopx-status')
      expect(text).toContain(reason === 'retrying' ? 'Looks again in 1 hr' : `[${reason}]`)
    }

    const failing = Promise.withResolvers()
    const queued = await begin(scene, inOrder(failing.promise))
    await queued.type('second')
    await queued.type('third')
    failing.resolve({ status: 500 })
    await completes(queued, 2)
    expect(await typedTexts(queued)).toEqual(['hello', 'second', 'third'])
    expect(await queued.automatic()).toEqual([])
  })

  onOneHost(host)('after a crash, only what should go on goes on, and a crash loop ends', async (t) => {
    const scene = await openScene(host, { settings, home: { profiles: ['web', 'headless'] } })
    t.onTestFinished(scene.close)
    const inTool = await begin(scene, inOrder(bash('touch started; sleep 60')))
    await waitFor(async () => (await readdir(inTool.cwd)).includes('started'))
    const coding = await begin(scene, inOrder(hang()), { agentPreset: host.kind === 'npm' ? 'code' : 'ptc' })
    const looping = await begin(scene, hang)
    const queued = await begin(scene, inOrder(hang()))
    await queued.type('second')
    const stopped = await begin(scene, inOrder(hang()))
    await stopped.type('never mind')
    await scene.dsh.cancel(stopped.id)
    const questions = [{ id: 'q', question: 'Which one?' }]
    const asking = await begin(scene, inOrder({ tool: { name: 'ask_user_question', args: { questions } } }))
    await asking.reaches('needs_answer')
    // DSH writes its logs up to 200 ms late.
    await sleep(1000)
    await scene.dsh.kill()

    scene.model.script = (
      (route) => (request) =>
        request.messages.some(({ text }) => text === 'headless task') ? { status: 500 } : route(request)
    )(scene.model.script)
    const requests = scene.model.requests.length
    await runHeadless(scene.home, 'headless task', scene.boot)
    expect(scene.model.requests).toHaveLength(requests + 1)

    await scene.restart()
    for (const chat of [inTool, coding, queued]) await completes(chat)
    await waitFor(() => looping.requests.length === 2 && scene.dsh.output().includes(`Left ${asking.id}`))
    expect(await inTool.automatic()).toEqual([expect.stringContaining('Check what it did before you repeat it')])
    expect(coding.requests[1].tools).toEqual(coding.requests[0].tools)
    expect(coding.requests[1].tools).not.toEqual(inTool.requests[0].tools)
    expect([await typedTexts(queued), await queued.automatic()]).toEqual([['hello', 'second'], []])

    // A clean shutdown cuts a turn too.
    await scene.restart()
    await waitFor(() => looping.requests.length === 3)
    await scene.restart()
    await looping.reaches('resume_limit')
    expect([looping, stopped, asking].map((chat) => chat.requests.length)).toEqual([3, 1, 1])
    expect(
      scene.model.requests.filter(({ messages }) => messages.some(({ text }) => text === 'headless task')),
    ).toHaveLength(1)
  })

  inFullRun("a second DSH leaves the first one's turn alone; once that dies, two starts resume it once", async (t) => {
    const scene = await openScene(host, { settings })
    t.onTestFinished(scene.close)
    const first = scene.dsh
    const running = await begin(scene, inOrder(hang()))
    // The turn of a third DSH, now dead, shows when the second has looked for work.
    scene.dsh = await bootWeb(scene.home, scene.boot)
    const orphan = await begin(scene, inOrder(hang()))
    await scene.dsh.kill()
    await scene.restart()
    await completes(orphan)
    expect(running.requests).toHaveLength(1)
    expect(scene.dsh.output()).not.toContain(running.id)

    await scene.dsh.stop()
    await first.kill()
    const both = await Promise.all([bootWeb(scene.home, scene.boot), bootWeb(scene.home, scene.boot)])
    const claimants = () => both.filter((dsh) => dsh.output().includes(running.id))
    scene.dsh = await waitFor(() => claimants()[0])
    await completes(running)
    await Promise.all(both.map((dsh) => dsh.stop()))
    await scene.restart()

    expect([claimants().length, running.requests.length]).toEqual([1, 2])
    await scene.dsh.turn(running.id, 'still there?')
    expect(await endings(running)).toEqual(['interrupted', 'completed', 'completed'])
  })
})
