// `npm run smoke:profile`: adding the tarball to a profile and removing it, with DSH's own commands.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { runScript } from '../../scripts/toolchain.mjs'
import { addPlugin, HOSTS, type Home, makeHome } from '../harness/index.ts'
import { check, PACKAGE, ROWS } from './checks.ts'

async function dsh(home: Home, ...args: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await home.dsh(args)
  assert.equal(exitCode, 0, `${stdout}\n${stderr}`)
  return stdout
}

/** The paths that were asked of an npm registry that has nothing. */
async function addOffline(home: Home): Promise<string[]> {
  const asked: string[] = []
  const registry = createServer(({ url }, response) => {
    asked.push(url)
    response.writeHead(404).end()
  }).listen(0, '127.0.0.1')
  await once(registry, 'listening')
  home.env.npm_config_registry = `http://127.0.0.1:${registry.address().port}`
  home.env.npm_config_store_dir = join(home.root, 'empty-store')
  await addPlugin(home).finally(() => registry.close())
  return asked
}

await runScript(async () => {
  for (const host of HOSTS) {
    const home = await makeHome(host, { profiles: [], loopx: 'managed' })
    const config = () => dsh(home, '--profile', 'web', '--dump-config')
    const installed = () => existsSync(join(home.dshHome, 'profiles', 'web', 'node_modules', PACKAGE))
    const before = await config()
    await check(`DSH ${host.name}: add installs the package, and needs no registry`, async () => {
      assert.deepEqual(await addOffline(home), [])
      assert.ok(installed())
    })
    await check(`DSH ${host.name}: --dump-config lists each row once`, async () => {
      const listed = [...(await config()).matchAll(/\bid: (loopx-\S+)/g)].map(([, id]) => id)
      assert.deepEqual(listed, ROWS)
    })
    await check(`DSH ${host.name}: remove leaves the configuration as it was`, async () => {
      await dsh(home, 'plugin', '--profile', 'web', 'remove', PACKAGE)
      assert.equal(await config(), before)
      assert.ok(!installed())
    })
  }
})
