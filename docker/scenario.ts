// The clean-Debian scenario. Both drivers run this file on the machine of layout.ts, once for each phase.
import assert from 'node:assert/strict'
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { join } from 'node:path'
import { bootWeb, type Dsh } from '../smoke/harness/boot.ts'
import { goalWorker } from '../smoke/harness/goal-worker.ts'
import { goalBar } from '../smoke/harness/goalbar.ts'
import { startModel } from '../smoke/harness/model.ts'
import { loopxTerminal, makeProject, workLog } from '../smoke/harness/project.ts'
import { HOME, KIT, type Phase } from './layout.ts'
import { dshProgram, tester } from './tester.ts'

const phase = process.argv[2] as Phase
const agentsHome = join(HOME, `agents-${phase}`)
const runtime = join(agentsHome, 'runtime', 'dsh-loopx-plugin')
const entrySkill = join(agentsHome, 'skills', 'loopx', 'SKILL.md')
const wheelhouse = join(HOME, 'wheelhouse')
const home = tester(agentsHome)
const model = await startModel(goalWorker({ todos: 1 }))
const receipt = () => JSON.parse(readFileSync(join(runtime, 'current.json'), 'utf8'))

async function check<T>(title: string, body: () => Promise<T>): Promise<T> {
  try {
    const result = await body()
    console.log(`ok      ${phase}: ${title}`)
    return result
  } catch (error) {
    console.log(`FAILED  ${phase}: ${title}`)
    throw error
  }
}

async function firstStart(env = {}): Promise<Dsh> {
  assert.equal(existsSync(agentsHome), false)
  // The default of 10 s would let a slow machine print the URL first, as it is meant to.
  const settings = { 'loopx-init-command': { bootWaitMs: 170_000 } }
  const dsh = await bootWeb(home, { model, settings, env, providerRetries: 0 })
  assert.ok(existsSync(entrySkill), dsh.output())
  assert.match(dsh.output().split('dsh web: ')[0], /LoopX \S+ is ready \(just installed/)
  return dsh
}

async function launcherRuns(): Promise<void> {
  assert.equal((await home.run(home.launcher, ['--version'])).stdout, `loopx ${receipt().loopx.version}`)
}

async function finishGoal(dsh: Dsh): Promise<string> {
  const cwd = await makeProject(join(HOME, `project-${phase}`))
  const id = await dsh.createSession(cwd)
  await dsh.waitForSkill(id)
  await dsh.prompt(id, '/loopx Do the step')
  await goalBar(dsh, id).reaches('done', { timeoutMs: 400_000 })
  assert.deepEqual(await workLog(cwd), ['Step 1'])
  assert.deepEqual(await loopxTerminal({ ...home, cwd }).todos(), { done: 1, total: 1 })
  return id
}

async function online(): Promise<void> {
  await check('the user is not root, and PEP 668 bars pip from the system Python', async () => {
    assert.notEqual(process.getuid?.(), 0)
    const refused = await home.run('python3', ['-m', 'pip', 'install', '--no-index', 'loopx'])
    assert.match(refused.stderr, /externally-managed-environment/)
  })
  await check('the tarball is added to the web profile', async () => {
    const added = await home.run(dshProgram, ['plugin', '--profile', 'web', 'add', join(KIT, 'plugin.tgz')])
    assert.equal(added.exitCode, 0, `${added.stdout}\n${added.stderr}`)
  })
  const dsh = await check('LoopX is downloaded and ready before the URL is printed', firstStart)
  await check("the install is private, on Debian's Python", async () => {
    assert.equal(receipt().loopx.kind, 'managed')
    assert.match(receipt().python.path, /^\/usr\/bin\/python3/)
    assert.match((await home.run('python3', ['-c', 'import loopx'])).stderr, /No module named 'loopx'/)
  })
  await check('the launcher runs', launcherRuns)
  await check('DSH lists the skill files', async () => {
    const listed = await dsh.skills(await dsh.createSession())
    for (const name of ['loopx', 'loopx-project']) assert.ok(listed.includes(name), `${name} is not among ${listed}`)
  })
  const id = await check("a goal finishes in DSH's sandbox", () => finishGoal(dsh))
  await check('only the launch token signs in', async () => {
    assert.ok(new URL(dsh.url).searchParams.get('token'))
    assert.equal((await dsh.fetch('/')).status, 200)
    for (const path of ['/', '/?token=wrong']) {
      assert.equal((await dsh.fetch(path, { headers: { cookie: '' }, redirect: 'manual' })).status, 401)
    }
  })
  await check('the GoalBar answers a signed-in read, and no other', async () => {
    const { goal } = await goalBar(dsh, id).read()
    assert.deepEqual([goal.done, goal.total], [1, 1])
    const body = JSON.stringify({
      type: 'client-request',
      rpcId: '1',
      method: 'loopx/read',
      payload: { sessionId: id },
    })
    const read = (cookie: string) =>
      dsh.fetch('/api/loopx/read', { method: 'POST', headers: { 'content-type': 'application/json', cookie }, body })
    assert.deepEqual([(await read(dsh.cookie)).status, (await read('')).status], [200, 401])
  })
  await check('bundle writes LoopX, pip and sums that sha256sum accepts', async () => {
    const { files } = await home.cli('bundle', wheelhouse)
    assert.match(files.join(' '), /^loopx-\S+ pip-\S+ SHA256SUMS$/)
    assert.equal((await home.run('sh', ['-c', 'cd wheelhouse && sha256sum --check --strict SHA256SUMS'])).exitCode, 0)
  })
}

async function offline(): Promise<void> {
  await check('there is no network and no pip', async () => {
    assert.deepEqual(Object.keys(networkInterfaces()), ['lo'])
    assert.match((await home.run('python3', ['-m', 'pip', '--version'])).stderr, /No module named pip/)
  })
  await check('a wheelhouse that was tampered with is refused', async () => {
    const copy = join(HOME, 'tampered')
    cpSync(wheelhouse, copy, { recursive: true })
    appendFileSync(join(copy, /loopx-\S+/.exec(readFileSync(join(copy, 'SHA256SUMS'), 'utf8'))[0]), 'x')
    const { exitCode, error } = await home.cli('init', '--wheelhouse', copy)
    assert.deepEqual([exitCode, error.code], [1, 'checksum_mismatch'])
    rmSync(agentsHome, { recursive: true })
  })
  const dsh = await check('LoopX is installed from the bundle before the URL is printed', () =>
    firstStart({ LOOPX_WHEELHOUSE: wheelhouse }),
  )
  await check('doctor finds damage', async () => {
    assert.equal((await home.cli('doctor')).exitCode, 0)
    rmSync(join(runtime, 'gen', receipt().loopx.generation, 'site', 'loopx', 'entrypoint.py'))
    for (const path of [home.launcher, entrySkill, wheelhouse]) rmSync(path, { recursive: true })
    const { exitCode, checks } = await home.cli('doctor')
    const failed = checks.filter(({ status }) => status === 'fail').map(({ id }) => id)
    assert.deepEqual([exitCode, failed], [1, ['loopx', 'launcher', 'skills']])
  })
  await check('/loopx-init repairs it from the kept wheel, with the wheelhouse gone', async () => {
    const result = await dsh.command(await dsh.createSession(), '/loopx-init')
    assert.equal(result?.kind, 'success', result?.text)
    assert.equal((await home.cli('doctor')).exitCode, 0)
    await launcherRuns()
  })
  await check("a goal finishes in DSH's sandbox", () => finishGoal(dsh))
}

try {
  await { online, offline }[phase]()
} finally {
  for (const cleanup of home.cleanups) await cleanup()
  await model.close()
}
