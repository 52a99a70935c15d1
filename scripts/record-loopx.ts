// Records what a real LoopX answers to the plugin's questions, into test/fixtures/loopx/<version>/.
// Usage: node scripts/record-loopx.ts <version> [--basics]    (--basics: each question once, for an old release)
import assert from 'node:assert/strict'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { askAdmission, heartbeatText } from '../src/platform/loopx/admission.ts'
import type { Project } from '../src/platform/loopx/ask.ts'
import { readActive, readTodos, resolveBinding, setActive } from '../src/platform/loopx/goal.ts'
import { sourceRevision } from '../src/platform/loopx/registry.ts'
import type { Runtime } from '../src/platform/runtime/index.ts'
import { THREAD, withRelease } from '../test/platform/loopx/real-loopx.ts'

const version = process.argv[2]
assert(version, 'Usage: node scripts/record-loopx.ts <version> [--basics]')
const folder = join(import.meta.dirname, '..', 'test', 'fixtures', 'loopx', version)
const pair = { goalId: 'demo', agentId: 'worker' }
const HOST = ['--host-surface', 'deepseek-harness-native', '--thread-id', THREAD]

await withRelease(version, { todos: 4, goalId: pair.goalId }, async ({ say, terminal, scratch, ...real }) => {
  await rm(folder, { recursive: true, force: true })
  await mkdir(folder, { recursive: true })
  const revision = () => sourceRevision(real.cwd, pair.goalId)

  /** Saves every exchange that one question causes. */
  async function record(name: string, question: (project: Project) => Promise<unknown>) {
    const calls: unknown[] = []
    const runtime: Runtime = {
      async loopx(args, options) {
        const { exitCode, stdout, stderr } = await real.runtime.loopx(args, options)
        calls.push({ args, exitCode, reply: stdout ? JSON.parse(stdout) : undefined, stderr })
        return { exitCode, stdout, stderr }
      },
    }
    const before = await revision()
    const answer = await question({ runtime, cwd: real.cwd }).catch((error) => error.message)
    assert.equal((await revision()) !== before, name.startsWith('set-'), `only a write moves the revision: ${name}`)
    await writeFile(join(folder, `${name}.json`), `${JSON.stringify(calls).replaceAll(scratch, '/scratch')}\n`)
    console.log(name, JSON.stringify(answer)?.slice(0, 150))
  }
  const admission = (name: string, turn = name) => record(`admission-${name}`, (at) => askAdmission(at, pair, turn))
  const work = async (turn: string, cutBefore?: string) => {
    console.log(await say(await heartbeatText(real, pair, turn), cutBefore))
  }
  async function change<T>(write: () => Promise<T>): Promise<T> {
    const before = await revision()
    const result = await write()
    assert.notEqual(await revision(), before, `a write moves the revision: ${write}`)
    return result
  }

  /** Each thing that can hold a goal. One turn must have been spent. */
  async function holds(suffix: string) {
    await record('set-stopped', (at) => setActive(at, pair.goalId, false))
    await record('active-no', (at) => readActive(at, pair.goalId))
    await admission(`stopped${suffix}`)
    await record('set-active', (at) => setActive(at, pair.goalId, true))
    await change(() => terminal.setQuota(1))
    await admission(`throttled${suffix}`)
    await change(() => terminal.setQuota(0))
    await admission(`no-quota${suffix}`)
    await change(terminal.raiseQuota)
    const gate = await change(terminal.openGate)
    await admission(`gate${suffix}`)
    await change(() => terminal.closeGate(gate))
  }

  await record('binding-missing', (at) => resolveBinding(at, THREAD))
  await change(() => say('/loopx Take four steps'))
  await record('binding-bound', (at) => resolveBinding(at, THREAD))
  await record('active-yes', (at) => readActive(at, pair.goalId))
  await admission('eligible')
  await record('heartbeat', (at) => heartbeatText(at, pair, 'eligible'))
  if (process.argv.includes('--basics')) {
    await record('todos-open', (at) => readTodos(at, pair))
    return record('set-stopped', (at) => setActive(at, pair.goalId, false))
  }

  await record('binding-invalid', (at) => resolveBinding(at, 'not a thread'))
  await record('refused-stop', (at) => setActive(at, 'other', false))
  await record('admission-stranger', (at) => askAdmission(at, { ...pair, agentId: 'stranger' }, 'stranger'))
  await change(() => work('eligible'))
  await admission('settled', 'eligible')
  await record('todos-one-done', (at) => readTodos(at, pair))
  await holds('')

  await work('cut-before-work', 'todo claim')
  await admission('unsettled')
  await holds('-unsettled')
  await work('cut-before-spend', 'spend-slot')
  await work('cut-before-complete', 'todo complete')
  await work('second')
  await work('third')
  await admission('last-todo')
  await work('last-todo')
  await admission('done')
  await record('todos-all-done', (at) => readTodos(at, pair))

  await terminal.run('bootstrap', '--project', '.', '--goal-id', 'second', '--objective', 'Another goal')
  const second = ['--goal-id', 'second', '--agent-id', pair.agentId]
  await terminal.run('register-agent', ...second, '--execute')
  await record('todos-none', (at) => readTodos(at, { ...pair, goalId: 'second' }))
  const later = ['--role', 'agent', '--text', 'Later', '--status', 'deferred', '--resume-when', 'pr_merged:#1']
  await terminal.run('todo', 'add', '--goal-id', 'second', ...later)
  await record('todos-deferred', (at) => readTodos(at, { ...pair, goalId: 'second' }))
  await change(() => terminal.run('bind-agent-thread', ...second, ...HOST, '--execute'))
  await record('binding-ambiguous', (at) => resolveBinding(at, THREAD))
})
