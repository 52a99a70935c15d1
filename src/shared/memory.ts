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

export interface RecallView {
  mode: 'conversation' | 'turn' | 'off'
  prompt: 'off' | 'subagent' | 'waiting' | 'recalled' | 'empty' | 'dropped' | 'unavailable'
  contents: { bytes: number; sessionNotes: number; projectNotes: number; matches: number; truncated: boolean }
  promotion: 'off' | 'waiting' | 'prompt' | 'message_preset' | 'message_host'
  carriers: string[]
  changingCarriers: string[]
}

export const Captured = z.object({ id: z.string().nullable(), when: z.string(), session: z.string(), text: z.string() })
export type Captured = z.infer<typeof Captured>

export interface Overview {
  versions: Record<string, string | undefined>
  capture: boolean
  /** Messages that live capture could not store since the row started. */
  dropped: number
  backfill: BackfillState
  capabilities: { name: string; state: 'ok' | 'pending' | 'unavailable' | 'disabled' | 'tripped'; detail: string }[]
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

/** What the tab posts to `TAB_PATH/<name>`, and what it gets. A refusal is `{error}` under an HTTP error status. */
export interface TabCalls {
  overview: [{ sessionId: string }, Overview]
  search: [{ sessionId: string; query: string; allProjects: boolean }, { hits: Hit[] }]
  forget: [{ sessionId: string; what: Forgettable }, object]
  backfill: [{ sessionId: string }, object]
}
