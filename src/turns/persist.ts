import { say, sayFailure } from '../platform/host/row.ts'

const RETRY_MS = 5000

/** A write that work must not wait for. While it fails it is tried again, so the file is right once there is room. */
export class Persistence {
  readonly #what: string
  #retry: NodeJS.Timeout | undefined
  #warned = false

  /** `what` completes "Cannot ...". */
  constructor(what: string) {
    this.#what = what
  }

  attempt(write: () => void): void {
    this.cancel()
    try {
      write()
    } catch (error) {
      this.#retry = setTimeout(() => this.attempt(write), RETRY_MS).unref()
      if (!this.#warned) this.#warn(error)
      this.#warned = true
    }
  }

  cancel(): void {
    clearTimeout(this.#retry)
  }

  #warn(error: unknown): void {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOSPC' || code === 'EDQUOT') sayFailure(`Cannot ${this.#what}`, error)
    else say(`Cannot ${this.#what} (${code}). Work goes on; make DSH_HOME writable to keep it across a restart.`)
  }
}
