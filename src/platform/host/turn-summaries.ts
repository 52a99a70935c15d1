// From 0.2, DSH sums up each turn's changes by running git in the conversation's folder. It does so outside the sandbox, and
// git then runs the monitor and the filters that the repository names.
import { parse } from 'node:path'
import { NOWHERE } from '../system/environment.ts'
import { withServices } from './row.ts'
import type { Context } from './types.ts'

interface Spawn {
  argv: readonly string[]
  cwd?: string
  env?: object
}

/** DSH's git finds no repository in such a folder, and its summary then has the file tools' edits alone. */
export function hideRepositoriesFromDsh(ctx: Context, isHidden: (folder: string) => boolean): void {
  function blinded(request: Spawn): Spawn {
    const { argv, cwd, env } = request
    const isBlinded = parse(argv[0] ?? '').name === 'git' && cwd !== undefined && isHidden(cwd)
    return isBlinded ? { ...request, env: { ...env, GIT_DIR: NOWHERE } } : request
  }
  withServices(ctx, ['subprocess', 'workspaceChanges'], (scope) => {
    // No event comes before a process starts.
    const processes = scope.get('subprocess') as { spawn(request: Spawn, ...others: unknown[]): unknown }
    const { spawn } = processes
    scope.effect(() => {
      processes.spawn = function (request, ...others) {
        return spawn.call(this, blinded(request), ...others)
      }
      return () => {
        processes.spawn = spawn
      }
    })
  })
}
