// Where `loopx-goal` finds itself: which conversation runs it, in which project, with which LoopX.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { allowsShortWay, SHORT_WAY_FROM } from '../../platform/loopx/differences.ts'
import { REGISTRY } from '../../platform/loopx/registry.ts'
import type { Project } from '../../platform/loopx/types.ts'
import { launchFromShell } from '../../platform/runtime/launcher.ts'
import { readReceipt } from '../../platform/runtime/receipt.ts'
import { type Env, homeDir } from '../../platform/system/environment.ts'
import { Refusal } from './change.ts'

export interface Shell {
  runtimeFolder: string
  cwd: string
  env: Env
  platform: NodeJS.Platform
}

export async function openProject({ runtimeFolder: root, cwd: here, env, platform }: Shell): Promise<Project> {
  const receipt = readReceipt(root)
  if (!receipt) throw new Refusal('LoopX is not installed. Ask the person to type /loopx-init.')
  const { python, loopx } = receipt
  if (!allowsShortWay(loopx.version)) {
    throw new Refusal(`it needs LoopX ${SHORT_WAY_FROM}, and this is ${loopx.version}. Follow the loopx skill instead.`)
  }
  const cwd = env.DSH_LOOPX_PROJECT ?? nearestProject(here, env) ?? here
  // LoopX refuses to record work in a repository with no plain `origin`, but not in a folder that is none.
  const withoutGit = { ...env, GIT_DIR: join(cwd, '.loopx', 'no-repository') }
  const install = { root, python: python.path, env: withoutGit, withoutPipes: platform === 'win32' }
  return {
    cwd,
    runtime: {
      loopx: (args, options) => launchFromShell(install, args, options),
      versions: async () => ({ python: python.version, loopx: loopx.version }),
    },
  }
}

/** LoopX's own folder in the home has the same name as a project's. */
function nearestProject(folder: string, env: Env): string | undefined {
  if (folder !== homeDir(env) && existsSync(join(folder, REGISTRY))) return folder
  return dirname(folder) === folder ? undefined : nearestProject(dirname(folder), env)
}

export function threadOf({ DSH_SESSION_ID }: Env): string {
  if (DSH_SESSION_ID) return DSH_SESSION_ID
  throw new Refusal('this shell belongs to no DSH conversation. In a terminal, name the goal with --goal ID.')
}
