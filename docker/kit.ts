// What both drivers put on the clean machine, and how they report.
import { chmodSync, copyFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }
import { ROOT } from '../scripts/cache.mjs'
import { step, toolchain } from '../scripts/toolchain.mjs'
import { packPlugin, runFolder } from '../smoke/harness/artifacts.ts'
import { KIT, PHASES, type Phase } from './layout.ts'

export interface Kit {
  folder: string
  /** The caller's registry, proxy and certificate settings, as they read on the clean machine. */
  networkEnv: Record<string, string>
}

const NETWORK_SETTING = /^((https?|no)_proxy|pip_index_url|npm_config_registry)$/i
const CERTIFICATE_FILES = ['PIP_CERT', 'NODE_EXTRA_CA_CERTS']

export async function makeKit(): Promise<Kit> {
  const folder = join(runFolder(), 'kit')
  mkdirSync(folder)
  for (const part of ['docker', 'smoke/harness', 'smoke/hosts/mend-wheel.cjs']) {
    cpSync(join(ROOT, part), join(folder, part), { recursive: true })
  }
  copyFileSync(await packPlugin(), join(folder, 'plugin.tgz'))
  const dependencies = { execa: manifest.devDependencies.execa, pnpm: '10' }
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', dependencies }))
  step((await toolchain()).pnpm, ['install', '--config.node-linker=hoisted'], { cwd: folder })

  const settings = Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name))
  const networkEnv = Object.fromEntries(settings) as Record<string, string>
  for (const name of CERTIFICATE_FILES) {
    const file = process.env[name]
    if (!file) continue
    copyFileSync(file, join(folder, `${name}.pem`))
    chmodSync(join(folder, `${name}.pem`), 0o644)
    networkEnv[name] = `${KIT}/${name}.pem`
  }
  return { folder, networkEnv }
}

/** Runs the phases until one fails. Resolves with the exit code. */
export async function runPhases(title: string, run: (phase: Phase) => Promise<number>): Promise<number> {
  for (const phase of PHASES) {
    if ((await run(phase)) === 0) continue
    console.log(`${title}: failed in the ${phase} phase`)
    return 1
  }
  console.log(`${title}: passed`)
  return 0
}
