// When the inhibitor is held: the real gate and loop, and real processes of a stand-in.
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { addStandInInhibitor, inhibitorLog, REFUSES } from '../../../smoke/harness/inhibitor.ts'
import { waitFor } from '../../../smoke/harness/wait.ts'
import { startResidentProcess } from '../../../src/platform/system/process.ts'
import { addKeepAwake, needsMachineAwake } from '../../../src/work/awake/index.ts'
import { bootGoals } from '../../goal/loop.ts'
import { settle, skillInvoked } from '../../turns/loop.ts'

vi.mock('../../../src/platform/system/process.ts', async (original) => {
  const { startResidentProcess: start } = await original()
  return {
    ...(await original()),
    startResidentProcess: vi.fn((...args) => {
      const child = start(...args)
      return { ...child, end: vi.fn(child.end) }
    }),
  }
})
vi.mock('../../../src/work/awake/inhibitor.ts', async (original) => {
  const { inhibitorCommand } = await original()
  return { ...(await original()), inhibitorCommand: ({ env }) => inhibitorCommand({ platform: 'linux', env }) }
})

const LATER = Date.now() + 3_600_000
const never = () => new Promise(() => {})
/** One word for each process that was started. */
const holds = () => startResidentProcess.mock.results.map(({ value }) => (value.end.mock.calls[0] ? 'ended' : 'held'))

async function boot({ behaviour, missing, platform = 'linux', ...options } = {}) {
  const bin = mkdtempSync(join(tmpdir(), 'awake-'))
  onTestFinished(() => rmSync(bin, { recursive: true, force: true, maxRetries: 10 }))
  if (!missing) await addStandInInhibitor(bin, behaviour)
  symlinkSync('/bin/cat', join(bin, 'cat'))
  vi.stubEnv('PATH', bin)
  vi.stubEnv('XDG_CURRENT_DESKTOP', undefined)
  startResidentProcess.mockClear()
  const respond = vi.fn()
  const loop = await bootGoals({ respond })
  const driver = loop.addManualDriver()
  let awake = null
  const settings = { keepAwake: true, answerTimeoutMs: 60_000, ...options }
  const addRow = () =>
    loop.ctx.plugin((scope) => {
      awake = addKeepAwake(scope, loop.goals, settings, { platform, env: process.env })
    })
  return {
    ...loop,
    bin,
    driver,
    respond,
    addRow,
    change(values) {
      Object.assign(settings, values)
      awake.reviewAll()
    },
    awakeRow: await addRow(),
    lines: (keeper = loop.keeper) => awake.describe(keeper, 'en'),
    async startGoal() {
      await loop.activate()
      await loop.bind()
      await driver.allow('todo 1')
    },
    async decideAgain(hold) {
      loop.conversation.decideAfresh()
      await settle()
      await driver.hold(hold)
    },
  }
}

test('on Windows the status says to plug in, for as long as the goal needs the machine', async () => {
  const { driver, startGoal, lines } = await boot({ platform: 'win32' })
  await startGoal()
  expect(lines()).toEqual([expect.stringMatching(/^Keep this computer plugged in/)])
  await driver.hold({ reason: 'needs_gate' })
  expect(lines()).toEqual([])
})

test('one process lasts through turns, waits and typed messages, and ends with the goal', async () => {
  const { bin, driver, startGoal, type, lines } = await boot()
  await type('an ordinary message')
  expect(holds()).toEqual([])
  await startGoal()
  await driver.allow('todo 2')
  await driver.hold({ reason: 'waiting_quota', until: LATER })
  await type('how is it going?')
  await driver.allow('todo 3')
  expect(holds()).toEqual(['held'])

  await driver.hold({ reason: 'done' })
  await type('thank you')
  await driver.hold({ reason: 'done' })
  await waitFor(() => inhibitorLog(bin).includes('released'))
  expect([holds(), inhibitorLog(bin), lines()]).toEqual([['ended'], ['asked', 'released'], []])
})

test.for([
  [{ reason: 'retrying', until: LATER }, 'held'],
  [{ reason: 'waiting_schedule', until: LATER }, 'held'],
  [{ reason: 'waiting_schedule' }, 'ended'],
  [{ reason: 'running_check' }, 'held'],
  [{ reason: 'needs_balance', until: LATER }, 'held'],
  [{ reason: 'needs_balance' }, 'ended'],
  [{ reason: 'needs_gate', until: LATER }, 'ended'],
  [{ reason: 'budget_limit' }, 'ended'],
  [{ reason: 'paused' }, 'ended'],
  [{ reason: 'stopped' }, 'ended'],
  [{ reason: 'other_process' }, 'ended'],
])('at $0.reason (case %#) it is $1, and deciding the same again starts nothing', async ([hold, expected]) => {
  const { driver, startGoal, decideAgain } = await boot()
  await startGoal()
  await driver.hold(hold)
  await decideAgain(hold)
  expect(holds()).toEqual([expected])
})

test('a retry counts when it is of the turn that sets a goal up, and not in an ordinary conversation', async () => {
  const { gate, respond, type, activate, driver, conversation } = await boot()
  gate.addProposer('resume', { propose: () => ({ reason: 'retrying', until: LATER }), runsQueue: () => false })
  respond.mockReturnValue({ failure: { code: 'SERVER', message: 'down', status: 500 } })
  await type('hello')
  expect([conversation.status.reason, holds()]).toEqual(['retrying', []])

  await activate()
  await driver.hold({ reason: 'no_goal' })
  expect([conversation.status.reason, holds()]).toEqual(['retrying', ['held']])
})

test.for([
  ['goal', true, 'held'],
  ['goal', false, 'ended'],
  ['person', true, 'ended'],
])('an approval in the turn of a %s, where answersTimeOut is %s, leaves it %s', async (row) => {
  const [whose, answersTimeOut, expected] = row
  const { agent, conversation, driver, respond, startGoal, type } = await boot({
    answerTimeoutMs: answersTimeOut ? 60_000 : 0,
  })
  await startGoal()
  respond.mockImplementation(never)
  await (whose === 'goal' ? driver.allow('todo 2') : type('do this first'))
  agent.session.append('approval/asked', { id: 'a', toolName: 'bash' })
  await settle()
  expect([conversation.status.reason, holds()]).toEqual(['needs_approval', [expected]])
})

test('a wait for subagents has no time, and holds it', async () => {
  const { keeper, startGoal } = await boot()
  await startGoal()
  const facts = { neededSoFar: false, answersTimeOut: true, subagentsWorking: true }
  expect(needsMachineAwake(keeper, { reason: 'waiting_subagents' }, facts)).toBe(true)
  expect(needsMachineAwake(keeper, { reason: 'stopped' }, facts)).toBe(false)
})

test('two goals share it, and it ends when the last of their conversations closes', async () => {
  const { ctx, home, driver, respond, startGoal, decideAgain } = await boot()
  await startGoal()
  await driver.hold({ reason: 'waiting_quota', until: LATER })
  const agentOptions = { provider: 'scripted', model: 'scripted' }
  const other = await ctx.agents.create({ sessionId: 'session-2', meta: { cwd: home }, agentOptions })
  other.agent.followup(skillInvoked())
  await settle()
  await driver.hold({ reason: 'waiting_quota', until: LATER })
  await decideAgain({ reason: 'done' })
  expect([respond.mock.calls.length, holds()]).toEqual([3, ['held']])
  await other.dispose()
  expect(holds()).toEqual(['ended'])
})

test('it ends with its row, and a row that starts in the middle of a turn takes it', async () => {
  const { driver, respond, startGoal, awakeRow, addRow } = await boot()
  await startGoal()
  respond.mockImplementation(never)
  await driver.allow('todo 2')
  await awakeRow.dispose()
  expect(holds()).toEqual(['ended'])
  await addRow()
  expect(holds()).toEqual(['ended', 'held'])
})

test('keepAwake: false starts nothing and says nothing', async () => {
  const { startGoal, lines } = await boot({ keepAwake: false })
  await startGoal()
  expect([holds(), lines()]).toEqual([[], []])
})

test('keepAwake applies in the middle of a goal, both ways', async () => {
  const { startGoal, change } = await boot({ keepAwake: false })
  await startGoal()
  change({ keepAwake: true })
  expect(holds()).toEqual(['held'])
  change({ keepAwake: false })
  expect(holds()).toEqual(['ended'])
})

test.for([
  [{ missing: true }, 'could not start (ENOENT)'],
  [{ behaviour: REFUSES }, 'exited with code 1'],
  [{ behaviour: 'kill -9 $$' }, 'was ended by SIGKILL'],
])('one that fails (%j) costs one line, and is tried again only when it is needed anew', async ([options, how]) => {
  const { bin, driver, startGoal, decideAgain, lines } = await boot(options)
  await startGoal()
  await waitFor(() => lines().length)
  await driver.allow('todo 2')
  await driver.hold({ reason: 'needs_gate' })
  expect([holds().length, lines()]).toEqual([1, [expect.stringContaining(`not kept awake: systemd-inhibit ${how}.`)]])
  expect(lines({ conversation: { id: 'ordinary' } })).toEqual([])

  await addStandInInhibitor(bin)
  await decideAgain({ reason: 'waiting_quota', until: LATER })
  expect([holds(), lines()]).toEqual([['ended', 'held'], []])
})

test('a start that throws costs the same line', async () => {
  const { startGoal, lines } = await boot()
  startResidentProcess.mockImplementationOnce(() => {
    throw Object.assign(new Error('spawn'), { code: 'ENOMEM' })
  })
  await startGoal()
  expect(lines()).toEqual([expect.stringContaining('could not start (ENOMEM)')])
})
