// `npm run release:record`: records, on each host, the homes that the tarball in SMOKE_TARBALL leaves behind.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runScript, SetupError } from '../../scripts/toolchain.mjs'
import { pluginFolder, runCli } from '../harness/home.ts'
import { HOSTS, type Host } from '../harness/index.ts'
import { openScene } from '../harness/scene.ts'
import { actOutStory } from './act-out.ts'
import { actOutQueue } from './queue-story.ts'
import { homeFile, type Story } from './releases.ts'
import { saveSnapshot } from './snapshot.ts'

const STORIES = { home: actOutStory, queue: actOutQueue }

async function record(host: Host, story: Story): Promise<void> {
  const scene = await openScene(host, { home: { loopx: 'managed' } })
  try {
    const { version } = JSON.parse(readFileSync(join(pluginFolder(scene.home), 'package.json'), 'utf8'))
    const conversations = await STORIES[story](scene)
    const { goals } = JSON.parse((await runCli(scene.home, ['goals', '--json'])).stdout)
    saveSnapshot(scene.home, { conversations, goals }, homeFile(version, host, story))
    console.log(`Wrote ${homeFile(version, host, story)}`)
  } finally {
    await scene.close()
  }
}

await runScript(async () => {
  if (!process.env.SMOKE_TARBALL) throw new SetupError("Set SMOKE_TARBALL to the full path of the release's tarball.")
  for (const host of HOSTS) for (const story of ['queue', 'home'] as const) await record(host, story)
})
