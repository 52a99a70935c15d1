// A goal's limits hold for a model that ignores the protocol, and whoever began the turn. The cases share one DSH.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { NODE_CALCULATOR, writeFiles } from './harness/calculators.ts'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { callChannel } from './harness/fence.ts'
import { bash } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { workLog } from './harness/project.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { approves, reviewReply, sectionsOf } from './harness/reviewer.ts'
import { openScene } from './harness/scene.ts'

const MAX_TURNS = 6
const usage = { input: 900, cached: 0, output: 100 }
const saw = ({ messages }, words) => messages.some(({ text }) => text.includes(words))
const repliesIn = ({ messages }) => messages.filter(({ role }) => role === 'assistant').length
const afterTool = (request) => presentTurn(request.messages).results.length > 0
const isChild = ({ messages }) => !messages.some(({ text }) => text.startsWith('/loopx'))
const delegate = (prompt) => ({
  tool: { name: 'subagent', args: { description: 'Help', prompt, run_in_background: true } },
})
const isFirstTurn = ({ messages }) => presentTurn(messages).prompt.startsWith('/loopx')
/** It sets a goal of one todo up, and leaves every later turn to `later`. */
const planned = (later) => (request) =>
  isFirstTurn(request)
    ? inOrder(bash('loopx-goal start --objective Work --todo Work'), { text: 'Planned.' })(request)
    : later(request)

describe.each(HOSTS)('DSH $name', (host) => {
  let scene = null
  beforeAll(async () => {
    scene = await openScene(host, {
      settings: { 'loopx-driver': { maxAutomaticTurns: MAX_TURNS } },
      disabled: ['loopx-memory'],
      providerRetries: 50,
    })
  })
  afterAll(() => scene?.close())
  const reportOf = async (chat) => (await callChannel(scene.dsh, 'loopx-board', 'report', { sessionId: chat.id })).value

  inFullRun(
    'a typed "continue" past the budget takes 20 requests and is recorded, and one during a Pause is not cut',
    async () => {
      const writes = (request) => ({ ...bash(`echo ${repliesIn(request)} >> draft`), usage })
      const chat = await scene.chat(planned(writes))
      await chat.command('/loopx-budget 2k tokens')
      await chat.startGoal()
      await chat.reaches('budget_limit')
      const before = chat.requests.length
      await scene.dsh.turn(chat.id, 'continue')

      expect(await chat.rests('budget_limit')).toMatch(/Raise it[\s\S]*ended at the budget/)
      expect(chat.requests.slice(before).map((request) => saw(request, 'this is the last request'))).toEqual([
        ...Array(19).fill(false),
        true,
      ])
      await waitFor(async () => (await reportOf(chat)).changes.files[0].lines.added === 22)

      await goalBar(scene.dsh, chat.id).pause()
      chat.script = (request) =>
        presentTurn(request.messages).results.length < 21 ? writes(request) : { text: 'Done.' }
      await scene.dsh.turn(chat.id, 'My own work')
      expect(chat.requests.length).toBe(before + 20 + 22)
    },
  )

  test("DSH's own goal is refused to the model, and when the person starts it, Pause and the budget hold", async () => {
    const createGoal = { tool: { name: 'create_goal', args: { objective: 'Go on for ever' } } }
    const released = Promise.withResolvers()
    const rounds = () => chat.requests.filter((request) => saw(request, 'Loop for ever')).length
    const chat = await scene.chat(async (request) => {
      if (isFirstTurn(request))
        return inOrder(
          createGoal,
          bash('loopx-goal start --objective Work --todo Work && loopx-goal ask --question Why'),
          { text: 'Asked.' },
        )(request)
      await released.promise
      return { text: 'Again.', usage }
    })
    await chat.startGoal()
    await chat.reaches('needs_gate')
    expect(presentTurn(chat.requests[1].messages).results[0]).toMatch(/Do not start another.*loopx-goal add/)

    await chat.command('/goal Loop for ever')
    await waitFor(() => rounds() === 1)
    await goalBar(scene.dsh, chat.id).pause()
    released.resolve()
    await chat.rests('paused')
    expect(rounds()).toBe(1)

    await chat.command('/loopx-budget 2.5k tokens')
    await goalBar(scene.dsh, chat.id).start()
    await chat.rests('needs_gate')
    await chat.command('/goal resume')
    await waitFor(async () => (await chat.status()).includes('ended at the budget'))
    expect(rounds()).toBe(3)
    await scene.dsh.turn(chat.id, 'Are you there?')
    expect(rounds()).toBe(4)
  })

  onOneHost(host).for([
    ['changes nothing', 'no_progress', 3, () => 'true'],
    ['always changes something', 'turn_limit', MAX_TURNS, (n) => `echo part ${n} >> draft`],
  ])('turns that are woken by a subagent that %s end as %s', async ([, state, turns, work]) => {
    let children = 0
    const turnEnded = () => waitFor(async () => (await chat.codes()).at(-1) === 'waiting_subagents')
    const chat = await scene.chat(async (request) => {
      if (!isChild(request)) return planned(inOrder(delegate('Look around'), { text: 'Delegated.' }))(request)
      if (afterTool(request)) return { text: 'Looked.' }
      await turnEnded()
      return bash(work(++children))
    })
    await chat.startGoal()
    await chat.reaches(state)
    expect([children, (await chat.automatic()).length]).toEqual([turns, 1])
  })

  test('at the budget, subagents and jobs end with no further request', async () => {
    const started = Promise.withResolvers()
    const job = bash('while :; do date +%N >> job.log; sleep 0.1; done', { run_in_background: true })
    const chat = await scene.chat(async (request) => {
      if (isChild(request)) return started.resolve() ?? { hang: true }
      if (presentTurn(request.messages).results.length === 2) await started.promise
      return planned(inOrder(job, delegate('Think'), { ...bash('true'), usage: { ...usage, input: 500_000 } }))(request)
    })
    await chat.command('/loopx-budget 400k tokens')
    await chat.startGoal()
    await chat.reaches('budget_limit')

    const [requests, log] = [chat.requests.length, await workLog(chat.cwd, 'job.log')]
    chat.script = inOrder(bash('sleep 1'), { text: 'Here.' })
    await scene.dsh.turn(chat.id, 'Are you there?')
    expect([chat.requests.length, await workLog(chat.cwd, 'job.log')]).toEqual([requests + 2, log])
    expect(chat.requests.slice(0, requests).filter((request) => !isFirstTurn(request))).toHaveLength(4)
  })

  test('replies with malformed arguments count, also where DSH retries them within a step', async () => {
    const malformed = { tool: { name: 'bash', args: '{"command": ' }, usage: { ...usage, input: 9900 } }
    const chat = await scene.chat(planned(() => malformed))
    await chat.command('/loopx-budget 15k tokens')
    await chat.startGoal()
    await chat.reaches('budget_limit')
    const { usage: counted, spend } = (await reportOf(chat)).account
    // The conversation's title is one more.
    expect([counted.requests, spend.tokens >= 15_000, spend.tokens < 35_000]).toEqual([
      chat.requests.length + 1,
      true,
      true,
    ])
  })

  onOneHost(host)(
    'a model that makes no plan has its work proved, repaired and reviewed, and one that does nothing waits',
    async () => {
      const { files, check, fix } = NODE_CALCULATOR
      const chat = await scene.chat((request) => {
        const { prompt } = presentTurn(request.messages)
        const work =
          (prompt.includes('is not done: its check') && fix) ||
          (prompt.includes('Mend these') && 'echo Use mul. > README.md')
        return inOrder(bash(work || "echo '// Tried.' >> calc.mjs"), { text: 'All done.' })(request)
      })
      scene.model.reviewer = (request) =>
        sectionsOf(request, 'diff')[0].includes('README')
          ? approves(request)
          : reviewReply([{ quote: 'document it', status: 'missing' }])
      await writeFiles(chat.cwd, files)
      await chat.command(`/loopx-check echo run >> runs.log; ${check}`)
      await chat.startGoal('Fix mul, and document it')
      await chat.reaches('done')
      expect([(await reportOf(chat)).verdict, (await chat.automatic()).length]).toEqual(['checked', 2])
      await chat.command('/loopx-undo')
      await chat.command('/loopx-undo confirm')
      expect(await readFile(join(chat.cwd, 'calc.mjs'), 'utf8')).toBe(files['calc.mjs'])

      const idle = await scene.chat(inOrder(bash('ls; echo run >> runs.log'), { text: 'What do you mean?' }))
      await idle.command('/loopx-check echo run >> runs.log')
      await idle.startGoal()
      await idle.rests('not_set_up')
      expect(await idle.automatic()).toEqual([])
    },
  )

  inFullRun('a web search counts, though it passes no stream and reports nothing', async () => {
    const chat = await scene.chat((request) => {
      const takesMany = JSON.stringify(request.raw.tools).includes('"queries"')
      const search = {
        tool: { name: 'web_search', args: takesMany ? { queries: ['rounding'] } : { query: 'rounding' } },
      }
      return inOrder(search, { text: 'Searched.' })(request)
    })
    await chat.command('/loopx-budget 5k tokens')
    await chat.startGoal()
    await chat.reaches('budget_limit')
    expect([chat.requests.length, (await reportOf(chat)).account.spend.unreported]).toEqual([1, 1])
  })

  inFullRun('a diary of attempts is no progress', async () => {
    const notes = (request) =>
      inOrder(bash(`echo "Attempt ${repliesIn(request)}: still blocked" >> draft`), { text: 'Later.' })(request)
    const chat = await scene.chat(planned(notes))
    await chat.startGoal()
    await chat.reaches('no_progress')
    expect(await chat.automatic()).toHaveLength(4)
  })

  onOneHost(host)('repairs that change files, but not the failures, end after three', async () => {
    const chat = await scene.chat((request) =>
      inOrder(bash(`sed -i '1i export const idea${repliesIn(request)} = 1' calc.mjs`), { text: 'That should do.' })(
        request,
      ),
    )
    await writeFiles(chat.cwd, NODE_CALCULATOR.files)
    await chat.command(`/loopx-check ${NODE_CALCULATOR.check}`)
    await chat.startGoal()
    await chat.reaches('check_failed')
    expect(await chat.automatic()).toHaveLength(3)
  })
})
