// When an alert is sent, and when it is not. The clock is set by hand; the files, locks and sockets are real.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { stateFolder } from '../../../src/platform/system/dsh-home.ts'
import { notePageLanguage } from '../../../src/platform/system/language.ts'
import { Notifier } from '../../../src/views/alerts/notifier.ts'
import { recordWith } from '../../goal/samples.ts'
import { write } from '../../platform/runtime/scratch.ts'
import { isolateEachTest, serve } from './kit.ts'

isolateEachTest()

const MINUTE = 60_000
const pass = (ms) => vi.setSystemTime(Date.now() + ms)
const eventually = (probe) => expect.poll(probe, { timeout: 60_000 })

/** One home with one goal, and a webhook that is set. */
async function openHome(answer) {
  vi.useFakeTimers({ toFake: ['Date'] })
  await notePageLanguage('en')
  const service = await serve(answer)
  const target = { kind: 'webhook', url: `${service.url}/KEY`, secret: 'SECRET' }
  const now = Date.now()
  const home = {
    service,
    target,
    settings: { targets: [target], detail: false, outageAfterMs: 30 * MINUTE },
    record: recordWith({ state: { reason: 'working', since: now }, turns: [{ from: now, to: now }] }),
    events: () => service.json().map(({ event }) => event),

    async startDsh() {
      const notifier = new Notifier({
        settings: () => home.settings,
        goals: { record: async () => home.record, all: async () => [home.record] },
        readSecret: async () => undefined,
        readDetail: async () => ({ objective: 'Fix the parser', path: '', failure: '', questions: [] }),
      })
      onTestFinished(() => notifier.close())
      await notifier.catchUp()
      return notifier
    },

    /** The goal enters a state, which its timeline notes as `code`. */
    enter(reason, code = reason) {
      pass(1)
      const timeline = [...home.record.timeline, { time: Date.now(), code }]
      home.record = { ...home.record, state: { reason, since: Date.now() }, timeline }
    },

    /** Each DSH hears of the record now, and again when `ms` have passed. */
    async stand(ms, ...notifiers) {
      await Promise.all(notifiers.map((notifier) => notifier.follow(home.record)))
      pass(ms)
      await Promise.all(notifiers.map((notifier) => notifier.follow(home.record)))
    },
  }
  return home
}

test.for([
  ['done', ['done']],
  ...['needs_gate', 'needs_approval', 'needs_balance', 'budget_limit', 'stuck'].map((reason) => [
    reason,
    ['needs_you'],
  ]),
  ...['stopped', 'paused', 'cancelled', 'waiting_quota', 'working'].map((reason) => [reason, []]),
])('a goal that stays %s gives %j', async ([reason, events]) => {
  const home = await openHome()
  const dsh = await home.startDsh()
  home.enter(reason)
  await home.stand(2 * MINUTE, dsh)
  await home.stand(60 * MINUTE, dsh)
  expect(home.events()).toEqual(events)
})

test('an approval that is answered at the desk gives none', async () => {
  const home = await openHome()
  const dsh = await home.startDsh()
  home.enter('needs_approval')
  await home.stand(MINUTE / 2, dsh)
  home.enter('working')
  await home.stand(2 * MINUTE, dsh)
  expect(home.events()).toEqual([])
})

test('a state is told again only once the goal has had a turn', async () => {
  const home = await openHome()
  const dsh = await home.startDsh()
  const counts = []
  for (const between of ['resumed', 'resumed', 'turn']) {
    home.enter('working', between)
    home.enter('needs_balance')
    await home.stand(MINUTE, dsh)
    counts.push(home.events().length)
  }
  expect(counts).toEqual([1, 1, 2])
})

test('a passing outage gives none, and a long one gives one however often it is retried', async () => {
  const home = await openHome()
  const dsh = await home.startDsh()
  const failFor = async (minutes) => {
    home.enter('working', 'resumed')
    home.enter('retrying')
    await home.stand(minutes * MINUTE, dsh)
  }
  await failFor(20)
  home.enter('working', 'turn')
  await failFor(20)
  expect(home.events()).toEqual([])

  await failFor(11)
  await failFor(60)
  expect(home.service.json()).toMatchObject([{ event: 'outage', text: expect.stringContaining('held for 31 min') }])
})

test('a DSH that starts in what was an outage has a try before it tells', async () => {
  const home = await openHome()
  await home.startDsh()
  home.enter('retrying')
  pass(600 * MINUTE)
  await home.stand(MINUTE / 2, await home.startDsh())
  expect(home.events()).toEqual([])
})

test('targets are read at each use, and one is told nothing of the time when it was not set', async () => {
  const home = await openHome()
  const setTo = (targets) => {
    pass(1)
    home.settings = { ...home.settings, targets }
  }
  setTo([])
  const dsh = await home.startDsh()
  for (const reason of ['stuck', 'check_failed']) {
    setTo([])
    home.enter(reason)
    await home.stand(MINUTE, dsh)
    setTo([home.target])
    await home.stand(MINUTE, dsh, await home.startDsh())
  }
  expect(home.events()).toEqual([])

  home.settings = { ...home.settings, detail: true }
  home.enter('done')
  await home.stand(MINUTE, dsh)
  expect(home.service.json()).toMatchObject([{ event: 'done', text: expect.stringContaining('Fix the parser') }])
})

test('a goal that ended before any target was set is not told of at the next start', async () => {
  const home = await openHome()
  home.enter('done')
  pass(MINUTE)
  await home.stand(MINUTE, await home.startDsh())
  expect(home.events()).toEqual([])
})

test('an alert that was under way when DSH ended is sent by the next one unprompted, and by no later one', async () => {
  const home = await openHome('hang')
  const first = await home.startDsh()
  home.enter('done')
  const sending = home.stand(MINUTE, first)
  await eventually(() => home.events()).toHaveLength(1)
  first.close()
  await sending

  home.service.answer = {}
  const second = await home.startDsh()
  pass(MINUTE)
  await eventually(() => home.events()).toHaveLength(2)
  await home.stand(MINUTE, second)
  second.close()
  await home.stand(MINUTE, await home.startDsh())

  expect(home.events()).toEqual(['done', 'done'])
  expect(new Set(home.service.json().map(({ id }) => id)).size).toBe(1)
})

test('a crash that nothing resumes is told once, also when its conversation is opened later', async () => {
  const home = await openHome()
  const dsh = await home.startDsh()
  home.enter('working')
  const { since } = home.record.state
  home.enter('working', 'turn')
  home.record = { ...home.record, state: { reason: 'interrupted', since } }
  await home.stand(2 * MINUTE, dsh)
  home.enter('interrupted')
  await home.stand(2 * MINUTE, dsh)
  expect(home.events()).toEqual(['needs_you'])
})

test('of several DSH on one home, one sends', async () => {
  const home = await openHome()
  const all = [await home.startDsh(), await home.startDsh(), await home.startDsh()]
  home.enter('done')
  await home.stand(MINUTE, ...all)
  expect(home.events()).toEqual(['done'])
})

test('a silent target does not hold up another', async () => {
  const home = await openHome()
  home.settings.targets.unshift({ kind: 'webhook', url: (await serve('hang')).url })
  const dsh = await home.startDsh()
  home.enter('done')
  let isOver = false
  const sending = home.stand(MINUTE, dsh).then(() => (isOver = true))
  await eventually(() => home.events()).toEqual(['done'])
  expect(isOver).toBe(false)
  dsh.close()
  await sending
})

test('a failing service gets eight tries, however often DSH restarts, and a refusing one gets one', async () => {
  const home = await openHome({ status: 503 })
  const refusing = await serve({ status: 403 })
  home.settings.targets.push({ kind: 'webhook', url: refusing.url })
  let dsh = await home.startDsh()
  home.enter('done')
  for (let hour = 0; hour < 10; hour += 1) {
    await home.stand(60 * MINUTE, dsh)
    dsh.close()
    dsh = await home.startDsh()
  }
  expect([home.events().length, refusing.received.length]).toEqual([8, 1])
})

test('a throttled alert is sent by itself once the wait that was asked for is over', async () => {
  const home = await openHome({ status: 429, headers: { 'retry-after': '90' } })
  const dsh = await home.startDsh()
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'], now: Date.now() })
  home.enter('done')
  await home.stand(1000, dsh)
  home.service.answer = {}
  await home.stand(89_000, dsh)
  expect([home.events().length, (await dsh.failures()).length]).toEqual([1, 1])

  await vi.advanceTimersByTimeAsync(90_000)
  await vi.waitFor(async () => expect(await dsh.failures()).toEqual([]), { timeout: 60_000 })
  expect(home.events()).toEqual(['done', 'done'])
})

test('a failure shows in both languages until a test passes, with no URL or secret there or on disk', async () => {
  const home = await openHome({ status: 404, body: 'no such hook /KEY' })
  const dsh = await home.startDsh()
  home.enter('done')
  await home.stand(MINUTE, dsh)
  const english = [...(await dsh.failures()), (await dsh.test())[0].text]
  await notePageLanguage('zh')
  const chinese = [...(await dsh.failures()), (await dsh.test())[0].text]

  expect([...english, ...chinese]).toEqual([
    expect.stringMatching(/^An alert to target 1 \(webhook\) failed on .+\. The service did not .+ \(HTTP 404\)$/),
    expect.stringMatching(/^The service did not accept/),
    expect.stringMatching(/^发往第 1 个渠道（webhook）的提醒在 .+ 发送失败。服务未接收/),
    expect.stringMatching(/^服务未接收/),
  ])
  const folder = join(stateFolder(), 'alerts-v1')
  const stored = readdirSync(folder).map((name) => name + readFileSync(join(folder, name), 'utf8'))
  expect([english, chinese, stored].join()).not.toMatch(/KEY|SECRET|127\.0/)

  home.service.answer = {}
  expect(await dsh.test()).toEqual([{ kind: 'webhook', ok: true, text: '服务已接收消息。' }])
  expect(await dsh.failures()).toEqual([])
})

test('where nothing can be stored, an alert is still sent once', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  const home = await openHome()
  write(join(stateFolder(), 'alerts-v1'), 'not a folder')
  const dsh = await home.startDsh()
  home.enter('done')
  await home.stand(MINUTE, dsh)
  await home.stand(MINUTE, dsh)
  expect(home.events()).toEqual(['done'])
  expect(printed.mock.calls.join()).toContain('Noting an alert')
})

test('a question about one todo is told at once, and not again when the goal comes to wait for it', async () => {
  const home = await openHome()
  const dsh = await home.startDsh()
  const counts = []
  const since = Date.now() + 1
  for (const [reason, holdsGoal] of [
    ['working', false],
    ['needs_gate', false],
    ['needs_gate', true],
  ]) {
    home.enter('working', 'turn')
    home.enter(reason)
    home.record = { ...home.record, asking: { since, holdsGoal } }
    await home.stand(2000, dsh)
    counts.push(home.events().length)
  }
  expect(counts).toEqual([1, 1, 2])
})
