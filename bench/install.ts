// `node bench/install.ts`: a first install, against one plain `pip install --target` and four LoopX calls.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { systemPython } from '../scripts/toolchain.mjs'
import { wheelhouse } from '../smoke/harness/artifacts.ts'
import { setUp } from '../src/loopx/setup.ts'
import { healthyReceipt } from '../src/runtime/health.ts'

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

const python = systemPython()
const wheels = await wheelhouse()

async function plain(HOME: string): Promise<void> {
  const site = join(HOME, 'site')
  const run = execa({ env: { HOME, PYTHONPATH: site, LOOPX_USAGE_PING: '0' }, extendEnv: false })
  await run(python, ['-m', 'pip', 'install', '--no-index', '--find-links', wheels, '--target', site, 'loopx'])
  const skills = ['workflow-skills', '--skills-dir', join(HOME, 'skills')]
  for (const args of [['--version'], skills, [...skills, '--install'], skills]) {
    await run(python, ['-m', 'loopx.cli', ...args])
  }
}

for (let round = 0; round < 3; round++) {
  const HOME = mkdtempSync(join(tmpdir(), 'bench-install-'))
  const env = { HOME, PATH: '/usr/bin:/bin', PYTHON_BIN: python }
  try {
    const reference = await seconds(() => plain(HOME))
    const first = await seconds(() => setUp({ env, wheelhouse: wheels }))
    const warm = await seconds(() => healthyReceipt(env, 'quick'))
    const figures = { reference, first, ratio: first / reference, warm }
    console.log(
      Object.entries(figures)
        .map(([name, value]) => `${name} ${value.toFixed(2)}`)
        .join('  '),
    )
  } finally {
    rmSync(HOME, { recursive: true, force: true })
  }
}
