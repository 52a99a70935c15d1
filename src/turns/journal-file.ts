// The journal on disk, format 1. Release 0.2.0 reads it too, and drops the whole file, a Stop with it, over one code
// that it does not know. It ignores fields that it does not know, so whatever is new goes in those.
import { readFileSync, statSync } from 'node:fs'
import { z } from 'zod'
import { replacePrivateFileSync } from '../platform/system/files.ts'

/** All that 0.2.0 accepts as an entry's `code`. Never add to it. */
const FIRST_CODES = new Set(
  `working deciding input_pending waiting_subagents waiting_quota waiting_schedule retrying loopx_unavailable
  needs_approval needs_answer needs_gate needs_attention needs_credentials needs_balance no_progress turn_limit
  resume_limit outage_limit turn_failed plugin_refused interrupted too_old binding_ambiguous stopped pausing paused
  archived other_process driver_off done no_goal not_activated turn resumed todo_done started`.split(/\s+/),
)
/** What 0.2.0 sees in place of a `laterCode`. */
const STAND_IN_CODE = 'deciding'

const StoredEntry = z
  .object({ time: z.number(), code: z.string(), laterCode: z.string().optional(), turnId: z.string().optional() })
  .transform(({ laterCode, ...entry }) => ({ ...entry, code: laterCode ?? entry.code }))

const Totals = z.object({ turns: z.number(), resumes: z.number(), todosDone: z.number(), waitedMs: z.number() })
export type Totals = z.infer<typeof Totals>
export const noTotals = (): Totals => ({ turns: 0, resumes: 0, todosDone: 0, waitedMs: 0 })

const Route = z.object({ provider: z.string(), model: z.string() })

/** What the person did, and what the Driver saw, that DSH's log has no event for. Each `seq` is a place in that log. */
const Marks = z.object({
  startSeq: z.number().catch(-1),
  stopSeq: z.number().catch(-1),
  progress: z
    .object({ judgedSeq: z.number(), idleTurns: z.number(), done: z.number(), total: z.number(), files: z.string() })
    .optional()
    .catch(undefined),
  /** While a goal runs on a fallback model. With no `route`, the next request goes back to its own. */
  fallback: z.object({ own: Route.loose(), route: Route.optional(), tryOwnAt: z.number() }).optional().catch(undefined),
  /** The time of an entry, such as a Pause, after which the goal is known to have come back to life. */
  revivedAfter: z.number().optional().catch(undefined),
  /** The person's last /loopx-cancel. It names no goal if none was known yet. */
  cancelled: z.object({ seq: z.number(), goalId: z.string().optional() }).optional().catch(undefined),
})
export type Marks = z.infer<typeof Marks>

/** Where the conversation's goal was last seen, so that it can be listed without opening its log. */
const GoalPointer = z.object({
  cwd: z.string(),
  goalId: z.string(),
  agentId: z.string(),
  /** The place in the log of the turn that asked for it. */
  request: z.object({ seq: z.number(), time: z.number() }).optional(),
  /** When the skill was last invoked here. Of several conversations that are bound to a goal, the latest drives it. */
  invokedAt: z.number().optional(),
})
export type GoalPointer = z.infer<typeof GoalPointer>

// Each part falls back alone, so that no damage elsewhere costs the marks.
const Contents = z.object({
  version: z.number().catch(1),
  marks: Marks.catch(() => ({ startSeq: -1, stopSeq: -1 })),
  entries: z
    .array(StoredEntry.nullable().catch(null))
    .transform((entries) => entries.filter((entry) => entry !== null))
    .catch(() => []),
  /** Kept apart from the entries, which are bounded. */
  totals: Totals.catch(noTotals),
  /** When the person last wrote. */
  since: z.number().catch(0),
  goal: GoalPointer.optional().catch(undefined),
})
export type JournalContents = Omit<z.infer<typeof Contents>, 'version'>

/** A journal's contents, and the file that takes its changes. A later version's file is read but never written. */
export function openJournalFile(file: string): { contents: JournalContents; target: string } {
  const { version, ...contents } = readContents(file)
  if (version <= 1) return { contents, target: file }
  const beside = `${file}.v1`
  return { contents: changedAt(beside) >= changedAt(file) ? readContents(beside) : contents, target: beside }
}

/** Synchronous, so that a Pause is on disk before anything else can happen. */
export function writeJournalFile(file: string, contents: JournalContents): void {
  const entries = contents.entries.map((entry) =>
    FIRST_CODES.has(entry.code) ? entry : { ...entry, code: STAND_IN_CODE, laterCode: entry.code },
  )
  replacePrivateFileSync(file, JSON.stringify({ ...contents, version: 1, entries }))
}

function readContents(file: string): z.infer<typeof Contents> {
  try {
    return Contents.parse(JSON.parse(readFileSync(file, 'utf8').trim()))
  } catch {
    // A missing or damaged journal must not keep a conversation from opening.
    return Contents.parse({})
  }
}

function changedAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
}
