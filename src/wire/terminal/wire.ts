// What `dsh-loopx` asks of a DSH. The two may be of different releases, so a request is checked.
import { z } from 'zod'
import { SessionId } from '../goalbar/wire.ts'
import { type UndoPreview, type UndoResult, UndoTarget } from '../undo/wire.ts'

const text = z.string().optional()
const TypedTerms = z.strictObject({ check: text, budget: text, setup: text })
const about = <Verb extends string, Shape extends z.ZodRawShape>(verb: Verb, shape: Shape) =>
  z.strictObject({ verb: z.literal(verb), sessionId: SessionId, goalSeq: z.int(), ...shape })

export const Request = z.discriminatedUnion('verb', [
  about('add', {
    task: z.string(),
    folder: z.string(),
    typed: TypedTerms,
    alone: z.enum(['in_place', 'on_branch']).optional(),
  }),
  about('reviewQueue', {}),
  about('isOpen', {}),
  about('isAtRest', {}),
  about('start', { typed: TypedTerms }),
  about('pause', {}),
  about('cancel', {}),
  about('answer', { gateId: z.string(), decision: z.enum(['approve', 'decline', 'words']), typed: z.string() }),
  about('recheck', {}),
  about('accept', { resolves: z.boolean() }),
  about('discard', {}),
  about('previewUndo', { target: UndoTarget }),
  about('undo', { token: z.string() }),
])
export type Request = z.infer<typeof Request>
export type RequestVerb = Request['verb']
export type RequestOf<Verb extends RequestVerb> = Extract<Request, { verb: Verb }>

interface Values {
  add: { goalId: string; lines: string[] }
  isOpen: boolean
  isAtRest: boolean
  previewUndo: UndoPreview
  undo: UndoResult
}

/** Any other is answered with what to tell the person. Every text is redacted. */
export type ValueOf<Verb extends RequestVerb> = Verb extends keyof Values ? Values[Verb] : string

export type Reply = { value: unknown } | { failure: { code: string; message: string; hint: string } }
