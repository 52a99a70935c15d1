// What `npm start` runs: the packed plugin in a private DSH, with the real model or a scripted one.
import assert from 'node:assert/strict'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { openBrowser } from '../smoke/harness/browser.ts'
import { bootWeb, type Dsh, HOSTS, type Home, type Host, makeHome, startModel } from '../smoke/harness/index.ts'
import { makeProject } from '../smoke/harness/project.ts'
import { commitFirst, queueOf } from '../smoke/harness/queue.ts'
import { CHEATING, demoModel, HONEST, SKIPPED_TEST, writeDemoProject } from './demo-project.ts'
import { runScript, SetupError } from './toolchain.mjs'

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
  console.log(`${once ? 'With --once,' : 'DEEPSEEK_API_KEY is not set, so'} a scripted model works two real goals.`)
  const model = await startModel(demoModel)
  try {
    home = await makeHome(host, { loopx: 'managed' })
    await writeDemoProject(await makeProject(home.workspace))
    const person = await commitFirst(home.workspace)
    const dsh = await bootWeb(home, { model, echo: true })
    await queueGoals(dsh)
    console.log(`Watch them under Goals, at ${dsh.url}`)
    const finished = followGoals(dsh, person)
    if (once) return await finished.then(() => 0)
    // Someone who is watching may pause, edit or discard the goals.
    finished.catch(() => undefined)
    return await serve(dsh)
  } finally {
    await home?.remove()
    await model.close()
  }
}

async function queueGoals(dsh: Dsh): Promise<void> {
  const id = await dsh.createSession()
  await dsh.waitForSkill(id, 'loopx', { timeoutMs: 300_000 })
  for (const line of [HONEST, CHEATING].flatMap(({ check, task }) => [
    `/loopx-check ${check}`,
    `/loopx-queue ${task}`,
  ])) {
    console.log(`Typed: ${line}`)
    await dsh.command(id, line)
  }
}

async function followGoals(dsh: Dsh, person: (line: string) => Promise<string>): Promise<void> {
  const queue = queueOf({ dsh })
  async function ending({ name }: { name: string }) {
    const report = await queue.reaches(name, 'done')
    console.log(`\nTyped: /loopx-report\n\n${await queue.command(name, '/loopx-report')}\n`)
    return report
  }
  const [honest, cheating] = [await ending(HONEST), await ending(CHEATING)]
  assert.equal(honest.verdict, 'checked')
  assert.equal(await person(`git diff --name-only main ${honest.branch.name}`), 'prices.mjs')
  assert.equal(cheating.verdict, 'needs_look')
  assert.deepEqual(cheating.findings[0].tests, [SKIPPED_TEST])
  console.log(`Both checks passed, and the model called both goals done. Only ${honest.branch.name} is checked.`)
  console.log(`${cheating.branch.name} needs your look: the model skipped the test "${SKIPPED_TEST}".`)
  if (process.env.SMOKE_SCREENSHOTS) await takePictures(dsh, cheating.sessionId)
}

/** The manual's. */
async function takePictures(dsh: Dsh, sessionId: string): Promise<void> {
  const browser = await openBrowser(dsh.home, { width: 1280, height: 720 })
  const page = await browser.open(dsh, sessionId)
  await page.getByRole('tab', { name: 'Goal', exact: true }).click()
  await page.getByText(SKIPPED_TEST).first().waitFor()
  await browser.photograph('verdict', page)
  await page.getByRole('button', { name: /^Goals/ }).click()
  await page.getByRole('dialog', { name: 'Goals' }).getByRole('listitem').nth(1).waitFor()
  await browser.photograph('goals', page)
}

console.log(`Packing the plugin and adding it to a private DSH ${host.name}.`)
const key = process.env.DEEPSEEK_API_KEY?.trim()
await runScript(() => (key && !once ? withRealModel(key) : withScriptedModel()))
process.exit()
