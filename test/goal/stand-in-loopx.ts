// LoopX's answers about one conversation, from memory, for tests that play hundreds of lives or hold an answer back.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { vi } from 'vitest'
import { TRAITS } from '../../src/wire/reasons/table.ts'
import { holdForFolders } from '../../src/work/driver/folder-wait.ts'
import { createDriver } from '../../src/work/driver/goal-driver.ts'
import { checkWokenTurns } from '../../src/work/driver/woken.ts'
import { enforceLimits } from '../../src/work/limits/enforce.ts'
import { bootGoals, scriptedJudge } from './loop.ts'

export function standInLoopx(cwd) {
  const goals = new Map()
  let edits = 0
  const loopx = {
    bound: undefined,
    goals,
    change(edit) {
      edit(goals.get(loopx.bound))
      mkdirSync(join(cwd, '.loopx'), { recursive: true })
      writeFileSync(join(cwd, '.loopx', 'registry.json'), JSON.stringify({ goals: [], edit: edits++ }))
    },
    /** As `loopx-goal start` does. */
    start: (goalId, total = 2) =>
      loopx.change(() => {
        goals.set(goalId, { active: true, done: 0, total })
        loopx.bound = goalId
      }),
    async run(args) {
      const option = (name) => args.find((arg) => arg.startsWith(`${name}=`))?.split('=')[1]
      const goal_id = option('--goal-id')
      const reply = ANSWERS[args[4]]({ loopx, args, option, goal: goals.get(goal_id) })
      return { exitCode: 0, stdout: JSON.stringify({ ok: true, goal_id, ...reply }), stderr: '' }
    },
  }
  return loopx
}

const ANSWERS = {
  'resolve-agent-thread': ({ loopx, option }) => ({
    schema_version: 'loopx_thread_agent_binding_resolution_v0',
    host_surface: 'deepseek-harness-native',
    thread_id: option('--thread-id'),
    status: loopx.bound ? 'bound' : 'missing',
    goal_id: loopx.bound,
    agent_id: 'loopx-goal',
  }),
  'unbind-agent-thread': ({ loopx }) => loopx.change(() => Object.assign(loopx, { bound: undefined })),
  todo: ({ goal }) => ({
    todos: Array.from({ length: goal.total }, (_, n) => ({
      todo_id: `todo_${n}`,
      role: 'agent',
      status: n < goal.done ? 'done' : 'open',
      title: `${n + 1}. Step`,
    })),
  }),
  quota({ goal, option }) {
    const state = (!goal.active && 'paused') || (goal.done === goal.total && 'terminal_no_followup') || 'eligible'
    return {
      mode: 'should-run',
      agent_identity: { agent_id: 'loopx-goal', registered: true },
      should_run: state === 'eligible',
      state,
      quota: { state },
      heartbeat_receipt: { turn_instance_id: option('--turn-instance-id') },
    }
  },
  'goal-lifecycle'({ loopx, args, goal }) {
    const schema_version = 'loopx_goal_activation_transition_v1'
    const stateNow = () => (goal.active ? 'active' : 'stopped')
    if (!args.includes('--execute')) return { schema_version, dry_run: true, written: false, before_state: stateNow() }
    loopx.change(() => Object.assign(goal, { active: args.includes('resume') }))
    return {
      schema_version,
      execute: true,
      partial_write: false,
      after_state: stateNow(),
      readback: { verified: true },
    }
  },
}

/** The real Driver, budget and judge on `loopx`. A check passes unless its command is `false`. */
export async function bootDriven({ home, loopx, runtime, ...options }) {
  const loop = await bootGoals({ home, runtime: { loopx: loopx.run, ...runtime }, ...options })
  const { ctx, goals, agent, conversation } = loop
  const checks = []
  const judge = scriptedJudge(loop, {
    maxRepairTurns: 1,
    run(check) {
      checks.push(check)
      return { exitCode: Number(check.command === 'false') }
    },
  })
  const limits = { maxIdleTurns: 1, maxAutomaticTurns: 0, maxJobWaitMs: 0, answerTimeoutMs: 0 }
  const recorder = { changesOf: async () => ({ footprint: undefined, blind: false }) }
  const driver = createDriver(goals, { limits, judge, recorder, runningJobs: () => [] })
  let deciding = 0
  enforceLimits(ctx, goals)
  holdForFolders(ctx, goals)
  goals.addStepCheck(checkWokenTurns(goals, { limits, recorder, runningJobs: () => [] }))
  loop.gate.addProposer('goal', {
    propose(...question) {
      deciding += 1
      return driver.propose(...question).finally(() => (deciding -= 1))
    },
  })
  const isAtRest = () => !deciding && agent.status === 'idle' && TRAITS[conversation.status.reason].tone !== 'moving'
  async function rest() {
    for (let quiet = 0; quiet < 3; quiet = isAtRest() ? quiet + 1 : 0) {
      await vi.waitUntil(isAtRest, { timeout: 60_000, interval: 1 })
      await new Promise(setImmediate)
    }
    await goals.completeRecord(agent.id)
  }
  await rest()
  const shown = () => ({ goalId: loop.keeper.goal.loopx?.goalId ?? loop.keeper.goal.id, agentId: 'loopx-goal' })
  const andRest =
    (action) =>
    async (...args) => {
      const result = await action(...args)
      await rest()
      return result
    }
  return {
    ...loop,
    checks,
    rest,
    say: andRest(loop.say),
    start: andRest((goal = shown()) => goals.start(agent.id, goal)),
    pause: andRest((goal = shown()) => goals.pause(agent.id, goal)),
    cancel: andRest(() => goals.cancel(agent.id)),
    setCheck: andRest((text) => goals.setCheck(agent.id, text)),
    setBudget: andRest((text) => goals.setBudget(agent.id, text)),
  }
}
