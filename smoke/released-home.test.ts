// A home that a released version left behind, opened with today's code. See docs/development.md.
import { copyFileSync, globSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { goalBar } from './harness/goalbar.ts'
import { runCli } from './harness/home.ts'
import { bootWeb, HOSTS, makeHome, startModel, waitFor, wheelhouse } from './harness/index.ts'
import { ownWayWorker } from './harness/own-way-worker.ts'
import { loopxTerminal, workLog } from './harness/project.ts'
import { isPluginMessage } from './harness/scene.ts'
import { homeFile } from './released/releases.ts'
import { RECEIPT, restoreSnapshot } from './released/snapshot.ts'
import { LEDGER, NOTES, observing, TODOS, TYPED } from './released/story.ts'

/** The recording holds the receipt alone. With the wheel that it names, and no other source, it must give LoopX back. */
async function expectReceiptRead(home) {
  const receipt = join(home.root, RECEIPT)
  const { version, wheel } = JSON.parse(readFileSync(receipt, 'utf8')).loopx
  mkdirSync(join(dirname(receipt), 'wheels'))
  copyFileSync(join(await wheelhouse(version), wheel.name), join(dirname(receipt), 'wheels', wheel.name))
  const { stdout } = await runCli(home, ['init', '--json'])
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, from: version, loopx: version })
}

async function expectMemoryWhole(dsh, conversations) {
  async function find(query, allProjects) {
    const body = JSON.stringify({ sessionId: conversations.goal.id, query, allProjects })
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body }
    return (await (await dsh.fetch('/loopx-memory-tab/search', init)).json()).hits
  }
  for (const text of Object.values(NOTES)) expect((await find(text, false))[0]).toMatchObject({ text })
  for (const [part, text] of Object.entries(TYPED).filter(([each]) => each in conversations)) {
    const copies = (await find(text, true)).filter((hit) => hit.text === text)
    expect(copies).toMatchObject([{ session: conversations[part].id }])
  }
}

describe.each(HOSTS)('DSH $name', (host) => {
  test.for(['0.2.0'])('a home from %s opens whole, and Start carries its goal to the end', async (release, t) => {
    const model = await startModel(ownWayWorker({ todos: TODOS, goalId: LEDGER }))
    const home = await makeHome(host, { loopx: 'managed', env: { LOOPX_WHEELHOUSE: undefined, PIP_NO_INDEX: '1' } })
    t.onTestFinished(() => home.remove().then(model.close))
    const { conversations } = await restoreSnapshot(home, homeFile(release, host))
    const { goal, stopped, cut } = conversations
    const cwd = join(home.root, goal.folder)
    const loopx = loopxTerminal({ launcher: home.launcher, env: home.env, cwd })
    const [ledger] = globSync(join(cwd, '.loopx', 'runtime', '*', 'by-goal', '*.ndjson'))
    const recordedLedger = readFileSync(ledger, 'utf8')
    const requestsOf = (part) =>
      model.requests.filter(({ messages }) => messages.some(({ text }) => text === TYPED[part]))
    await expectReceiptRead(home)

    // With no backfill, a message that is found came from the recorded store and not from DSH's log.
    const settings = { 'loopx-memory': { backfillDelayMs: 3_600_000 } }
    let dsh = await bootWeb(home, { model, settings })
    const status = async ({ id }) => (await dsh.command(id, '/loopx-status')).text

    // Only the owner record says that this conversation has work.
    await waitFor(() => requestsOf('cut').length > 0, { what: 'the cut turn to go on' })
    await dsh.waitForEvent(cut.id, ({ type, data }) => type === 'turn/end' && data.reason.kind === 'completed')
    await waitFor(async () => (await status(stopped)).includes('[stopped]'), { what: 'the Stop' })
    await waitFor(async () => (await status(goal)).includes('[paused]'), { what: 'the Pause' })
    // The counts are the journal's.
    expect(await status(goal)).toMatch(/1 of 2 todos done[\s\S]*automatic turns 1, todos done 1/)
    await expectMemoryWhole(dsh, conversations)
    expect([...requestsOf('goal'), ...requestsOf('stopped')]).toEqual([])

    // The observer counts another conversation's events against its ledger, so it comes on only now.
    dsh = await dsh.restart({ env: observing(goal.id) })
    await waitFor(async () => (await status(goal)).includes('[paused]'), { what: 'the Pause' })
    const bar = goalBar(dsh, goal.id)
    expect(await bar.start()).toMatchObject({ outcome: 'applied' })
    await bar.reaches('done', { timeoutMs: 240_000 })
    await waitFor(async () => (await status(goal)).includes('[done]'), { what: 'the last turn to end' })

    expect(await workLog(cwd)).toEqual(['Step 1', 'Step 2'])
    expect(await loopx.todos()).toEqual({ done: TODOS, total: TODOS })
    expect((await dsh.events(goal.id)).filter(isPluginMessage)).toHaveLength(TODOS)
    const { system, messages } = requestsOf('goal').at(-1)
    for (const note of Object.values(NOTES)) expect(system + JSON.stringify(messages)).toContain(note)
    expect([requestsOf('stopped').length, requestsOf('cut').length]).toEqual([0, 1])

    await dsh.stop()
    const grown = readFileSync(ledger, 'utf8')
    expect(grown.slice(0, recordedLedger.length)).toBe(recordedLedger)
    expect(grown.slice(recordedLedger.length)).toContain('turn_ended')
    const { receipt } = await loopx.onGoal('reliability-diagnostics', 'receipt')
    expect(receipt).toMatchObject({ status: 'valid', reason_codes: [], rejected_event_count: 0 })
  })
})
