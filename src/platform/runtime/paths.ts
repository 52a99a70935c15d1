// Where everything lives. Nothing here or in what it imports starts a process.
import { join, resolve } from 'node:path'
import { type Env, homeDir, typedPath } from '../system/environment.ts'

export function agentsHome(env: Env = process.env): string {
  return resolve(typedPath(env.DSH_AGENTS_HOME, env) ?? join(homeDir(env), '.agents'))
}

/** What is wrong with `DSH_AGENTS_HOME`, if DSH would look for the skills somewhere other than `agentsHome`. */
export function agentsHomeFault(env: Env): string | undefined {
  if (env.DSH_AGENTS_HOME === undefined || resolve(env.DSH_AGENTS_HOME) === agentsHome(env)) return undefined
  return 'DSH_AGENTS_HOME is blank or holds quotes, padding or ~, which DSH takes literally.'
}

export function runtimeDir(env: Env = process.env): string {
  return join(agentsHome(env), 'runtime', 'dsh-loopx-plugin')
}

export function installLockPath(env: Env): string {
  return join(runtimeDir(env), 'lock')
}

export function skillsDir(env: Env = process.env): string {
  return join(agentsHome(env), 'skills')
}

export function launcherPath(env: Env = process.env, platform: NodeJS.Platform = process.platform): string {
  return join(runtimeDir(env), 'bin', platform === 'win32' ? 'loopx.cmd' : 'loopx')
}

/** A file of the package, from the bundle in lib/ and from this source file alike. */
export function packageFile(folder: string, name: string): string {
  const up = import.meta.filename.endsWith('.ts') ? '../../..' : '..'
  return join(import.meta.dirname, up, folder, name)
}

export const pythonFile = (name: string): string => packageFile('python', name)
