// The queue that a released version left behind, opened with today's code.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, onTestFinished } from 'vitest'
import { inFullRun } from './harness/cases.ts'
import { HOSTS } from './harness/index.ts'
import { namedWorker, queueOf } from './harness/queue.ts'
import { openScene } from './harness/scene.ts'
import { PROJECT, QUEUED } from './released/queue-story.ts'
import { homeFile, releases } from './released/releases.ts'
import { restoreSnapshot } from './released/snapshot.ts'

describe.each(HOSTS)('DSH $name', (host) => {
  inFullRun.for(releases().filter((release) => existsSync(homeFile(release, host, 'queue'))))(
    'a queue from %s goes on with its terms, and its branches are accepted',
    async (release) => {
      let queuing = null
      const scene = await openScene(host, {
        settings: { 'loopx-driver': { queueBudget: '10 tokens' } },
        async prepare(home) {
          queuing = (await restoreSnapshot(home, homeFile(release, host, 'queue'))).conversations.queuing
        },
      })
      onTestFinished(scene.close)
      const queue = queueOf(scene)
      await queue.reaches('emu', 'queue_budget')
      scene.answerCopies(namedWorker())
      await scene.restart({ settings: {} })

      expect(await queue.reaches('emu', 'done')).toMatchObject({ verdict: 'checked', objective: QUEUED.waiting })
      expect(await queue.report('wallaby')).toMatchObject({ verdict: 'checked', objective: QUEUED.ended })
      await scene.dsh.command(queuing.id, '/loopx-queue Write quoll')
      expect(await queue.reaches('quoll', 'done')).toMatchObject({
        verdict: 'checked',
        account: { check: { command: PROJECT.check }, budget: { tokens: PROJECT.tokens } },
      })
      for (const name of ['wallaby', 'emu']) expect(await queue.command(name, '/loopx-accept')).toMatch(/^Accepted/)
      const { stdout } = await execa('git', ['ls-files', '*.log'], { cwd: join(scene.home.root, queuing.folder) })
      expect(stdout).toBe('emu.log\nwallaby.log')
    },
  )
})
