// Where everything lives. Nothing here or in what it imports starts a process.

import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { Failure, orUndefined } from '../../wire/failure.ts'
import { type Env, expandHome, homeDir, typedPath } from '../system/environment.ts'
import { decodeText } from '../system/files.ts'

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

const MAX_REGISTRY_BYTES = 8 * 1024 * 1024
const LOCAL_ROOT = join('.loopx', 'runtime')

/** LoopX's two default roots, the one in use first. */
export function usualRoots(env: Env): [string, string] {
  const current = join(homeDir(env), '.loopx')
  const legacy = join(homeDir(env), '.codex', 'loopx')
  const inUse = (root: string): boolean => existsSync(join(root, 'registry.global.json'))
  return inUse(legacy) && !inUse(current) ? [legacy, current] : [current, legacy]
}

/**
 * LoopX's runtime root for the project in `cwd`, by the rule of python/launcher.py.
 * The model can edit the project and we run outside its sandbox, so a root anywhere else throws `state_root_untrusted`.
 */
export function loopxStateRoot(cwd: string, env: Env = process.env): string {
  const project = realPath(resolve(cwd))
  const root = chooseRoot(project, env)
  const allowed = [...usualRoots(env), typedPath(env.LOOPX_RUNTIME_ROOT, env)]
  const target = realPath(root)
  if (target.startsWith(join(project, sep)) || allowed.some((path) => path && realPath(resolve(path)) === target)) {
    return root
  }
  throw untrusted()
}

function untrusted(): Failure {
  return new Failure(
    'state_root_untrusted',
    "The project's .loopx folder sends LoopX's state outside both the project and LoopX's usual folder.",
    'Check common_runtime_root in .loopx/registry.json and any link in .loopx. If you meant it, set LOOPX_RUNTIME_ROOT to that folder and restart DSH.',
  )
}

function chooseRoot(project: string, env: Env): string {
  const local = join(project, LOCAL_ROOT)
  const registry = readRegistry(join(project, '.loopx', 'registry.json'))
  const declared = registry.common_runtime_root
  if (typeof declared === 'string' && declared) {
    const root = resolve(project, expandHome(declared, env))
    // A project that was moved or copied still names its old folder.
    return root.endsWith(sep + LOCAL_ROOT) && isFolder(local) ? local : root
  }
  const [usual] = usualRoots(env)
  return isFolder(local) || (Object.keys(registry).length === 0 && !isWritable(usual)) ? local : usual
}

function readRegistry(path: string): Record<string, unknown> {
  try {
    const stats = statSync(path)
    if (!stats.isFile() || stats.size > MAX_REGISTRY_BYTES) return {}
    // A goal's own text may hold U+FFFD.
    const value: unknown = JSON.parse(decodeText(readFileSync(path), 'the registry', () => ''))
    // LoopX's strict format is [header, payload].
    const payload: unknown = Array.isArray(value) && value.length === 2 ? value[1] : value
    return typeof payload === 'object' && payload && !Array.isArray(payload) ? { ...payload } : {}
  } catch {
    return {}
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory()
}

function isWritable(path: string): boolean {
  return !existsSync(path) && dirname(path) !== path ? isWritable(dirname(path)) : mayAccess(path, constants.W_OK)
}

export function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode)
    return true
  } catch {
    return false
  }
}

/** Resolves links in the part of `path` that exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path)
  const isDanglingLink = orUndefined(() => lstatSync(path).isSymbolicLink())
  if (isDanglingLink) throw untrusted()
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
}
