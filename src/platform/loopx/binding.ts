import { z } from 'zod'
import { ask, pairArgs } from './ask.ts'
import { HOST_SURFACE } from './registry.ts'
import type { Binding, Pair, Project } from './types.ts'

// These ids come from a project file and go on to paths, argv and the browser.
export const GoalId = z.string().regex(/^(?!\.\.?$)[^/\\\p{Cc}]{1,512}$/u)
const AgentId = z.string().regex(/^[a-z][a-z0-9_.:@-]{0,79}$/)

/** Which goal and agent this conversation is bound to. */
export async function resolveBinding(project: Project, threadId: string): Promise<Binding> {
  const echo = z.object({
    schema_version: z.literal('loopx_thread_agent_binding_resolution_v0'),
    host_surface: z.literal(HOST_SURFACE),
    thread_id: z.literal(threadId),
  })
  const reply = await ask(project, {
    purpose: "find this conversation's goal",
    args: ['resolve-agent-thread', ...threadArgs(threadId)],
    reply: z.discriminatedUnion('status', [
      echo.extend({ status: z.literal('bound'), ok: z.literal(true), goal_id: GoalId, agent_id: AgentId }),
      echo.extend({ status: z.literal('missing'), ok: z.literal(true) }),
      echo.extend({ status: z.literal('ambiguous') }),
    ]),
  })
  if (reply.status !== 'bound') return { status: reply.status }
  return { status: 'bound', goalId: reply.goal_id, agentId: reply.agent_id }
}

/** Frees a conversation from a goal. Doing so again changes nothing. */
export async function unbindThread(project: Project, pair: Pair, threadId: string): Promise<void> {
  await ask(project, {
    purpose: 'unbind the conversation',
    args: ['unbind-agent-thread', ...pairArgs(pair), ...threadArgs(threadId), '--execute'],
    reply: z.object({ ok: z.literal(true) }),
  })
}

export function threadArgs(threadId: string): string[] {
  return ['--host-surface', HOST_SURFACE, `--thread-id=${threadId}`]
}
