import { existsSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { type Env, pathKey } from '../system/environment.ts'
import { runProcess } from '../system/process.ts'
import { isExecutable, launchLoopx } from './launcher.ts'
import { launcherPath, runtimeDir } from './paths.ts'
import { findPython, neutralDir, scriptArgs, scriptEnv } from './python/interpreter.ts'
import { readReceipt } from './receipt.ts'
import { createSlots } from './slots.ts'
import { loopxStateRoot, usualRoots } from './state-root.ts'
import type { Runtime } from './types.ts'

const PYTHON_TIMEOUT_MS = 60_000

// One queue for every row: a LoopX call keeps a core busy, and many conversations may ask at once.
const inSlot = createSlots(Math.min(4, Math.max(2, availableParallelism())))

export function createRuntime(env: Env = process.env): Runtime {
  let discovered: string | undefined

  async function interpreter(signal: AbortSignal | undefined): Promise<string> {
    const known = [readReceipt(runtimeDir(env))?.python.path, discovered]
    discovered = known.find((path) => path && isExecutable(path)) ?? (await findPython({ env, signal })).path
    return discovered
  }

  return {
    loopx: (args, options) =>
      inSlot(async () => {
        const root = runtimeDir(env)
        const receipt = readReceipt(root)
        if (!receipt) throw runtimeMissing('LoopX is not installed yet.')
        const { loopx, python } = receipt
        const code = loopx.kind === 'external' ? loopx.path : join(root, 'gen', loopx.generation)
        if (![python.path, code, join(root, 'launcher.py')].every(existsSync)) {
          throw runtimeMissing('LoopX or its Python is gone.')
        }
        return launchLoopx({ root, python: python.path, env }, withStateRoot(args, options.cwd, env), options)
      }, options),

    async python(script, args, { signal, input, timeoutMs = PYTHON_TIMEOUT_MS } = {}) {
      const options = { label: 'Python', cwd: neutralDir(), env: scriptEnv(env), signal, input, timeoutMs }
      return runProcess(await interpreter(signal), scriptArgs(script, args), options)
    },

    async versions() {
      const receipt = readReceipt(runtimeDir(env))
      return receipt ? { python: receipt.python.version, loopx: receipt.loopx.version } : {}
    },
  }
}

function runtimeMissing(message: string): Failure {
  return new Failure('runtime_missing', message, ({ retry }) => `Run ${retry}.`)
}

function withStateRoot(args: readonly string[], cwd: string, env: Env): readonly string[] {
  if (args[0] === '--version' || args.includes('--runtime-root')) return args
  const root = loopxStateRoot(cwd, env)
  return root === usualRoots(env)[0] ? args : ['--runtime-root', root, ...args]
}

/** Puts the launcher first on PATH. DSH copies the environment at each spawn, so the model's next command sees it. */
export function exposeLauncher(env: Env = process.env): void {
  const bin = dirname(launcherPath(env))
  const key = pathKey(env)
  const others = env[key] ? env[key].split(delimiter).filter((folder) => folder !== bin) : []
  env[key] = [bin, ...others].join(delimiter)
}
