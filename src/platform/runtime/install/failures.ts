// An installer's output may hold credentials, so only fixed words and version numbers leave this file.

import { access, constants, mkdir, statfs } from 'node:fs/promises'
import { Failure, type Hint, hasFailureCode } from '../../../wire/failure.ts'
import { nearestExisting } from '../../system/files.ts'
import type { RunResult } from '../../system/process.ts'
import { LOOPX_REQUIREMENT } from '../versions.ts'

const NO_SPACE = /No space left on device|quota exceeded|not enough space on the disk|^(ENOSPC|EDQUOT)$/im
const DAMAGED =
  /is invalid|BadZipFile|zlib\.error|Failed to (extract|read) (archive|from zip|`)|DO NOT MATCH THE HASHES|Hash mismatch/i

const LACKING = [
  /No matching distribution found for ([\w.-]{1,60})/,
  /there (?:are no versions|is no version) of ([\w.-]{1,60})/,
  /Because ([\w.-]{1,60}) was not found/,
]

/** pip's words, then uv's. */
const NETWORK_CAUSES: [RegExp, string][] = [
  [
    /\b40[137] (Client Error|Error|Unauthorized|Forbidden)|HTTP error 40[137]|User for \S+:/,
    'it refused the credentials',
  ],
  [
    /CERTIFICATE_VERIFY_FAILED|SSLError|CA certificate bundle|invalid peer certificate/,
    'its certificate is not trusted',
  ],
  [/ProxyError|dependencies for SOCKS|tunnel error/, 'the proxy failed'],
  [/Timeout(Error)?\(|timed out/, 'it did not answer'],
  [
    /too many 5\d\d error|\b5\d\d Server Error|HTTP error 5\d\d|HTTP status server error/,
    'it answered with a server error',
  ],
  [/IncompleteRead|incomplete-download|Connection broken/, 'the download was cut short'],
  [/NewConnectionError|connection error|ConnectionResetError|error sending request/, 'no connection'],
  [
    /Skipping link: (not a file|unsupported archive format)[^\n]*(log|sign)[-_]?[io]n/i,
    'it answered with a sign-in page',
  ],
]

/** `cure`, with a wheelhouse as the other way out. */
function cureOrWheelhouse(cure: string): Hint {
  const offline = ', or set LOOPX_WHEELHOUSE to a folder that holds the LoopX wheel'
  return ({ retry, offerWheelhouse }) => `${cure}${offerWheelhouse ? offline : ''}; then run ${retry}.`
}

export function indexUnreachable(cause: string): Failure {
  const hint = cureOrWheelhouse("Check the network and pip's index and proxy settings")
  return new Failure('index_unreachable', `Could not get LoopX from the package index: ${cause}.`, hint)
}

export function notOnOffer(where: string, versions: readonly string[], wanted = LOOPX_REQUIREMENT): Failure {
  const offer = versions.length > 0 ? `only ${versions.slice(-5).join(', ')}` : 'no LoopX wheel'
  const hint: Hint = ({ retry }) =>
    `Use an index or a wheelhouse that has one (pip download "${wanted}"), then run ${retry}.`
  return new Failure('version_unavailable', `${wanted} is needed, but ${where} has ${offer}.`, hint)
}

export function forbiddenByPolicy(setting: string, wanted: string): Failure {
  const hint = cureOrWheelhouse('Allow it there')
  return new Failure('pip_policy', `The ${setting} setting of pip or uv forbids downloading ${wanted}.`, hint)
}

export function noInstaller(need: string): Failure {
  const hint = cureOrWheelhouse('Install pip (on Debian or Ubuntu: apt install python3-pip) or uv')
  return new Failure('installer_missing', `${need} takes pip or uv, and neither was found.`, hint)
}

/** The failure of an installer that gave no reason we know, so another is worth a try. */
export function unexplainedFailure(installer: string, task: string, exitCode: number): Failure {
  const hint = cureOrWheelhouse(`Run pip download "${LOOPX_REQUIREMENT}" in a terminal to see why`)
  return new Failure('installer_failed', `${installer} could not ${task} LoopX (exit code ${exitCode}).`, hint)
}

/** What went wrong with the wheels themselves, online or offline. */
export function wheelFailure(output: string): Failure | undefined {
  if (NO_SPACE.test(output)) return diskFull()
  if (DAMAGED.test(output)) {
    const hint: Hint = ({ retry }) => `If it came from a wheelhouse, download it again. Then run ${retry}.`
    return new Failure('install_failed', 'The LoopX wheel is damaged.', hint)
  }
  if (/requires a different Python|require a different python|does not satisfy Python/.test(output)) {
    const hint = 'Set PYTHON_BIN to a newer Python, or loopxVersion to an older LoopX; then restart DSH.'
    return new Failure('python_too_old', 'This LoopX needs a newer Python.', hint)
  }
  const lacking = LACKING.map((pattern) => pattern.exec(output)?.[1]).find((name) => name && name !== 'loopx')
  if (!lacking) return undefined
  const hint: Hint = ({ retry }) => `Add its wheel for this Python to the wheelhouse or the index, then run ${retry}.`
  return new Failure('dependency_missing', `LoopX needs the package ${lacking}, which is not on offer.`, hint)
}

export function downloadFailure(installer: string, result: RunResult, wanted: string): Failure {
  const output = `${result.stdout}\n${result.stderr}`
  if (NO_SPACE.test(output)) return diskFull()
  if (/in .?--require-hashes.? mode/i.test(output)) return forbiddenByPolicy('require-hashes', wanted)
  if (/\(constraint\)/.test(output)) return forbiddenByPolicy('constraint', wanted)
  const listed = /requirement loopx\S* \(from versions: ([^)]*)\)/.exec(output)?.[1]
  const versions = listed?.split(', ').filter((version) => /^\d[\w.+]{0,40}$/.test(version)) ?? []
  const cause = NETWORK_CAUSES.find(([pattern]) => pattern.test(output))?.[1]
  if (cause && versions.length === 0) return indexUnreachable(cause)
  const known = wheelFailure(versions.length > 0 ? '' : result.stderr)
  if (known) return known
  if (listed) return notOnOffer('the package index', versions, wanted)
  if (/No solution found/.test(output)) {
    return notOnOffer('the package index', /only loopx[<=]+(\d[\w.+]{0,40})/.exec(output)?.slice(1) ?? [], wanted)
  }
  return unexplainedFailure(installer, 'download', result.exitCode)
}

const FULL_BELOW_BYTES = 1024 * 1024

export function diskFull(): Failure {
  const hint: Hint = ({ retry }) =>
    `Free about 200 MB, or set DSH_AGENTS_HOME to a folder on another disk; then run ${retry}.`
  return new Failure('disk_full', 'The disk is full.', hint)
}

/** A file system error as the Failure that a person can act on. Any other error is returned as it is. */
export function explainStorage(error: unknown): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? ''
  if (['ENOSPC', 'EDQUOT'].includes(code)) return diskFull()
  if (!['EROFS', 'EACCES', 'EPERM', 'ENOTDIR', 'EEXIST'].includes(code)) return error
  const hint: Hint = ({ retry }) =>
    `Make it a writable folder and run ${retry}, or set DSH_AGENTS_HOME to one and restart DSH.`
  const message = `Cannot write under DSH_AGENTS_HOME, by default ~/.agents (${code}).`
  return new Failure('home_unwritable', message, hint, { cause: error })
}

/** A child that runs out of room seldom says so in words that we know, so look at the disk before cleaning up. */
export async function blameFullDisk<T>(folder: string, job: () => Promise<T>): Promise<T> {
  try {
    return await job()
  } catch (error) {
    if (!hasFailureCode(error, 'installer_failed', 'loopx_unusable', 'skills_failed')) throw error
    const disk = await statfs(folder).catch(() => undefined)
    throw disk?.blocks && disk.bavail * disk.bsize < FULL_BELOW_BYTES ? diskFull() : error
  }
}

export async function ensureWritable(folder: string): Promise<void> {
  // Asked first, because a recursive mkdir reports a read-only mount as ENOENT.
  await access(nearestExisting(folder), constants.W_OK)
  await mkdir(folder, { recursive: true })
}
