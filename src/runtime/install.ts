import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Failure } from '../shared/failure.ts'
import { typedPath } from './environment.ts'
import { findExternal } from './external.ts'
import { buildGeneration, generationIntact, minorOf, moveIn, prune, retire } from './generation.ts'
import { healthyReceipt, pinsOf } from './health.ts'
import { findPip, findPython, type Search } from './interpreter.ts'
import { writeLauncher } from './launcher.ts'
import { withLock } from './lock.ts'
import type { FileList } from './manifest.ts'
import { findNode } from './node.ts'
import { runtimeDir } from './paths.ts'
import { download, type Pip } from './pip.ts'
import { type Managed, type Receipt, readReceipt, writeReceipt } from './receipt.ts'
import { type Proof, prove, sweepStages, withStage } from './stage.ts'
import { ensureWritable, explainStorage } from './storage.ts'
import { acceptsLoopx } from './versions.ts'
import { bestWheel, copyFromWheelhouse, copyKept, type Wheel } from './wheels.ts'

export interface InstallOptions extends Search {
  wheelhouse?: string | undefined
  indexUrl?: string | undefined
  /** Must throw `loopx_unusable` for a LoopX that cannot do the job; any other error says nothing about it. */
  proof: Proof
  /** Installs the skills with the published runtime and lists their files. */
  installSkills(): Promise<FileList>
  /** Hears of a choice that the user may not expect. */
  note(text: string): void
}

export interface Installed {
  receipt: Receipt
  /** Whether this call built a generation. */
  built: boolean
}

type Tools = Pick<Receipt, 'schema' | 'pins' | 'python' | 'node'>

/** Checks everything in full and puts right what is wrong, with at most one install. A failure keeps what worked. */
export async function install(options: InstallOptions): Promise<Installed> {
  const { env } = options
  const root = runtimeDir(env)
  try {
    await ensureWritable(root)
  } catch (error) {
    const receipt = await healthyReceipt(env, 'full')
    if (receipt) return { receipt, built: false }
    throw explainStorage(error)
  }
  const before = await readReceipt(root)
  const pins = pinsOf(env)
  const python = await findPython(options, before?.pins.python === pins.python ? before.python.path : undefined)
  const node = await findNode(options, before ? [before.node.path, process.execPath] : [process.execPath])
  return withLock(root, python.path, options, async (held) => {
    // Another process may have done the work while we waited.
    const theirs = await healthyReceipt(env, 'quick')
    if (theirs && !isDeepStrictEqual(theirs, before)) return { receipt: theirs, built: false }
    if (held) await sweepStages(root)
    const tools = { schema: 1, pins, python, node } as const
    const { receipt, built } = await withStage(root, (stage) => publish(root, stage, tools, options))
    const complete = { ...receipt, skills: await options.installSkills() }
    await writeReceipt(root, complete)
    if (held) await prune(root, complete)
    return { receipt: complete, built }
  }).catch((error: unknown) => {
    throw explainStorage(error)
  })
}

async function publish(root: string, stage: string, tools: Tools, options: InstallOptions): Promise<Installed> {
  const old = await readReceipt(root)
  const ours = old?.loopx.kind === 'managed' ? old.loopx : old?.previous
  const { loopx, built } = await choose(root, stage, tools, ours, options)
  options.signal?.throwIfAborted()
  const same = isDeepStrictEqual(loopx, old?.loopx)
  const previous = same ? old?.previous : isDeepStrictEqual(loopx, ours) ? undefined : ours
  const receipt: Receipt = { ...tools, loopx, previous, skills: same ? old?.skills : undefined }
  if (built && loopx.kind === 'managed') await moveIn(stage, root, loopx)
  await writeLauncher(root, tools.python.path)
  await writeReceipt(root, receipt)
  if (ours && !same) await retire(root, ours)
  return { receipt, built }
}

/** The first LoopX that passes the proof: the user's own, the generation that we have, or a new one in `stage`. */
async function choose(
  root: string,
  stage: string,
  tools: Tools,
  ours: Managed | undefined,
  options: InstallOptions,
): Promise<{ loopx: Receipt['loopx']; built: boolean }> {
  const attempt = (loopx: Receipt['loopx'], generations: string): Promise<void> =>
    prove({ stage, generations }, { ...tools, loopx }, options, options.proof)
  async function passes(loopx: Receipt['loopx']): Promise<boolean> {
    try {
      await attempt(loopx, root)
      return true
    } catch (error) {
      // A timeout is not damage.
      if (!(error instanceof Failure && error.code === 'loopx_unusable')) throw error
      options.note(`${error.message} Trying a new private copy.`)
      return false
    }
  }

  const external = await findExternal(options, options.note)
  if (external && (await passes(external))) return { loopx: external, built: false }

  let repairable = ours && acceptsLoopx(ours.version) ? ours : undefined
  if (repairable?.compiledFor === minorOf(tools.python) && (await generationIntact(root, repairable, 'full'))) {
    if (await passes(repairable)) return { loopx: repairable, built: false }
    // Its files are whole, so the same wheel would fail again.
    repairable = undefined
  }

  const { env, signal } = options
  const pip = { python: await findPip(options, tools.python), scratch: join(stage, 'tmp'), env, signal }
  const wheels = join(stage, 'wheels')
  const wheel = (repairable && (await copyKept(root, repairable, wheels))) ?? (await fetchWheel(pip, wheels, options))
  const loopx = await buildGeneration(stage, wheel, tools.python, pip)
  await attempt(loopx, stage)
  return { loopx, built: true }
}

async function fetchWheel(pip: Pip, folder: string, { env, wheelhouse, indexUrl }: InstallOptions): Promise<Wheel> {
  const local = typedPath(wheelhouse, env) ?? typedPath(env.LOOPX_WHEELHOUSE, env)
  if (local) return copyFromWheelhouse(resolve(local), folder)
  await download(pip, folder, indexUrl)
  return bestWheel(folder, 'the package index')
}
