// The morning after a whole night: the report, in the conversation and in a terminal with DSH stopped, and the undo.
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { bash, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { runCli } from './harness/home.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
const GIT = 'git -c user.name=x -c user.email=x@example.invalid'
const COMMIT = `git add work.log && ${GIT} commit -qm 'Log the first step'`
const notes = (first, last) => `${first}\n2\n3\n4\n${last}\n`
const isSecondTodo = ({ messages }) => /todo:\n\S+ Step 2/.test(presentTurn(messages).prompt)

inFullRun.for(ONE_HOST)(
  'DSH $name reports, undoes and redoes a goal that met an outage and a crash',
  async (host, t) => {
    const scene = await openScene(host, { disabled: ['loopx-memory'] })
    t.onTestFinished(scene.close)

    const inFirstTurn = inOrder(bash('echo half > work.log'), { status: 401 })
    const unfinished = await scene.chat((request) =>
      (isGoalTurn(request) ? inFirstTurn : goalWorker({ todos: 1 }))(request),
    )
    await unfinished.startGoal()
    await unfinished.reaches('needs_credentials')
    expect(await unfinished.command('/loopx-undo')).toMatch(/will be paused\.\n\n {2}\[delete\] work\.log\n\n/)
    expect(await unfinished.command('/loopx-undo confirm')).toMatch(/\nThe goal is paused\./)
    expect([await unfinished.workLog(), await unfinished.loopx.active()]).toEqual([[], false])

    const worker = goalWorker({ todos: 2, work: "perl -pi -e 's/^5$/goal/' notes.txt" })
    let failures = 0
    const chat = await scene.chat((request) => {
      if (!isSecondTodo(request)) return worker(request)
      chat.script = failUntilWaiting
      return bash(COMMIT)
    })
    // A failure is an outage only once the goal has had to wait.
    async function failUntilWaiting() {
      if ((await chat.codes()).includes('retrying')) {
        chat.script = worker
        return { hang: true }
      }
      failures += 1
      return { status: 503 }
    }
    const shell = async (line) => (await execa('bash', ['-ec', line], { cwd: chat.cwd })).stdout
    const notesFile = join(chat.cwd, 'notes.txt')
    await writeFile(notesFile, notes(1, 5))
    await shell(`git add notes.txt; GIT_COMMITTER_DATE=2020-01-01T00:00Z ${GIT} commit -qm Notes`)
    await writeFile(notesFile, notes('uncommitted', 5))
    await scene.dsh.turn(chat.id, 'Hello')
    expect(await chat.command('/loopx-report')).toMatch(/^This conversation has had no goal/)
    await chat.command(`/loopx-check API_KEY=${KEY} test -s work.log`)
    await chat.startGoal(`Do the steps with ${KEY}`)
    await waitFor(() => chat.script === worker, { timeoutMs: 240_000 })
    await scene.dsh.kill()
    expect((await runCli(scene.home, ['goals'])).stdout).toMatch(
      /1\/2 todos.*\n {2}Objective: Do the steps.*\n {2}Not done\. The last turn was cut short/,
    )

    await scene.restart()
    await chat.reaches('done')
    await writeFile(join(chat.cwd, 'mine.txt'), 'Not the goal.\n')
    chat.script = () => ({ status: 401 })
    await scene.dsh.turn(chat.id, 'Thanks')
    const report = await chat.command('/loopx-report')

    expect(report.split('\n')[0]).toBe('The goal is done and checked.')
    for (const line of [
      /^Objective: Do the steps with \S+$/m,
      /^Todos: 2 of 2 done\.\n {2}\[done\] Step 1$/m,
      /^Check \(yours\): API_KEY=.* test -s work\.log\n {2}At the start: the check fails, with exit code 1\.\n.*\n {2}It passed on /m,
      /^Files: 2 changed, \+3 -1 lines\.\n {2}notes\.txt {2}\+1 -1\n {2}work\.log {2}\+2 -0 {2}new$/m,
      /^The agent made 1 commit:\n {2}[\da-f]{10} Log the first step$/m,
      new RegExp(
        `^Time: .+ in all\\. It worked \\d+ (sec|min( \\d+ sec)?) in ${4 + failures} turns, waited \\d+ (sec|min( \\d+ sec)?)(, and was held for you .+)?\\.$`,
        'm',
      ),
      /^Outages: 1, taking \d+ (sec|min( \d+ sec)?) of that time \(overload\)\. Restarts: 1\.$/m,
      /^Spent: \d+ tokens, about \$0\.0/m,
    ]) {
      expect(report).toMatch(line)
    }

    const history = () => shell('git log --all --reflog --format=%H; git ls-files --stage; cat mine.txt')
    const files = async () => [await readFile(notesFile, 'utf8'), await chat.workLog(), await history()]
    const before = await history()
    expect(await chat.command('/loopx-undo')).toMatch(/^This would take 2 files back to the goal's start\./)
    await chat.command('/loopx-undo confirm')
    expect(await files()).toEqual([notes('uncommitted', 5), [], before])
    await chat.command('/loopx-undo redo')
    await chat.command('/loopx-undo confirm')
    expect(await files()).toEqual([notes('uncommitted', 'goal'), ['Step 1', 'Step 2'], before])
    const afterUndo = await chat.command('/loopx-report')
    expect(afterUndo).toMatch(
      /^Needs your look\. The verdict is out of date: an undo .*\/loopx-recheck.*\nYou used \/loopx-undo on /,
    )

    unfinished.script = () => ({ text: 'Noted.' })
    await scene.dsh.turn(unfinished.id, 'Where were we?')
    expect(JSON.stringify(unfinished.requests.at(-1).messages)).toMatch(/took back what this goal did .*work\.log/)
    await unfinished.rests('paused')
    await goalBar(scene.dsh, chat.id).call('language', { language: 'zh' })
    expect(await chat.command('/loopx-report')).toMatch(/^需要你查看。结论已过期/)

    await scene.dsh.stop()
    const json = (await runCli(scene.home, ['report', '--json'])).stdout
    const { goalId, plan } = JSON.parse(json).report
    expect((await runCli(scene.home, ['report', goalId])).stdout.trim()).toBe(afterUndo)
    expect(plan.todos).toHaveLength(2)
    expect(report + json).not.toContain(KEY)
  },
)
