import type { Env } from '../system/environment.ts'
import { runProcess } from '../system/process.ts'
import { findGit, isolatedGitEnv, NOWHERE } from './git.ts'
import { neutralDir, PROBE_TIMEOUT_MS } from './python/interpreter.ts'

/**
 * The settings in the text of a git configuration file, under git's own names, each with its last value. Undefined when
 * there is no git or it cannot parse them. The text may be a stranger's, so git reads it as data and sees no repository.
 */
export async function parseGitConfig(text: string, env: Env = process.env): Promise<Map<string, string> | undefined> {
  const git = findGit(env)
  if (!git) return undefined
  const result = await runProcess(git, ['config', '--file', '-', '--no-includes', '--null', '--list'], {
    label: 'git',
    cwd: neutralDir(),
    env: isolatedGitEnv(env, NOWHERE),
    timeoutMs: PROBE_TIMEOUT_MS,
    input: text,
  }).catch(() => undefined)
  if (result?.exitCode !== 0) return undefined
  const entries = result.stdout.split('\0').map((entry) => entry.split('\n'))
  return new Map(entries.map(([name = '', ...value]) => [name, value.join('\n')]))
}
