// The files in which releases 0.2.0 and 0.3.0 kept a goal, as far as the migration reads them.
import { z } from 'zod'
import { AccountView } from '../wire/goalbar/wire.ts'
import { CAUSES, HAPPENINGS, REASONS } from '../wire/reasons/table.ts'
import { Limits } from './limits.ts'

const number = z.number()
const text = z.string()
/** Damage to one part must not cost the others. */
const ifReadable = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined)
const readableOf = <T extends z.ZodType>(schema: T) =>
  z
    .array(ifReadable(schema))
    .transform((all) => all.flatMap((each) => each ?? []))
    .catch(() => [])

const cause = ifReadable(z.enum(CAUSES))
const code = z.enum([...REASONS, ...HAPPENINGS])
const by = z.enum(['person', 'agent'])
const CheckResult = z.object({
  outcome: z.enum(['passed', 'failed', 'unchecked']),
  time: number,
  exitCode: number.nullish(),
  timedOut: z.boolean().optional(),
  output: text.optional(),
})

/** `goals-v1/<conversation>/<goalSeq>.json` */
export const FormerRecord = z.object({
  goalSeq: number,
  goalId: text,
  agentId: text,
  project: text,
  goalFolder: text,
  objective: text.optional(),
  startedAt: number,
  state: z.object({
    reason: z.enum(REASONS).catch('needs_attention'),
    since: number,
    until: number.optional(),
    cause,
    failure: text.optional(),
  }),
  todos: z.object({ done: number, total: number }).optional(),
  account: AccountView.extend({
    usage: z.object({ input: number, cached: number, output: number, requests: number }),
    check: z.object({ command: text.optional(), by, result: CheckResult.optional() }).optional(),
  }).optional(),
  time: z.object({ workedMs: number, waitedMs: number, countedUntil: number }),
  turns: z.array(z.object({ from: number, to: number })),
  timeline: readableOf(z.object({ time: number, code, cause })),
})
export type FormerRecord = z.infer<typeof FormerRecord>

/** `journal/<conversation>.json` */
export const FormerJournal = z.object({
  marks: z
    .object({
      stopSeq: number.catch(-1),
      progress: ifReadable(
        z.object({ judgedSeq: number, idleTurns: number, done: number, total: number, files: text }),
      ),
      cancelled: ifReadable(z.object({ seq: number, goalId: text.optional() })),
    })
    .catch({ stopSeq: -1 }),
  entries: readableOf(
    z
      .object({ time: number, code, laterCode: code.optional() })
      .transform((entry) => ({ time: entry.time, code: entry.laterCode ?? entry.code })),
  ),
  goal: ifReadable(
    z.object({
      cwd: text,
      goalId: text,
      agentId: text,
      request: z.object({ seq: number, time: number }).optional(),
      invokedAt: number.optional(),
    }),
  ),
})
export type FormerJournal = z.infer<typeof FormerJournal>

const terms = {
  check: z.object({ command: text.nullable(), by, folder: text, used: z.boolean() }).optional(),
  budget: z.object({ limits: Limits, used: z.boolean() }).optional(),
}

/** `terms-v1/<conversation>.json` */
export const FormerTerms = z.object({
  version: z.literal(1),
  goalSeq: number.optional(),
  ...terms,
  verdict: CheckResult.extend(terms).optional(),
})
export type FormerTerms = Omit<z.infer<typeof FormerTerms>, 'version'>

/** A line of `terms-v1/<conversation>.subagents.jsonl` */
export const FormerRequest = z.object({
  time: number,
  provider: text,
  model: text,
  tokens: z.object({ input: number, cached: number, output: number }).optional(),
})

/** A line of `unanswered-v1/<conversation>.jsonl` */
export const FormerUnanswered = z.object({
  time: number,
  kind: z.enum(['approval', 'question']),
  text: text.optional(),
})
export type FormerUnanswered = z.infer<typeof FormerUnanswered>
