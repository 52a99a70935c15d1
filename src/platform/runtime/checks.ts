// What `dsh-loopx doctor` asks about the runtime. No check writes a file or uses the network.
import { existsSync } from 'node:fs'
import { access, constants, statfs } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Hint } from '../../wire/failure.ts'
import { type Env, typedPath } from '../system/environment.ts'
import { nearestExisting } from '../system/files.ts'
import { isExecutable } from './candidates.ts'
import { filesMatch, generationIntact, pinsOf, stampOf } from './health.ts'
import { explainStorage } from './install/failures.ts'
import { findNode } from './install/node.ts'
import { bestWheel, requireWheelhouse, wheelsKept } from './install/wheels.ts'
import { launcherInPlace, launchLoopx } from './launcher.ts'
import { agentsHome, agentsHomeFault, launcherPath, runtimeDir, skillsDir } from './paths.ts'
import { type CallContext, findPython, neutralDir } from './python.ts'
import { type Receipt, readReceipt } from './receipt.ts'
import { acceptsLoopx, LOOPX_REQUIREMENT } from './versions.ts'

export type Finding =
  { status: 'ok' | 'skipped'; detail: string } | { status: 'warn' | 'fail'; detail: string; cure: Hint; code: string }

export interface DoctorCheck {
  id: string
  /** Read-only. A Failure that it throws is reported as its result. Shown in a terminal only, so paths are fine. */
  run(context: CallContext): Promise<Finding>
}

const INSTALL_BYTES = 200 * 2 ** 20
const REPAIR: Hint = ({ retry }) => `Run ${retry}.`

const ok = (detail: string): Finding => ({ status: 'ok', detail })
const damaged = (detail: string): Finding => ({ status: 'fail', code: 'runtime_damaged', detail, cure: REPAIR })
const receiptOf = (env: Env): Receipt | undefined => readReceipt(runtimeDir(env))

/** A check that has nothing to look at until LoopX is installed. */
function ofInstall(id: string, check: (receipt: Receipt, context: CallContext) => Promise<Finding>): DoctorCheck {
  return {
    id,
    async run(context) {
      const receipt = receiptOf(context.env)
      return receipt ? check(receipt, context) : { status: 'skipped', detail: 'LoopX is not installed.' }
    },
  }
}

async function checkHome({ env }: CallContext): Promise<Finding> {
  const fault = agentsHomeFault(env)
  if (fault) return { status: 'fail', code: 'bad_setting', detail: fault, cure: 'Set it to a full path, or unset it.' }
  // What is installed goes on working on a full or read-only disk.
  const status = receiptOf(env) ? 'warn' : 'fail'
  const folder = nearestExisting(runtimeDir(env))
  try {
    // The dot makes a file in the folder's place an error.
    await access(`${folder}/.`, constants.W_OK)
  } catch (error) {
    if (explainStorage(error) === error) throw error
    const cure = 'Make it a writable folder, or set DSH_AGENTS_HOME to one.'
    return { status, code: 'home_unwritable', detail: `Cannot write in ${folder}.`, cure }
  }
  const { blocks, bavail, bsize } = await statfs(folder)
  if (blocks === 0 || bavail * bsize >= INSTALL_BYTES) return ok(agentsHome(env))
  const detail = `Only ${Math.floor((bavail * bsize) / 2 ** 20)} MB are free in ${folder}.`
  return { status: 'warn', code: 'disk_full', detail, cure: 'Free about 200 MB before an install or upgrade.' }
}

async function checkPython(context: CallContext): Promise<Finding> {
  const receipt = receiptOf(context.env)
  const { version, path } = await findPython(context, receipt?.python.path)
  if (receipt && !isExecutable(receipt.python.path)) {
    return damaged(`${receipt.python.path}, which LoopX ran on, is gone; ${path} can replace it.`)
  }
  return ok(`${version} at ${path}`)
}

async function checkNode(context: CallContext): Promise<Finding> {
  const known = receiptOf(context.env)?.node.path
  const { version, path } = await findNode(context, known ? [known, process.execPath] : [process.execPath])
  if (known && known !== path) return damaged(`${known}, which LoopX used, is gone or too old; ${path} can replace it.`)
  return ok(`${version} at ${path}`)
}

async function checkLoopx({ env }: CallContext): Promise<Finding> {
  const root = runtimeDir(env)
  const receipt = receiptOf(env)
  if (!receipt) {
    if (existsSync(join(root, 'current.json'))) return damaged(`${join(root, 'current.json')} cannot be read.`)
    return { status: 'fail', code: 'runtime_missing', detail: 'LoopX is not installed yet.', cure: REPAIR }
  }
  const { loopx, previous, pins } = receipt
  if (!acceptsLoopx(loopx.version)) return damaged(`LoopX is ${loopx.version}, not ${LOOPX_REQUIREMENT}.`)
  if (loopx.kind === 'external' && stampOf(loopx.path) !== loopx.stamp) {
    return damaged(`Your own LoopX, ${loopx.path}, has changed or is gone.`)
  }
  if (loopx.kind === 'managed' && !(await generationIntact(root, loopx, 'full'))) {
    return damaged(`Files of LoopX ${loopx.version} are missing or changed.`)
  }
  const wanted = pinsOf(env)
  if (pins.python !== wanted.python || pins.loopx !== wanted.loopx) {
    const detail = `LoopX ${loopx.version} was set up with another PYTHON_BIN or LOOPX_BIN than this shell has.`
    const cure = 'Set them as DSH has them; each start follows its own.'
    return { status: 'warn', code: 'settings_differ', detail, cure }
  }
  if (loopx.kind === 'external') return ok(`${loopx.version}, your own, at ${loopx.path}`)
  const back = previous && previous.version !== loopx.version ? `; rollback gives ${previous.version}` : ''
  return ok(`${loopx.version}, every file as installed${back}`)
}

async function checkLauncher({ python, node, loopx }: Receipt, { env, signal }: CallContext): Promise<Finding> {
  const root = runtimeDir(env)
  if (!launcherInPlace(root, { python, node })) return damaged('The launcher is missing, changed or out of date.')
  // Damaged code is not run: Python would write bytecode for it.
  if (!isExecutable(python.path) || (loopx.kind === 'managed' && !(await generationIntact(root, loopx, 'quick')))) {
    return { status: 'skipped', detail: 'It has no whole install to run.' }
  }
  const install = { root, python: python.path, env }
  const { exitCode, stdout, stderr } = await launchLoopx(install, ['--version'], { cwd: neutralDir(), signal })
  if (exitCode === 0 && stdout.includes(loopx.version)) return ok(launcherPath(env))
  return damaged(`loopx --version gave exit code ${exitCode}: ${(stderr || stdout).trim().split('\n').at(-1)}`)
}

async function checkSkills(receipt: Receipt, { env }: CallContext): Promise<Finding> {
  const folder = skillsDir(env)
  if (!receipt.skills) return damaged(`The skills were not installed in ${folder}.`)
  if (!(await filesMatch(folder, receipt.skills, 'full')))
    return damaged(`Skill files in ${folder} are missing or changed.`)
  return ok(`every file as installed, in ${folder}`)
}

async function checkKeptWheel({ loopx }: Receipt, { env }: CallContext): Promise<Finding> {
  if (loopx.kind === 'external') return { status: 'skipped', detail: 'LoopX is your own install.' }
  if (await wheelsKept(runtimeDir(env), loopx)) return ok('kept, so a repair needs no network')
  const detail = 'The kept wheel is missing or changed, so a repair would need the index or a wheelhouse.'
  const cure = `Run dsh-loopx upgrade --loopx-version ${loopx.version}`
  return { status: 'warn', code: 'runtime_damaged', detail, cure }
}

async function checkWheelhouse({ env }: CallContext): Promise<Finding> {
  const typed = typedPath(env.LOOPX_WHEELHOUSE, env)
  if (!typed) return { status: 'skipped', detail: 'LOOPX_WHEELHOUSE is not set.' }
  const folder = resolve(typed)
  requireWheelhouse(folder)
  return ok(`${bestWheel(folder, 'the wheelhouse').name} in ${folder}`)
}

export const RUNTIME_CHECKS: readonly DoctorCheck[] = [
  { id: 'home', run: checkHome },
  { id: 'python', run: checkPython },
  { id: 'node', run: checkNode },
  { id: 'loopx', run: checkLoopx },
  ofInstall('launcher', checkLauncher),
  ofInstall('skills', checkSkills),
  ofInstall('wheel', checkKeptWheel),
  { id: 'wheelhouse', run: checkWheelhouse },
]
