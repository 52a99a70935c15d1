// `loopx-goal` as the model's shell has it: installed beside the launcher, on a real LoopX, with no DSH in between.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll } from 'vitest'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { loopxTerminal, makeProject } from '../../../smoke/harness/project.ts'
import { preloadedLoopx } from '../../../smoke/harness/quick-starts.ts'
import { askAdmission } from '../../../src/platform/loopx/admission.ts'
import { resolveBinding } from '../../../src/platform/loopx/goal.ts'
import { readPlan } from '../../../src/platform/loopx/plan.ts'
import { setUp } from '../../../src/platform/loopx/setup.ts'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { launcherPath } from '../../../src/platform/runtime/paths.ts'
import { makeFolder } from '../../platform/runtime/scratch.ts'
import { NODE_COMPILE_CACHE } from '../compile-cache.ts'

/** Sets LoopX up once for the file, and returns the way to get a project of one's own. */
export function installOnce() {
  const home = makeFolder()
  const base = { HOME: home, TMPDIR: home, PYTHON_BIN: systemPython(), LOOPX_EFFECT_RUNTIME_IDLE_MS: '10000' }
  const env = {
    ...base,
    NODE_COMPILE_CACHE,
    PATH: `${dirname(launcherPath(base))}:${dirname(process.execPath)}:/usr/bin:/bin`,
  }
  beforeAll(async () => {
    env.LOOPX_BIN = await preloadedLoopx(home)
    await setUp({ env })
  })
  afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }))

  return async function openDesk({ folder = '' } = {}) {
    const repository = await makeProject(mkdtempSync(join(home, 'project-')))
    const cwd = join(repository, folder)
    // The state stays inside the project, as it does under DSH's sandbox.
    mkdirSync(join(cwd, '.loopx', 'runtime'), { recursive: true })
    const project = { runtime: createRuntime(env), cwd }
    let turns = 0
    const desk = {
      cwd,
      repository,
      env,
      project,
      /** Resolves with all that the line printed. */
      async sh(line, added = {}) {
        const options = { cwd, env: { ...env, DSH_SESSION_ID: 'session-1', ...added }, extendEnv: false }
        return (await execa('bash', ['-c', line], { ...options, stdin: 'ignore', reject: false, all: true })).all
      },
      /** Starts a goal, which the desk's other calls then mean. */
      async start(todos, more = '--objective "Do the steps"') {
        const said = await desk.sh(`loopx-goal start ${more} ${todos.map((text) => `--todo '${text}'`).join(' ')}`)
        desk.pair = { goalId: /^Started goal (\S+),/.exec(said)?.[1], agentId: 'loopx-goal' }
        if (!desk.pair.goalId) throw new Error(said)
        desk.loopx = loopxTerminal({ launcher: launcherPath(env), env, cwd, goalId: desk.pair.goalId })
        return said
      },
      /** What the Driver does before a turn. `ids` is the end of the turn's line. */
      async admit() {
        const turnId = `turn-${++turns}`
        const admission = await askAdmission(project, desk.pair, turnId)
        return { ...admission, ids: `--goal ${desk.pair.goalId} --turn ${turnId}` }
      },
      plan: () => readPlan(project, desk.pair.goalId),
      binding: (threadId = 'session-1') => resolveBinding(project, threadId),
    }
    return desk
  }
}
