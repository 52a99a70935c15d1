// What bounds a goal: its budget, the watchdog, and progress. The cases share one DSH.
import { mkdir, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { bash, GOAL_TURN, goalWorker, isGoalTurn } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { ONE_HOST, waitFor } from './harness/index.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const MAX_STEPS = 12
const worker = goalWorker({ todos: 1 })
const turnOf = ({ messages }) => messages.filter(({ text }) => GOAL_TURN.test(text)).length
const stepOf = ({ messages }) => presentTurn(messages).results.length + 1
const inAutomaticTurn = ({ messages }) => GOAL_TURN.test(presentTurn(messages).prompt)
/** The worker, but for what it does in automatic turns. */
const inTurns = (script) => (request) => (inAutomaticTurn(request) ? script(request) : worker(request))
const eachTurn = (command) =>
  inTurns((request) => inOrder(bash(command(turnOf(request))), { text: 'More later.' })(request))
const told = (request, words) => request.messages.filter(({ text }) => text.includes(words)).length

describe.each(ONE_HOST)('DSH $name', (host) => {
  let scene = null
  beforeAll(async () => {
    const settings = { 'loopx-driver': { maxStepsPerTurn: MAX_STEPS }, 'loopx-autoresume': { initialDelayMs: 300 } }
    scene = await openScene(host, { settings })
  })
  afterAll(() => scene?.close())

  test('a budget holds across kill -9, with a subagent in it, and the goal goes on when it is raised', async () => {
    const usage = { input: 100, cached: 800, output: 100 }
    const delegate = {
      tool: { name: 'subagent', args: { description: 'Look', prompt: 'Look around', run_in_background: false } },
    }
    const looked = Promise.withResolvers()
    const inGoal = [() => delegate, () => looked.promise.then(() => bash('true')), () => ({ hang: true })]
    let answered = 0
    async function answer(request) {
      if (told(request, 'How far')) return { text: 'Not far.' }
      if (isGoalTurn(request)) return (await inGoal.shift()?.()) ?? bash(`echo ${answered} >> notes`)
      if (!told(request, 'Look around')) return worker(request)
      looked.resolve()
      return { text: 'Seen.' }
    }
    const chat = await scene.chat(async (request) => {
      const reply = await answer(request)
      if (!reply.hang) answered += 1
      return { ...reply, usage }
    })
    expect(await chat.command('/loopx-budget 5')).toMatch(/not clear.*\[usage\]$/)
    expect(await chat.command('/loopx-budget 7.5k tokens, 8h')).toBe(
      'Budget for the next goal: 7.5K tokens, 8 hr from its start.',
    )
    await chat.startGoal()
    await waitFor(() => inGoal.length === 0)
    await scene.dsh.kill()
    await scene.restart()
    await chat.reaches('budget_limit')

    expect(answered).toBe(8)
    // The ninth is for the conversation's title.
    expect(await chat.status()).toMatch(
      /ended at the budget[\s\S]*Spent: 8,015 tokens \(810 uncached, 6,400 cached, 805 output\) in 9 requests, about \$0\.00/,
    )
    expect((await goalBar(scene.dsh, chat.id).reaches('budget_limit')).account).toMatchObject({
      spend: { tokens: 8015 },
      budget: { tokens: 7500 },
    })
    await scene.dsh.turn(chat.id, 'How far did you get?')
    await chat.rests('budget_limit')
    expect(answered).toBe(9)

    chat.script = worker
    expect(await chat.command('/loopx-budget 1M tokens $5')).toMatch(/^Budget: 1M tokens, \$5\.00, until /)
    await chat.reaches('done')
  })

  test('a turn that repeats itself is warned once and ended, three such are stuck, and a queued message is kept', async () => {
    const loop = inTurns(async (request) => {
      if (turnOf(request) === 1 && stepOf(request) === 2) await chat.type('A queued message')
      return bash(turnOf(request) % 2 ? 'ls' : `echo ${stepOf(request) % 2}; date +%T`)
    })
    const chat = await scene.chat(loop)
    await chat.startGoal()
    await chat.reaches('stuck')

    const steps = [1, 2, 3, 4].map(
      (turn) => chat.requests.filter((request) => inAutomaticTurn(request) && turnOf(request) === turn).length,
    )
    expect(steps).toEqual([5, 10, 5, 10])
    const last = chat.requests.at(-1)
    expect(
      ['or this turn will be ended', 'Your last turn was ended because it kept repeating', 'A queued message'].map(
        (words) => told(last, words) > 0,
      ),
    ).toEqual([true, true, true])
    expect(told(last, 'or this turn will be ended')).toBe(4)
    expect(await chat.status()).toContain('ended because it kept repeating')
  })

  test('the typed /loopx turn is watched too, and an ordinary conversation is not', async () => {
    const loop = (request) => (stepOf(request) > MAX_STEPS + 1 ? { text: 'Enough.' } : bash('ls'))
    const [typed, ordinary] = [await scene.chat(loop), await scene.chat(loop)]
    await typed.startGoal()
    await scene.dsh.turn(ordinary.id, 'List the files')
    expect(await typed.rests('not_set_up')).toContain('ended because it kept repeating')
    expect([typed.requests.length, ordinary.requests.length]).toEqual([5, MAX_STEPS + 2])
  })

  inFullRun('polling is no loop, and an honest turn that reaches the step limit goes on in the next', async () => {
    const chat = await scene.chat(inTurns((request) => (turnOf(request) > 1 ? worker(request) : bash('sleep 0; ls'))))
    await chat.startGoal()
    await chat.reaches('done')
    expect(chat.requests.filter((request) => turnOf(request) === 1)).toHaveLength(MAX_STEPS)
    expect(told(chat.requests.at(-1), 'reached the limit on steps')).toBe(1)
  })

  inFullRun.for([
    [
      'an ignored log grows and a report gets a new time',
      3,
      () => `echo $RANDOM >> dev.log; echo "<suite time='0.$RANDOM' timestamp='$(date -Ins)'/>" > junit.xml`,
    ],
    ['each turn only appends the same words', 4, () => 'echo "$(date +%T) Still blocked." >> PROGRESS.md'],
  ])('where %s, there is no progress after %i turns', async ([, turns, command]) => {
    const chat = await scene.chat(eachTurn(command))
    await writeFile(join(chat.cwd, '.gitignore'), 'dev.log\n')
    await writeFile(
      join(chat.cwd, 'junit.xml'),
      "<suite time='0.1' timestamp='2030-01-01T00:00:00,000000000+00:00'/>\n",
    )
    await chat.startGoal()
    await chat.reaches('no_progress')
    expect(await chat.automatic()).toHaveLength(turns)
  })

  inFullRun.for([
    ['the project', '.'],
    ['a linked folder', 'linked'],
  ])('long work on one todo in %s is not idle', async ([, folder]) => {
    const chat = await scene.chat((request) =>
      (turnOf(request) > 4 ? worker : eachTurn((turn) => `echo part ${turn} >> ${folder}/draft`))(request),
    )
    if (folder === 'linked') {
      // Ignored, so that only the link leads there, and still inside the sandbox.
      await mkdir(join(chat.cwd, 'node_modules', 'lib'), { recursive: true })
      await symlink(join('node_modules', 'lib'), join(chat.cwd, folder))
    }
    await chat.startGoal()
    await chat.reaches('done')
    expect(await chat.automatic()).toHaveLength(5)
  })
})
