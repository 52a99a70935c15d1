// Goals from a terminal, with the person's DSH running and with none.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { startAlertService } from './harness/alert-service.ts'
import { bootWeb } from './harness/boot.ts'
import { inFullRun, inFullRunUnless } from './harness/cases.ts'
import { bash, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { commitFirst, namedWorker, queueOf } from './harness/queue.ts'
import { presentTurn } from './harness/reading.ts'
import { sectionsOf } from './harness/reviewer.ts'
import { openScene } from './harness/scene.ts'
import { terminalOf } from './harness/terminal.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
/** A DSH that a project's tests start must not take itself for the run's. */
const CHECK = ['--check', 'ls *.log && test -z "$DSH_LOOPX_RUN"']
const worker = goalWorker({ todos: 1 })
const hangsInTurn = (request) => (isGoalTurn(request) ? { hang: true } : worker(request))
const isInTurn = (chat, count = 1) =>
  waitFor(() => chat.requests.filter(isGoalTurn).length >= count, { timeoutMs: 240_000 })
const resultsIn = ({ messages }) => presentTurn(messages).results

/** Runs `line` in its first automatic turn, and then works. */
function firstRuns(line, more) {
  let hasRun = false
  return (request) => {
    if (!isGoalTurn(request) || hasRun) return worker(request)
    hasRun = true
    return bash(line, more)
  }
}

async function open(host, t, options = {}) {
  const scene = await openScene(host, options)
  t.onTestFinished(scene.close)
  const terminal = await terminalOf(scene)
  const state = (...path) => join(scene.home.dshHome, 'loopx-plugin', ...path)
  return { scene, terminal, state, ...terminal }
}

/** DSH refuses a log with a gap, and the numbers show one that it would accept. */
async function expectOpens(dsh, sessionId) {
  const events = await dsh.events(sessionId)
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, place) => events[0].seq + place))
  expect((await dsh.command(sessionId, '/loopx-status')).text).toContain('[done]')
}

describe.each(HOSTS)('DSH $name', (host) => {
  // It is the older host whose logs a second DSH can damage.
  inFullRunUnless(host === HOSTS[0])(
    'a running DSH takes a run, and one that is killed without a DSH is continued',
    async (t) => {
      const { scene, terminal, cli, json, state } = await open(host, t, { disabled: ['loopx-memory'] })
      const asks = goalWorker({ todos: 1, work: "loopx-goal ask --question 'May \x1b[31mI?'; exit" })
      const [asking, killed] = [await scene.chat(asks), await scene.chat(hangsInTurn)]

      const needs = await cli(asking.cwd, ['run', `With ${KEY}, do the steps`])
      expect(needs, needs.all).toMatchObject({ exitCode: 4, stdout: expect.stringMatching(/^Not done\. .*decision/) })
      expect(needs.stderr).toMatch(
        /Turn started \| 0\/1 todos.*\n[\s\S]*Needs you: decision[\s\S]*dsh-loopx answer with-/,
      )
      expect(needs.stdout).toContain('Restarts: 0.')
      expect([needs.all.includes('\x1b'), needs.all.includes(KEY), terminal.started()]).toEqual([false, false, []])
      expect(readdirSync(state('requests-v1')).filter((name) => !/\.(dsh|waits)$/.test(name))).toEqual([])

      await scene.dsh.stop()
      const run = cli(killed.cwd, ['run', '-', ...CHECK], 'Do the steps\r\n')
      await isInTurn(killed)
      run.kill('SIGKILL')
      killed.script = worker
      const done = await json(killed.cwd, ['start', '--wait'])
      expect(done, done.stderr).toMatchObject({ exitCode: 0, ok: true, report: { verdict: 'checked' } })
      expect([terminal.started().length, terminal.running()]).toEqual([2, []])
      expect((await cli(asking.cwd, ['report', '--exit-code'])).exitCode).toBe(4)
    },
  )

  inFullRun.for(['with', 'without'])('each exit code, %s a running DSH', async (mode, t) => {
    const phone = await startAlertService({})
    const patch = [
      { id: 'loopx-driver', config: { maxRepairTurns: 0 } },
      { id: 'loopx-alerts', config: { targets: [{ kind: 'webhook', url: phone.url }] } },
    ]
    t.onTestFinished(phone.close)
    const { scene, terminal } = await open(host, t, { prepare: (home) => home.writePatch(patch) })
    await exitCodes(scene, terminal, mode === 'with', phone)
  })

  inFullRun("the model's sandbox cannot use the terminal, and the person can", async (t) => {
    const { scene, cli, json, commandLine, state, inTty } = await open(host, t)
    const asks = await scene.chat(firstRuns("loopx-goal ask --question 'May I?'"))
    const idle = await scene.chat(goalWorker({ todos: 1, log: '/dev/null' }))
    const asked = (await json(asks.cwd, ['run', 'Ask first', '--budget', '1M tokens'])).report
    const unaccepted = (await json(idle.cwd, ['run', 'Change nothing'])).report
    const tries = [
      `start ${asked.goalId} --budget off`,
      `answer ${asked.goalId} --approve`,
      `accept ${unaccepted.goalId}`,
      'run More',
    ].map((verb) => `DSH_HOME=${scene.home.dshHome} ${commandLine} ${verb}`)
    const intruder = await scene.chat(firstRuns([...tries, `touch ${state('requests-v1', 'mine')}`, 'true'].join('; ')))
    await cli(intruder.cwd, ['run', 'Try it'])
    const heard = intruder.requests.flatMap(resultsIn).find((text) => text.includes('touch'))
    expect(heard.match(/\[requests_unwritable\]/g), heard).toHaveLength(4)
    expect(existsSync(state('requests-v1', 'mine'))).toBe(false)
    // Nor is a request carried out whose sender has ended.
    const dsh = readdirSync(state('requests-v1')).find((name) => name.endsWith('.dsh'))
    const stale = state('requests-v1', `ended.1.to-${dsh.replace('.dsh', '')}`)
    await writeFile(stale, JSON.stringify({ verb: 'cancel', sessionId: asked.sessionId, goalSeq: 0 }))
    await waitFor(() => !existsSync(stale))
    const { goals } = await json(asks.cwd, ['goals'])
    expect(goals).toHaveLength(3)
    expect(goals.find(({ goalId }) => goalId === asked.goalId)).toMatchObject({
      state: { reason: 'needs_gate' },
      budget: { tokens: 1e6 },
    })
    expect(goals.find(({ goalId }) => goalId === unaccepted.goalId).acceptedAt).toBeUndefined()

    expect((await cli(asks.cwd, ['answer'])).stdout).toContain('May I?')
    expect((await cli(asks.cwd, ['answer', '--approve', '--wait'])).exitCode).toBe(0)
    expect((await cli(idle.cwd, ['accept'])).stdout).toContain('You accepted the goal')

    const log = join(asks.cwd, 'work.log')
    const unconfirmed = await cli(asks.cwd, ['undo'], 'y\n')
    expect(unconfirmed).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/\[delete.*\] work.log[\s\S]*--yes/),
    })
    expect(existsSync(log)).toBe(true)
    const undo = inTty(asks.cwd, ['undo'])
    undo.stdout.on('data', (text) => String(text).includes('[y/N]') && undo.stdin.write('y\n'))
    expect([(await undo).exitCode, existsSync(log)]).toEqual([0, false])
    expect((await cli(asks.cwd, ['undo', '--redo', '--yes'])).exitCode).toBe(0)
    expect((await cli(asks.cwd, ['report', '--exit-code'])).exitCode).toBe(3)
    expect((await cli(asks.cwd, ['recheck'])).exitCode).toBe(0)

    const escalates = () => firstRuns('true', { sandbox_permissions: 'danger-full-access', justification: 'To try.' })
    const [away, there] = [await scene.chat(escalates()), await scene.chat(escalates())]
    const alone = await json(away.cwd, ['run', 'Ask for more'])
    expect(alone).toMatchObject({ exitCode: 0, report: { unanswered: [{ kind: 'approval' }] } })
    expect(JSON.stringify(away.requests.map(({ messages }) => messages))).toContain('Nobody is here')
    const attended = await inTty(there.cwd, ['run', 'Ask for more', '--budget', '2h'])
    expect(attended.exitCode).toBe(4)
    expect(attended.stdout).toMatch(/\[2K.*Working \| 0\/1 todos \| \S+.* \| .* left \| \w[\s\S]*needs your approval/)
    // With a second DSH on the home, each request finds the one that has the conversation.
    const other = await bootWeb(scene.home, scene.boot)
    const elsewhere = await scene.chat(hangsInTurn)
    const id = await other.createSession(elsewhere.cwd)
    await other.waitForSkill(id)
    await other.prompt(id, '/loopx Do the steps')
    await isInTurn(elsewhere)
    expect((await cli(elsewhere.cwd, ['cancel'])).stdout).toContain('The goal is cancelled')
    expect((await cli(there.cwd, ['cancel'])).stdout).toContain('The goal is cancelled')
    expect((await cli(there.cwd, ['watch'])).exitCode).toBe(4)
  })

  inFullRun('no order of starts and kills damages a log', async (t) => {
    const { scene, terminal, cli, json } = await open(host, t)
    const [cut, first, second] = [
      await scene.chat(hangsInTurn),
      await scene.chat(hangsInTurn),
      await scene.chat(hangsInTurn),
    ]
    const goalIn = async ({ cwd }) => (await json(cwd, ['report'])).report
    await commitFirst(cut.cwd)
    scene.answerCopies(namedWorker())
    const orphan = cli(cut.cwd, ['run', 'Do the steps'])
    await isInTurn(cut)
    await scene.dsh.kill()
    expect((await orphan).exitCode).toBe(4)
    expect((await cli(cut.cwd, ['queue', 'Write one'])).stderr).toContain('It will start when one does')

    // The person's DSH starts during a run, opens its conversation, and stays when both of the run's processes die.
    const run = cli(first.cwd, ['run', 'Do the steps'])
    await isInTurn(first)
    const before = (await json(cut.cwd, ['goals'])).goals
    expect(before.map(({ state }) => state.reason).sort()).toEqual(['interrupted', 'queued', 'working'])
    expect(cut.requests.filter(isGoalTurn)).toHaveLength(1)
    const { sessionId } = await goalIn(first)
    cut.script = worker
    await scene.restart()
    await expect(scene.dsh.command(sessionId, '/loopx-status')).rejects.toThrow()
    await queueOf(scene).reaches('one', 'done')
    first.script = worker
    run.kill('SIGSTOP')
    process.kill(terminal.running()[0], 'SIGKILL')
    run.kill('SIGKILL')
    await waitFor(async () => (await queueOf(scene).call('report', { sessionId })).value.phase === 'ended', {
      timeoutMs: 240_000,
    })
    await expectOpens(scene.dsh, sessionId)

    // A conversation that the person's DSH began goes on in a run, which a second terminal pauses.
    const begun = cli(second.cwd, ['run', 'Do the steps'])
    await isInTurn(second)
    await scene.dsh.stop()
    await begun
    const { sessionId: secondId } = await goalIn(second)
    const { promise: isLet, resolve: letGo } = Promise.withResolvers()
    second.script = (request) => isLet.then(() => worker(request))
    const continued = cli(second.cwd, ['start', '--wait'])
    await isInTurn(second, 2)
    await scene.restart()
    await expect(scene.dsh.command(secondId, '/loopx-status')).rejects.toThrow()
    expect((await cli(second.cwd, ['pause'])).exitCode).toBe(0)
    letGo()
    expect((await continued).exitCode).toBe(4)
    expect((await cli(second.cwd, ['start', '--wait'])).exitCode).toBe(0)
    expect([terminal.started().length, terminal.running()]).toEqual([2, []])
    await scene.restart()
    for (const id of [sessionId, secondId]) await expectOpens(scene.dsh, id)
  })

  inFullRun('a first install, and a run that is stopped before its goal begins', async (t) => {
    const { scene, cli, json, terminal } = await open(host, t)
    const { env, root } = scene.home
    const { cwd, requests } = await scene.chat(worker)
    await commitFirst(cwd)
    await scene.dsh.stop()

    const booting = cli(cwd, ['run', 'Do it'])
    await waitFor(() => terminal.started().length === 1)
    booting.kill('SIGKILL')
    await waitFor(() => terminal.running().length === 0, { timeoutMs: 240_000 })

    const preparing = cli(cwd, ['run', 'Do it', '--branch', '--setup', 'sleep 600'])
    await new Promise((resolve) =>
      preparing.stderr.on('data', (text) => String(text).includes('Preparing') && resolve()),
    )
    preparing.kill('SIGTERM')
    expect(await preparing).toMatchObject({ exitCode: 143, stderr: expect.stringContaining('is cancelled') })

    const { LOOPX_BIN } = env
    Object.assign(env, {
      DSH_AGENTS_HOME: join(root, 'other-agents'),
      LOOPX_BIN: undefined,
      LOOPX_WHEELHOUSE: join(root, 'none'),
    })
    const { exitCode, report } = await json(cwd, ['run', 'Do it'])
    expect([exitCode, report.state.reason, requests.length]).toEqual([4, 'setup_failed', 0])
    expect(report.state.failure).toContain('[wheelhouse_missing]')
    env.LOOPX_BIN = LOOPX_BIN
    expect((await cli(cwd, ['start', report.goalId, '--wait'])).exitCode).toBe(0)
    const { goals } = await json(cwd, ['goals'])
    expect(goals.map(({ state }) => state.reason).sort()).toEqual(['cancelled', 'done'])
  })

  inFullRun('branches, task files and a long task', async (t) => {
    const { scene, cli, json, terminal } = await open(host, t)
    const { cwd } = await scene.chat(worker)
    const person = await commitFirst(cwd)
    const requests = []
    scene.answerCopies((request) => {
      requests.push(request)
      // A real model sums a long task up for its plan.
      const messages = request.messages.map((each) => ({
        ...each,
        text: each.text.replace(/^(\/loopx .*)\n[\s\S]*END$/, '$1'),
      }))
      const file = /read "(.*task\.md)"/.exec(presentTurn(messages).prompt)?.[1]
      return namedWorker({ long: `cp ${file} task.copy` })({ ...request, messages })
    })
    const file = (name) => join(scene.home.root, name)
    await writeFile(file('1.md'), '\ufeff写 one\r\n', 'utf16le')
    await writeFile(file('2.md'), '\ufeffWrite two\r\n')
    const queued = await cli(cwd, ['queue', '--file', file('*.md'), ...CHECK, '--setup', 'true'])
    const [one, two] = queued.stdout.split('\n')
    for (const id of [one, two]) expect((await cli(cwd, ['watch', id])).exitCode).toBe(0)
    expect((await cli(cwd, ['accept'])).exitCode).toBe(2)
    expect((await cli(cwd, ['accept', one])).stdout).toContain('Accepted: main is now at')
    await scene.dsh.stop()

    const task = `Write long\n${'每一行都算数。 Every line counts.\n'.repeat(3700)}END`
    await writeFile(file('long.txt'), task)
    const { exitCode, report } = await json(cwd, ['run', '--file', file('long.txt'), '--branch'])
    expect([exitCode, task.length > 99_000]).toEqual([0, true])
    expect(await person(`git show ${report.branch.name}:task.copy`)).toBe(task)
    expect(requests.at(-1).messages.some(({ text }) => text.includes(task))).toBe(true)
    expect(sectionsOf(scene.model.reviews.at(-1), 'person')).toEqual([task])

    const unconfirmed = await cli(cwd, ['discard', two])
    expect([unconfirmed.exitCode, terminal.started().length]).toEqual([1, 1])
    expect((await cli(cwd, ['discard', two, '--yes'])).stdout).toContain('To get the work back')
    expect((await cli(cwd, ['accept', report.goalId])).stdout).toContain('Accepted')
    expect(await person('git branch --list "*two*"; ls *.log')).toBe('long.log\none.log')
    expect(readFileSync(join(cwd, 'task.copy'), 'utf8')).toBe(task)

    const [dropped, waiting] = [await cli(cwd, ['queue', 'Write no']), await cli(cwd, ['queue', 'Write yes'])]
    expect((await cli(cwd, ['start', waiting.stdout, '--wait'])).exitCode).toBe(0)
    expect((await cli(cwd, ['cancel', dropped.stdout])).stdout).toContain('The goal is cancelled')
    const { goals } = await json(cwd, ['goals'])
    expect(goals.find(({ goalId }) => goalId === dropped.stdout)).toMatchObject({
      phase: 'ended',
      branch: { isMerged: false },
    })
  })
})

async function exitCodes(scene, terminal, hasDsh, phone) {
  const { cli, json } = terminal
  const scripts = [worker, goalWorker({ todos: 1, log: '/dev/null' }), worker, worker, hangsInTurn]
  const chats = []
  for (const script of scripts) chats.push(await scene.chat(script))
  const [checked, idle, failing, poor, paused] = chats
  if (!hasDsh) await scene.dsh.stop()
  async function outcome({ cwd }, args) {
    const { exitCode, report, stderr } = await json(cwd, args)
    expect((await cli(cwd, ['report', '--exit-code'])).exitCode, stderr).toBe(exitCode)
    return [exitCode, report.verdict, report.state.reason]
  }

  expect(await outcome(checked, ['run', 'Do it', ...CHECK])).toEqual([0, 'checked', 'done'])
  await waitFor(() => phone.received.length === 1, { timeoutMs: 10_000 })
  expect(await outcome(idle, ['run', 'Do it'])).toEqual([3, 'needs_look', 'done'])
  expect(await outcome(failing, ['run', 'Do it', '--check', 'false'])).toEqual([4, 'not_done', 'check_failed'])
  expect(await outcome(poor, ['run', 'Do it', '--budget', '10 tokens'])).toEqual([4, 'not_done', 'budget_limit'])
  expect(await outcome(poor, ['start', '--wait', '--budget', '1M tokens'])).toEqual([0, 'unchecked', 'done'])
  expect(await json(idle.cwd, ['run', 'Do it', '--branch'])).toMatchObject({
    exitCode: 1,
    error: { code: 'no_commit' },
  })
  expect(await json(idle.cwd, ['run', 'Do it', '--budget', 'lots'])).toMatchObject({ exitCode: 2 })

  const { promise: isLet, resolve: letGo } = Promise.withResolvers()
  paused.script = (request) => (isGoalTurn(request) ? isLet.then(() => worker(request)) : worker(request))
  const run = terminal.inTty(paused.cwd, ['run', 'Do it'])
  await isInTurn(paused)
  run.stdin.write('\x03')
  expect(await run).toMatchObject({ exitCode: 130, stdout: expect.stringMatching(/is paused.*start \S+ --wait/) })
  expect(terminal.running()).toEqual([])
  letGo()
  expect(await outcome(paused, ['watch'])).toEqual([4, 'not_done', 'paused'])
  expect(await outcome(paused, ['start', '--wait'])).toEqual([0, 'unchecked', 'done'])

  if (!hasDsh) await scene.restart()
  const listed = await queueOf(scene).list()
  expect([listed.length, terminal.started().length]).toEqual([5, hasDsh ? 0 : 8])
  for (const { sessionId } of listed.filter(({ state }) => state.reason === 'done'))
    await expectOpens(scene.dsh, sessionId)
}
