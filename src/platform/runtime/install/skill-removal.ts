import { z } from 'zod'
import { parseJson } from '../../system/files.ts'
import { createRuntime } from '../index.ts'
import { runtimeDir, skillsDir } from '../paths.ts'
import type { CallContext } from '../python/interpreter.ts'

export interface SkillRemoval {
  removedSkills: string[]
  /** Those that the user edited. */
  keptSkills: string[]
}

const Reply = z.object({ result: z.object({ removed: z.array(z.string()), preserved_modified: z.array(z.string()) }) })

/** Has LoopX remove the skills that it manages. Undefined when it cannot run or gives no such answer. */
export async function removeSkills({ env, signal }: CallContext): Promise<SkillRemoval | undefined> {
  const args = ['--format', 'json', 'workflow-skills', '--uninstall', '--skills-dir', skillsDir(env)]
  const answer = await createRuntime(env)
    .loopx(args, { cwd: runtimeDir(env), signal })
    .catch(() => undefined)
  signal?.throwIfAborted()
  const result = parseJson(Reply, answer?.stdout)?.result
  return result && { removedSkills: result.removed, keptSkills: result.preserved_modified }
}
