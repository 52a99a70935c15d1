import { type Env, NOWHERE, pathFolders, withoutVariables } from '../system/environment.ts'
import { runProcess } from '../system/process.ts'
import { executablesIn, isAppleStub } from './candidates.ts'
import { neutralDir, PROBE_TIMEOUT_MS } from './python.ts'

export function findGit(env: Env): string | undefined {
  return executablesIn(pathFolders(env), 'git').find((path) => !isAppleStub(path, process.platform))
}

/** Git then reads no configuration but that of `gitDir`, so it runs no program that a project or its user has named. */
export function isolatedGitEnv(env: Env, gitDir: string): Env {
  const isolation = { GIT_CONFIG_GLOBAL: NOWHERE, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' }
  return { ...withoutVariables(env, /^GIT_/i), ...isolation, GIT_DIR: gitDir }
}

/** Settings that outrank every file's, for the environment of git or of a program that runs it. */
export function overridingGit(settings: Record<string, string>): Env {
  const entries = Object.entries({ 'core.hooksPath': NOWHERE, 'core.fsmonitor': 'false', ...settings })
  const numbered = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return { ...Object.fromEntries(numbered), GIT_CONFIG_COUNT: String(entries.length), GIT_ALLOW_PROTOCOL: 'file' }
}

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
