// One night with five goals in one DSH, which crashes half-way. Each test looks at its own part of the morning.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

// Like a memory plugin, it adds a message to each turn from a hook on the agent's own context.
const MEMORY_HOOK = `export function apply(ctx) {
  ctx.on('agent/created', ({ agent }) => void agent.ctx.on('agent/pre-step', async ({ step }, next) => {
    const decision = await next()
    if (step > 1 || decision.kind !== 'enter') return decision
    const source = agent.session.header.version >= 4 ? { kind: 'plugin:hook' } : { kind: 'plugin', plugin: 'hook' }
    const content = [{ type: 'text', text: '<system-reminder>remembered</system-reminder>' }]
    return { ...decision, messages: [...decision.messages, { id: crypto.randomUUID(), role: 'user', content, source }] }
  }))
}`

const hang = () => ({ hang: true })
const status = async (scene, chat) => (await scene.dsh.command(chat.id, '/loopx-status')).text

describe.each(ONE_HOST)('DSH $name', (host) => {
  let scene = null
  const goals = {}
  const lines = () => scene.dsh.output().match(/^\[loopx\] (Resumed|Left) .*$/gm) ?? []

  /** A goal that is set up, and whose automatic turns get `inTurn`. */
  async function goal(todos, inTurn) {
    const worker = goalWorker({ todos })
    const chat = await scene.chat((request) => (isGoalTurn(request) ? inTurn(request, worker) : worker(request)))
    await chat.startGoal()
    return Object.assign(chat, { worker })
  }

  async function stuckInItsFirstTurn() {
    const chat = await goal(1, hang)
    await waitFor(() => chat.requests.some(isGoalTurn))
    return chat
  }

  async function outOfQuota() {
    const limited = Promise.withResolvers()
    const chat = await goal(2, async (request, worker) => limited.promise.then(() => worker(request)))
    await waitFor(() => chat.requests.some(isGoalTurn))
    limited.resolve(await chat.loopx.setQuota(1))
    await chat.reaches('waiting_quota')
    return chat
  }

  /** Three failures, and then a model that only talks. */
  async function idleAfterAnOutage() {
    const outage = [{ status: 429 }, { status: 500 }, { cut: 'eof' }]
    const chat = await goal(1, () => outage.shift() ?? { text: 'Shall I go on?' })
    await chat.reaches('no_progress')
    return Object.assign(chat, { said: await status(scene, chat) })
  }

  async function crashWithFourGoalsUnderWay() {
    goals.cut = await stuckInItsFirstTurn()
    goals.paused = await stuckInItsFirstTurn()
    await goals.paused.loopx.pause()
    goals.waiting = await outOfQuota()
    goals.human = await outOfQuota()
    goals.human.script = hang
    const before = goals.human.requests.length
    await goals.human.type('one more thing')
    await waitFor(() => goals.human.requests.length > before)

    await scene.dsh.kill()
    for (const chat of Object.values(goals)) Object.assign(chat, { script: chat.worker, before: chat.requests.length })
    await scene.restart()
    await waitFor(() => lines().length === 4)
  }

  beforeAll(async () => {
    const patch = []
    scene = await openScene(host, {
      patch,
      settings: { 'loopx-autoresume': { initialDelayMs: 300 } },
      async prepare({ root }) {
        await writeFile(join(root, 'hook.mjs'), MEMORY_HOOK)
        patch.push({ insert: [{ id: 'memory-hook', name: join(root, 'hook.mjs') }] })
      },
    })
    goals.idle = await idleAfterAnOutage()
    await crashWithFourGoalsUnderWay()
  })
  afterAll(() => scene?.close())

  test('an outage longer than maxResumeAttempts is outlasted, and then a model that does nothing is stopped', async () => {
    const chat = goals.idle
    const turns = (await chat.codes()).filter((code) => code === 'turn' || code === 'resumed')
    expect(turns).toEqual(['turn', 'resumed', 'resumed', 'resumed', 'turn', 'turn'])
    // A retry does not repeat the turn's text.
    expect((await chat.automatic()).slice(1, 4)).toEqual(Array(3).fill('Continue (automatic).'))
    expect(chat.requests.at(-1).messages.some(({ text }) => text.includes('remembered'))).toBe(true)
    const { said } = chat
    expect(said).toMatch(/\[no_progress\][\s\S]*0 of 1 todo done[\s\S]*automatic turns 6, todos done 0, resumes 3/)
    expect(said).toMatch(/Versions: plugin \d\S+, DSH \d\S+, Python 3\.\S+, LoopX \d\S+\./)
  })

  test('restarted with no browser, DSH says what it did with each of the four goals that were under way', () => {
    expect(lines().toSorted()).toEqual(
      [
        `[loopx] Resumed ${goals.cut.id} (working).`,
        `[loopx] Left ${goals.paused.id} as it is (paused).`,
        `[loopx] Resumed ${goals.waiting.id} (waiting_quota).`,
        `[loopx] Resumed ${goals.human.id} (waiting_quota).`,
      ].toSorted(),
    )
  })

  test('the cut turn goes on as one turn that LoopX admitted, with its tools', async () => {
    const { cut } = goals
    await cut.reaches('done')

    expect(await cut.workLog()).toEqual(['Step 1'])
    expect(await cut.automatic()).toEqual([
      expect.any(String),
      expect.stringMatching(/^Continue[\s\S]*^loopx-goal done /m),
    ])
    expect(cut.requests.at(-1).tools).toEqual(cut.requests[0].tools)
  })

  test('Pause, quota and a hand-over hold across the crash, and raising the quota ends the wait', async () => {
    // By then a hold that did not last would have shown.
    await goals.cut.reaches('done')
    for (const name of ['paused', 'waiting', 'human', 'idle']) {
      expect(goals[name].requests, name).toHaveLength(goals[name].before)
    }
    expect(await status(scene, goals.waiting)).toMatch(
      /\[waiting_quota\]\nTurns used: 1 of 1 .*\nLooks again in (\d+ min|1 hr),/,
    )
    await waitFor(async () => (await status(scene, goals.idle)).includes('[no_progress]'))

    await goals.waiting.loopx.raiseQuota()
    await goals.waiting.reaches('done')

    expect(await goals.waiting.workLog()).toEqual(['Step 1', 'Step 2'])
  })
})
