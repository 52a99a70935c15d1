import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { z } from 'zod'
import type { Env } from '../../system/environment.ts'
import { parseJson } from '../../system/files.ts'
import { withLock } from '../../system/lock.ts'
import { listFiles } from '../health.ts'
import { createRuntime } from '../index.ts'
import { installLockPath, runtimeDir, skillsDir } from '../paths.ts'
import type { CallContext } from '../python.ts'
import { type FileList, type Receipt, readReceipt } from '../receipt.ts'
import { ensureWritable, explainStorage } from './failures.ts'

export interface SkillRemoval {
  removedSkills: string[]
  /** Those that the user edited. */
  keptSkills: string[]
}

const Reply = z.object({ result: z.object({ removed: z.array(z.string()), preserved_modified: z.array(z.string()) }) })

/** Has LoopX remove the skills that it manages. Undefined when it cannot run or gives no such answer. */
async function removeSkills({ env, signal }: CallContext): Promise<SkillRemoval | undefined> {
  const args = ['--format', 'json', 'workflow-skills', '--uninstall', '--skills-dir', skillsDir(env)]
  const answer = await createRuntime(env)
    .loopx(args, { cwd: runtimeDir(env), signal })
    .catch(() => undefined)
  signal?.throwIfAborted()
  const result = parseJson(Reply, answer?.stdout)?.result
  return result && { removedSkills: result.removed, keptSkills: result.preserved_modified }
}

/**
 * Removes the runtime folder and LoopX's skills. Goals and memory live elsewhere.
 * LoopX removes its own skills; what a broken LoopX leaves is removed by the receipt's list.
 */
export async function uninstallRuntime(context: CallContext): Promise<SkillRemoval & { runtime: boolean }> {
  const root = runtimeDir(context.env)
  if (!existsSync(root)) return { runtime: false, removedSkills: [], keptSkills: [] }
  const receipt = readReceipt(root)

  async function retireInstall(): Promise<SkillRemoval> {
    const byLoopx = await removeSkills(context)
    const byList = await removeUnedited(skillsDir(context.env), receipt?.skills ?? {})
    // First, so that an uninstall that is cut short never passes for an install.
    await rm(join(root, 'current.json'), { force: true })
    const removedSkills = [...(byLoopx?.removedSkills ?? []), ...byList.removedSkills].sort()
    const kept = new Set([...(byLoopx?.keptSkills ?? []), ...byList.keptSkills])
    return { removedSkills, keptSkills: [...kept].filter((id) => !removedSkills.includes(id)).sort() }
  }

  try {
    await ensureWritable(root)
    const skills = await withLock(installLockPath(context.env), context.signal, retireInstall)
    // After the lock is released: Windows cannot delete a file that is held open.
    await rm(root, { recursive: true, force: true, maxRetries: 5 })
    return { runtime: true, ...skills }
  } catch (error) {
    throw explainStorage(error)
  }
}

/** After a change of version, removes the skills that only the former LoopX had: no other would ever remove them. */
export async function removeFormerSkills(env: Env, former: Receipt | undefined, present: Receipt): Promise<void> {
  if (!present.skills || !former?.skills) return
  const wanted = new Set(Object.keys(present.skills).map(skillOf))
  const dropped = Object.entries(former.skills).filter(([name]) => !wanted.has(skillOf(name)))
  await removeUnedited(skillsDir(env), Object.fromEntries(dropped))
}

const skillOf = (file: string): string => file.split(sep)[0] ?? ''

/** Removes each listed skill that holds nothing but files as we installed them. */
async function removeUnedited(folder: string, installed: FileList): Promise<SkillRemoval> {
  const result: SkillRemoval = { removedSkills: [], keptSkills: [] }
  for (const id of new Set(Object.keys(installed).map(skillOf))) {
    if (!/^\w[\w.-]*$/.test(id) || !existsSync(join(folder, id))) continue
    const files = Object.entries(await listFiles(folder, [id]))
    // We install no links, and the list of files leaves them out.
    const entries = await readdir(join(folder, id), { recursive: true, withFileTypes: true })
    const linked = entries.some((entry) => entry.isSymbolicLink())
    const unedited = !linked && files.every(([name, [, hash]]) => installed[name]?.[1] === hash)
    if (unedited) await rm(join(folder, id), { recursive: true, maxRetries: 5 })
    result[unedited ? 'removedSkills' : 'keptSkills'].push(id)
  }
  return result
}
