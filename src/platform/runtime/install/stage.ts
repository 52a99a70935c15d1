// A stage is a private folder laid out like the runtime folder, so the real launcher can try a LoopX in it.
import { mkdir, mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { discardLeftover, namesIn, parseJson, readText } from '../../system/files.ts'
import { launchLoopx, writeLauncher } from '../launcher.ts'
import { skillsDir } from '../paths.ts'
import type { CallContext } from '../python/interpreter.ts'
import { type Receipt, writeReceipt } from '../receipt.ts'
import { proveLoopx } from './proof.ts'
import type { RunLoopx, SkillInspection } from './skills.ts'

const PROOF_TIMEOUT_MS = 120_000

export async function withStage<T>(root: string, job: (stage: string) => Promise<T>): Promise<T> {
  const stage = await mkdtemp(join(root, 'stage-'))
  try {
    await mkdir(join(stage, 'tmp'))
    return await job(stage)
  } finally {
    await discardLeftover(stage)
  }
}

/** Removes the stages of installs that were killed. Call it only with the lock held. */
export async function sweepStages(root: string): Promise<void> {
  for (const name of namesIn(root)) if (name.startsWith('stage-')) await discardLeftover(join(root, name))
}

/** Proves the LoopX that `receipt` names. `generations` is the folder whose `gen/` holds it. */
export async function proveInStage(
  { stage, generations }: { stage: string; generations: string },
  receipt: Receipt,
  { env, signal }: CallContext,
): Promise<SkillInspection | undefined> {
  await writeLauncher(stage, receipt)
  await writeReceipt(stage, receipt)
  const scratch = await mkdtemp(join(stage, 'proof-'))
  const temp = await mkdtemp(join(stage, 'tmp-'))
  const added = {
    DSH_LOOPX_GENERATIONS: generations,
    // A trial touches none of the user's own LoopX state and is not counted as use.
    LOOPX_USAGE_PING: '0',
    TMPDIR: temp,
    LOOPX_EFFECT_RUNTIME_IDLE_MS: '30000',
    NODE_DISABLE_COMPILE_CACHE: '1',
  }
  const options = { cwd: scratch, env: added, signal, timeoutMs: PROOF_TIMEOUT_MS }
  const runLoopx: RunLoopx = (args) => launchLoopx({ root: stage, python: receipt.python.path, env }, args, options)
  try {
    return await proveLoopx(runLoopx, scratch, skillsDir(env))
  } finally {
    await stopHelpers(temp)
  }
}

/** Ends the resident Node helper that the proof started, which would keep running from the stage's files. */
async function stopHelpers(temp: string): Promise<void> {
  for (const folder of namesIn(temp).filter((name) => name.startsWith('loopx-effect-runtime-'))) {
    for (const name of namesIn(join(temp, folder)).filter((name) => /^runtime-\w+\.json$/.test(name))) {
      const locator = parseJson(z.object({ pid: z.int().min(2) }), await readText(join(temp, folder, name)))
      try {
        if (locator) process.kill(locator.pid, 'SIGKILL')
      } catch {
        // It has already left.
      }
    }
  }
}
