import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { end, notePause } from '../../../src/goal/life.ts'
import { addBashStartUp, addGuidance } from '../../../src/work/driver/guidance.ts'
import { bootGoals } from '../../goal/loop.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'
import { settle } from '../../turns/loop.ts'

async function guided({ loopx = '2.1.1', short = true, agentId, state, versions = async () => ({ loopx }) } = {}) {
  const loop = await bootGoals({ runtime: { versions } })
  const { keeper } = loop
  addGuidance(loop.ctx, loop.goals, short)
  if (agentId) await loop.bind('g', agentId)
  if (state === 'done') end(keeper, keeper.goal, state)
  else if (state === 'paused') notePause(keeper, state)
  else if (state) keeper.record(keeper.goal, { type: 'happened', code: state })
  const notices = () =>
    loop.agent.session.events.flatMap(({ type, data }) => (type === 'user/message' && data.source.summary) || [])
  return { ...loop, notices }
}

test.for([
  [{}, ['How to start a goal']],
  [{ short: false }, []],
  [{ loopx: '1.4.2' }, []],
  [{ agentId: 'loopx-goal', state: 'turn' }, ['How to amend the goal']],
  [{ agentId: 'loopx-goal', state: 'needs_gate' }, ['The goal waits for an answer']],
  [{ agentId: 'loopx-goal', state: 'done' }, ['How to start a goal']],
  [{ agentId: 'loopx-goal', state: 'paused' }, ['How to start a goal']],
  [{ agentId: 'worker', state: 'turn' }, []],
  [{ agentId: 'worker', state: 'done' }, ['How to start a goal']],
])('with %j, invoking the skill brings %j', async ([situation, expected]) => {
  const { say, notices } = await guided(situation)
  await say('/loopx')
  expect(notices()).toEqual(expected)
})

test.for([
  [{}, []],
  [{ agentId: 'loopx-goal', state: 'done' }, []],
  [{ agentId: 'loopx-goal', state: 'turn' }, ['A goal is under way']],
])('with %j, a plain message brings %j', async ([situation, expected]) => {
  const { type, notices } = await guided(situation)
  await type('drop this goal for good')
  expect(notices()).toEqual(expected)
})

test("a fault costs the notice, and not the person's message", async () => {
  const { activate, heard } = await guided({ versions: () => Promise.reject(new Error('no receipt')) })
  await activate()
  await settle()
  expect(heard()).toEqual(['skill'])
})

const ask = async (env) =>
  (
    await execa('bash', ['-uc', 'env | grep -E "^(npm_config_cache|OWN)=" | sort; echo "$@"', '-', 'x'], {
      env,
      extendEnv: false,
      stdin: 'ignore',
    })
  ).stdout

test("caches move only where DSH says so, and the person's own start-up file is still read", async () => {
  const home = scratch()
  write(join(home, 'my env.sh'), 'export OWN=1\n')
  const before = { PATH: '/usr/bin:/bin', HOME: home, BASH_ENV: '$HOME/my env.sh' }
  const env = { ...before }
  const undo = addBashStartUp(env)

  expect(await ask(env)).toBe('OWN=1\nx')
  expect(await ask({ ...env, DSH_LOOPX_CACHES: '/p q' })).toBe('OWN=1\nnpm_config_cache=/p q/npm\nx')
  undo()
  expect(env).toEqual(before)
})
