import { accessSync, constants, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Env, withoutVariables } from '../system/environment.ts'
import { replaceFile } from '../system/files.ts'
import { runProcess } from '../system/process.ts'
import type { Machine } from './candidates.ts'
import { COMPANION, launcherScripts, PYTHON_FLAGS, type Tools } from './launcher-scripts.ts'
import { pythonFile } from './paths.ts'
import { pythonEnv } from './python/interpreter.ts'
import type { RunOptions, RunResult } from './types.ts'

const DEFAULT_TIMEOUT_MS = 60_000

/** A copy, not a pointer into the package: every profile has a package of its own, and they share one runtime. */
function companionCode(): Buffer {
  if (!import.meta.filename.endsWith('.ts')) return readFileSync(join(import.meta.dirname, COMPANION))
  // Run from source, there is no bundle.
  const source = pathToFileURL(join(import.meta.dirname, '..', '..', 'programs', 'companion', 'index.ts'))
  return Buffer.from(`import ${JSON.stringify(source)}\n`)
}

/** The launcher's files that are missing or differ from what this version of the plugin writes. */
function staleFiles(root: string, tools: Tools, machine: Machine): [string, Buffer][] {
  const wanted: [string, Buffer][] = [
    [join(root, 'launcher.py'), readFileSync(pythonFile('launcher.py'))],
    [join(root, COMPANION), companionCode()],
  ]
  for (const [name, text] of Object.entries(launcherScripts(root, tools, machine))) {
    wanted.push([join(root, 'bin', name), Buffer.from(text)])
  }
  return wanted.filter(([path, data]) => !holds(path, data) || !isExecutable(path))
}

function holds(path: string, data: Buffer): boolean {
  try {
    return readFileSync(path).equals(data)
  } catch {
    return false
  }
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export function launcherInPlace(root: string, tools: Tools, machine: Machine = process): boolean {
  return staleFiles(root, tools, machine).length === 0
}

export async function writeLauncher(root: string, tools: Tools, machine: Machine = process): Promise<void> {
  for (const [path, data] of staleFiles(root, tools, machine)) await replaceFile(path, data, 0o755)
}

/** LoopX's helper outlives the call and keeps its environment, so it gets no more secrets than the model's shell. */
export const loopxEnv = (env: Env): Env =>
  withoutVariables(pythonEnv(env), /KEY|PASSWORD|SECRET|TOKEN|^LOOPX_REGISTRY$/i)

interface Install {
  root: string
  python: string
  env: Env
  /** As for `runProcess`. */
  withoutPipes?: boolean
}

/** Runs the LoopX that the receipt in `root` names, with `args` as they are. */
export function launchLoopx(install: Install, args: readonly string[], options: RunOptions): Promise<RunResult> {
  return launchFromShell(install, args, { ...options, env: { ...options.env, DSH_LOOPX_ROUTED: '1' } })
}

/** The same as typing `loopx`: the launcher chooses the state root that this shell's sandbox allows. */
export function launchFromShell(
  { root, python, env, withoutPipes }: Install,
  args: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  return runProcess(python, [...PYTHON_FLAGS, join(root, 'launcher.py'), ...args], {
    label: 'LoopX',
    cwd: options.cwd,
    env: { ...loopxEnv(env), ...options.env },
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    signal: options.signal,
    withoutPipes,
  })
}
