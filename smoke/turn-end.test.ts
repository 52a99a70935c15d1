// Which steps end a turn with no further request. The cases share one DSH.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { bash, GOAL_TURN, goalWorker } from './harness/goal-worker.ts'
import { ONE_HOST } from './harness/index.ts'
import { presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'
import { watchLoopx } from './harness/watched-loopx.ts'

const together = (...replies) => ({ tools: replies.map(({ tool }) => tool) })
const turnOf = ({ messages }) => messages.filter(({ text }) => GOAL_TURN.test(text)).length
const note = (text) => `loopx-goal progress --todo 1 --note ${text}`

describe.each(ONE_HOST)('DSH $name', (host) => {
  let scene = null
  beforeAll(async () => {
    scene = await openScene(host, { prepare: watchLoopx, disabled: ['loopx-memory'] })
  })
  afterAll(() => scene?.close())

  /** Gives `steps` in order, whatever the turn, and resolves with the turn that asked for each: 0 is the person's. */
  async function play(steps, options) {
    const turns = []
    const chat = await scene.chat((request) => {
      turns.push(turnOf(request))
      return steps[turns.length - 1](request, chat)
    }, options)
    await chat.startGoal()
    await chat.reaches('needs_gate')
    return { chat, turns }
  }

  test('a turn ends on what was recorded, if the whole step succeeded and the person has not written', async () => {
    const loopxCalls = () => readFile(join(scene.home.root, 'calls'), 'utf8')
    const calls = []
    const counting = (reply) => async () => calls.push(await loopxCalls()) && reply
    const { chat, turns } = await play([
      goalWorker({ todos: 2 }),
      counting(bash('echo loopx-goal done --todo 1')),
      counting(bash('loopx-goal done --todo 9; true')),
      counting(together(bash(note('one')), bash('false'))),
      () => bash('true'),
      () => together(bash(note('two')), bash('echo ran > work.log')),

      async (_request, { id }) => {
        await scene.dsh.prompt(id, 'How is it going?', 'steer')
        return bash(note('three'))
      },
      () => bash('loopx-goal done --todo 1'),
      () => ({ text: 'One is done.' }),

      () => bash("loopx-goal ask --question 'Which colour?'"),
    ])

    expect(turns).toEqual([0, 1, 1, 1, 1, 1, 2, 2, 2, 3])
    expect(calls.slice(1)).toEqual([calls[0], calls[0]])
    expect(await chat.workLog()).toEqual(['ran'])
    const endings = (await chat.events()).filter(({ type }) => type === 'turn/end')
    expect(endings.map(({ data }) => data.reason.kind)).toEqual(Array(4).fill('completed'))
  })

  inFullRun('in the code preset it ends after the whole script', async () => {
    const script =
      (command, after = '') =>
      () => {
        const code = `await tools.bash(${JSON.stringify(bash(command).tool.args)}); ${after}`
        return { tool: { name: 'run_code', args: { code, description: 'Run a script' } } }
      }
    const { chat, turns } = await play(
      [
        script('loopx-goal start --objective Paint --todo Paint'),
        script(note('one'), "throw new Error('Later')"),
        script(`${note('two')} && false`),
        script("loopx-goal ask --question 'Which colour?'"),
      ],
      { agentPreset: host.kind === 'npm' ? 'code' : 'ptc' },
    )

    expect(turns).toEqual([0, 1, 1, 1])
    expect(presentTurn(chat.requests[2].messages).results).toEqual([expect.stringContaining('Later')])
  })
})
