// Which LoopX an install ends with: the first that passes the proof.

import { closeSync, openSync, readSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { asFailure, hasFailureCode, orUndefined } from '../../../wire/failure.ts'
import { pathFolders, typedPath } from '../../system/environment.ts'
import { runProcess } from '../../system/process.ts'
import { executablesIn, pinnedExecutable } from '../candidates.ts'
import { generationIntact, stampOf } from '../health.ts'
import type { InstallRequest } from '../index.ts'
import { LAUNCHER_MARK, loopxEnv } from '../launcher.ts'
import { neutralDir, PROBE_TIMEOUT_MS } from '../python.ts'
import type { External, Managed, Receipt } from '../receipt.ts'
import { acceptsLoopx, newestFirst, requirementFor } from '../versions.ts'
import { notOnOffer } from './failures.ts'
import { buildGeneration, formerInstalls, minorOf, type WheelSource } from './generation.ts'
import { fetchWheels, type InstallerContext, runWheelTask } from './installers.ts'
import type { SkillInspection } from './skills.ts'
import { proveInStage } from './stage.ts'
import { bestWheel, requireWheelhouse, wheelsKept } from './wheels.ts'

export interface InstallOptions extends InstallRequest {
  /** Hears of a choice that the user may not expect. */
  note(text: string): void
}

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
  const external = await findExternal(options)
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
  const { options } = install
  const source = await findWheelSource(install, ours)
  const wantsNewest = options.upgrade && !options.loopxVersion
  if (wantsNewest && installed && newestFirst(source.wheel.version, installed.version) > 0) {
    const origin = describeWheelOrigin(installerContextOf(install))
    throw notOnOffer(origin, [source.wheel.version], `loopx>=${installed.version}`)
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

function isOurLauncher(path: string): boolean {
  const head = Buffer.alloc(256)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, head)
    return head.includes(LAUNCHER_MARK)
  } finally {
    closeSync(descriptor)
  }
}

/** The user's own LoopX, if we accept its version. `note` hears why one was passed over. */
async function findExternal({ env, signal, note, loopxVersion }: InstallOptions): Promise<External | undefined> {
  const pin = pinnedExecutable(env.LOOPX_BIN, env)
  const name = pin === undefined ? 'The loopx on PATH' : 'LOOPX_BIN'
  for (const path of pin === undefined ? executablesIn(pathFolders(env), 'loopx') : [pin]) {
    const stamp = stampOf(path)
    if (stamp && isOurLauncher(path)) continue
    // A wrapper that leads back to our launcher would make the launcher run itself for ever.
    const probeEnv = { ...loopxEnv(env), DSH_LOOPX_PROBE: '1' }
    const options = { label: 'LoopX', cwd: neutralDir(), env: probeEnv, timeoutMs: PROBE_TIMEOUT_MS, signal }
    const result = stamp ? await runProcess(path, ['--version'], options).catch(() => undefined) : undefined
    signal?.throwIfAborted()
    const version = /^loopx (\d[\w.+]{0,40})\s*$/m.exec(result?.stdout ?? '')?.[1]
    if (stamp && version && acceptsLoopx(version, loopxVersion)) return { kind: 'external', version, path, stamp }
    const why = version ? `it is ${version}, not ${requirementFor(loopxVersion)}` : 'it does not run'
    note(`${name} is not used: ${why}.`)
  }
  return undefined
}

const describeWheelOrigin = (context: InstallerContext): string =>
  context.wheelhouse ? 'the wheelhouse' : 'the package index'

/** The wheelhouse or the index; failing that, a wheel that no receipt names, or the original plugin's LoopX. */
async function findWheelSource(install: StagedInstall, recorded: readonly Managed[]): Promise<WheelSource> {
  const { root, options } = install
  const context = installerContextOf(install)
  const { upgrade, signal, loopxVersion } = options
  try {
    return await fetchSource(context, options)
  } catch (error) {
    if (upgrade || signal?.aborted) throw error
    // A wheel that a receipt names has been tried already, against its checksum.
    const kept = recorded.length === 0 ? keptSource(root, loopxVersion) : undefined
    if (kept) {
      options.note(`${asFailure(error).message} Using the wheel that an earlier install kept.`)
      return kept
    }
    const former = await formerSource(root, context, loopxVersion)
    if (!former) throw error
    options.note(`${asFailure(error).message} Using the LoopX that the original plugin installed.`)
    return former
  }
}

async function fetchSource(context: InstallerContext, options: InstallOptions): Promise<WheelSource> {
  const { indexUrl, loopxVersion, upgrade } = options
  const folder = context.wheelhouse ?? join(context.scratch, 'downloads')
  if (context.wheelhouse) {
    requireWheelhouse(folder)
  } else {
    options.onProgress?.('Downloading LoopX')
    await fetchWheels(context, folder, indexUrl, { loopxVersion, localFirst: !upgrade })
  }
  return { folder, wheel: bestWheel(folder, describeWheelOrigin(context), loopxVersion) }
}

function keptSource(root: string, pin: string | undefined): WheelSource | undefined {
  const folder = join(root, 'wheels')
  return orUndefined(() => ({ folder, wheel: bestWheel(folder, 'the runtime', pin) }))
}

/** A home that worked offline under the original plugin must work under ours. */
async function formerSource(root: string, context: InstallerContext, pin?: string): Promise<WheelSource | undefined> {
  const folder = join(context.scratch, 'former')
  try {
    for (const site of formerInstalls(root)) await runWheelTask(context, 'repack', site, folder)
    return { folder, wheel: bestWheel(folder, 'the former install', pin) }
  } catch {
    return undefined
  }
}
