// What `npm start` runs: the packed plugin in a private DSH, with the real model or a scripted one.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { goalWorker } from '../smoke/harness/goal-worker.ts'
import {
  bootWeb,
  type Dsh,
  HOSTS,
  type Home,
  type Host,
  makeHome,
  startModel,
  waitFor,
} from '../smoke/harness/index.ts'
import { loopxTerminal, makeProject, workLog } from '../smoke/harness/project.ts'
import { runScript, SetupError } from './toolchain.mjs'

const TODOS = ['Outline the notes', 'Write the notes', 'Proofread the notes']
const once = process.argv.includes('--once')
const host = HOSTS[0] as Host
let home: Home | undefined

let leaving = false
async function leave(): Promise<void> {
  // A terminal and start.mjs both pass Ctrl-C on, so it can arrive twice.
  if (leaving) return
  leaving = true
  await home?.remove()
  process.exit(once ? 130 : 0)
}
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, leave)

async function serve(dsh: Dsh): Promise<number> {
  console.log('DSH is running. Press Ctrl-C to stop it.')
  const { code, signal } = await dsh.exited
  if (code === 0 || leaving) return 0
  throw new SetupError(`DSH ended (${code ?? signal}):\n${dsh.output()}`)
}

async function withRealModel(key: string): Promise<number> {
  // Real conversations are worth keeping. Newer hosts rewrite older logs, so each host has its own home.
  const root = join(homedir(), '.cache', 'dsh-loopx-plugin', `home-${host.name}`)
  const { DEEPSEEK_BASE_URL, DEEPSEEK_SEARCH_BASE_URL } = process.env
  home = await makeHome(host, { loopx: 'managed', root })
  Object.assign(home.env, {
    DEEPSEEK_API_KEY: key,
    DEEPSEEK_BASE_URL,
    DEEPSEEK_SEARCH_BASE_URL,
    PATH: `${home.bin}:${process.env.PATH}`,
    LOOPX_EFFECT_RUNTIME_IDLE_MS: undefined,
  })
  await makeProject(home.workspace)
  const dsh = await bootWeb(home, { echo: true })
  await dsh.createSession()
  console.log(`Using the real model. Conversations are kept in ${root}`)
  console.log(`Open ${dsh.url} and type: /loopx <your task>`)
  return serve(dsh)
}

async function withScriptedModel(): Promise<number> {
  console.log(`${once ? 'With --once,' : 'DEEPSEEK_API_KEY is not set, so'} a scripted model works a small real goal.`)
  // The pause leaves a person time to open the page and watch.
  const model = await startModel(goalWorker({ todos: TODOS, work: once ? undefined : 'sleep 5' }))
  try {
    home = await makeHome(host, { loopx: 'managed' })
    await makeProject(home.workspace)
    const dsh = await bootWeb(home, { model, echo: true })
    const id = await dsh.createSession()
    console.log(`Watch it at ${dsh.url}`)
    await dsh.waitForSkill(id, 'loopx', { timeoutMs: 300_000 })
    await dsh.prompt(id, '/loopx Write the release notes')
    const finished = followGoal(dsh, id)
    if (once) return await finished.then(() => 0)
    // Someone who is watching may pause the goal for as long as they like.
    finished.catch((error) => console.error(error.message))
    return await serve(dsh)
  } finally {
    await home?.remove()
    await model.close()
  }
}

async function followGoal(dsh: Dsh, id: string): Promise<void> {
  const { workspace, launcher, env } = dsh.home
  const limit = { timeoutMs: once ? 300_000 : Number.POSITIVE_INFINITY }
  for (const [index] of TODOS.entries()) {
    const what = `todo ${index + 1}`
    const line = await waitFor(async () => (await workLog(workspace))[index], { ...limit, what })
    console.log(`Todo ${index + 1} of ${TODOS.length}: ${line}`)
  }
  const turnIsOver = async () =>
    (await dsh.events(id)).findLast(({ type }) => type === 'turn/start' || type === 'turn/end')?.type === 'turn/end'
  await waitFor(turnIsOver, { ...limit, what: 'the last turn to end' })
  const { done, total } = await loopxTerminal({ launcher, env, cwd: workspace }).todos()
  if (done !== TODOS.length || total !== done) throw new SetupError(`LoopX reports ${done} of ${total} todos done.`)
  console.log(`The goal is done: LoopX reports ${done} of ${total} todos.`)
}

console.log(`Packing the plugin and adding it to a private DSH ${host.name}.`)
const key = process.env.DEEPSEEK_API_KEY?.trim()
await runScript(() => (key && !once ? withRealModel(key) : withScriptedModel()))
process.exit()
