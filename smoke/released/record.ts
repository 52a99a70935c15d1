// `npm run release:record`: records, on each host, the home that the tarball in SMOKE_TARBALL leaves behind.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runScript, SetupError } from '../../scripts/toolchain.mjs'
import { pluginFolder, runCli } from '../harness/home.ts'
import { HOSTS } from '../harness/index.ts'
import { openScene } from '../harness/scene.ts'
import { actOutStory } from './act-out.ts'
import { homeFile } from './releases.ts'
import { saveSnapshot } from './snapshot.ts'

await runScript(async () => {
  if (!process.env.SMOKE_TARBALL) throw new SetupError("Set SMOKE_TARBALL to the full path of the release's tarball.")
  for (const host of HOSTS) {
    const scene = await openScene(host, { home: { loopx: 'managed' } })
    try {
      const { version } = JSON.parse(readFileSync(join(pluginFolder(scene.home), 'package.json'), 'utf8'))
      const conversations = await actOutStory(scene)
      const { goals } = JSON.parse((await runCli(scene.home, ['goals', '--json'])).stdout)
      saveSnapshot(scene.home, { conversations, goals }, homeFile(version, host))
      console.log(`Wrote ${homeFile(version, host)}`)
    } finally {
      await scene.close()
    }
  }
})
