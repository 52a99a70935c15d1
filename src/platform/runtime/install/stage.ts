// A version number proves little, so a LoopX is tried on what the plugin needs of it before it is used.
// That happens in a stage: a private folder laid out like the runtime folder, so that the real launcher runs there.

import { mkdir, mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { Failure, type Hint, orUndefined } from '../../../wire/failure.ts'
import { discardLeftover, namesIn, parseJson, readText } from '../../system/files.ts'
import { launchLoopx, writeLauncher } from '../launcher.ts'
import { skillsDir } from '../paths.ts'
import type { CallContext } from '../python.ts'
import { type Receipt, writeReceipt } from '../receipt.ts'
import { inspectSkills, type RunLoopx, type SkillInspection } from './skills.ts'

const PROOF_TIMEOUT_MS = 120_000
const TRIAL_GOAL = ['bootstrap', '--project', '.', '--goal-id', 'proof', '--objective', 'Prove the install']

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
      // It may have left already.
      if (locator) orUndefined(() => process.kill(locator.pid, 'SIGKILL'))
    }
  }
}

/**
 * Has LoopX find its skills, and create a goal in the empty folder `scratch`, which takes Node and SQLite. Throws
 * `loopx_unusable` if it cannot; any other error says nothing about it. Resolves with what it said of `skillsFolder`.
 */
async function proveLoopx(
  runLoopx: RunLoopx,
  scratch: string,
  skillsFolder: string,
): Promise<SkillInspection | undefined> {
  const state = ['--runtime-root', join(scratch, 'state'), '--format', 'json']
  const goal = runLoopx([...state, ...TRIAL_GOAL])
  const skills = inspectSkills(runLoopx, skillsFolder)
  // Both must have ended before the stage goes.
  await Promise.allSettled([goal, skills])
  const created = parseJson(z.object({ ok: z.literal(true) }), (await goal).stdout)
  // An empty folder tells a fault of LoopX's from one of the user's skills folder.
  const offered = (await skills) ?? (await inspectSkills(runLoopx, join(scratch, 'skills')))
  if (!offered) throw unusable('find its skills')
  if (!created) throw unusable('create a trial goal')
  return skills
}

function unusable(task: string): Failure {
  const hint: Hint = ({ retry }) =>
    `Check that the disk has room and that Node.js may listen on loopback, or use another LoopX release; then run ${retry}.`
  return new Failure('loopx_unusable', `LoopX could not ${task}.`, hint)
}
