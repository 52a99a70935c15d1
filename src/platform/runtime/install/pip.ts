import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { hasFailureCode } from '../../../wire/failure.ts'
import { type Env, homeDir, withoutVariables } from '../../system/environment.ts'
import { ISOLATED, type RunResult, runProcess } from '../../system/process.ts'
import { type CallContext, pythonEnv } from '../python.ts'
import { requirementFor } from '../versions.ts'
import { downloadFailure, forbiddenByPolicy, indexUnreachable, unexplainedFailure, wheelFailure } from './failures.ts'
import { isUrl, namesLoopx, type PipSettings, placesIn, readPipSettings } from './pip-settings.ts'

const DOWNLOAD_TIMEOUT_MS = 15 * 60_000
export const INSTALL_TIMEOUT_MS = 5 * 60_000
const COMMON = ['--no-input', '--no-cache-dir', '--disable-pip-version-check', '--only-binary', ':all:']

export interface Pip extends CallContext {
  python: string
  /** pip's package, in a wheel or a folder that `python` does not search. Absent when `python` has its own. */
  from?: string | undefined
  /** An empty folder in the stage: pip's working and temporary folder. */
  scratch: string
}

/** An installer's environment: no setting of pip's or uv's that we did not put there, and temp files in the stage. */
export function installerEnv({ env, scratch }: Pip): Env {
  return {
    ...withoutVariables(pythonEnv(env), /^(PIP|UV)_|^(VIRTUAL_ENV|CONDA_PREFIX)$/i),
    TMPDIR: scratch,
    NO_COLOR: '1',
    UV_NO_WRAP: '1',
  }
}

function runPip(pip: Pip, args: string[], settings: PipSettings, timeoutMs: number): Promise<RunResult> {
  // As variables, because argv would show a password to every user of the machine.
  const passed = Object.entries(settings).map(([name, value]) => [
    `PIP_${name.toUpperCase().replaceAll('-', '_')}`,
    value,
  ])
  // Only this keeps pip from a machine-wide pip.conf; --isolated does not.
  const PIP_CONFIG_FILE = process.platform === 'win32' ? 'nul' : devNull
  const env = { ...installerEnv(pip), ...Object.fromEntries(passed), PIP_CONFIG_FILE }
  const options = { label: 'pip', cwd: pip.scratch, env, timeoutMs, signal: pip.signal }
  return runProcess(pip.python, [...ISOLATED, ...(pip.from ? [pip.from] : ['-m', 'pip']), ...args], options)
}

const asUrl = (place: string): string => (isUrl(place) ? place : pathToFileURL(place).href)

/** The user's settings for a download. Places become URLs, which survive being split at spaces. */
async function downloadSettings({ env, python, signal }: Pip, indexUrl: string | undefined): Promise<PipSettings> {
  const { constraint, 'find-links': links, ...rest } = await readPipSettings(python, { env, signal })
  const asUrls = (places: string[]): string => places.map(asUrl).join(' ')
  const constraints = placesIn(constraint, env).filter((file) => namesLoopx(file))
  return {
    ...(!rest['default-timeout'] && { timeout: '15' }),
    retries: '1',
    ...rest,
    ...(links && { 'find-links': asUrls(placesIn(links, env)) }),
    ...(constraints.length > 0 && { constraint: asUrls(constraints) }),
    ...(indexUrl && { 'index-url': indexUrl, 'no-index': '' }),
  }
}

/** For a download's `catch`: our own deadline is a fault of the network. */
function blameTimeoutOnNetwork(error: unknown): never {
  throw hasFailureCode(error, 'timed_out') ? indexUnreachable('the download was too slow') : error
}

export interface WantedRelease {
  loopxVersion?: string | undefined
  /** Settle for a wheel in one of pip's `find-links` folders, without asking an index for a newer one. */
  localFirst?: boolean | undefined
}

/** Downloads LoopX and what it needs into `folder`, with the user's index, proxy, certificates and constraints. */
export async function downloadLoopx(
  pip: Pip,
  folder: string,
  indexUrl?: string,
  wanted: WantedRelease = {},
): Promise<void> {
  const settings = await downloadSettings(pip, indexUrl)
  const requirement = requirementFor(wanted.loopxVersion)
  // Only at -vv does pip say why it could not read an index.
  const args = ['download', '-vv', ...COMMON, '--dest', folder, requirement]
  const folders = settings['find-links']?.split(' ').filter((place) => place.startsWith('file:')) ?? []
  if (wanted.localFirst && folders.length > 0) {
    const offline = { ...settings, 'no-index': '1', 'find-links': folders.join(' ') }
    if ((await runPip(pip, args, offline, INSTALL_TIMEOUT_MS)).exitCode === 0) return
  }
  const result = await runPip(pip, args, settings, DOWNLOAD_TIMEOUT_MS).catch(blameTimeoutOnNetwork)
  if (result.exitCode !== 0) throw downloadFailure('pip', result, requirement)
}

/** Whether pip's own wheel could be downloaded into `folder`. */
export async function downloadPip(pip: Pip, folder: string, indexUrl: string | undefined): Promise<boolean> {
  const args = ['download', ...COMMON, '--dest', folder, 'pip']
  return (await runPip(pip, args, await downloadSettings(pip, indexUrl), DOWNLOAD_TIMEOUT_MS)).exitCode === 0
}

/** Installs a local wheel, and what it needs from the folder `others`, with no network and no user setting. */
export async function installWheel(pip: Pip, wheel: string, target: string, others: string): Promise<void> {
  const flags = ['--isolated', '--no-index', '--no-user', '--no-compile', '--no-warn-script-location', ...COMMON]
  const args = ['install', ...flags, '--find-links', others, '--target', target, wheel]
  const { exitCode, stderr } = await runPip(pip, args, {}, INSTALL_TIMEOUT_MS)
  if (exitCode !== 0) throw wheelFailure(stderr) ?? unexplainedFailure('pip', 'install', exitCode)
}

// uv in pip's place. It is given the same settings, so a machine's mirror and policy hold for both.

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
