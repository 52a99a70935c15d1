import type { Failure } from '../../wire/failure.ts'
import type { RunResult } from '../system/process.ts'
import type { CallContext } from './python/interpreter.ts'

export type { RunResult }

export interface RunOptions {
  /** The project folder. LoopX reads `.loopx/` there; no code is ever imported from it. */
  cwd: string
  signal?: AbortSignal | undefined
  /** Goes ahead of the calls that wait for a free core. */
  urgent?: boolean | undefined
  timeoutMs?: number
  /** Added to the child's environment. */
  env?: Record<string, string>
}

export type PythonOptions = Pick<RunOptions, 'signal' | 'timeoutMs'> & { input?: string }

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

export type BootstrapState = { phase: 'installing' | 'ready' } | { phase: 'failed'; failure: Failure }

/** The `loopxBootstrap` service: how the latest install or repair in this process went. */
export interface Bootstrap {
  state(): BootstrapState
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
