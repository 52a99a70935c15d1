// A first install, beside one plain `pip install --target` and four LoopX calls.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { systemPython } from '../scripts/toolchain.mjs'
import { wheelhouse } from '../smoke/harness/artifacts.ts'
import { QUIET_ENV } from '../smoke/harness/quiet.ts'
import { setUp } from '../src/platform/loopx/setup.ts'
import { healthyReceipt } from '../src/platform/runtime/health.ts'
import { type Cost, compare, costOf, figure, median } from './figures.ts'

const ROUNDS = 5

async function plain(HOME: string, python: string, wheels: string): Promise<void> {
  const site = join(HOME, 'site')
  const run = execa({ env: { HOME, PYTHONPATH: site, ...QUIET_ENV }, extendEnv: false })
  await run(python, ['-m', 'pip', 'install', '--no-index', '--find-links', wheels, '--target', site, 'loopx'])
  const skills = ['workflow-skills', '--skills-dir', join(HOME, 'skills')]
  for (const args of [['--version'], skills, [...skills, '--install'], skills]) {
    await run(python, ['-m', 'loopx.cli', ...args])
  }
}

export async function install(): Promise<void> {
  const python = systemPython()
  const wheels = await wheelhouse()
  const [measured, baseline, checks]: [Cost[], Cost[], Cost[]] = [[], [], []]
  for (let round = 0; round < ROUNDS; round++) {
    const HOME = mkdtempSync(join(tmpdir(), 'bench-install-'))
    const env = { HOME, PATH: '/usr/bin:/bin', PYTHON_BIN: python, ...QUIET_ENV }
    try {
      baseline.push(await costOf(() => plain(HOME, python, wheels)))
      measured.push(await costOf(() => setUp({ env, wheelhouse: wheels })))
      checks.push(await costOf(() => healthyReceipt(env, 'quick')))
    } finally {
      rmSync(HOME, { recursive: true, force: true })
    }
  }
  compare(measured, baseline, 1)
  figure("a later start's check", `${median(checks.map(({ wall }) => wall)).toFixed(2)} s`)
}

if (import.meta.main) await install()
