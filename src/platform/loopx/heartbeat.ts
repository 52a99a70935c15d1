import { z } from 'zod'
import { ask, pairArgs } from './ask.ts'
import { HEARTBEAT_SCHEMAS } from './differences.ts'
import type { Pair, Project } from './types.ts'

const MAX_CHARS = 32_000
// `LOOPX_TURN=id` in a POSIX shell, `$LOOPX_TURN = "id"` in PowerShell.
const TURN_ASSIGNMENT = /\bLOOPX_TURN *= *(["']?)([^\s"'`;]+)\1/g

/** LoopX's own instructions for one turn. They hold local paths: for the model, never for a log or a wire. */
export async function heartbeatText(project: Project, pair: Pair, turnId: string): Promise<string> {
  const reply = await ask(project, {
    purpose: "write the next turn's instructions",
    args: [
      ...['heartbeat-prompt', '--thin', ...pairArgs(pair)],
      ...['--runtime-profile', 'generic_cli', `--turn-instance-id=${turnId}`],
    ],
    reply: z.object({
      ok: z.literal(true),
      schema_version: z.enum(HEARTBEAT_SCHEMAS),
      goal_id: z.literal(pair.goalId),
      agent_id: z.literal(pair.agentId),
      turn_instance_id: z.literal(turnId),
      task_body: z
        .string()
        .max(MAX_CHARS)
        .refine((text) => assignsOnly(text, turnId)),
    }),
  })
  return reply.task_body
}

/** A model that settled under another id would leave the admitted turn open for ever. */
function assignsOnly(text: string, turnId: string): boolean {
  const ids = [...text.matchAll(TURN_ASSIGNMENT)].map((match) => match[2])
  return ids.length === 1 && ids[0] === turnId
}
