// Random lives of the goals of one conversation, with crashes, on the real gate, Driver and judge.
import { appendFileSync, globSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratch } from '../platform/runtime/scratch.ts'
import { bootDriven, standInLoopx } from './stand-in-loopx.ts'

const TOKENS = 100

const MOVES = {
  task: (life) => life.loop.say('/loopx A task'),
  chat: (life) => life.loop.say('Hello'),
  async replace({ loop }) {
    await loop.pause()
    await loop.say('/loopx Another task')
  },
  start: ({ loop }) => loop.start(),
  pause: ({ loop }) => loop.pause(),
  cancel: ({ loop }) => loop.cancel(),
  check: ({ loop }, n) => loop.setCheck(`check ${n}`),
  budget: ({ loop }, n) => loop.setBudget(`${1_000_000 + n} tokens`),
  async finish({ loop, loopx }) {
    loopx.change((goal) => goal && Object.assign(goal, { done: goal.total }))
    await loop.say('Go on')
  },
  async addTodo({ loop, loopx }) {
    loopx.change((goal) => goal && Object.assign(goal, { total: goal.total + 1 }))
    await loop.watch.refresh()
  },
  /** A terminal binds and resumes the conversation's first goal again. */
  async rebindFirst({ loop, loopx }) {
    const [first] = loop.keeper.goals
    if (first?.ended?.how !== 'cancelled' || loopx.bound || !first.loopx) return
    loopx.bound = first.id
    loopx.change((goal) => Object.assign(goal, { active: true }))
    await loop.say('Go on')
  },
  /** The process dies in the middle of a line. */
  async crash(life) {
    const seed = [...life.loop.agent.session.events]
    await life.loop.ctx.fiber.dispose()
    for (const file of globSync(join(life.home, '.dsh/**/events.jsonl'))) appendFileSync(file, '{"sum":"0')
    await life.boot(seed)
  },
}

async function newLife() {
  const home = scratch()
  const life = { home, loopx: standInLoopx(home), loop: null, ranAfterEnd: [] }
  function respond({ messages }) {
    const goal = life.loop?.keeper.goal
    const named = /--goal (\S+)/.exec(messages.at(-1).content[0].text)?.[1]
    if (life.loop?.keeper.goals.some(({ id, ended }) => id === named && ended)) life.ranAfterEnd.push(named)
    if (goal?.phase === 'setting_up') life.loopx.start(goal.id)
    return { usage: { inputTokens: TOKENS, outputTokens: 0 } }
  }
  life.boot = async (seed) => {
    life.loop = null
    life.loop = await bootDriven({ home, loopx: life.loopx, seed, respond })
  }
  await life.boot()
  return life
}

const recordsOf = async ({ loop }) => (await loop.goals.all()).toReversed()
const lasting = ({ isEarlier: _, ...record }) => record
const wasReopened = (before, after) => after.todos.total > before.todos.total || before.state.reason === 'reopened'

function expectLawful(before, after, move, n) {
  for (const [index, was] of before.entries()) {
    const is = after[index]
    expect(is.account.spend.tokens, 'spend never falls').toBeGreaterThanOrEqual(was.account.spend.tokens)
    const mayChange = was.phase !== 'ended' || (['done', 'reopened'].includes(was.state.reason) && wasReopened(was, is))
    if (!mayChange) expect(lasting(is), `${move} changed a goal that had ended`).toEqual(lasting(was))
    if (was.isEarlier && is.isEarlier) expect(is.account, `${move} landed in an earlier goal`).toEqual(was.account)
  }
  const present = after.find(({ isEarlier }) => !isEarlier)
  if (move === 'budget' && present?.phase !== 'ended' && present)
    expect(present.account.budget.tokens).toBe(1_000_000 + n)
}

test('a done goal changes only by being reopened, a cancelled one never runs, spend never falls, and no event strays', async () => {
  const seen = new Set()
  const move = fc.constantFrom(...Object.keys(MOVES), 'task', 'finish', 'crash')
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 16 }), async (moves) => {
      const life = await newLife()
      for (const [n, name] of ['task', ...moves].entries()) {
        const before = await recordsOf(life)
        await MOVES[name](life, n)
        await life.loop.rest()
        const after = await recordsOf(life)
        expectLawful(before, after, name, n)
        for (const [index, { state }] of after.entries()) seen.add(`${Math.min(index, 1)} ${state.reason}`)
      }
      const spent = (await recordsOf(life)).reduce((sum, { account }) => sum + account.spend.tokens, 0)
      const requests = life.loop.agent.session.events.filter(({ type }) => type === 'assistant/message').length
      expect([life.ranAfterEnd, spent <= requests * TOKENS]).toEqual([[], true])
      await life.loop.close()
    }),
    { seed: 24, numRuns: 20 },
  )
  for (const state of ['done', 'cancelled', 'replaced', 'paused', 'reopened'])
    expect([...seen]).toEqual(expect.arrayContaining([`0 ${state}`, `1 ${state}`]))
})
