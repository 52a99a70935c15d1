import { existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { loopxStateRoot, usualRoots } from '../platform/runtime/state-root.ts'
import { type Env, expandHome } from '../platform/system/environment.ts'
import { sha256 } from '../platform/system/hash.ts'
import { LEDGER_FOLDER, type ObserverConfig } from '../wire/observer/config.ts'

/** Why we will not write there, with the cure. Safe to print. */
export class Refusal extends Error {}

export const linkRefusal = (): Refusal =>
  new Refusal('The ledger, or a folder above it, is a link or a special file. Remove it.')

const isWithin = (folder: string, path: string): boolean => join(path, sep).startsWith(join(folder, sep))

/** Resolves links in the part of `path` that exists. */
function real(path: string): string {
  if (existsSync(path)) return realpathSync.native(path)
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path))
}

/**
 * The ledger's real path, with its folders made. Undefined while LoopX has no state root in use: making one could
 * change which root the launcher picks, or leave LoopX with state in both of its default roots, which it refuses.
 */
export function prepareLedger(config: ObserverConfig, cwd: string | undefined, env: Env): string | undefined {
  const folder = config.ledgerDir
    ? chosenFolder(resolve(expandHome(config.ledgerDir, env)), cwd)
    : usualFolder(cwd, env)
  if (!folder) return undefined
  if (usualRoots(env).some((root) => !existsSync(join(root, 'registry.global.json')) && isWithin(real(root), folder))) {
    return undefined
  }
  const byGoal = join(folder, 'by-goal')
  makeUnlinked(byGoal)
  if (lstatSync(join(folder, `${config.goalId.replaceAll(':', '_')}.ndjson`), { throwIfNoEntry: false })) {
    throw new Refusal(
      `The goal has a ledger under LoopX's older name, and LoopX refuses to read two. Move it out of ${LEDGER_FOLDER}.`,
    )
  }
  return join(byGoal, `${sha256(config.goalId)}.ndjson`)
}

function usualFolder(cwd: string | undefined, env: Env): string | undefined {
  if (!cwd) return undefined
  const root = loopxStateRoot(cwd, env)
  return existsSync(root) ? join(realpathSync.native(root), LEDGER_FOLDER) : undefined
}

/** The user's own links lead where they like, up to the project's door. */
function chosenFolder(path: string, cwd: string | undefined): string | undefined {
  if (!cwd) return real(path)
  const project = real(resolve(cwd))
  const above = (at: string): string[] => (dirname(at) === at ? [at] : [...above(dirname(at)), at])
  const door = above(path).find((at) => isWithin(project, real(at)))
  if (!door) return real(path)
  const folder = join(real(door), relative(door, path))
  const localRoot = join(project, '.loopx', 'runtime')
  return isWithin(localRoot, folder) && !existsSync(localRoot) ? undefined : folder
}

/** Makes a folder and its parents, unless a link is on the way. */
function makeUnlinked(folder: string): void {
  const stats = lstatSync(folder, { throwIfNoEntry: false })
  if (stats) {
    if (!stats.isDirectory() || realpathSync.native(folder) !== folder) throw linkRefusal()
    return
  }
  if (dirname(folder) !== folder) makeUnlinked(dirname(folder))
  mkdirSync(folder, { mode: 0o700 })
}
