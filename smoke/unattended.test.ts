// A goal with nobody there: background jobs, long waits, requests that get no answer, and a full disk.
import { existsSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { bash, GOAL_TURN, goalWorker, isGoalTurn, startsThenRuns } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { HOSTS, ONE_HOST, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

const HOUR = 3_600_000
const KEY = `sk-${'7f3a9c'.repeat(6)}`
const worker = goalWorker({ todos: 1 })
const turnOf = ({ messages }) => messages.filter(({ text }) => GOAL_TURN.test(text)).length
/** The worker, but for these replies in its first automatic turn. */
const atFirst =
  (...replies) =>
  (request) =>
    (isGoalTurn(request) && replies.shift()) || worker(request)
const inBackground = (command) => bash(command, { run_in_background: true })
const escalation = bash('touch ~/escaped', {
  sandbox_permissions: 'danger-full-access',
  justification: `To log in with ${KEY}`,
})
const question = { tool: { name: 'ask_user_question', args: { questions: [{ id: 'q', question: 'Which colour?' }] } } }

describe.each(HOSTS)('DSH $name', (host) => {
  let scene = null
  beforeAll(async () => {
    const settings = {
      'loopx-driver': { answerTimeoutMs: 1000, maxJobWaitMs: 20_000 },
      'loopx-autoresume': { initialDelayMs: 0, pollIntervalMs: 500 },
    }
    scene = await openScene(host, { settings })
  })
  afterAll(() => scene?.close())

  inFullRun('a goal waits for its background job, and for a dev server only once', async () => {
    const twoTodos = goalWorker({ todos: 2 })
    const turns = {
      1: [inBackground('until test -e go; do sleep 0.1; done'), { text: 'Waiting.' }],
      2: [inBackground('sleep 600'), { text: 'Serving.' }],
    }
    const chat = await scene.chat((request) => turns[turnOf(request)]?.shift() ?? twoTodos(request))
    await chat.startGoal()
    await chat.reaches('waiting_jobs')
    const { until } = await goalBar(scene.dsh, chat.id).read()
    expect(await chat.automatic()).toHaveLength(1)
    await writeFile(join(chat.cwd, 'go'), '')
    await chat.reaches('done')

    const [, afterJob, afterServer] = (await chat.events()).filter(({ data }) => data.source?.summary === 'LoopX turn')
    expect([afterJob.time < until, afterServer.time - afterJob.time >= 20_000]).toEqual([true, true])
    expect((await chat.codes()).filter((code) => code === 'turn' || code === 'waiting_jobs')).toEqual([
      'turn',
      'waiting_jobs',
      'turn',
      'waiting_jobs',
      'turn',
      'turn',
    ])
  })

  test('an approval and a question that nobody answers are not granted, and are kept; an ordinary conversation waits', async () => {
    const ordinary = await scene.chat(() => escalation)
    await ordinary.type('Go ahead')
    const chat = await scene.chat(atFirst(escalation, question, { text: 'I will do the rest.' }))
    await chat.startGoal()
    await chat.reaches('done')

    const events = await chat.events()
    expect(events.filter(({ type }) => type === 'approval/decided').map(({ data }) => data.outcome)).toEqual([
      'unavailable',
    ])
    expect(existsSync(join(scene.home.root, 'escaped'))).toBe(false)
    const { messages } = chat.requests.at(-1)
    expect(
      messages.filter(({ role, text }) => role === 'tool' && text.includes('This is not an answer from the person')),
    ).toHaveLength(1)
    expect(messages.filter(({ text }) => text.includes('Do the work that does not need it'))).toHaveLength(2)
    const status = await chat.status()
    expect(status).toMatch(
      /Unanswered approval at \d\d:\d\d: bash: .*To log in with .*\nUnanswered question at \d\d:\d\d: Which colour\?/,
    )
    expect(status).not.toContain(KEY)
    expect(await ordinary.status()).toContain('[needs_approval]')
    await scene.dsh.cancel(ordinary.id)
  })

  inFullRun(
    'deferred todos and monitors are due on time, and after a restart so is a goal that a terminal resumes',
    async () => {
      const setUp = (verb) => (request) =>
        (isGoalTurn(request) ? worker : startsThenRuns(`loopx-goal ${verb}`, { todos: ['Later'] }))(request)
      const [deferred, paused] = [
        await scene.chat(setUp('defer --todo 1 --until 8h')),
        await scene.chat(setUp('pause')),
      ]
      for (const chat of [deferred, paused]) await chat.startGoal()
      const dueIn = (hours) =>
        waitFor(
          async () =>
            Math.abs(((await goalBar(scene.dsh, deferred.id).read())?.until - Date.now()) / HOUR - hours) < 0.1,
          { what: `a wait of ${hours} h` },
        )
      await dueIn(8)
      const due = new Date(Date.now() + 3 * HOUR).toISOString()
      const monitor = [
        '--role',
        'agent',
        '--task-class',
        'continuous_monitor',
        '--target-key',
        'build',
        '--cadence',
        '3h',
        '--next-due-at',
        due,
        '--watch-only',
      ]
      await deferred.loopx.onGoal('todo', 'add', ...monitor, '--claimed-by', 'loopx-goal', '--text', 'Watch the build')
      await dueIn(3)
      await paused.reaches('paused')

      await scene.dsh.kill()
      const { todos } = await deferred.loopx.onGoal('todo', 'list', '--status', 'deferred')
      const soon = new Date(Date.now() + 25_000).toISOString().replace(/\.\d+/, '')
      await deferred.loopx.onGoal(
        'todo',
        'update',
        '--todo-id',
        todos[0].todo_id,
        '--agent-id',
        'loopx-goal',
        '--status',
        'deferred',
        '--resume-when',
        `resume_at:${soon}`,
      )
      await scene.restart()
      await waitFor(() => scene.dsh.output().includes(`Resumed ${deferred.id}`))
      expect(scene.dsh.output()).not.toContain(paused.id)
      await paused.loopx.resume()
      await paused.reaches('done')
      await waitFor(async () => (await deferred.workLog()).includes('Later'))
      expect(
        (await deferred.events()).find(({ data }) => data.source?.summary === 'LoopX turn').time,
      ).toBeGreaterThanOrEqual(Date.parse(soon))
    },
  )
})

inFullRun.for(ONE_HOST)(
  'on DSH $name a full disk is named once, and the goal goes on when there is room, across a crash too',
  async (host, t) => {
    const folders = []
    let mounted = true
    async function mountSmallDisks(home) {
      for (const folder of ['sessions', 'loopx-plugin'].map((name) => join(home.dshHome, name))) {
        await mkdir(folder)
        mounted &&= !(await execa('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', folder], { reject: false })).failed
        if (mounted) folders.push(folder)
      }
      home.cleanups.push(() => Promise.all(folders.map((folder) => execa('umount', ['--lazy', folder]))))
    }
    const scene = await openScene(host, {
      home: { loopx: 'managed' },
      prepare: mountSmallDisks,
      settings: { 'loopx-autoresume': { initialDelayMs: 1000 } },
    })
    t.onTestFinished(scene.close)
    t.skip(!mounted, 'A small disk can be mounted only by root, on Linux.')
    const fillers = folders.map((folder) => join(folder, 'filler'))
    const twoTodos = goalWorker({ todos: 2, work: 'head -c 20000 /dev/urandom | base64' })
    let filled = false
    const chat = await scene.chat(async (request) => {
      if (isGoalTurn(request) && !filled) {
        filled = true
        for (const filler of fillers) await writeFile(filler, Buffer.alloc(4 * 2 ** 20)).catch(() => undefined)
      }
      return twoTodos(request)
    })
    await chat.startGoal()
    await waitFor(async () => (await goalBar(scene.dsh, chat.id).read())?.cause === 'disk')
    expect(scene.dsh.output().match(/^\[loopx\].*(disk|Unexpected).*$/gm)).toEqual([
      expect.stringContaining('[disk_full]'),
    ])

    for (const filler of fillers) await rm(filler)
    await waitFor(async () => (await chat.codes()).includes('todo_done'))
    await scene.dsh.kill()
    await scene.restart()
    await chat.reaches('done')
    expect(await chat.workLog()).toEqual(['Step 1', 'Step 2'])
  },
)
