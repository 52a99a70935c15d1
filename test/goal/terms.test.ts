// The commands and the judge, on DSH's real loop, with a check that is scripted to produce faults.
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { end } from '../../src/goal/life.ts'
import { saveProjectTerm, termsFor } from '../../src/goal/project-terms.ts'
import { registerCommands } from '../../src/platform/host/commands.ts'
import { notePageLanguage } from '../../src/platform/system/language.ts'
import { goalMessage } from '../../src/views/alerts/message.ts'
import { termsCommands } from '../../src/views/commands/index.ts'
import { manualDriver, settle } from '../turns/loop.ts'
import { bootGoals, scriptedJudge } from './loop.ts'

const failed = { exitCode: 1, output: 'hunter2' }

async function noTodos(args) {
  const goal_id = args.find((arg) => arg.startsWith('--goal-id=')).split('=')[1]
  return { exitCode: 0, stdout: JSON.stringify({ ok: true, goal_id, todos: [] }), stderr: '' }
}

async function withTerms({ budget = {}, runtime, result = failed } = {}) {
  const loop = await bootGoals({ runtime: { loopx: noTodos, ...runtime }, defaults: { budget, prices: {} } })
  const { ctx, goals, agent, keeper } = loop
  const commands = {}
  ctx.provide('commands', {
    register: (command) => Object.assign(commands, { [command.name]: command }) && (() => undefined),
  })
  registerCommands(ctx, ...termsCommands(goals))
  await loop.type('hello')
  await settle()
  const ran = []
  const judge = scriptedJudge(loop, { run: ({ command }) => ran.push(command) && result })
  return {
    ...loop,
    ran,
    stored: () =>
      globSync(join(loop.home, '.dsh/**/events.jsonl'))
        .map((file) => readFileSync(file, 'utf8'))
        .join(),
    account: async () => (await goals.completeRecord(agent.id)).account,
    say: async (name, rawInput = '') =>
      (await commands[`loopx-${name}`].handler({ agent, rawInput, signal: new AbortController().signal })).text,
    async startGoal(proposedCheck) {
      if (keeper.goal) end(keeper, keeper.goal, 'replaced')
      await loop.say('/loopx A task')
      await loop.bind(keeper.goal.id)
      if (proposedCheck && !keeper.goal.check)
        keeper.record(keeper.goal, { type: 'check', command: proposedCheck, by: 'agent' })
      loop.conversation.journal.record('turn')
    },
    judge: () => judge.judge(keeper, 0, { signal: new AbortController().signal, show: () => undefined }),
  }
}

test("the person's check goes before the agent's, off removes either, and neither outlives its goal", async () => {
  const { say, startGoal, judge, ran } = await withTerms()
  await say('check', 'mine')
  await startGoal('proposed')
  await judge()
  await startGoal('proposed')
  await judge()
  expect(await say('check', 'off')).toMatch(/^Check: none/)
  expect(await judge()).toEqual({ reason: 'done' })
  await startGoal(undefined)
  expect([await judge(), ran]).toEqual([{ reason: 'done' }, ['mine', 'proposed']])
})

test("a check that is set for the next goal does not take the finished goal's pass", async () => {
  const { say, startGoal, judge, ran, account } = await withTerms({ result: { ...failed, exitCode: 0 } })
  await startGoal('first')
  await judge()
  expect(await say('check', 'second')).toMatch(/^For the next goal.*\nsecond$/)
  expect((await account()).check).toMatchObject({
    command: 'first',
    by: 'agent',
    result: { outcome: 'passed' },
  })

  await startGoal('proposed')
  await judge()
  expect(ran).toEqual(['first', 'second'])
})

test('a goal that ended with no check and no budget is not shown with those of the next', async () => {
  const { say, startGoal, judge, account } = await withTerms()
  await startGoal()
  await judge()
  await say('check', 'next')
  await say('budget', '2M tokens')
  expect([(await account()).check, (await account()).budget.tokens]).toEqual([undefined, undefined])
  await startGoal()
  expect(await account()).toMatchObject({ check: { command: 'next' }, budget: { tokens: 2_000_000 } })
})

test('output that cannot be redacted reaches neither the model nor the disk', async () => {
  const { startGoal, judge, stored } = await withTerms({
    runtime: { python: async () => ({ exitCode: 1, stdout: '' }) },
  })
  await startGoal('test')
  const { repair } = await judge()
  expect(repair).toContain('withheld')
  expect(stored()).toContain('"verdict"')
  expect(repair + stored()).not.toContain('hunter2')
})

test("Windows' line ends in the output do not break its indent", async () => {
  const { startGoal, judge } = await withTerms({ result: { ...failed, output: 'one\r\ntwo\r\n' } })
  await startGoal('test')
  expect((await judge()).repair).toContain('\n    one\n    two\n')
})

test('a budget adds to the default, a refused one changes nothing, and a silent provider is named', async () => {
  const { say, startGoal } = await withTerms({ budget: { time: { since: 0, spanMs: 3_600_000 } } })
  expect(await say('budget', '2M')).toBe('Budget for the next goal: 2M tokens, 1 hr from its start.')
  expect(await say('budget', '$5')).toMatch(/^scripted\/scripted has no price in USD.*\[price_missing\]$/)
  expect(await say('budget', '3M or so')).toMatch(/\[usage\]$/)
  await startGoal()
  expect(await say('budget')).toMatch(
    /^Budget: 2M tokens, until .*\nSpent: [1-9]\d+ tokens.*\nscripted\/scripted reported no usage for 1 of them, so that is estimated/,
  )
  expect(await say('budget', 'off')).toMatch(/^Budget: none\./)
})

const BY_DEFAULT = '$10.00, and 100M tokens for models with no price (the default)'

test('a time keeps the default, tokens replace it, and after off a time does not bring it back', async () => {
  const { say } = await withTerms({ budget: { keepsDefault: true } })
  const next = async (typed) => (await say('budget', typed)).replace('Budget for the next goal: ', '')
  expect(await next('')).toBe(`${BY_DEFAULT}.`)
  expect(await next('8h')).toBe(`${BY_DEFAULT}, 8 hr from its start.`)
  expect(await next('2M')).toBe('2M tokens, 8 hr from its start.')
  expect([await next('OFF'), await next('8h')]).toEqual(['none.', '8 hr from its start.'])
  expect(await next('30m')).toContain('“30min” or “30M tokens”')
  expect(await next('until 2020-01-01 7:00')).toMatch(/^Jan 1, 07:00 \S+ has passed, so nothing was changed/)
})

test("the default keeps the currency of the goal's birth, and stays split when it is raised, once", async () => {
  const { startGoal, account, goals, keeper, agent } = await withTerms({ budget: { keepsDefault: true } })
  await notePageLanguage('zh')
  await startGoal()
  await notePageLanguage('en')
  expect((await account()).budget).toEqual({ cny: 70, unpricedTokens: 1e8, isDefault: true })

  const tokens = { input: 1e8, cached: 0, output: 0 }
  keeper.record(keeper.goal, { type: 'spent', provider: 'gateway', model: 'any', time: Date.now(), tokens })
  const record = goals.recordOf({ ...keeper.goal, state: { reason: 'budget_limit', since: 0 } })
  expect(goalMessage(record, { event: 'needs_you', key: '' }, 'en').text).toContain(
    'the default limit of 100M tokens for models with no price is reached',
  )
  const [shown] = record.account.budget.reached
  expect([await goals.raiseBudget(agent.id, shown), await goals.raiseBudget(agent.id, shown)]).toEqual([true, false])
  expect((await account()).budget).toEqual({ cny: 70, unpricedTokens: 2e8 })
})

test('a deadline that has passed when the goal starts is named, and a click gives an hour and keeps the rest', async () => {
  const { say, startGoal, account, goals, agent } = await withTerms({ budget: { keepsDefault: true } })
  const at = (hour, minute) => new Date(2031, 0, 1, hour, minute).getTime()
  vi.useFakeTimers({ toFake: ['Date'], now: at(22, 50) })
  onTestFinished(() => vi.useRealTimers())
  expect(await say('budget', 'until 23:00')).toMatch(/, until Jan 1, 23:00 \S+\.$/)
  vi.setSystemTime(at(23, 5))
  expect(await say('budget')).toContain('That deadline has passed')
  await startGoal()
  expect(await say('budget')).toMatch(/It is used up: the deadline, Jan 1, 23:00 \S+, has passed\./)
  expect(await goals.raiseBudget(agent.id, { kind: 'deadline', limit: at(23, 0) })).toBe(true)
  expect((await account()).budget).toMatchObject({ usd: 10, isDefault: true, deadline: at(24, 5) })
})

test('a budget that is set while a turn is being confirmed withdraws that turn', async () => {
  const { gate, activate, say, heard } = await withTerms()
  const driver = manualDriver()
  gate.addProposer('goal', driver)
  await activate()
  const confirmed = Promise.withResolvers()
  await driver.allow('todo 1', () => confirmed.promise)
  await say('budget', '1 token')
  confirmed.resolve(true)
  await settle()
  expect(heard()).not.toContain('todo 1')
  await driver.allow('todo 2')
  expect(heard()).toContain('todo 2')
})

test("the project's terms hold for each new goal, under the conversation's and over the profile's", async () => {
  const { say, startGoal, account, keeper } = await withTerms({ budget: { tokens: 1e6 } })
  expect(await say('check', '—Project： `vitest --project unit`')).toMatch(/this project\.\nvitest --project unit$/)
  expect(await say('budget', '--项目 2M')).toBe('For every new goal of this project. Budget: 2M tokens.')
  expect(await say('budget')).toBe("Budget for the next goal: 2M tokens.\nIt comes from the project's terms.")
  await expect(say('check', '--global npm test')).resolves.toMatch(/not a scope.*\[usage\]$/)
  await startGoal('proposed')
  expect(await account()).toMatchObject({ check: { command: 'vitest --project unit' }, budget: { tokens: 2e6 } })

  // A goal passes on its own terms that never came into use, but not the project's former ones.
  expect(await say('check', '--project make')).toContain('keeps its terms')
  expect(await say('budget', '3M')).toContain("outranks the project's")
  await say('budget', '--project off')
  await startGoal()
  expect(await account()).toMatchObject({ check: { command: 'make' }, budget: { tokens: 3e6 } })
  end(keeper, keeper.goal, 'done')
  await say('check', 'off')
  await startGoal()
  expect(await account()).toMatchObject({ check: undefined, budget: { tokens: 1e6 } })
})

test("a project's time of day follows each goal's start, and a date is refused", async () => {
  const { say, startGoal, account } = await withTerms({ budget: { keepsDefault: true } })
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2031, 0, 1, 22) })
  onTestFinished(() => vi.useRealTimers())
  expect(await say('budget', '--project until 7:30')).toContain(`${BY_DEFAULT}, until the first 7:30 after its start`)
  expect(await say('budget', '--project until friday 7:30')).toMatch(/^A weekday or a date cannot hold/)
  vi.setSystemTime(new Date(2031, 0, 5, 23))
  await startGoal()
  expect((await account()).budget).toMatchObject({ usd: 10, deadline: new Date(2031, 0, 6, 7, 30).getTime() })
})

test('a set-up is kept as it was typed, and shown only redacted', async () => {
  const { say, startGoal, keeper, record } = await withTerms()
  const answer = await say('setup', 'TOKEN=hunter2 npm ci')
  expect(answer).toMatch(/^For the next goal.*own copy.*\nTOKEN=<REDACTED> npm ci$/)
  expect(await say('setup', '--project TOKEN=hunter2 uv sync')).toMatch(/\nTOKEN=<REDACTED> uv sync\n.*outranks it\.$/)
  await startGoal()
  expect(keeper.goal.setup.command).toBe('TOKEN=hunter2 npm ci')
  expect(JSON.stringify(await record())).not.toContain('hunter2')
  expect(await say('setup', 'off')).toMatch(/^Set-up: none/)
})

test("a subfolder shares the repository's private terms, and a damaged one holds the goal until it is set again", async () => {
  const { say, startGoal, record, home, conversation } = await withTerms()
  const repository = join(home, 'repository')
  mkdirSync(join(repository, '.git'), { recursive: true })
  mkdirSync(join(repository, 'part'))
  await saveProjectTerm(join(repository, 'part'), 'setup', 'npm ci')
  expect(await termsFor(repository, {})).toContainEqual({ type: 'setup', command: 'npm ci', ofProject: true })
  expect((await termsFor(home, {})).map(({ type }) => type)).toEqual(['default_limit'])

  await say('budget', '--project 2M')
  const [file] = globSync(join(home, '.dsh/**/budget.json'))
  expect(statSync(file).mode & 0o077).toBe(0)
  for (const damage of ['', '{"version":1,"value":{"tokenz":5}}', '{"version":2,"value":{"tokens":5}}']) {
    writeFileSync(file, damage)
    expect(await termsFor(conversation.cwd, {})).toContainEqual({ type: 'lost', count: 1 })
  }
  expect(await say('budget')).toContain('cannot be read')
  await startGoal()
  expect((await record()).state.reason).toBe('record_damaged')
  await say('budget', '--project 2M')
  expect(await termsFor(conversation.cwd, {})).not.toContainEqual({ type: 'lost', count: 1 })
})
