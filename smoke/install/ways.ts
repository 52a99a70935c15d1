// `npm run smoke:install [tarball] [git] [script] [upgrade]`: a goal finishes after each way to install.
// All but the first build a commit, and need the npm registry.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../../scripts/cache.mjs'
import { runScript, SetupError } from '../../scripts/toolchain.mjs'
import { goalWorker } from '../harness/goal-worker.ts'
import { pluginFolder } from '../harness/home.ts'
import { addPlugin, type Finished, HOSTS, type Home, type Host, type ModelRequest, waitFor } from '../harness/index.ts'
import { todoBegunBy } from '../harness/reading.ts'
import { openScene, type Scene } from '../harness/scene.ts'
import { terminalOf } from '../harness/terminal.ts'

async function succeeds(command: Promise<Finished>): Promise<string> {
  const { exitCode, stdout, stderr } = await command
  assert.equal(exitCode, 0, `${stdout}\n${stderr}`)
  return stdout
}

const LAST_RELEASE = { version: '0.3.0', commit: '23eba30cb5e2dbe59f1d594aa0fb6ba593abda9f' }

const addFromGit = (home: Home, ending = ''): Promise<string> =>
  succeeds(
    home.dsh([
      'plugin',
      '--profile',
      'web',
      'add',
      '--allow-build=dsh-loopx-plugin',
      `git+${pathToFileURL(ROOT)}${ending}`,
    ]),
  )

const INSTALLS: Record<string, (home: Home) => Promise<unknown>> = {
  tarball: (home) => addPlugin(home, 'web'),
  git: addFromGit,

  async script(home) {
    const checkout = join(home.root, 'my checkout')
    await succeeds(home.run('git', ['clone', '--quiet', ROOT, checkout]))
    const said = await succeeds(home.run(join(checkout, 'install.sh'), [], { DSH_BIN: await home.host.install() }))
    assert.match(said, /is in the web profile[\s\S]*LoopX \S+ is ready/)
  },
}

async function inScene(host: Host, prepare: (home: Home) => Promise<unknown>, act: (scene: Scene) => Promise<void>) {
  const scene = await openScene(host, { home: { profiles: [], loopx: 'managed' }, prepare })
  try {
    await act(scene)
    const report = await succeeds(scene.home.dsh(['plugin', '--profile', 'web', 'exec', 'dsh-loopx', 'doctor']))
    assert.match(report, /^ok +profiles +web /m)
  } finally {
    await scene.close()
  }
}

async function runFromTerminal(scene: Scene): Promise<void> {
  const chat = await scene.chat(goalWorker({ todos: 1 }))
  await scene.dsh.stop()
  const { exitCode, stderr, report } = await (await terminalOf(scene)).json(chat.cwd, [
    'run',
    'Do the steps',
    '--check',
    'test -s work.log',
  ])
  assert.deepEqual([exitCode, report?.verdict], [0, 'checked'], stderr)
  assert.deepEqual(await chat.workLog(), ['Step 1'])
  assert.deepEqual(await chat.loopx.todos(), { done: 1, total: 1 })
}

/** By the manual's steps, in the middle of a goal's second todo. */
async function upgradeInMidGoal(scene: Scene): Promise<void> {
  const installed = (): string =>
    JSON.parse(readFileSync(join(pluginFolder(scene.home), 'package.json'), 'utf8')).version
  const worker = goalWorker({ todos: 2 })
  const isSecond = (request: ModelRequest): boolean => todoBegunBy(request) === 'Step 2'
  const chat = await scene.chat((request) => (isSecond(request) ? { hang: true } : worker(request)))
  await scene.dsh.waitForSkill(chat.id, 'loopx', { timeoutMs: 300_000 })
  await chat.command('/loopx-check grep 2 work.log')
  await chat.startGoal()
  await waitFor(() => chat.requests.some(isSecond), { timeoutMs: 240_000 })
  assert.equal(installed(), LAST_RELEASE.version)

  await scene.dsh.stop()
  await addPlugin(scene.home, 'web')
  chat.script = worker
  await scene.restart()
  await chat.reaches('done')
  assert.notEqual(installed(), LAST_RELEASE.version)
  assert.match(await chat.command('/loopx-report'), /^The goal is done and checked\..*grep 2 work\.log/s)
  assert.deepEqual(await chat.workLog(), ['Step 1', 'Step 2'])
}

await runScript(async () => {
  const known = [...Object.keys(INSTALLS), 'upgrade']
  const ways = process.argv.length > 2 ? process.argv.slice(2) : known
  if (!ways.every((way) => known.includes(way))) throw new SetupError(`The ways are: ${known.join(', ')}.`)
  for (const host of HOSTS) {
    for (const way of ways) {
      if (way === 'upgrade')
        await inScene(host, (home) => addFromGit(home, `#${LAST_RELEASE.commit}`), upgradeInMidGoal)
      else await inScene(host, INSTALLS[way], runFromTerminal)
      console.log(`ok      DSH ${host.name}: a goal finishes after an install by ${way}`)
    }
  }
  return 0
})
