import { devNull } from 'node:os'
import { asFailure, Failure } from '../shared/failure.ts'
import { type Env, without } from './environment.ts'
import { pythonEnv } from './interpreter.ts'
import { ISOLATED, run } from './process.ts'
import { diskFull } from './storage.ts'
import type { RunResult } from './types.ts'
import { LOOPX_REQUIREMENT } from './versions.ts'

const DOWNLOAD_TIMEOUT_MS = 15 * 60_000
const INSTALL_TIMEOUT_MS = 5 * 60_000
const COMMON = ['--no-input', '--no-cache-dir', '--disable-pip-version-check', '--only-binary', ':all:']
const OFFLINE_CURE = 'or set LOOPX_WHEELHOUSE to a folder that holds the LoopX wheel'

export interface Pip {
  /** A Python that has pip. */
  python: string
  /** An empty folder in the stage: pip's working and temporary folder. */
  scratch: string
  env: Env
  signal?: AbortSignal | undefined
}

function runPip({ python, scratch, signal }: Pip, args: string[], env: Env, timeoutMs: number): Promise<RunResult> {
  const options = { label: 'pip', cwd: scratch, env: { ...pythonEnv(env), TMPDIR: scratch }, timeoutMs, signal }
  return run(python, [...ISOLATED, '-m', 'pip', ...args], options)
}

/** Downloads with the user's own pip settings: index, proxy, certificates and constraints. */
export async function download(pip: Pip, folder: string, indexUrl: string | undefined): Promise<void> {
  // The URL may hold a password, which argv would show to every user of the machine.
  const env = { ...pip.env, PIP_REQUIRE_VIRTUALENV: '0', PIP_QUIET: '0', ...(indexUrl && { PIP_INDEX_URL: indexUrl }) }
  // Only at -vv does pip say why it could not read an index.
  const args = [
    'download',
    '-vv',
    '--no-deps',
    ...COMMON,
    '--retries',
    '1',
    '--timeout',
    '15',
    '--dest',
    folder,
    LOOPX_REQUIREMENT,
  ]
  const result = await runPip(pip, args, env, DOWNLOAD_TIMEOUT_MS).catch((error: unknown) => {
    pip.signal?.throwIfAborted()
    throw asFailure(error).code === 'timed_out' ? unreachable('the download was too slow') : error
  })
  if (result.exitCode !== 0) throw downloadFailure(`${result.stdout}\n${result.stderr}`, result.exitCode)
}

/** Installs a local wheel with no network and none of the user's pip settings. */
export async function installWheel(pip: Pip, wheel: string, target: string): Promise<void> {
  // --isolated alone still obeys a machine-wide pip.conf.
  const env = { ...without(pip.env, /^PIP_/i), PIP_CONFIG_FILE: process.platform === 'win32' ? 'nul' : devNull }
  const flags = ['--isolated', '--no-index', '--no-user', '--no-compile', ...COMMON]
  const args = ['install', ...flags, '--target', target, wheel]
  const { exitCode, stderr } = await runPip(pip, args, env, INSTALL_TIMEOUT_MS)
  if (exitCode === 0) return
  if (NO_SPACE.test(stderr)) throw diskFull()
  const cause = /is invalid|BadZipFile|zlib\.error/.test(stderr) ? 'the file is damaged' : `exit code ${exitCode}`
  const hint = 'If the wheel came from a wheelhouse, download it again. Then run /loopx-init.'
  throw new Failure('install_failed', `pip could not install the LoopX wheel (${cause}).`, hint)
}

const NO_SPACE = /No space left on device|Disk quota exceeded|not enough space on the disk/

const NETWORK_CAUSES: [RegExp, string][] = [
  [/\b40[137] (Client )?Error|HTTP error 40[137]|User for \S+:/, 'it refused the credentials'],
  [/CERTIFICATE_VERIFY_FAILED|SSLError/, 'its certificate is not trusted'],
  [/ProxyError/, 'the proxy failed'],
  [/Timeout(Error)?\(|timed out/, 'it did not answer'],
  [/NewConnectionError|connection error|ConnectionResetError/, 'no connection'],
  [/too many 5\d\d error|\b5\d\d Server Error|HTTP error 5\d\d/, 'it answered with a server error'],
]

function unreachable(cause: string): Failure {
  const hint = `Check the network and pip's index and proxy settings, ${OFFLINE_CURE}; then run /loopx-init.`
  return new Failure('index_unreachable', `Could not get LoopX from the package index: ${cause}.`, hint)
}

export function notOnOffer(where: string, versions: readonly string[]): Failure {
  const offer = versions.length > 0 ? `only ${versions.slice(-5).join(', ')}` : 'no LoopX wheel'
  const hint = `Use an index or a wheelhouse that has one (pip download "${LOOPX_REQUIREMENT}"), then run /loopx-init.`
  return new Failure('version_unavailable', `${LOOPX_REQUIREMENT} is needed, but ${where} has ${offer}.`, hint)
}

/** pip's output may hold credentials, so only fixed words and version numbers leave this function. */
function downloadFailure(output: string, exitCode: number): Failure {
  if (NO_SPACE.test(output)) return diskFull()
  const policy = /in --require-hashes mode/i.test(output)
    ? 'require-hashes'
    : /\(constraint\)/.test(output) && 'constraint'
  if (policy) {
    const hint = `Allow it there, ${OFFLINE_CURE}; then run /loopx-init.`
    return new Failure('pip_policy', `pip's ${policy} setting forbids downloading ${LOOPX_REQUIREMENT}.`, hint)
  }
  const listed = /\(from versions: ([^)]*)\)/.exec(output)?.[1]
  const versions = listed?.split(', ').filter((version) => /^\d[\w.+]{0,40}$/.test(version)) ?? []
  const cause = NETWORK_CAUSES.find(([pattern]) => pattern.test(output))?.[1]
  if (cause && versions.length === 0) return unreachable(cause)
  if (listed) return notOnOffer('the package index', versions)
  const hint = `Run pip download "${LOOPX_REQUIREMENT}" in a terminal to see why, ${OFFLINE_CURE}; then run /loopx-init.`
  return new Failure('install_failed', `pip could not download LoopX (exit code ${exitCode}).`, hint)
}
