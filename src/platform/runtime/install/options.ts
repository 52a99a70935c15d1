import type { CallContext } from '../python/interpreter.ts'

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

export interface InstallOptions extends InstallRequest {
  /** Hears of a choice that the user may not expect. */
  note(text: string): void
}
