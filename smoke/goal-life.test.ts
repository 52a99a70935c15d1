// How goals start and end. The cases share one DSH, and each has conversations and a project of its own.
import { existsSync } from 'node:fs'
import { mkdir, symlink, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { bash, goalWorker, isGoalTurn, startsThenRuns } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { ownWayWorker } from './harness/own-way-worker.ts'
import { goalIds, workLog } from './harness/project.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { journalCodes, openScene } from './harness/scene.ts'

const hang = { hang: true }
const hangsInTurns = (worker) => (request) => (isGoalTurn(request) ? hang : worker(request))

describe.each(ONE_HOST)('DSH $name', (host) => {
  let scene = null
  const sh = (chat, line) => execa('bash', ['-c', line], { cwd: chat.cwd })

  beforeAll(async () => {
    scene = await openScene(host)
    await symlink(join(dirname(process.execPath), 'npm'), join(scene.home.bin, 'npm'))
  })
  afterAll(() => scene?.close())

  inFullRun(
    'a cancelled goal ends at once and stays ended after a crash, and each later task is a new goal',
    async () => {
      const chat = await scene.chat(hangsInTurns(goalWorker({ todos: ['Unwanted'] })))
      expect(await chat.command('/loopx-cancel')).toBe('This conversation has no goal to cancel.')
      await chat.startGoal('The first task')
      await waitFor(() => chat.requests.some(isGoalTurn))

      expect(await chat.command('/loopx-cancel')).toMatch(/^The goal is cancelled\. Its files are kept/)
      await chat.reaches('cancelled')
      expect([await chat.loopx.active(), await chat.loopx.todos()]).toEqual([false, { done: 0, total: 1 }])
      await scene.dsh.kill()
      await scene.restart()
      chat.script = goalWorker({ todos: ['Second'] })
      await scene.dsh.turn(chat.id, 'Are you there?')
      await chat.rests('cancelled')
      expect(await goalBar(scene.dsh, chat.id).read()).toMatchObject({
        state: 'cancelled',
        goal: { done: 0, total: 1 },
      })
      expect(await chat.automatic()).toHaveLength(1)

      await chat.startGoal('The second task')
      await chat.reaches('done')
      chat.script = goalWorker({ todos: ['Third'] })
      await chat.startGoal('The third task')
      await waitFor(async () => (await chat.workLog()).length === 2, { timeoutMs: 240_000 })
      await chat.reaches('done')

      expect(await chat.workLog()).toEqual(['Second', 'Third'])
      expect((await goalIds(chat.cwd)).map((id) => id.slice(0, -7))).toEqual([
        'the-first-task',
        'the-second-task',
        'the-third-task',
      ])
      expect((await chat.automatic()).at(-1).match(/The \w+ task/g)).toEqual(['The third task'])
    },
  )

  test('a question holds the goal, a typed answer frees it, and a todo that the typed turn did is counted', async () => {
    const firstStep = "loopx-goal done --todo 1 && loopx-goal ask --question 'Which colour?'"
    const setUp = startsThenRuns(firstStep, { todos: ['Sand', 'Paint'] })
    const loadSkill = { tool: { name: 'skill', args: { name: 'loopx' } } }
    const chat = await scene.chat((request) => (presentTurn(request.messages).results[0] ? setUp(request) : loadSkill))
    await scene.dsh.waitForSkill(chat.id)
    await chat.type('Paint the door overnight')
    await chat.reaches('needs_gate')
    expect(
      chat.requests.map(
        ({ messages }) => messages.filter(({ text }) => text.includes("start --objective 'the task")).length,
      ),
    ).toEqual([0, 1, 1, 1])
    expect(await chat.status()).toMatch(/1 of 2 todos done[\s\S]*automatic turns 0, todos done 1/)
    expect((await chat.status()) + scene.dsh.output()).not.toContain('does not support')

    const answering = inOrder(bash('loopx-goal answer --text Blue'), { text: 'Thanks.' })
    chat.script = (request) => (isGoalTurn(request) ? goalWorker({})(request) : answering(request))
    await chat.type('Blue')
    await chat.reaches('done')
    expect(chat.requests[4].messages.map(({ text }) => text).join()).toContain('run `loopx-goal answer --text')
    expect(await chat.automatic()).toEqual([
      expect.stringMatching(/"Paint the door overnight"[\s\S]*Decided: Which colour\? → Blue/),
    ])
  })

  inFullRun('a goal outlives a model that cleans before and after each record, and a person who does', async () => {
    const clean = 'git clean -fdxq -e work.log'
    const worker = goalWorker({ todos: ['Sand', 'Paint'], work: clean, check: `${clean}; true` })
    const cleansAfter = (request) => {
      const reply = worker(request)
      return reply.tool ? bash(`${reply.tool.args.command} && ${clean}`) : reply
    }
    const onlyCleans = inOrder(bash('rm -rf .loopx/runtime'), { text: 'Tidy.' })
    const chat = await scene.chat((request) =>
      presentTurn(request.messages).prompt.includes('--todo 2 --turn') ? onlyCleans(request) : cleansAfter(request),
    )
    await chat.startGoal()
    await chat.reaches('no_progress')
    expect([await chat.workLog(), (await chat.automatic()).length]).toEqual([['Sand'], 4])

    expect((await goalBar(scene.dsh, chat.id).pause()).outcome).toMatch(/applied/)
    await scene.dsh.kill()
    await sh(chat, clean)
    await scene.restart()
    expect(await chat.rests('paused')).toContain('1 of 2 todos done')
    expect((await sh(chat, 'git status --porcelain')).stdout).toBe('?? work.log')
    chat.script = cleansAfter
    expect((await goalBar(scene.dsh, chat.id).start()).outcome).toBe('applied')
    await chat.reaches('done')
    expect([await chat.workLog(), (await chat.automatic()).length]).toEqual([['Sand', 'Paint'], 5])

    await sh(chat, clean)
    const { state, timeline } = await goalBar(scene.dsh, chat.id).read()
    expect([state, timeline.some(({ code }) => code === 'restored')]).toEqual(['done', true])
    expect(await chat.command('/loopx-report')).toMatch(/Sand[\s\S]*Paint/)
    expect(existsSync(join(chat.cwd, '.loopx'))).toBe(false)
  })

  inFullRun('npm and pnpm work in the sandbox, and a goal whose files were stashed goes on', async () => {
    const install = '(cd npm && npm install ../left-1.0.0.tgz) && (cd pnpm && pnpm add ../left-1.0.0.tgz)'
    const worker = goalWorker({ todos: 1, work: install })
    const chat = await scene.chat(hangsInTurns(worker))
    for (const name of ['npm', 'pnpm', 'left']) {
      await mkdir(join(chat.cwd, name))
      await writeFile(join(chat.cwd, name, 'package.json'), JSON.stringify({ name, version: '1.0.0' }))
    }
    const git = 'git -c user.name=t -c user.email=t@example.invalid'
    await sh(chat, `tar -czf left-1.0.0.tgz left && git add -A && ${git} commit -qm start`)
    const stashing = inOrder(bash(`${git} stash --all`), bash('git stash pop'), { text: 'Stashed and back.' })
    chat.script = async (request) =>
      isGoalTurn(request) && (await chat.automatic()).length === 1 ? stashing(request) : worker(request)
    await chat.startGoal()
    await chat.reaches('done')
    expect(['npm', 'pnpm'].map((name) => existsSync(join(chat.cwd, name, 'node_modules', 'left')))).toEqual([
      true,
      true,
    ])
    expect((await chat.events()).filter(({ type }) => type === 'approval/asked')).toEqual([])
    expect((await sh(chat, 'git stash list')).stdout).toBe('')
    expect(JSON.stringify(chat.requests.at(-1).messages)).not.toContain('Unknown env config')
  })

  inFullRun(
    "in LoopX's own way, a folder that it would refuse gets no turn, and only the later of two conversations drives",
    async () => {
      const worker = ownWayWorker({ todos: 1, goalId: 'shared' })
      const first = await scene.chat(hangsInTurns(worker), { subfolder: 'app' })
      await sh(first, 'git remote remove origin')
      await first.startGoal()
      await first.reaches('folder_refused')
      expect(await first.status()).toContain('git remote add origin')

      const second = await scene.dsh.createSession(first.cwd)
      await scene.dsh.turn(second, '/loopx The same again')
      await first.reaches('other_conversation')
      first.script = worker
      await sh(first, 'git remote add origin https://example.invalid/app.git')
      await scene.dsh.turn(first.id, 'What is the time?')
      await waitFor(async () => (await journalCodes(scene.home, second)).at(-1) === 'done', { timeoutMs: 240_000 })

      expect([await first.automatic(), await first.workLog()]).toEqual([[], ['Step 1']])
      expect(await first.status()).toContain('[other_conversation]')
    },
  )

  // 0.1.0-rc.8 has no such tool.
  if (host.kind === 'wheel')
    inFullRun.for([
      ['loopx-goal', goalWorker],
      ["LoopX's own commands", ownWayWorker],
    ])(
      'a goal that is set up with %s is found, checked and repaired after the model has moved into a subfolder',
      async ([, makeWorker]) => {
        const chat = await scene.chat(
          inOrder({ tool: { name: 'working_directory', args: { cd: 'app' } } }, { text: 'Moved.' }),
        )
        await mkdir(join(chat.cwd, 'app'))
        await scene.dsh.turn(chat.id, 'Go to app')
        const repair = inOrder(bash('touch fixed'), { text: 'Fixed.' })
        chat.script = (request) =>
          (presentTurn(request.messages).prompt.includes('the goal is not done') ? repair : makeWorker({ todos: 1 }))(
            request,
          )
        await chat.command('/loopx-check test -e fixed')
        await chat.startGoal()
        await chat.reaches('done')

        expect(await workLog(join(chat.cwd, 'app'))).toEqual(['Step 1'])
        expect(await goalBar(scene.dsh, chat.id).reaches('done')).toMatchObject({
          goal: { done: 1, total: 1 },
          account: { checked: true },
        })
      },
    )
})
