import { isDeepStrictEqual } from 'node:util'
import { withLock } from '../../system/lock.ts'
import { healthyReceipt, listFiles, pinsOf } from '../health.ts'
import { createRuntime } from '../index.ts'
import { writeLauncher } from '../launcher.ts'
import { installLockPath, runtimeDir, skillsDir } from '../paths.ts'
import { findPython } from '../python.ts'
import { type FileList, type Managed, type Receipt, readReceipt, writeReceipt } from '../receipt.ts'
import { chooseLoopx, type InstallOptions, type ProvenLoopx, type StagedInstall } from './choice.ts'
import { blameFullDisk, ensureWritable, explainStorage } from './failures.ts'
import { moveGenerationIn, pruneGenerations, retireGeneration, takeOver } from './generation.ts'
import { findNode } from './node.ts'
import { ensureSkills, type RunLoopx, type SkillInspection } from './skills.ts'
import { sweepStages, withStage } from './stage.ts'

const SKILLS_TIMEOUT_MS = 120_000

export interface Installed {
  receipt: Receipt
  /** Whether this call built a generation. */
  built: boolean
  skillsChanged: boolean
}

/** Checks everything in full and puts right what is wrong, with at most one install. A failure keeps what worked. */
export async function installRuntime(options: InstallOptions): Promise<Installed> {
  const { env, loopxVersion, upgrade, onProgress } = options
  const root = runtimeDir(env)
  try {
    await ensureWritable(root)
  } catch (error) {
    const receipt = !upgrade && (await healthyReceipt(env, 'full', loopxVersion))
    if (receipt) return { receipt, built: false, skillsChanged: false }
    throw explainStorage(error)
  }
  const before = readReceipt(root)
  const pins = pinsOf(env)
  onProgress?.('Looking for Python and Node.js')
  const python = await findPython(options, before?.pins.python === pins.python ? before.python.path : undefined)
  const node = await findNode(options, before ? [before.node.path, process.execPath] : [process.execPath])
  return withLock(installLockPath(env), options.signal, async (held) => {
    // Another process may have done the work while we waited.
    const theirs = !upgrade && (await healthyReceipt(env, 'quick', loopxVersion))
    if (theirs && !isDeepStrictEqual(theirs, before)) return { receipt: theirs, built: false, skillsChanged: false }
    if (held) await sweepStages(root)
    const toolchain = { schema: 1, pins, python, node } as const
    const { receipt, built, inspection } = await withStage(root, (stage) =>
      blameFullDisk(root, () => chooseAndPublish({ root, stage, toolchain, options })),
    )
    onProgress?.('Checking the skills')
    const skills = await blameFullDisk(root, () => installSkills(options, inspection))
    const complete = { ...receipt, skills: skills.files }
    await writeReceipt(root, complete)
    if (held) await pruneGenerations(root, complete)
    await takeOver(root)
    return { receipt: complete, built, skillsChanged: skills.changed }
  }).catch((error: unknown) => {
    throw explainStorage(error)
  })
}

/** With the published LoopX, so that the skills come from the one that will run. */
async function installSkills(
  { env, signal }: InstallOptions,
  inspection: SkillInspection | undefined,
): Promise<{ files: FileList; changed: boolean }> {
  const runtime = createRuntime(env)
  const runLoopx: RunLoopx = (args) =>
    runtime.loopx(args, { cwd: runtimeDir(env), signal, timeoutMs: SKILLS_TIMEOUT_MS })
  const { ids, changed } = await ensureSkills(runLoopx, skillsDir(env), inspection)
  return { files: await listFiles(skillsDir(env), ids), changed }
}

async function chooseAndPublish(staged: StagedInstall): Promise<ProvenLoopx & { receipt: Receipt }> {
  const { root, stage, toolchain, options } = staged
  const old = readReceipt(root)
  const ours = [old?.loopx, old?.previous].filter((one): one is Managed => one?.kind === 'managed')
  const proven = await chooseLoopx(staged, ours)
  const { loopx, built } = proven
  options.signal?.throwIfAborted()
  const left = ours.filter((one) => !isDeepStrictEqual(one, loopx))
  // A repair must not cost the way back to the version before.
  const previous = (loopx.kind === 'managed' && left.find(({ version }) => version !== loopx.version)) || left[0]
  const skills = isDeepStrictEqual(loopx, old?.loopx) ? old?.skills : undefined
  const receipt: Receipt = { ...toolchain, loopx, previous, skills }
  if (built && loopx.kind === 'managed') await moveGenerationIn(stage, root, loopx)
  await writeLauncher(root, toolchain)
  await writeReceipt(root, receipt)
  if (!isDeepStrictEqual(loopx, old?.loopx)) for (const one of left) await retireGeneration(root, one)
  return { ...proven, receipt }
}
