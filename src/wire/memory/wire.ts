// What the Memory tab and the host say to each other. Every text here has passed the redactor.
import { z } from 'zod'

export const Scope = z.enum(['global', 'project', 'session'])
export type Scope = z.infer<typeof Scope>

export const Note = z.object({
  id: z.string(),
  scope: Scope,
  text: z.string(),
  date: z.string().nullable(),
  section: z.string().nullable(),
  by: z.enum(['person', 'model']),
})
export type Note = z.infer<typeof Note>

export const NotesHere = z.object({ global: z.array(Note), project: z.array(Note), session: z.array(Note) })

export const Hit = z.object({
  id: z.string(),
  session: z.string().nullable(),
  ts: z.number().nullable(),
  text: z.string(),
  score: z.number(),
  kind: z.enum(['message', 'note']),
  scope: Scope.nullable(),
  date: z.string().nullable(),
})
export type Hit = z.infer<typeof Hit>

/** A hit as the tab lists it. */
export const PlacedHit = Hit.extend({
  /** The words of `text` that the query matched. */
  marks: z.array(z.string()),
  /** It does not match, but was said just before or after a message that does. */
  nearby: z.boolean(),
  /** The name of its project's folder. */
  project: z.string().nullable(),
  /** How its conversation opened. */
  opening: z.string().nullable(),
  /** It is a note that applies in the conversation which searched. */
  appliesHere: z.boolean(),
  /** The whole note, of which `text` may be a part. */
  note: Note.nullable(),
})
export type PlacedHit = z.infer<typeof PlacedHit>

/** `rest` is `more` when a higher limit would give more hits, and `capped` when there may be more but none would. */
export const Found = z.object({ hits: z.array(PlacedHit), rest: z.enum(['none', 'more', 'capped']) })
export type Found = z.infer<typeof Found>

/** Loose: `status.json` passes on every field that the store reports. */
export const StoreStatus = z.looseObject({
  evidenceMessages: z.int().nullable(),
  archived: z.int(),
  conversations: z.int().nullable(),
  warnings: z.array(z.object({ code: z.string(), message: z.string() })),
})

export interface BackfillState {
  running: boolean
  finishedAt: number | null
  /** Logs read, messages recovered and conversations dropped since the row started. */
  read: number
  stored: number
  deleted: number
  /** Logs that the latest pass could not read. */
  unreadable: number
}

/** What the recalled section holds, in lines of each kind. */
export interface RecallContents {
  bytes: number
  sessionNotes: number
  projectNotes: number
  matches: number
  truncated: boolean
}

export interface RecallStatus {
  mode: 'auto' | 'conversation' | 'turn' | 'off'
  /**
   * `waiting`: the conversation has had no turn since DSH started. `empty`: there was nothing to recall.
   * `dropped`: its preset drops added sections. `unavailable`: the store did not answer.
   */
  prompt: 'off' | 'subagent' | 'waiting' | 'recalled' | 'empty' | 'dropped' | 'unavailable'
  /** All zero unless `prompt` is `recalled`. */
  contents: RecallContents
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

/**
 * Whether the model has a project's or a conversation's note. `coming`: it fits, and is in the prompt once that is next
 * chosen. `comingCut`: so is its start. `leftOut`: it does not fit, and is searched. `matched`: a search found it.
 */
export type Standing = 'sent' | 'cut' | 'matched' | 'coming' | 'comingCut' | 'leftOut' | 'unsent'

export interface RecallView extends RecallStatus {
  /** The recalled section, byte for byte. */
  text: string
  /** By note id. */
  standings: Record<string, Standing>
  /** How many notes or messages that were forgotten or corrected are still in `text`, and in DSH's own history. */
  withdrawn: { inPrompt: number; inHistory: number }
}

export const Captured = z.object({ id: z.string().nullable(), when: z.string(), session: z.string(), text: z.string() })
export type Captured = z.infer<typeof Captured>

export type CapabilityState = 'ok' | 'pending' | 'late' | 'unavailable' | 'disabled' | 'tripped'

export interface CountedError {
  at: number
  /** The capability that failed. */
  where: string
  code: string
  /** The cause, the cure and the code. */
  message: string
}

export interface Overview {
  versions: Record<string, string | undefined>
  capture: boolean
  /** Messages that live capture could not store since the row started. */
  dropped: number
  backfill: BackfillState
  capabilities: { name: string; state: CapabilityState; detail: string }[]
  /** Since the row started. A capability that works again no longer shows its error. */
  errors: { count: number; latest: CountedError | null }
  /** Null without a conversation. */
  recall: RecallView | null
  /** Null when the store gave no answer; `capabilities` says why. */
  store: {
    conversations: number
    notes: z.infer<typeof NotesHere>
    /** Newest first: this conversation's, or everyone's without a conversation. */
    messages: Captured[]
    warnings: { code: string; message: string }[]
  } | null
}

export type Forgettable = { note: string } | { message: string }

export const SavedNote = z.object({
  note: Note,
  duplicate: z.boolean(),
  redacted: z.int(),
  warnings: z.array(z.string()),
  /** After a change: the messages with a moved note's words that can be recalled where it no longer applies. */
  twinsLeft: z.int().optional(),
})
export type SavedNote = z.infer<typeof SavedNote>

/** What the tab posts to `TAB_PATH/<name>`, and what it gets. A refusal is `{error}` under an HTTP error status. */
export interface TabCalls {
  overview: [{ sessionId: string }, Overview]
  search: [{ sessionId: string; query: string; allProjects: boolean; limit?: number }, Found]
  add: [{ sessionId: string; text: string; scope: Scope }, SavedNote]
  change: [{ sessionId: string; note: string; text?: string | undefined; scope?: Scope | undefined }, SavedNote]
  /** `from` is the conversation that holds the message. */
  promote: [{ sessionId: string; message: string; from: string }, SavedNote]
  compact: [{ sessionId: string }, object]
  forget: [{ sessionId: string; what: Forgettable }, object]
  backfill: [{ sessionId: string }, object]
}
