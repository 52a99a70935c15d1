import { join, resolve } from 'node:path'
import { type Env, expandHome, homeDir } from './environment.ts'

/** `DSH_HOME` as DSH reads it: padding goes and `~` is expanded, but quotes stay. */
export function dshHome(env: Env = process.env): string {
  const given = env.DSH_HOME?.trim()
  return given ? resolve(expandHome(given, env)) : join(homeDir(env), '.dsh')
}

/** Where this plugin keeps its own records. */
export function stateFolder(env: Env = process.env): string {
  return join(dshHome(env), 'loopx-plugin')
}
