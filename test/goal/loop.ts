// The goal service on DSH's real loop. What LoopX answers is up to each test.
import { end, noteBinding, notePause } from '../../src/goal/life.ts'
import { sharedGoals } from '../../src/goal/service.ts'
import { Judge } from '../../src/work/proof/judge.ts'
import { bootLoop, manualDriver, settle, skillInvoked, typed } from '../turns/loop.ts'

/** A redactor that knows one secret. */
export async function python(_script, _args, { input }) {
  return { exitCode: 0, stdout: input.replaceAll('hunter2', '<REDACTED>'), stderr: '' }
}

const withoutLoopx = {
  python,
  versions: async () => ({ loopx: '2.1.1' }),
  loopx: () => Promise.reject(new Error('LoopX is away.')),
}

export async function bootGoals({ runtime, defaults = { budget: {}, prices: {} }, ...options } = {}) {
  const loop = await bootLoop(options)
  const { ctx, agent } = loop
  let goals = null
  const goalsRow = await ctx.plugin((scope) => {
    goals = sharedGoals(scope, { ...withoutLoopx, ...runtime })
    goals.offer({ defaults, describe: () => [], proof: { findMissingCommand: async () => undefined } })
  })
  const { keeper, watch } = await goals.reach(agent.id)
  // As DSH's skill row does.
  ctx.on('agent/pre-step', async ({ messages }, next) => {
    const decision = await next()
    const invokes = messages.some(
      ({ source, content }) => source.kind === 'user' && content[0].text.startsWith('/loopx'),
    )
    return invokes ? { ...decision, messages: [...decision.messages, skillInvoked()] } : decision
  })
  await settle()
  return {
    ...loop,
    goals,
    goalsRow,
    keeper,
    watch,
    record: (goalSeq) => goals.record(agent.id, goalSeq),
    /** Resolves when the turn has ended, which waits for the disk. */
    async say(text) {
      agent.followup(typed(text))
      await agent.whenIdle()
      await settle()
    },
    /** As when the Driver finds that LoopX has bound the conversation. */
    bind: (goalId = 'g', agentId = 'a') => noteBinding(keeper, { goalId, agentId }),
    /** A Driver that the test answers by hand, and that tells the goal of each Pause and ending as the real one does. */
    addManualDriver() {
      const driver = manualDriver()
      const { hold } = driver
      driver.hold = (held) => {
        if (held.reason === 'done') end(keeper, keeper.goal, 'done')
        if (held.reason === 'paused') notePause(keeper, 'paused')
        return hold(held)
      }
      return Object.assign(driver, { remove: loop.gate.addProposer('goal', driver) })
    },
  }
}

/** The real judge, with no checkpoints and no reviewer, on a shell whose every check ends as `run` says. */
export function scriptedJudge({ ctx, goals }, { run, maxRepairTurns = 3 }) {
  const stream = (text = '') => ({ text, truncated: false })
  const sandbox = {
    // There a check reaches the shell as it was typed.
    platform: 'win32',
    async run({ command, workdir }) {
      const { exitCode, output } = command.includes('Get-Command') ? { exitCode: 0 } : run({ command, workdir })
      return { exitCode, timedOut: false, stdout: stream(output), stderr: stream() }
    },
  }
  const checkpoints = { recordingOf: () => undefined }
  const settings = { maxRepairTurns, checkTimeoutMs: 1000, review: false }
  return new Judge({ ctx, goals, checkpoints, sandboxOf: () => sandbox, settings })
}
