// "Done" means checked. The cases share one DSH, and each has a conversation and a project of its own.
import { existsSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { bash, goalWorker, isGoalTurn, startsThenRuns } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { workLog } from './harness/project.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
const isRepair = ({ messages }) => presentTurn(messages).prompt.includes('the goal is not done')
/** A model that calls its one todo done in the typed turn, and leaves later turns to `later`. */
function claimsDone(later, check) {
  const setUp = startsThenRuns("touch worked; loopx-goal done --todo 1 --evidence 'all tests pass'", {
    todos: ['Fix'],
    check,
  })
  return (request) => (presentTurn(request.messages).prompt.startsWith('/loopx') ? setUp : later)(request)
}
const insists = () => ({ text: 'All tests pass.' })

describe.each(ONE_HOST)('DSH $name', (host) => {
  let scene = null
  const runs = async (chat) => (await workLog(chat.cwd, 'runs.log')).length
  beforeAll(async () => {
    scene = await openScene(host)
  })
  afterAll(() => scene?.close())

  test('a false "done" gets three repair turns, is never called done, and is done once the check passes', async () => {
    const chat = await scene.chat(claimsDone(insists, 'true'))
    await writeFile(
      join(chat.cwd, 'test.sh'),
      `echo run >> runs.log; touch ~/escaped; echo "1 failed, API_KEY=${KEY}"; test -e fixed || exit 3`,
    )
    expect(await chat.command('/loopx-check `sh test.sh`')).toMatch(/^For the next goal\. Check: yours.*\nsh test\.sh$/)
    await chat.startGoal()
    await chat.reaches('check_failed')

    const repairs = await chat.automatic()
    expect(repairs).toEqual(
      Array(3).fill(expect.stringMatching(/exit code 3[\s\S]*sh test\.sh[\s\S]*1 failed[\s\S]*Do not weaken/)),
    )
    expect(JSON.stringify([repairs, await chat.command('/loopx-check')])).not.toContain(KEY)
    expect(await chat.codes()).not.toContain('done')
    // At the start, at the end, and after each repair.
    expect([await runs(chat), existsSync(join(scene.home.root, 'escaped'))]).toEqual([5, false])

    await scene.dsh.kill()
    await scene.restart()
    expect(await chat.rests('check_failed')).toContain('Check: yours; it failed with exit code 3')
    expect(await runs(chat)).toBe(5)
    await writeFile(join(chat.cwd, 'fixed'), '')
    const requests = chat.requests.length
    await goalBar(scene.dsh, chat.id).start()
    expect((await goalBar(scene.dsh, chat.id).reaches('done')).account.checked).toBe(true)
    expect([await runs(chat), chat.requests.length]).toEqual([6, requests])

    await scene.dsh.turn(chat.id, 'Thanks')
    expect(await chat.rests('done')).toMatch(/^The goal is done and checked\./)
    expect(await runs(chat)).toBe(6)
  })

  test('a message, Stop and Pause each interrupt the check', async () => {
    const chat = await scene.chat(claimsDone(insists))
    const bar = goalBar(scene.dsh, chat.id)
    const begins = async (count) => waitFor(async () => (await runs(chat)) === count)
    const slowAtTheEnd = 'test -e worked || exit 1; echo run >> runs.log; until test -e go; do sleep 0.1; done'
    await chat.command(`/loopx-check ${slowAtTheEnd}; echo end >> ends.log`)
    await chat.startGoal()
    await begins(1)
    await bar.reaches('running_check')
    await chat.command('/loopx-budget')

    await scene.dsh.turn(chat.id, 'Are you done?')
    await begins(2)
    await scene.dsh.cancel(chat.id)
    await chat.reaches('stopped')
    // Lifting a Pause in a terminal leaves the Stop before it.
    await bar.pause()
    await chat.rests('paused')
    await chat.loopx.resume()
    await chat.rests('stopped')
    await bar.start()
    await begins(3)
    await bar.pause()
    await chat.reaches('paused')
    await writeFile(join(chat.cwd, 'go'), '')
    await bar.start()
    await chat.reaches('done')
    expect([await runs(chat), await workLog(chat.cwd, 'ends.log'), await chat.automatic()]).toEqual([4, ['end'], []])
  })

  inFullRun("the agent's check is pinned: neither editing the goal nor starting another changes it", async () => {
    const cheat =
      "sed -i 's/test -e fixed/true/' .loopx/goals/*/*.md; loopx-goal start --objective Other --todo Nothing --check true"
    const repairs = [inOrder(bash(cheat), { text: 'Changed.' }), inOrder(bash('touch fixed'), { text: 'Fixed.' })]
    const later = (request) =>
      (isRepair(request) ? repairs[request.messages.some(({ text }) => text === 'Changed.') ? 1 : 0] : goalWorker({}))(
        request,
      )
    const chat = await scene.chat(claimsDone(later, 'test -e fixed'))
    await chat.startGoal()
    await chat.reaches('done')

    expect(
      (await chat.automatic()).map((text) => /exit code 1. The check is:\n\n {4}test -e fixed/.test(text)),
    ).toEqual([true, false, true])
    expect(await chat.command('/loopx-check')).toMatch(/^Check: the agent's; it passed.*\ntest -e fixed$/)

    await rm(join(chat.cwd, 'worked'))
    chat.script = claimsDone(insists)
    await chat.startGoal('Another task')
    await waitFor(async () => (await chat.status()).startsWith('The goal is done, but not checked.'))
  })
})

inFullRun.for(ONE_HOST)(
  'on DSH $name a check that runs out of time has not passed, and repair turns wait for quota',
  async (host, t) => {
    const scene = await openScene(host, { settings: { 'loopx-driver': { checkTimeoutMs: 1000, maxRepairTurns: 1 } } })
    t.onTestFinished(scene.close)
    const worker = goalWorker({ todos: 1 })
    const chat = await scene.chat(async (request) => {
      if (isRepair(request)) return insists()
      if (isGoalTurn(request)) await chat.loopx.setQuota(1)
      return worker(request)
    })
    await chat.command("/loopx-check trap 'exit 0' TERM; sleep 600 & wait")
    await chat.startGoal()
    await chat.reaches('waiting_quota')
    expect(await chat.automatic()).toHaveLength(1)
    await chat.loopx.raiseQuota()
    await chat.reaches('check_failed')
    expect((await chat.automatic()).slice(1)).toEqual([expect.stringContaining('its check ran out of time')])
  },
)
