import { devNull, homedir } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'

export type Env = NodeJS.ProcessEnv

/** The null device, by a name that git takes. */
export const NOWHERE = process.platform === 'win32' ? 'nul' : devNull

export function homeDir(env: Env): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()
}

export function expandHome(path: string, env: Env): string {
  return /^~($|[/\\])/.test(path) ? join(homeDir(env), path.slice(1)) : path
}

/** A path as people type or paste it: padded, quoted, or starting with `~`. Undefined when blank. */
export function typedPath(value: string | undefined, env: Env): string | undefined {
  const bare = value?.trim().replace(/^(["'])(.*)\1$/s, '$2')
  return bare ? expandHome(bare, env) : undefined
}

/** Windows spells it `Path`, and a copy of its environment is case-sensitive. */
export function pathKey(env: Env): string {
  return 'PATH' in env ? 'PATH' : (Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH')
}

/** PATH without its relative entries, which would run a project's files. */
export function pathFolders(env: Env): string[] {
  const entries = (env[pathKey(env)] ?? '').split(delimiter)
  return [...new Set(entries.map((entry) => entry.replace(/^"(.*)"$/, '$1')).filter((entry) => isAbsolute(entry)))]
}

export function withoutVariables(env: Env, names: RegExp): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)))
}
