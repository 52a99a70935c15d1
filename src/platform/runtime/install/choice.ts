// Which LoopX an install ends with: the first that passes the proof.
import { join, resolve } from 'node:path'
import { hasFailureCode } from '../../../wire/failure.ts'
import { typedPath } from '../../system/environment.ts'
import type { Managed, Receipt } from '../receipt.ts'
import { acceptsLoopx, newestFirst } from '../versions.ts'
import { findExternal } from './external.ts'
import { notOnOffer } from './failures.ts'
import { buildGeneration, minorOf, type WheelSource } from './generation.ts'
import type { InstallerContext } from './installers.ts'
import { generationIntact } from './integrity.ts'
import type { InstallOptions } from './options.ts'
import type { SkillInspection } from './skills.ts'
import { proveInStage } from './stage.ts'
import { describeWheelOrigin, findWheelSource } from './wheel-source.ts'
import { wheelsKept } from './wheels.ts'

export type Toolchain = Pick<Receipt, 'schema' | 'pins' | 'python' | 'node'>

/** An install that holds the lock and has a stage. */
export interface StagedInstall {
  root: string
  stage: string
  toolchain: Toolchain
  options: InstallOptions
}

export interface ProvenLoopx {
  loopx: Receipt['loopx']
  /** Whether it is a new generation, which is still in the stage. */
  built: boolean
  /** What it said of the user's skills folder while it was proved. */
  inspection: SkillInspection | undefined
}

/** The user's own LoopX, one of `ours`, or a new generation in the stage. */
export async function chooseLoopx(install: StagedInstall, ours: readonly Managed[]): Promise<ProvenLoopx> {
  const { loopxVersion, upgrade } = install.options
  const own = await tryUsersOwn(install)
  if (own) return own
  const installed = ours.find(({ version }) => acceptsLoopx(version, loopxVersion))
  const reused = installed && !upgrade ? await reuseOrRebuild(install, installed) : undefined
  return reused ?? fetchAndBuild(install, ours, installed)
}

async function tryUsersOwn(install: StagedInstall): Promise<ProvenLoopx | undefined> {
  const { options } = install
  const external = await findExternal(options, options.note, options.loopxVersion)
  const proven = external && (await tryExisting(install, external))
  if (proven && options.upgrade) options.note('Your own LoopX is in use; upgrade it with the tool that installed it.')
  return proven
}

/** Uses no network. Undefined when a new wheel is needed. */
async function reuseOrRebuild(install: StagedInstall, installed: Managed): Promise<ProvenLoopx | undefined> {
  const { root, toolchain } = install
  const intact = await generationIntact(root, installed, 'full')
  const canRebuild = await wheelsKept(root, installed)
  // Bytecode for another Python only makes it slower, which is no reason to need the network.
  const worthRecompiling = canRebuild && installed.compiledFor !== minorOf(toolchain.python)
  // If it fails with its files whole, the same wheel would fail again.
  if (intact && !worthRecompiling) return tryExisting(install, installed)
  if (!canRebuild) return undefined
  const wheel = { name: installed.wheel.name, version: installed.version }
  return buildAndProve(install, { folder: join(root, 'wheels'), wheel })
}

async function fetchAndBuild(
  install: StagedInstall,
  ours: readonly Managed[],
  installed: Managed | undefined,
): Promise<ProvenLoopx> {
  const { root, options } = install
  const context = installerContextOf(install)
  const source = await findWheelSource(root, context, options, ours)
  const wantsNewest = options.upgrade && !options.loopxVersion
  if (wantsNewest && installed && newestFirst(source.wheel.version, installed.version) > 0) {
    throw notOnOffer(describeWheelOrigin(context), [source.wheel.version], `loopx>=${installed.version}`)
  }
  return buildAndProve(install, source)
}

async function buildAndProve(install: StagedInstall, source: WheelSource): Promise<ProvenLoopx> {
  const { stage, toolchain, options } = install
  options.onProgress?.(`Installing LoopX ${source.wheel.version}`)
  const loopx = await buildGeneration(stage, source, toolchain.python, installerContextOf(install))
  return proveCandidate(install, loopx, true)
}

/** Undefined, with a note, when this LoopX cannot do the job. */
async function tryExisting(install: StagedInstall, loopx: Receipt['loopx']): Promise<ProvenLoopx | undefined> {
  try {
    return await proveCandidate(install, loopx, false)
  } catch (error) {
    // A timeout is not damage.
    if (!hasFailureCode(error, 'loopx_unusable')) throw error
    const whose = loopx.kind === 'external' ? 'Your own' : 'The installed'
    install.options.note(`${whose} ${error.message} Trying a new private copy.`)
    return undefined
  }
}

async function proveCandidate(install: StagedInstall, loopx: Receipt['loopx'], built: boolean): Promise<ProvenLoopx> {
  const { root, stage, toolchain, options } = install
  options.onProgress?.(`Trying LoopX ${loopx.version}`)
  const inspection = await proveInStage({ stage, generations: built ? stage : root }, { ...toolchain, loopx }, options)
  return { loopx, built, inspection }
}

function installerContextOf({ stage, toolchain, options }: StagedInstall): InstallerContext {
  const { env, signal } = options
  const typed = typedPath(options.wheelhouse, env) ?? typedPath(env.LOOPX_WHEELHOUSE, env)
  const wheelhouse = typed && resolve(typed)
  return { python: toolchain.python.path, scratch: join(stage, 'tmp'), env, signal, wheelhouse }
}
