// What recall tells the panel.
import type { RecallStatus } from '../../wire/memory/wire.ts'
import type { Recalled } from './choice.ts'

/** Totals since the row started, under the names of the status route's `extras.sessionMemory`. */
export interface RecallCounters {
  /** Turns whose system prompt carried recalled text. */
  injected: number
  /** Turns whose system prompt carried none. */
  skipped: number
  /** Injected turns in which a budget cut something. */
  truncated: number
  lastBytes: number
  lastSession: string | null
  /** The folder of the conversations' notes. */
  dir: string
  maxBytes: number
  /** Live conversations whose recalled text is held in memory. */
  cached: number
}

export interface RecallDescription extends RecallStatus {
  /** What the latest step had in its prompt. */
  section: Recalled | null
  /** Null until the conversation's first turn since DSH started. */
  presetDropsSections: boolean | null
}

export interface RecallState {
  /** For when a setting has changed. */
  followPromptIfNeeded(): void
  counters(): RecallCounters
  describe(sessionId: string): RecallDescription
}
