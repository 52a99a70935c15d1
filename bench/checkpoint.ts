// A checkpoint of a repository in which nothing has changed, beside that repository's own `git status`.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { runFolder } from '../smoke/harness/index.ts'
import { Series } from '../src/platform/git/series.ts'
import { type Cost, compare, costOf, figure, longestStall } from './figures.ts'

const ROUNDS = 9
const FILES_IN_A_FOLDER = 20

export async function makeRepository(project: string, files: number): Promise<void> {
  for (let n = 0; n < files; n += 1) {
    const folder = join(project, `package-${Math.floor(n / 1000)}`, `module-${Math.floor(n / FILES_IN_A_FOLDER)}`)
    if (n % FILES_IN_A_FOLDER === 0) mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `file-${n}.ts`), `export const value = ${n}\n`)
  }
  // Git reads a file again for as long as it is no older than the index.
  await sleep(1500)
  const git = 'git -c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0'
  await execa('bash', ['-c', `git init -q && git add -A && ${git} commit -qm start`], { cwd: project })
}

async function measure(files: number): Promise<void> {
  const root = mkdtempSync(join(runFolder(), 'checkpoint-'))
  const project = join(root, 'project')
  await makeRepository(project, files)
  const series = new Series({ gitDir: join(root, 'checkpoints'), project })
  const stalls = monitorEventLoopDelay({ resolution: 5 })
  stalls.enable()
  const first = await costOf(() => series.open({ turn: 0 }))
  const [measured, baseline]: [Cost[], Cost[]] = [[], []]
  for (let round = 1; round <= ROUNDS; round += 1) {
    baseline.push(await costOf(() => execa('git', ['status', '--porcelain'], { cwd: project })))
    measured.push(await costOf(() => (round % 2 ? series.close() : series.open({ turn: round }))))
  }
  stalls.disable()

  console.log(`  ${files.toLocaleString('en')} files`)
  compare(measured, baseline, 2)
  figure('the first checkpoint', `${first.wall.toFixed(1)} s`)
  longestStall(stalls)
  rmSync(root, { recursive: true })
}

export async function checkpoint(): Promise<void> {
  for (const files of [20_000, 200_000]) await measure(files)
}
