export interface RunOptions {
  /** The project folder. LoopX reads `.loopx/` there; no code is ever imported from it. */
  cwd: string
  signal?: AbortSignal | undefined
  timeoutMs?: number
  /** Added to the child's environment. */
  env?: Record<string, string>
}

/** A child that ran to its own end, whatever its exit code. */
export interface RunResult {
  exitCode: number
  stdout: string
  stderr: string
}

/**
 * The one way to LoopX. It follows the receipt on disk, so a repair made by any row or process shows at the next call.
 * Rejects with a Failure: `runtime_missing`, `timed_out`, `spawn_failed` or `output_too_large`; or with the signal's reason.
 */
export interface Runtime {
  loopx(args: readonly string[], options: RunOptions): Promise<RunResult>
}
