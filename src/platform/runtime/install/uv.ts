// uv in pip's place. It is given the same settings, so a machine's mirror and policy hold for both.
import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Env, homeDir } from '../../system/environment.ts'
import { runProcess } from '../../system/process.ts'
import type { RunResult } from '../types.ts'
import { downloadFailure, forbiddenByPolicy, unexplainedFailure, wheelFailure } from './failures.ts'
import {
  asUrl,
  blameTimeoutOnNetwork,
  DOWNLOAD_TIMEOUT_MS,
  downloadSettings,
  INSTALL_TIMEOUT_MS,
  installerEnv,
  type Pip,
} from './pip.ts'
import { namesLoopx, placesIn } from './pip-settings.ts'

const OWN_SETTINGS =
  /^UV_(.*INDEX.*|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|KEYRING_PROVIDER|HTTP_\w+|OFFLINE|EXCLUDE_NEWER\w*)$/

/** How uv says that a setting of the user's stood in the way. */
const POLICIES: [RegExp, string][] = [
  [/Because you require loopx\S* and loopx/, 'constraint'],
  [/network was disabled|Network connectivity is disabled/, 'offline'],
  [/missing an upload date|exclude-newer/, 'uploaded-prior-to or exclude-newer'],
]

function uvInstall(uv: string, pip: Pip, args: string[], added: Env, timeoutMs: number): Promise<RunResult> {
  const env = { ...installerEnv(pip), ...added, UV_PYTHON_DOWNLOADS: 'never' }
  const common = ['pip', 'install', '--no-cache', '--only-binary', ':all:', '--python', pip.python]
  return runProcess(uv, [...common, ...args], { label: 'uv', cwd: pip.scratch, env, timeoutMs, signal: pip.signal })
}

export async function installWithUv(uv: string, pip: Pip, wheel: string, site: string, others: string): Promise<void> {
  const args = ['--no-config', '--offline', '--no-index', '--find-links', others, '--target', site, wheel]
  const { exitCode, stderr } = await uvInstall(uv, pip, args, {}, INSTALL_TIMEOUT_MS)
  if (exitCode !== 0) throw wheelFailure(stderr) ?? unexplainedFailure('uv', 'install', exitCode)
}

/** The user's own uv.toml, by name: left to itself uv would also read a project's. */
function configFlags(env: Env): string[] {
  const folder = (process.platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME) || join(homeDir(env), '.config')
  const file = [join(folder, 'uv', 'uv.toml'), '/etc/uv/uv.toml'].find((path) => existsSync(path))
  return file ? ['--config-file', file] : ['--no-config']
}

/** pip reads a date as its first moment, and a time with no zone as local. uv does neither. */
function asMoment(typed: string | undefined): string | undefined {
  const time = /^\d{4}-/.test(typed ?? '') ? Date.parse(typed?.replace(/^[\d-]+$/, '$&T00:00') ?? '') : Number.NaN
  return Number.isNaN(time) ? typed : new Date(time).toISOString()
}

/** uv has no `download`, so this installs from the index into `site`. */
export async function fetchWithUv(
  uv: string,
  pip: Pip,
  site: string,
  wanted: string,
  indexUrl?: string,
): Promise<void> {
  const settings = await downloadSettings(pip, indexUrl)
  if (settings['require-hashes']) throw forbiddenByPolicy('require-hashes', wanted)
  const fromPip = {
    UV_DEFAULT_INDEX: settings['index-url'],
    UV_EXTRA_INDEX_URL: settings['extra-index-url']?.replaceAll('\n', ' '),
    UV_FIND_LINKS: settings['find-links']?.replaceAll(' ', ','),
    UV_INSECURE_HOST: settings['trusted-host']?.replaceAll('\n', ' '),
    UV_EXCLUDE_NEWER: asMoment(settings['uploaded-prior-to']),
    SSL_CERT_FILE: settings.cert,
    SSL_CLIENT_CERT: settings['client-cert'],
    HTTP_PROXY: settings.proxy,
    HTTPS_PROXY: settings.proxy,
  }
  const own = Object.entries(pip.env).filter(([name]) => OWN_SETTINGS.test(name))
  const env = Object.fromEntries([...Object.entries(fromPip), ...own].filter(([, value]) => value))
  if (indexUrl) env.UV_DEFAULT_INDEX = indexUrl
  const ownFiles = placesIn(pip.env.UV_CONSTRAINT, pip.env).filter((file) => namesLoopx(file))
  const files = [...(settings.constraint?.split(' ') ?? []), ...ownFiles.map(asUrl)]
  // uv splits this option at spaces and shows it in argv, so it gets a file that includes the others.
  await writeFile(join(pip.scratch, 'constraints.txt'), files.map((url) => `-c ${url}\n`).join(''))
  const constraints = files.length > 0 ? ['--constraint', 'constraints.txt'] : []
  const args = [...configFlags(pip.env), ...constraints, ...(settings['no-index'] ? ['--no-index'] : [])]
  const result = await uvInstall(uv, pip, [...args, '--target', site, wanted], env, DOWNLOAD_TIMEOUT_MS).catch(
    blameTimeoutOnNetwork,
  )
  if (result.exitCode === 0) return
  const policy = POLICIES.find(([sign]) => sign.test(result.stderr))?.[1]
  throw policy ? forbiddenByPolicy(policy, wanted) : downloadFailure('uv', result, wanted)
}
