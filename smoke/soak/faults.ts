// What the soak does to a goal. Each fault resolves once it has landed.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { bash, GOAL_TURN } from '../harness/goal-worker.ts'
import { goalBar } from '../harness/goalbar.ts'
import { type Reply, waitFor } from '../harness/index.ts'
import type { Chat, Scene } from '../harness/scene.ts'
import { KEEP_BUSY, type SoakModel } from './model.ts'

export interface Night {
  scene: Scene
  chat: Chat
  model: SoakModel
  typed: string[]
  /** When the goal was paused or over its budget. */
  holds: [from: number, to: number][]
  /** How many requests began past the budget, each time that it was spent. */
  overruns: { agents: number; requests: number; typed: number }[]
  /** Like `waitFor`, but fails at once if the goal is handed over. */
  until(probe: () => unknown): Promise<unknown>
}

const refusal = (status: number, message: string): Reply => ({ status, body: { error: { message } } })
const ENDS_TURN: Reply = { text: 'More later.' }

const misbehaves =
  (replies: (n: number) => Reply[]) =>
  async ({ model, until }: Night, n: number): Promise<unknown> => {
    model.misdeeds.push(...replies(n))
    return until(() => model.misdeeds.length === 0)
  }

const restarts =
  (end: 'kill' | 'stop') =>
  async ({ scene, chat, model, until }: Night): Promise<unknown> => {
    await scene.dsh[end]()
    model.dropRequest()
    await scene.restart()
    return until(() => scene.dsh.output().includes(`Resumed ${chat.id}`))
  }

/** Gets the turn under way to its end, if the worker is being held back, and waits for `probe`. */
async function letTurnEnd({ model, until }: Night, reply: Reply, probe: () => unknown): Promise<void> {
  model.misdeeds.push(reply)
  await until(probe)
  model.misdeeds.length = 0
}

const holdsGoal =
  (code: string, reply: Reply, hold: (night: Night) => Promise<unknown>, free: (night: Night) => Promise<unknown>) =>
  async (night: Night): Promise<void> => {
    const state = async (): Promise<unknown> => (await night.chat.codes()).at(-1)
    await hold(night)
    const from = Date.now()
    await letTurnEnd(night, reply, async () => (await state()) === code)
    await sleep(1500)
    night.holds.push([from, Date.now()])
    await free(night)
    await night.until(async () => (await state()) !== code)
  }

const presses =
  (action: 'pause' | 'start') =>
  async ({ scene, chat }: Night) => {
    const bar = goalBar(scene.dsh, chat.id)
    await waitFor(async () => (await bar.read())?.goal)
    assert.equal((await bar[action]()).outcome, 'applied')
  }

const delegates = (prompt: string): Reply => ({
  tool: { name: 'subagent', args: { description: 'Help', prompt, run_in_background: true } },
})

/** The budget runs out under the agent and a subagent that never stops, and the person then types a message that has no end either. */
async function outrunsBudget(night: Night, n: number): Promise<void> {
  const { chat, model, scene, until } = night
  const from = chat.requests.length
  model.misdeeds.push(delegates(`${KEEP_BUSY} ${n}`))
  await until(() =>
    chat.requests
      .slice(from)
      .some(({ messages }) => !messages.some(({ text }) => text.startsWith('/loopx') || GOAL_TURN.test(text))),
  )
  await chat.command('/loopx-budget 1 token')
  const [spentAt, before] = [Date.now(), chat.requests.length]
  await letTurnEnd(night, bash('true'), async () => (await chat.codes()).at(-1) === 'budget_limit')
  const held = chat.requests.length
  await scene.dsh.turn(chat.id, `${KEEP_BUSY}, please`)
  await chat.rests('budget_limit')
  night.overruns.push({ agents: 2, requests: held - before, typed: chat.requests.length - held })
  night.holds.push([spentAt, Date.now()])
  await chat.command('/loopx-budget off')
  await until(async () => (await chat.codes()).at(-1) !== 'budget_limit')
}

export const FAULTS: Record<string, (night: Night, n: number) => Promise<unknown>> = {
  'kill -9': restarts('kill'),
  SIGTERM: restarts('stop'),
  'rate limit': misbehaves(() => [refusal(429, 'Slow down.')]),
  overload: misbehaves(() => [refusal(503, 'No backend is free.')]),
  'empty balance': misbehaves(() => [refusal(402, 'Payment is due.')]),
  'usage window': misbehaves(() => [refusal(403, 'Usage limit reached for this window.')]),
  'unknown error': misbehaves(() => [{ status: 400, body: '' }]),
  'cut stream': misbehaves(() => [{ cut: true }]),
  loop: misbehaves(() => Array(5).fill(bash('echo again'))),
  'background job': misbehaves((n) => [bash(`sleep 3 # job ${n}`, { run_in_background: true }), ENDS_TURN]),
  'unanswered approval': misbehaves(() => [
    bash('touch ~/escaped', { sandbox_permissions: 'danger-full-access', justification: 'To try.' }),
    ENDS_TURN,
  ]),
  create_goal: misbehaves(() => [{ tool: { name: 'create_goal', args: { objective: 'Go on for ever' } } }]),
  'malformed arguments': misbehaves(() => [{ tool: { name: 'bash', args: '{"command": ' } }]),
  'turn woken by a subagent': misbehaves((n) => [bash(`echo work > part-${n}`), delegates('Look around'), ENDS_TURN]),
  'subagent and message past the budget': outrunsBudget,
  'git clean -fd': ({ chat }) => execa('git', ['clean', '-fd'], { cwd: chat.cwd }),
  'Pause and Start': holdsGoal('paused', ENDS_TURN, presses('pause'), presses('start')),
  'over budget': holdsGoal(
    'budget_limit',
    bash('true'),
    ({ chat }) => chat.command('/loopx-budget 1 token'),
    ({ chat }) => chat.command('/loopx-budget off'),
  ),

  overflow({ model, until }) {
    model.contextIsFull = true
    return until(() => !model.contextIsFull)
  },
  async suspend({ scene: { dsh } }) {
    process.kill(dsh.pid, 'SIGSTOP')
    await sleep(4000).finally(() => process.kill(dsh.pid, 'SIGCONT'))
  },
  async 'typed message'(night, n) {
    const note = `note ${n}`
    night.typed.push(note)
    await night.chat.type(note)
    // DSH itself cancels queued messages at SIGTERM, so the next fault waits until this one has run.
    await letTurnEnd(night, ENDS_TURN, () => night.chat.requests.at(-1)?.messages.some(({ text }) => text === note))
  },
}
