// Many real goals for the price of one: LoopX sets one up, and each conversation gets a copy.
import { existsSync } from 'node:fs'
import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { bash, goalWorker } from '../smoke/harness/goal-worker.ts'
import { type BootOptions, type Home, type Host, type Script, waitFor } from '../smoke/harness/index.ts'
import { type LoopxTerminal, loopxTerminal, makeProject } from '../smoke/harness/project.ts'
import { todoBegunBy } from '../smoke/harness/reading.ts'
import { type Chat, openScene, type Scene } from '../smoke/harness/scene.ts'
import { SHORT_WAY_AGENT } from '../src/platform/loopx/short-way.ts'
import { type Cost, stopwatch } from './figures.ts'
import { loopxCalls, spawnLogEnv } from './processes.ts'

const THREAD_ID = 'session-of-the-template'
const GOAL = ['--goal-id', 'bench']
export const PAIR = [...GOAL, '--agent-id', SHORT_WAY_AGENT]
export const THREAD = ['--host-surface', 'deepseek-harness-native', '--thread-id', THREAD_ID]

export const onlyAnswers: Script = () => ({ text: 'Noted.' })

const HELD = 'held'

/** The worker, but the command that ends each todo's turn waits at its own end, so that a gap can be timed from there. */
export function heldWorker(todos: number): Script {
  const worker = goalWorker({ todos })
  return async (request) => {
    const reply = await worker(request)
    if (!('tool' in reply && todoBegunBy(request))) return reply
    const { command } = reply.tool.args as { command: string }
    return bash(`${command} && touch ${HELD} && while [ -e ${HELD} ]; do sleep 0.01; done`)
  }
}

/** Waits until such a command is held, and resolves with the way to let it end. */
export async function untilHeld({ cwd }: Chat): Promise<() => Promise<void>> {
  await waitFor(() => existsSync(join(cwd, HELD)), { timeoutMs: 300_000, what: 'a todo to be recorded' })
  return () => rm(join(cwd, HELD))
}

/** Lets a held command end, and resolves with the cost until the model's next request. */
export async function timeGap(scene: Scene, chat: Chat, release: () => Promise<void>): Promise<Cost> {
  const { script } = chat
  const elapsed = stopwatch(scene.dsh.pid)
  let cost: Cost | undefined
  chat.script = (request) => {
    cost = elapsed()
    chat.script = script
    return script(request)
  }
  await release()
  return waitFor(() => cost, { timeoutMs: 300_000, what: 'a continuation' })
}

/** A DSH that lists its children, with the LoopX that the plugin installs for a new user. */
export async function openBench(host: Host, options: BootOptions = {}): Promise<Scene> {
  const env = {}
  const scene = await openScene(host, {
    ...options,
    env,
    home: { loopx: 'managed' },
    prepare: async (home) => void Object.assign(env, spawnLogEnv(home)),
  })
  await scene.dsh.waitForSkill(await scene.dsh.createSession(), 'loopx', { timeoutMs: 300_000 })
  await waitFor(() => loopxCalls(scene.home).every(({ end }) => end))
  // Otherwise "no process" would be true of a log that sees nothing.
  if (loopxCalls(scene.home).length === 0) throw new Error('The spawn log missed the LoopX calls of the install.')
  return scene
}

/**
 * The baseline for `openBench`, with one stored conversation like it. On the wheel, a home that has any leaves DSH
 * tens of megabytes larger, with or without the plugin.
 */
export async function openBare(host: Host): Promise<Scene> {
  const scene = await openScene(host, { home: { profiles: [] } })
  await scene.dsh.createSession()
  return scene
}

export async function addTodo(loopx: LoopxTerminal, text: string): Promise<void> {
  const todo = ['--role', 'agent', '--task-class', 'advancement_task']
  await loopx.run('todo', 'add', ...GOAL, '--project', '.', ...todo, '--action-kind', 'implement', '--text', text)
}

/** A project with a goal of two open todos, as `loopx-goal start` leaves it but under a fixed id. */
export async function makeTemplate(home: Home, { paused = false } = {}): Promise<string> {
  const cwd = await makeProject(join(home.root, 'template-dir'))
  // The state stays inside the project, as it does under DSH's sandbox.
  await mkdir(join(cwd, '.loopx', 'runtime'), { recursive: true })
  const loopx = loopxTerminal({ launcher: home.launcher, env: home.env, cwd })
  const adapter = ['--adapter-kind', 'read_only_project_map_v0', '--adapter-status', 'connected-read-only']
  await loopx.run('bootstrap', '--project', '.', ...GOAL, '--objective', 'Do the steps', ...adapter)
  await loopx.run('handoff-mode', 'set', ...GOAL, '--mode', 'soft_claim')
  await loopx.run('register-agent', ...PAIR, '--execute')
  for (const text of ['1. Step 1', '2. Step 2']) await addTodo(loopx, text)
  await loopx.run('bind-agent-thread', ...PAIR, ...THREAD, '--execute')
  if (paused) await loopx.pause()
  return cwd
}

/** A conversation that is bound to its own copy of the template's goal, and has not yet invoked the skill. */
export async function chatWithGoal(scene: Scene, template: string, script: Script): Promise<Chat> {
  const chat = await scene.chat(script)
  await cp(template, chat.cwd, { recursive: true })
  for (const entry of await readdir(chat.cwd, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || !/\.(jsonl?|md)$/.test(entry.name)) continue
    const file = join(entry.parentPath, entry.name)
    const text = await readFile(file, 'utf8')
    await writeFile(file, text.replaceAll(template, chat.cwd).replaceAll(THREAD_ID, chat.id))
  }
  return chat
}
