// The commands and the judge, on DSH's real loop, with a check that is scripted to produce faults.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Accounts, recordOf } from '../../../src/work/limits/accounts.ts'
import { addTermsCommands } from '../../../src/work/limits/commands.ts'
import { Judge } from '../../../src/work/limits/judge.ts'
import { TermsStore } from '../../../src/work/limits/store.ts'
import { bootLoop, manualDriver, settle } from '../../turns/loop.ts'

const failed = { exitCode: 1, timedOut: false, stdout: 'hunter2', stderr: '' }

async function withTerms({ budget = {}, requests = [], redact = async (text) => text, result = failed } = {}) {
  const loop = await bootLoop()
  const { ctx, gate, agent, conversation } = loop
  const store = new TermsStore(join(loop.home, 'terms'))
  const commands = {}
  ctx.provide('commands', {
    register: (command) => Object.assign(commands, { [command.name]: command }) && (() => undefined),
  })
  const accounts = new Accounts(store, { requestsOf: () => requests }, { budget, prices: {} })
  addTermsCommands(ctx, gate, accounts)
  await loop.type('hello')
  await settle()
  const ran = []
  const judge = new Judge(store, {
    maxRepairTurns: 3,
    redact,
    run: async (_subject, { command }) => ran.push(command) && result,
  })
  let goals = 0
  return {
    ...loop,
    ran,
    accounts,
    file: join(loop.home, 'terms', `${agent.id}.json`),
    say: async (name, rawInput = '') =>
      (await commands[`loopx-${name}`].handler({ agent, rawInput, signal: new AbortController().signal })).text,
    startGoal(proposedCheck) {
      conversation.journal.noteGoal({ cwd: '/', goalId: `g${++goals}`, agentId: 'a', request: { seq: goals, time: 0 } })
      conversation.journal.record('turn')
      judge.sees(conversation, { hasWork: true, proposedCheck })
    },
    judge: () => judge.judge(conversation, 0, new AbortController().signal, () => undefined),
  }
}

test("the person's check goes before the agent's, off removes either, and neither outlives its goal", async () => {
  const { say, startGoal, judge, ran } = await withTerms()
  await say('check', 'mine')
  startGoal('proposed')
  await judge()
  startGoal('proposed')
  await judge()
  expect(await say('check', 'off')).toMatch(/^Check: none/)
  expect(await judge()).toEqual({ reason: 'done' })
  startGoal(undefined)
  expect([await judge(), ran]).toEqual([{ reason: 'done' }, ['mine', 'proposed']])
})

test("a check that is set for the next goal does not take the finished goal's pass", async () => {
  const { say, startGoal, judge, ran, accounts, conversation } = await withTerms({ result: { ...failed, exitCode: 0 } })
  startGoal('first')
  await judge()
  conversation.journal.record('done')
  expect(await say('check', 'second')).toMatch(/^For the next goal.*\nsecond$/)
  expect(recordOf(accounts.of(conversation)).check).toMatchObject({
    command: 'first',
    by: 'agent',
    result: { outcome: 'passed' },
  })

  startGoal('proposed')
  await judge()
  expect(ran).toEqual(['first', 'second'])
})

test('a goal that ended with no check and no budget is not shown with those of the next', async () => {
  const { say, startGoal, judge, accounts, conversation } = await withTerms()
  startGoal()
  await judge()
  conversation.journal.record('done')
  await say('check', 'next')
  await say('budget', '2M tokens')
  const shown = () => recordOf(accounts.of(conversation))
  expect([shown().check, shown().budget.tokens]).toEqual([undefined, undefined])
  startGoal()
  expect(shown()).toMatchObject({ check: { command: 'next' }, budget: { tokens: 2_000_000 } })
})

test('output that cannot be redacted reaches neither the model nor the disk', async () => {
  const { startGoal, judge, file } = await withTerms({ redact: async () => undefined })
  startGoal('test')
  const { repair } = await judge()
  expect(repair).toContain('withheld')
  expect(repair + readFileSync(file, 'utf8')).not.toContain('hunter2')
})

test("Windows' line ends in the output do not break its indent", async () => {
  const { startGoal, judge } = await withTerms({ redact: async () => 'one\r\ntwo\r\n' })
  startGoal('test')
  expect((await judge()).repair).toContain('\n    one\n    two\n')
})

test('a budget adds to the default, a refused one changes nothing, and a silent provider is named', async () => {
  const requests = [{ provider: 'scripted', model: 'scripted', time: 1 }]
  const { say, startGoal } = await withTerms({ budget: { time: { since: 0, spanMs: 3_600_000 } }, requests })
  expect(await say('budget', '2M')).toBe('Budget for the next goal: 2M tokens, 1 hr from its start.')
  expect(await say('budget', '$5')).toMatch(/^scripted\/scripted has no price in USD.*\[price_missing\]$/)
  expect(await say('budget', '3M or so')).toMatch(/\[usage\]$/)
  startGoal()
  expect(await say('budget')).toMatch(
    /^Budget: 2M tokens, until .*\nSpent: 0 tokens.*\nscripted\/scripted reported no usage for 1 of them/,
  )
  expect(await say('budget', 'off')).toMatch(/^Budget: none\./)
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

test('a damaged file is named, and is not taken for no terms', async () => {
  const { say, startGoal, file } = await withTerms()
  await say('budget', '2M')
  writeFileSync(file, '{"version":2}')
  expect(await say('budget')).toMatch(/Delete loopx-plugin\/terms-v1\/session-1\.json.*\[terms_damaged\]$/)
  expect(startGoal).toThrow('cannot be read')
})
