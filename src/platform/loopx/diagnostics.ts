import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import { isUsageError, jsonOf, type Project, refused, run } from './ask.ts'

const PURPOSE = "read the observer's ledger"
const count = z.int().nonnegative()
// The model can edit the ledger, so only codes and counts are passed on.
const code = z.string().regex(/^[a-z_]{1,64}$/)

const Projection = z.object({
  stage: code,
  integrity: z.object({ status: code, reason_codes: z.array(code) }),
  evidence: z.object({ observed_event_count: count }),
  // The age is negative when the clock has been set back.
  stall: z.object({ detected: z.boolean(), last_event_age_ms: z.int() }),
  repetition: z.object({ detected: z.boolean(), longest_tool_run: count }),
  recovery: z.object({ recovered_error_count: count, unrecovered_error_count: count }),
})

/** `integrity` is the receipt's verdict. */
export type Diagnostics = z.infer<typeof Projection>

export interface DiagnosticsQuery {
  goalId: string
  /** The time against which a stall is judged. */
  now: number
  /** In place of the project's own. */
  stateRoot?: string | undefined
}

/** `no_command` is LoopX before 1.0. `older_ledger`: it read the file name that releases before 1.2 use. */
export async function readDiagnostics(
  project: Project,
  { goalId, now, stateRoot }: DiagnosticsQuery,
): Promise<Diagnostics | 'no_command' | 'older_ledger'> {
  const root = stateRoot ? ['--runtime-root', stateRoot] : []
  const options = [`--goal-id=${goalId}`, `--as-of=${new Date(now).toISOString()}`]
  const result = await run(project, [...root, 'reliability-diagnostics', 'status', ...options])
  if (isUsageError(result)) return 'no_command'
  const json = jsonOf(result)
  if (result.exitCode !== 0) throw refused(PURPOSE, json ?? {})
  const reply = z.object({ goal_id: z.literal(goalId), ledger_ref: z.string(), projection: Projection }).safeParse(json)
  if (reply.success) return reply.data.ledger_ref.includes('/by-goal/') ? reply.data.projection : 'older_ledger'
  const message = `LoopX gave an unusable reply when asked to ${PURPOSE}.`
  throw new Failure('loopx_invalid_reply', message, ({ retry }) => `Run ${retry} to check and repair LoopX.`)
}
