// What recall tells the panel: fixed codes, counts and plugin names, never recalled text.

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

/** What the recalled section holds, in lines of each kind. */
export interface RecallContents {
  bytes: number
  sessionNotes: number
  projectNotes: number
  matches: number
  truncated: boolean
}

export interface RecallDescription {
  mode: 'conversation' | 'turn' | 'off'
  /**
   * `waiting`: the conversation has had no turn since DSH started. `empty`: there was nothing to recall.
   * `dropped`: its preset drops added sections. `unavailable`: the store did not answer.
   */
  prompt: 'off' | 'subagent' | 'waiting' | 'recalled' | 'empty' | 'dropped' | 'unavailable'
  /** All zero unless `prompt` is `recalled`. */
  contents: RecallContents
  /** Null until the conversation's first turn since DSH started. */
  presetDropsSections: boolean | null
  /**
   * How another plugin's carrier reaches the model: in the system `prompt`, or as a context message because the preset
   * drops added sections (`message_preset`) or this DSH fixes its prompt before the step's messages (`message_host`).
   */
  promotion: 'off' | 'waiting' | 'prompt' | 'message_preset' | 'message_host'
  /** The plugins whose carriers the latest turn had. */
  carriers: string[]
  /** The plugins whose carrier differed from the turn before, which forfeits the provider's cache. */
  changingCarriers: string[]
}

export interface RecallState {
  counters(): RecallCounters
  describe(sessionId: string): RecallDescription
}
