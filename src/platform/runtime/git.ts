import { devNull } from 'node:os'
import { type Env, pathFolders, withoutVariables } from '../system/environment.ts'
import { executablesIn, isAppleStub } from './candidates.ts'

export const NOWHERE = process.platform === 'win32' ? 'nul' : devNull

export function findGit(env: Env): string | undefined {
  return executablesIn(pathFolders(env), 'git').find((path) => !isAppleStub(path, process.platform))
}

/** Git then reads no configuration but that of `gitDir`, so it runs no program that a project or its user has named. */
export function isolatedGitEnv(env: Env, gitDir: string): Env {
  const isolation = { GIT_CONFIG_GLOBAL: NOWHERE, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' }
  return { ...withoutVariables(env, /^GIT_/i), ...isolation, GIT_DIR: gitDir }
}
