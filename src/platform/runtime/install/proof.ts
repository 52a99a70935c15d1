// A version number proves little, so a LoopX is tried on what the plugin needs of it before it is used.
import { join } from 'node:path'
import { z } from 'zod'
import { Failure, type Hint } from '../../../wire/failure.ts'
import { parseJson } from '../../system/files.ts'
import { inspectSkills, type RunLoopx, type SkillInspection } from './skills.ts'

/**
 * Has LoopX find its skills, and create a goal in the empty folder `scratch`, which takes Node and SQLite. Throws
 * `loopx_unusable` if it cannot; any other error says nothing about it. Resolves with what it said of `skillsFolder`.
 */
export async function proveLoopx(
  runLoopx: RunLoopx,
  scratch: string,
  skillsFolder: string,
): Promise<SkillInspection | undefined> {
  const state = ['--runtime-root', join(scratch, 'state'), '--format', 'json']
  const goal = runLoopx([
    ...state,
    'bootstrap',
    '--project',
    '.',
    '--goal-id',
    'proof',
    '--objective',
    'Prove the install',
  ])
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
