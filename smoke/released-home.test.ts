// A home that a released version left behind, opened with today's code. See docs/development.md.
// It looks only through what a user has, never at the plugin's own records, so it holds however those are stored.
import { copyFileSync, globSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { startAlertService } from './harness/alert-service.ts'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { bash, goalWorker } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { runCli } from './harness/home.ts'
import { bootWeb, HOSTS, makeHome, startModel, waitFor, wheelhouse } from './harness/index.ts'
import { ownWayWorker } from './harness/own-way-worker.ts'
import { loopxTerminal, workLog } from './harness/project.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { isAutomaticMessage } from './harness/scene.ts'
import { homeFile, releases } from './released/releases.ts'
import { RECEIPT, restoreSnapshot } from './released/snapshot.ts'
import * as story from './released/story.ts'
import { LEDGER, NOTES, TODOS, TYPED } from './released/story.ts'

/** It had no checks, budgets, checkpoints, alerts or `loopx-goal`, so its story is a shorter one. */
const FIRST_RELEASE = '0.2.0'
/** What the scripted model reports for each request. */
const TOKENS_A_REQUEST = 15

async function openHome(host, release, script) {
  const model = await startModel(script)
  const home = await makeHome(host, { loopx: 'managed', env: { LOOPX_WHEELHOUSE: undefined, PIP_NO_INDEX: '1' } })
  onTestFinished(() => home.remove().then(model.close))
  const { conversations, goals } = await restoreSnapshot(home, homeFile(release, host))
  const folderOf = (part) => join(home.root, conversations[part].folder)
  const [ledger] = globSync(join(folderOf('goal'), '.loopx', 'runtime', '*', 'by-goal', '*.ndjson'))
  const opened = {
    home,
    release,
    conversations,
    recordedGoals: goals,
    ledger: { file: ledger, recorded: readFileSync(ledger, 'utf8') },
    dsh: undefined,
    folderOf,
    loopx: loopxTerminal({ launcher: home.launcher, env: home.env, cwd: folderOf('goal') }),
    async boot() {
      // With no backfill, a message that is found came from the recorded store and not from DSH's log.
      opened.dsh = await bootWeb(home, { model, settings: { 'loopx-memory': { backfillDelayMs: 3_600_000 } } })
    },
    requestsOf: (part) => model.requests.filter(({ messages }) => messages.some(({ text }) => text === TYPED[part])),
    command: async (part, line) => (await opened.dsh.command(conversations[part].id, line)).text,
    rests: (part, code) =>
      waitFor(() => opened.command(part, '/loopx-status').then((text) => text.includes(`[${code}]`) && text), {
        what: `${part} to be ${code}`,
      }),
    cli: async (...args) => JSON.parse((await runCli(home, [...args, '--json'])).stdout),
  }
  return opened
}

/** The recording holds the receipt alone. With the wheel that it names, and no other source, it must give LoopX back. */
async function expectReceiptRead({ home, cli }) {
  const receipt = join(home.root, RECEIPT)
  const { version, wheel } = JSON.parse(readFileSync(receipt, 'utf8')).loopx
  mkdirSync(join(dirname(receipt), 'wheels'))
  copyFileSync(join(await wheelhouse(version), wheel.name), join(dirname(receipt), 'wheels', wheel.name))
  expect(await cli('init')).toMatchObject({ ok: true, from: version, loopx: version })
}

async function expectCutTurnResumedAndGoalsHeld({ dsh, conversations, requestsOf, rests }) {
  // Only the owner record says that this conversation has work.
  await waitFor(() => requestsOf('cut').length > 0, { what: 'the cut turn to go on' })
  await dsh.waitForEvent(
    conversations.cut.id,
    ({ type, data }) => type === 'turn/end' && data.reason.kind === 'completed',
  )
  await rests('stopped', 'stopped')
  expect(await rests('goal', 'paused')).toMatch(/1 of 2 todos done[\s\S]*automatic turns 1, todos done 1/)
}

async function expectMemoryWhole({ dsh, conversations }) {
  async function find(query, allProjects) {
    const body = JSON.stringify({ sessionId: conversations.goal.id, query, allProjects })
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body }
    return (await (await dsh.fetch('/loopx-memory-tab/search', init)).json()).hits
  }
  for (const text of Object.values(NOTES)) expect((await find(text, false))[0]).toMatchObject({ text })
  for (const [part, { id }] of Object.entries(conversations)) {
    const copies = (await find(TYPED[part], true)).filter(({ text }) => text === TYPED[part])
    expect(copies).toMatchObject([{ session: id }])
  }
}

/** Resolves with the GoalBar's last row. */
async function finishPausedGoal(opened) {
  const { conversations, requestsOf, rests } = opened
  expect(requestsOf('goal')).toEqual([])
  // The observer counts another conversation's events against its ledger, so it comes on only now.
  opened.dsh = await opened.dsh.restart({ env: story.observing(conversations.goal.id) })
  await rests('goal', 'paused')
  const bar = goalBar(opened.dsh, conversations.goal.id)
  expect(await bar.start()).toMatchObject({ outcome: 'applied' })
  await bar.reaches('done', { timeoutMs: 240_000 })
  await rests('goal', 'done')

  expect(await workLog(opened.folderOf('goal'))).toEqual(['Step 1', 'Step 2'])
  expect(await opened.loopx.todos()).toEqual({ done: TODOS, total: TODOS })
  expect((await opened.dsh.events(conversations.goal.id)).filter(isAutomaticMessage)).toHaveLength(TODOS)
  const { system, messages } = requestsOf('goal').at(-1)
  for (const note of Object.values(NOTES)) expect(system + JSON.stringify(messages)).toContain(note)
  expect([requestsOf('stopped').length, requestsOf('cut').length]).toEqual([0, 1])
  return bar.read()
}

async function expectLedgerGrown({ dsh, ledger: { file, recorded }, loopx }) {
  await dsh.stop()
  const grown = readFileSync(file, 'utf8')
  expect(grown.slice(0, recorded.length)).toBe(recorded)
  expect(grown.slice(recorded.length)).toContain('turn_ended')
  const { receipt } = await loopx.run('reliability-diagnostics', 'receipt', '--goal-id', LEDGER)
  expect(receipt).toMatchObject({ status: 'valid', reason_codes: [], rejected_event_count: 0 })
}

const oldestFirst = (goals) => goals.toSorted((a, b) => a.startedAt - b.startedAt)

/** `dsh-loopx goals` says of each goal what the release itself said. Money is left out, since prices go by the hour. */
async function expectGoalsListed({ cli, recordedGoals }) {
  const expected = oldestFirst(recordedGoals).map(({ state, spend, ...goal }) => ({
    ...goal,
    state: { reason: state.reason },
    spend: { tokens: spend.tokens },
  }))
  expect(oldestFirst((await cli('goals')).goals)).toMatchObject(expected)
}

/** The goal that this message asked for, as the release listed it. */
const recordedGoal = ({ recordedGoals }, typed) => recordedGoals.find(({ objective }) => typed.endsWith(objective))

async function expectReportsWhole(opened) {
  const reportOf = async (typed) => (await opened.cli('report', recordedGoal(opened, typed).goalId)).report
  // The first turn set the goal up.
  const logged = (kind) => ({ files: [{ path: 'work.log', kind }], turns: [{ number: 2, added: 1 }] })

  expect(await reportOf(TYPED.goal)).toMatchObject({
    account: { check: { command: story.PAUSED.check, by: 'person' }, budget: { tokens: story.PAUSED.tokens } },
    changes: logged('added'),
  })
  expect(await reportOf(TYPED.undone)).toMatchObject({
    unanswered: [{ kind: 'question', text: expect.stringContaining(story.UNANSWERED) }],
    timeline: expect.arrayContaining([expect.objectContaining({ code: 'undone' })]),
  })
  // From 0.4.0, an agent's own check earns `checked` only if it counts a test.
  const checked = opened.release === '0.3.0'
  expect(await reportOf(TYPED.twice)).toMatchObject({
    account: { checked, check: { command: story.AGENTS_CHECK, by: 'agent', result: { outcome: 'passed' } } },
    changes: logged('added'),
  })
  expect(await reportOf(story.SECOND_TASK)).toMatchObject({ account: { checked: false }, changes: logged('changed') })
}

async function expectEachGoalAsItWasLeft({ dsh, conversations, command, rests, requestsOf, folderOf }) {
  expect(await rests('asking', 'needs_gate')).toContain(story.QUESTION)
  // It has no budget of its own, so this is the one in Settings.
  expect((await goalBar(dsh, conversations.asking.id).reaches('needs_gate')).account.budget.tokens).toBe(
    story.SAVED.tokens,
  )
  await rests('cancelled', 'cancelled')

  await rests('twice', 'done')
  expect(await command('twice', '/loopx-check')).toMatch(new RegExp(`next goal[\\s\\S]*${story.NEXT.check}`))
  expect(await command('twice', '/loopx-budget')).toMatch(/next goal.*700K tokens/)

  await rests('undone', 'done')
  await dsh.turn(conversations.undone.id, 'Where were we?')
  expect(JSON.stringify(requestsOf('undone').at(-1).messages)).toMatch(/took back what this goal did .*work\.log/)
  expect(await workLog(folderOf('undone'))).toEqual([])
  await command('undone', '/loopx-undo redo')
  await command('undone', '/loopx-undo confirm')
  expect(await workLog(folderOf('undone'))).toEqual(['Feed'])
}

const ANSWER = 'Blue'
const recordsAnswer = inOrder(bash(`loopx-goal answer --text ${ANSWER}`), { text: 'Thanks.' })
const worksOrRecordsAnswer = (request) =>
  (presentTurn(request.messages).prompt === ANSWER ? recordsAnswer : goalWorker({ todos: TODOS }))(request)

async function finishByAnswering({ dsh, conversations, requestsOf, rests, folderOf }) {
  expect(requestsOf('asking')).toEqual([])
  await dsh.prompt(conversations.asking.id, ANSWER)
  await rests('asking', 'done')
  expect(await workLog(folderOf('asking'))).toEqual(['Paint'])
}

describe.each(HOSTS)('DSH $name', (host) => {
  inFullRun(`a home from ${FIRST_RELEASE} opens whole, and Start carries its goal to the end`, async () => {
    const opened = await openHome(host, FIRST_RELEASE, ownWayWorker({ todos: TODOS, goalId: LEDGER }))
    await expectReceiptRead(opened)
    await opened.boot()
    await expectCutTurnResumedAndGoalsHeld(opened)
    await expectMemoryWhole(opened)
    await finishPausedGoal(opened)
    await expectLedgerGrown(opened)
  })

  for (const release of releases().filter((each) => each !== FIRST_RELEASE)) {
    // This version's own home needs no upgrade yet.
    const run = release === manifest.version ? inFullRun : onOneHost(host)
    run(`a home from ${release} opens whole, and Start carries its goal to the end`, async () => {
      const opened = await openHome(host, release, worksOrRecordsAnswer)
      const phone = await startAlertService()
      onTestFinished(phone.close)
      opened.home.env[story.SAVED.hookVariable] = phone.url
      const alerts = () => phone.json().map(({ event, goal }) => `${event} ${goal.id}`)
      const alerted = (alert) => waitFor(() => alerts().includes(alert), { what: alert })
      const alertOf = (event, typed) => `${event} ${recordedGoal(opened, typed).goalId}`

      await expectGoalsListed(opened)
      await expectReceiptRead(opened)
      await expectReportsWhole(opened)

      await opened.boot()
      // These come before their conversations are opened.
      const due = [alertOf('done', story.SECOND_TASK), alertOf('needs_you', TYPED.asking)]
      await Promise.all(due.map(alerted))
      expect(phone.received[0].headers.authorization).toBe(`Bearer ${story.SAVED.hookToken}`)
      expect(JSON.stringify(phone.json())).toContain(story.QUESTION)
      await expectCutTurnResumedAndGoalsHeld(opened)
      await expectEachGoalAsItWasLeft(opened)
      await expectGoalsListed(opened)
      await finishByAnswering(opened)
      await alerted(alertOf('done', TYPED.asking))
      await expectMemoryWhole(opened)

      const { spend, budget } = recordedGoal(opened, TYPED.goal)
      const { account } = await finishPausedGoal(opened)
      // The reviewer's request is one more.
      const tokens = spend.tokens + (opened.requestsOf('goal').length + 1) * TOKENS_A_REQUEST
      expect(account).toMatchObject({ checked: true, budget, spend: { tokens } })
      expect(await opened.command('goal', '/loopx-report')).toContain(story.PAUSED.check)
      await alerted(alertOf('done', TYPED.goal))

      // The first step was taken before the upgrade, and the second after it.
      await opened.command('goal', '/loopx-undo')
      await opened.command('goal', '/loopx-undo confirm')
      expect(await workLog(opened.folderOf('goal'))).toEqual([])

      await expectLedgerGrown(opened)
      // Those that the release had delivered do not come again.
      expect(alerts().toSorted()).toEqual(
        [...due, alertOf('done', TYPED.asking), alertOf('done', TYPED.goal)].toSorted(),
      )
      const requests = ['cancelled', 'twice', 'undone'].map((part) => opened.requestsOf(part).length)
      expect(requests).toEqual([0, 0, 1])
    })
  }
})
