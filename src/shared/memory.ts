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
