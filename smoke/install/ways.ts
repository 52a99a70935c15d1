// `npm run smoke:install [git] [script]`: each way to install but the tarball, which every other scenario uses.
// Both build what is committed, and need the npm registry.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../../scripts/cache.mjs'
import { runScript, SetupError } from '../../scripts/toolchain.mjs'
import { goalWorker } from '../harness/goal-worker.ts'
import { type Finished, HOSTS, type Home, type Host } from '../harness/index.ts'
import { openScene } from '../harness/scene.ts'

async function succeeds(command: Promise<Finished>): Promise<string> {
  const { exitCode, stdout, stderr } = await command
  assert.equal(exitCode, 0, `${stdout}\n${stderr}`)
  return stdout
}

const WAYS: Record<string, (home: Home) => Promise<unknown>> = {
  git: (home) =>
    succeeds(
      home.dsh(['plugin', '--profile', 'web', 'add', '--allow-build=dsh-loopx-plugin', `git+${pathToFileURL(ROOT)}`]),
    ),

  async script(home) {
    const checkout = join(home.root, 'my checkout')
    await succeeds(home.run('git', ['clone', '--quiet', ROOT, checkout]))
    const said = await succeeds(home.run(join(checkout, 'install.sh'), [], { DSH_BIN: await home.host.install() }))
    assert.match(said, /is in the web profile[\s\S]*LoopX \S+ is ready/)
  },
}

async function finishGoal(host: Host, prepare: (home: Home) => Promise<unknown>): Promise<void> {
  const scene = await openScene(host, { home: { profiles: [], loopx: 'managed' }, prepare })
  try {
    const chat = await scene.chat(goalWorker({ todos: 1 }))
    await chat.startGoal()
    await chat.reaches('done')
    assert.deepEqual(await chat.workLog(), ['Step 1'])
    assert.deepEqual(await chat.loopx.todos(), { done: 1, total: 1 })
    const report = await succeeds(scene.home.dsh(['plugin', '--profile', 'web', 'exec', 'dsh-loopx', 'doctor']))
    assert.match(report, /^ok +profiles +web /m)
  } finally {
    await scene.close()
  }
}

await runScript(async () => {
  const ways = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)
  if (!ways.every((way) => Object.hasOwn(WAYS, way)))
    throw new SetupError(`The ways are: ${Object.keys(WAYS).join(', ')}.`)
  for (const host of HOSTS) {
    for (const way of ways) {
      await finishGoal(host, WAYS[way])
      console.log(`ok      DSH ${host.name}: a goal finishes after an install by ${way}`)
    }
  }
  return 0
})
