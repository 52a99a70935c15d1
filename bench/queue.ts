// A goal's copy of a repository beside `git clone`, and what goals cost while they wait in the queue.
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { type Host, runFolder, waitFor } from '../smoke/harness/index.ts'
import { commitFirst } from '../smoke/harness/queue.ts'
import { copyFolder, removeCopy } from '../src/platform/git/copies/copy.ts'
import { readOrigin } from '../src/platform/git/copies/making.ts'
import { makeCopyWithExtras } from '../src/work/branches/copies.ts'
import { makeRepository } from './checkpoint.ts'
import { alternate, compare, costOf, figure, stopwatch } from './figures.ts'
import { onlyAnswers, openBench } from './goals.ts'
import { children } from './processes.ts'

const FILES = 20_000
const ROUNDS = 7
const WAIT_MS = 60_000

const diskOf = async (...folders: string[]): Promise<string> =>
  `${/^(\d+)\ttotal/m.exec((await execa('du', ['-scm', ...folders])).stdout)?.[1]} MB`

export async function copy(): Promise<void> {
  const root = mkdtempSync(join(runFolder(), 'copy-'))
  const [original, clone] = [join(root, 'project'), join(root, 'clone')]
  process.env.DSH_HOME = join(root, 'home')
  await makeRepository(original, FILES)
  await execa('git', ['gc', '--quiet'], { cwd: original })
  const branch = { id: 'goal', original, base: (await readOrigin(original)).commit }
  const { measured, baseline } = await alternate(ROUNDS, {
    measured: () =>
      removeCopy(branch).then(() => costOf(() => makeCopyWithExtras(branch, new AbortController().signal))),
    baseline() {
      rmSync(clone, { recursive: true, force: true })
      return costOf(() => execa('git', ['clone', '--quiet', original, clone]))
    },
  })
  compare(measured, baseline, 1.5)
  figure('disk', `${await diskOf(copyFolder('goal'), `${copyFolder('goal')}.git`)}, baseline ${await diskOf(clone)}`)
  rmSync(root, { recursive: true })
}

/** The two that run wait for a model that never answers. */
export async function queue(host: Host): Promise<void> {
  const scene = await openBench(host)
  try {
    const asked = new Set<string>()
    scene.answerCopies(({ messages }) => {
      asked.add(messages.find(({ text }) => text.startsWith('/loopx'))?.text ?? '')
      return { hang: true }
    })
    const chat = await scene.chat(onlyAnswers)
    await commitFirst(chat.cwd)
    let count = 0
    for (const waiting of [0, 100]) {
      while (count < waiting + 2) await chat.command(`/loopx-queue Task ${++count}`)
      await waitFor(() => asked.size === 2)
      await sleep(WAIT_MS / 2)
      const [since, elapsed] = [Date.now(), stopwatch(scene.dsh.pid)]
      await sleep(WAIT_MS)
      const started = children(scene.home, since).length
      const cost = `${elapsed().cpu.toFixed(2)} s of CPU time in a minute, ${started} processes`
      figure(`${waiting} waiting`, cost, { text: 'no process', met: started === 0 })
    }
  } finally {
    await scene.close()
  }
}
