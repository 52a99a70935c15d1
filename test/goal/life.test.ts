// How goals begin and end, with the real gate, Driver and judge. smoke/goal-record.test.ts has the real LoopX.
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { prepareModelShell } from '../../src/work/driver/guidance.ts'
import { scratch } from '../platform/runtime/scratch.ts'
import { message, settle, typed } from '../turns/loop.ts'
import { bootGoals } from './loop.ts'
import { bootDriven, standInLoopx } from './stand-in-loopx.ts'

const usage = { inputTokens: 90, outputTokens: 10 }
const finish = (goal) => Object.assign(goal, { done: goal.total })

/** Its model sets up each goal that is born, and then does nothing unless `model.act` says so. */
async function open({ home = scratch(), loopx = standInLoopx(home), seed, runtime } = {}) {
  const model = { act: undefined, requests: 0 }
  let loop = null
  const setUp = () =>
    void (
      loop?.keeper.goal?.phase === 'setting_up' &&
      !loopx.goals.has(loop.keeper.goal.id) &&
      loopx.start(loop.keeper.goal.id)
    )
  async function respond(request) {
    model.requests += 1
    return { usage, ...(await (model.act ?? setUp)(request)) }
  }
  loop = await bootDriven({ home, loopx, seed, respond, runtime })
  return {
    ...loop,
    loopx,
    model,
    states: async () => (await loop.goals.all()).toReversed().map(({ state }) => state.reason),
    files: (pattern) => globSync(join(home, '.dsh', 'loopx-plugin', pattern)),
    async finishGoal() {
      loopx.change(finish)
      await loop.start()
    },
    /** Opens the conversation in a new DSH, after `damage`. */
    async restart(damage = () => undefined) {
      const events = [...loop.agent.session.events]
      await loop.ctx.fiber.dispose()
      damage()
      return open({ home, loopx, seed: events })
    },
  }
}

test('a goal has its id, its words and its terms before the first request, and no secret', async () => {
  const { say, setCheck, setBudget, model, record, files } = await open()
  await setCheck('make test')
  await setBudget('2M')
  let atRequest = null
  model.act = async () => {
    atRequest = await record()
  }
  await say('/loopx Fix the parser, 密码 hunter2\n  and keep   this')

  expect(atRequest).toMatchObject({
    goalId: expect.stringMatching(/^fix-the-parser-[\da-f]{6}$/),
    phase: 'setting_up',
    state: { reason: 'setting_up' },
    words: [{ text: 'Fix the parser, 密码 <REDACTED>\n  and keep   this' }],
    account: { budget: { tokens: 2_000_000 }, check: { by: 'person' } },
  })
  expect(
    files('goals-v2/*/*/events.jsonl')
      .map((file) => readFileSync(file, 'utf8'))
      .join(),
  ).not.toContain('hunter2')
  expect((await record()).state.reason).toBe('not_set_up')
})

test('with no redactor a goal is born without words, and with an id that holds none of them', async () => {
  const { say, record } = await open({ runtime: { python: () => Promise.reject(new Error('No Python.')) } })
  await say('/loopx Hunter two')
  expect(await record()).toMatchObject({ goalId: expect.not.stringContaining('hunter'), phase: 'active', words: [] })
})

test('a Stop does not wait for the redactor', async () => {
  const { agent, stop, keeper } = await bootGoals({ runtime: { python: () => new Promise(() => undefined) } })
  agent.followup(typed('/loopx A task'))
  await settle()
  stop()
  await agent.whenIdle()
  expect(keeper.goal).toBeUndefined()
})

test('each goal keeps its own terms, spend, timeline and ending', async () => {
  const { say, setCheck, setBudget, finishGoal, goals, record, checks } = await open()
  await setCheck('first')
  await say('/loopx One')
  await finishGoal()
  const first = await record()
  await setCheck('false')
  await setBudget('1M')
  await say('Thanks')
  await say('/loopx Two')
  await finishGoal()

  const [second, earlier] = await goals.all()
  expect(earlier).toEqual({ ...first, isEarlier: true })
  expect(first).toMatchObject({ state: { reason: 'done' }, account: { checked: true, spend: { tokens: 200 } } })
  expect(second).toMatchObject({
    objective: 'Two',
    state: { reason: 'check_failed' },
    account: { checked: false, budget: { tokens: 1e6 } },
  })
  expect([...new Set(checks.map(({ command }) => command))]).toEqual(['first', 'false'])
})

test('a done goal is not changed by a cancel, a Pause or a stop in a terminal, and is reopened by new work', async () => {
  const { say, finishGoal, cancel, pause, record, loopx, states, watch, start } = await open()
  await say('/loopx One')
  await finishGoal()
  const done = await record()
  expect([await cancel(), await pause()]).toEqual([
    'The goal has already ended, so nothing was changed.',
    'not_actionable',
  ])
  loopx.change((goal) => Object.assign(goal, { active: false }))
  await say('Hello')
  expect(await record()).toEqual(done)

  loopx.change((goal) => Object.assign(goal, { active: true, total: 3 }))
  await watch.refresh()
  expect(await states()).toEqual(['reopened'])
  await start()
  expect(await record()).toMatchObject({ phase: 'active', account: { spend: { tokens: 300 } } })
})

test('a paused goal is replaced once the next is set up, and is there again if that is cancelled first', async () => {
  const { say, pause, cancel, start, states, model, loopx } = await open()
  await say('/loopx One')
  await pause()
  model.act = () => undefined
  await say('/loopx Two')
  expect(await states()).toEqual(['paused', 'not_set_up'])
  await cancel()
  expect([await start(), await states(), loopx.bound]).toEqual([
    'applied',
    ['no_progress', 'cancelled'],
    expect.stringMatching(/^one-/),
  ])

  await pause()
  model.act = undefined
  await say('/loopx Three')
  expect(await states()).toEqual(['replaced', 'cancelled', 'no_progress'])
})

test.for([
  ['unasked', ({ start }) => start(), ['check_failed']],
  ['at an amendment', ({ say }) => say('/loopx More'), ['replaced', 'check_failed']],
])('a model that pauses its goal and starts another %s does not shed the terms', async ([, prompt, expected]) => {
  const loop = await open()
  const { say, setCheck, setBudget, model, loopx, watch, record, states } = loop
  await setCheck('false')
  await setBudget('1M')
  await say('/loopx One')
  model.act = async () => {
    model.act = () => undefined
    loopx.change((goal) => Object.assign(goal, { active: false }))
    if (expected.length === 1) await watch.refresh()
    loopx.start('other', 0)
  }
  await prompt(loop)
  expect([await states(), (await record()).account.budget.tokens]).toEqual([expected, 1e6])
})

test('a task that is typed while the goal is being set up amends it', async () => {
  const { say, model, agent, loopx, keeper, goals } = await open()
  model.act = () => {
    model.act = () => undefined
    loopx.start(keeper.goal.id)
    agent.followup(typed('/loopx More'))
  }
  await say('/loopx One')
  expect(await goals.all()).toMatchObject([{ words: [{ text: 'One' }, { text: 'More' }] }])
})

test.for([
  ['its journal is damaged', 'journal/*', 'stopped', 1000],
  ['its record is damaged', 'goals-v2/*/[0-9]*/events.jsonl', 'record_damaged', undefined],
])('a stopped goal gets no turn when %s', async ([, pattern, reason, tokens]) => {
  const before = await open()
  await before.setBudget('1000 tokens')
  await before.say('/loopx One')
  await before.conversation.pause(async () => false)
  const after = await before.restart(() => {
    for (const file of before.files(pattern)) writeFileSync(file, '\0'.repeat(300))
  })
  expect([after.keeper.status.reason, (await after.record()).account.budget.tokens, after.model.requests]).toEqual([
    reason,
    tokens,
    0,
  ])
  await after.say('Hello')
  expect(after.model.requests).toBe(reason === 'stopped' ? 2 : 1)
  await after.watch.refresh()
  await after.start()
  expect([after.keeper.status.reason, after.keeper.goals.length]).toEqual(['no_progress', 1])
})

test('requests that a crash kept out of the record are counted from the log, once', async () => {
  const before = await open()
  await before.say('/loopx One')
  const [file] = before.files('goals-v2/*/*/events.jsonl')
  const text = readFileSync(file, 'utf8')
  const once = await before.restart(() => writeFileSync(file, text.slice(0, text.lastIndexOf('"type":"spent"'))))
  await once.pause()
  const twice = await once.restart()
  const requests = before.model.requests + once.model.requests
  expect((await twice.record()).account.usage.requests).toBe(requests)
})

test("after a cancel nothing but the person's own message wakes the agent", async () => {
  const { say, cancel, agent, model, rest } = await open()
  await say('/loopx One')
  await cancel()
  const { requests } = model
  agent.followup(message('A job has ended.', { kind: 'plugin', plugin: 'jobs' }))
  await rest()
  expect(model.requests).toBe(requests)
  await say('Hello')
  expect(model.requests).toBe(requests + 1)
})

test('the check runs where the person has moved the conversation, and the model cannot move it', async () => {
  const { ctx, goals, agent, home, say, setCheck, model, finishGoal, start, checks } = await open()
  prepareModelShell(ctx, goals)
  const moveTo = (name) => agent.session.append('working-directory/change', { cwd: join(home, name) })
  const call = (args) =>
    ctx.waterfall('tools/pre-execute', { agent, name: 'working_directory', arguments: args }, async () => 'allowed')
  await setCheck('true')
  moveTo('first')
  await say('/loopx One')
  const before = checks.length
  moveTo('second')
  const answers = [await call({ cd: 'a' })]
  model.act = async () => {
    moveTo('third')
    answers.push(await call({}), await call({ cd: 'a' }))
  }
  await start()
  await finishGoal()

  expect(checks[0].workdir).toBe(join(home, 'first'))
  expect(new Set(checks.slice(before).map(({ workdir }) => workdir))).toEqual(new Set([join(home, 'second')]))
  expect(answers).toEqual(['allowed', 'allowed', { kind: 'deny', reason: expect.stringContaining('one folder') }])
})

test('a goal waits while its conversation is in a worktree, and one that is born there is recorded there', async () => {
  const { ctx, goals, agent, home, say, keeper, cancel, model, record } = await open()
  const register = vi.fn(() => () => {})
  ctx.provide('shellEnv', { register })
  prepareModelShell(ctx, goals)
  await say('/loopx One')
  const worktree = join(home, '.agents', 'worktrees', 'a')
  agent.session.append('workspace-root/change', { cwd: worktree })
  await say('Go on')
  expect(keeper.status).toMatchObject({ reason: 'folder_refused', failure: { code: 'conversation_moved' } })

  await cancel()
  let answer = null
  model.act = async () => {
    answer = await ctx.waterfall('tools/pre-execute', { agent, name: 'exit_worktree' }, async () => 'allowed')
  }
  await say('/loopx Two')
  const { DSH_LOOPX_PROJECT } = register.mock.calls[0][0].resolve({ agent })
  expect([(await record()).project, keeper.goal.folder, DSH_LOOPX_PROJECT]).toEqual([worktree, worktree, worktree])
  expect(answer).toMatchObject({ kind: 'deny' })
})

test("a step check is asked again after a summary, and never about a step that carries the person's message", async () => {
  const { ctx, goals, agent, conversation, activate, addManualDriver, bind, type, heard } = await bootGoals()
  const driver = addManualDriver()
  await activate()
  await bind()
  goals.addStepCheck(() => (conversation.history.compactions > 0 ? { end: 'budget' } : undefined))
  ctx.on('agent/pre-step', (_step, next) => {
    conversation.history.add({ kind: 'compacted' }, conversation.history.latest)
    return next()
  })
  await driver.allow('todo')
  expect([conversation.history.last.ending, agent.status]).toEqual([{ kind: 'ended-by-us', cause: 'budget' }, 'idle'])

  await type('hello')
  expect(heard()).toEqual(['skill', 'hello'])
})
