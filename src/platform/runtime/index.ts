import { existsSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { delimiter, dirname, join, sep } from 'node:path'
import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import { type Env, pathKey } from '../system/environment.ts'
import { parseJson } from '../system/files.ts'
import { type RunResult, runProcess } from '../system/process.ts'
import { isExecutable } from './candidates.ts'
import { launchLoopx, type RunOptions } from './launcher.ts'
import { launcherPath, loopxStateRoot, runtimeDir, usualRoots } from './paths.ts'
import { type CallContext, findPython, neutralDir, scriptArgs, scriptEnv } from './python.ts'
import { readReceipt } from './receipt.ts'
import { createSlots } from './slots.ts'

type PythonOptions = Pick<RunOptions, 'signal' | 'timeoutMs'> & { input?: string }

/**
 * The one way to LoopX. It follows the receipt on disk, so a repair made by any row or process shows at the next call.
 * Rejects with a Failure: `runtime_missing`, `timed_out`, `spawn_failed`, `output_too_large` or
 * `state_root_untrusted`; or with the signal's reason.
 */
export interface Runtime {
  loopx(args: readonly string[], options: RunOptions): Promise<RunResult>
  /**
   * Runs a file of the package's python/ folder, in isolated mode: the script's own folder is not on `sys.path`.
   * Needs an interpreter but no LoopX; rejects with `python_missing` when there is none.
   */
  python(script: string, args: readonly string[], options?: PythonOptions): Promise<RunResult>
  /** From the receipt alone. */
  versions(): Promise<{ python?: string; loopx?: string }>
}

/** What the person asked of an install. */
export interface InstallRequest extends CallContext {
  wheelhouse?: string | undefined
  indexUrl?: string | undefined
  /** The only LoopX version to accept. */
  loopxVersion?: string | undefined
  /** Fetch the newest accepted LoopX, or the pinned one, into a new generation even if the current one is healthy. */
  upgrade?: boolean | undefined
  /** Hears each step as it begins. */
  onProgress?: ((step: string) => void) | undefined
}

const PYTHON_TIMEOUT_MS = 60_000

// One queue for every row: a LoopX call keeps a core busy, and many conversations may ask at once.
const inSlot = createSlots(Math.min(4, Math.max(2, availableParallelism())))

/** The calls to LoopX that wait or run, with the folder of each. */
const callsUnderWay = new Map<Promise<unknown>, string>()

function inSlotFor(options: RunOptions, job: () => Promise<RunResult>): Promise<RunResult> {
  const call = inSlot(job, options)
  callsUnderWay.set(call, options.cwd)
  return call.finally(() => callsUnderWay.delete(call))
}

/** Resolves when the calls that have been made so far in `folder`, or below it, have ended. */
export async function loopxCallsEnded(folder: string): Promise<void> {
  const calls = [...callsUnderWay].filter(([, cwd]) => join(cwd, sep).startsWith(join(folder, sep)))
  await Promise.allSettled(calls.map(([call]) => call))
}

export function createRuntime(env: Env = process.env): Runtime {
  let discovered: string | undefined

  async function interpreter(signal: AbortSignal | undefined): Promise<string> {
    const known = [readReceipt(runtimeDir(env))?.python.path, discovered]
    discovered = known.find((path) => path && isExecutable(path)) ?? (await findPython({ env, signal })).path
    return discovered
  }

  return {
    loopx: (args, options) =>
      inSlotFor(options, async () => {
        const root = runtimeDir(env)
        const receipt = readReceipt(root)
        if (!receipt) throw runtimeMissing('LoopX is not installed yet.')
        const { loopx, python } = receipt
        const code = loopx.kind === 'external' ? loopx.path : join(root, 'gen', loopx.generation)
        if (![python.path, code, join(root, 'launcher.py')].every(existsSync)) {
          throw runtimeMissing('LoopX or its Python is gone.')
        }
        return launchLoopx({ root, python: python.path, env }, withStateRoot(args, options.cwd, env), options)
      }),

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

const Answer = z.object({ text: z.string() })

/** `text` without its secrets, or undefined if that could not be done: never the text as it was. */
export async function redact(runtime: Runtime, text: string, signal?: AbortSignal): Promise<string | undefined> {
  return (await redactAll(runtime, [text], signal))?.[0]
}

/** The same for every string in `value` but for the fields that are named, so that a new field is safe by default. */
export async function redactTextsIn<T extends object>(
  runtime: Runtime,
  value: T,
  ownFields: readonly string[],
  signal?: AbortSignal,
): Promise<T | undefined> {
  const withTexts = (change: (text: string) => string | undefined): string =>
    JSON.stringify(value, (field, part) =>
      typeof part === 'string' && !ownFields.includes(field) ? change(part) : part,
    )
  const texts: string[] = []
  withTexts((text) => String(texts.push(text)))
  const safe = (await redactAll(runtime, texts, signal))?.values()
  return safe && JSON.parse(withTexts(() => safe.next().value))
}

export type Redact = (texts: readonly string[]) => Promise<string[] | undefined>

/** The same for many texts, in one process. */
export async function redactAll(
  runtime: Pick<Runtime, 'python'>,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<string[] | undefined> {
  if (texts.length === 0) return []
  const input = texts.map((text, id) => `${JSON.stringify({ id, text })}\n`).join('')
  const result = await runtime.python('redact.py', ['--jsonl'], { input, signal }).catch(() => signal?.throwIfAborted())
  const answers = (result?.stdout ?? '').split('\n').flatMap((line) => parseJson(Answer, line)?.text ?? [])
  return answers.length === texts.length ? answers : undefined
}
