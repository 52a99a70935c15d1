// `npm run smoke:docker`: the clean-Debian scenario in the image from the Dockerfile.
import { randomUUID } from 'node:crypto'
import { GenericContainer, getContainerRuntimeClient } from 'testcontainers'
import { runScript } from '../scripts/toolchain.mjs'
import { makeKit, runPhases } from './kit.ts'
import { HOME, HOST_VERSION, PATH, SYSTEM_SITE, scenario } from './layout.ts'

/** Automake's code for a skipped test, so that no caller takes it for a pass. */
const SKIPPED = 77

await runScript(async () => {
  if (!(await getContainerRuntimeClient().catch(() => undefined))) {
    console.log('Docker smoke: skipped, no Docker engine was found. `npm run smoke:debian` runs the same scenario.')
    return SKIPPED
  }
  const kit = await makeKit()
  let container = await GenericContainer.fromDockerfile(kit.folder, 'docker/Dockerfile')
    .withBuildArgs({ HOST_VERSION })
    .build()

  return runPhases('Docker smoke', async (phase) => {
    const online = phase === 'online'
    if (!online) container.withNetworkMode('none').withTmpFs({ [SYSTEM_SITE]: 'ro' })
    // DSH's sandbox is bubblewrap, which Docker's default profile forbids. The user is still not root.
    const started = await container.withPrivilegedMode().start()
    try {
      const env = { HOME, PATH, ...(online && kit.networkEnv) }
      const { output, exitCode } = await started.exec(scenario(phase), { env })
      process.stdout.write(output)
      if (online && exitCode === 0) {
        container = new GenericContainer(await started.commit({ repo: 'dsh-loopx-smoke', tag: randomUUID() }))
      }
      return exitCode
    } finally {
      await started.stop()
    }
  })
})
