// The DSH releases that scenarios run on, each downloaded once into the cache.
import { createHash } from 'node:crypto'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cached, ROOT } from '../../scripts/cache.mjs'
import { step, systemPython, toolchain } from '../../scripts/toolchain.mjs'

export interface Host {
  /** The release, for test titles. */
  name: string
  /** 'npm' is 0.1.0-rc.8. 'wheel' is the newer line, from `deepseek-harness-runtime-bin` on PyPI. */
  kind: 'npm' | 'wheel'
  /** What its web profile needs in the environment. */
  webEnv?: Record<string, string>
  /** Its own rows that fail the boot, and so are always switched off. */
  brokenRows?: string[]
  /** Install it if need be, and resolve with the path of its `dsh` command. */
  install(): Promise<string>
}

const WHEEL_VERSION = '0.2.1rc2'
const preload = (name: string) => ({ NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'smoke', 'hosts', name))}` })

/** What each wheel needs to work at all, with or without this plugin. See docs/compatibility.md. */
const MENDS: Record<string, Pick<Host, 'webEnv' | 'brokenRows'>> = {
  '0.1.5rc1': { webEnv: preload('mend-presets.cjs'), brokenRows: ['session-title-llm'] },
  '0.2.1rc2': { webEnv: preload('mend-wheel.cjs') },
}

export const NPM_HOST: Host = {
  name: '0.1.0-rc.8',
  kind: 'npm',
  async install() {
    const manifest = join(ROOT, 'smoke', 'hosts', 'rc8')
    const lock = createHash('sha256').update(readFileSync(join(manifest, 'pnpm-lock.yaml')))
    const folder = await cached(`dsh-rc8-${lock.digest('hex').slice(0, 8)}`, async (cwd: string) => {
      console.error(`Installing DSH ${NPM_HOST.name}`)
      cpSync(manifest, cwd, { recursive: true })
      step((await toolchain()).pnpm, ['install', '--frozen-lockfile'], { cwd })
    })
    return join(folder, 'node_modules', '.bin', 'dsh')
  },
}

function wheelHost(version: string): Host {
  return {
    name: version,
    kind: 'wheel',
    ...MENDS[version],
    async install() {
      const folder = await cached(`dsh-${version}`, (target: string) => {
        console.error(`Installing DSH ${version}`)
        const wheel = `deepseek-harness-runtime-bin==${version}`
        step(systemPython(), ['-m', 'pip', 'install', '--no-deps', '--target', target, wheel])
      })
      // The wheel's own `dsh` is a Python script that only executes this file, and some scenarios have no Python.
      const runtime = join(folder, 'deepseek_harness_runtime', 'runtime')
      const program = readdirSync(runtime).find((name) => /^deepseek-harness-.*-(x64|arm64)$/.test(name))
      if (!program) throw new Error(`The ${version} wheel has no DSH executable in ${runtime}.`)
      return join(runtime, program)
    },
  }
}

export function hostNamed(name: string): Host {
  if (['rc8', 'npm', NPM_HOST.name].includes(name)) return NPM_HOST
  if (name === 'wheel') return wheelHost(WHEEL_VERSION)
  if (/^\d+\.\d+\.\d+[a-z\d.]*$/.test(name)) return wheelHost(name)
  throw new Error(`SMOKE_HOST takes rc8, wheel or a wheel version such as ${WHEEL_VERSION}, not "${name}".`)
}

/** Both hosts, oldest first, or those that SMOKE_HOST lists. */
export const HOSTS: Host[] = (process.env.SMOKE_HOST || 'rc8,wheel').split(',').map((name) => hostNamed(name.trim()))

/** Before a release. Other runs leave out some slow cases, to stay under 25 minutes on two cores. */
export const FULL_RUN = Boolean(process.env.SMOKE_FULL)

/** For a scenario that need not run twice: the newer host, unless SMOKE_HOST or SMOKE_FULL asks for more. */
export const ONE_HOST: Host[] = process.env.SMOKE_HOST || FULL_RUN ? HOSTS : HOSTS.slice(-1)
