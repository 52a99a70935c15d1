import { z } from 'zod'
import { ask } from './ask.ts'
import type { Binding, Project } from './types.ts'

const HOST_SURFACE = 'deepseek-harness-native'

// These ids come from a project file and go on to paths, argv and the browser.
const GoalId = z.string().regex(/^(?!\.\.?$)[^/\\\p{Cc}]{1,512}$/u)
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
    args: ['resolve-agent-thread', '--host-surface', HOST_SURFACE, `--thread-id=${threadId}`],
    reply: z.discriminatedUnion('status', [
      echo.extend({ status: z.literal('bound'), ok: z.literal(true), goal_id: GoalId, agent_id: AgentId }),
      echo.extend({ status: z.literal('missing'), ok: z.literal(true) }),
      echo.extend({ status: z.literal('ambiguous') }),
    ]),
  })
  if (reply.status !== 'bound') return { status: reply.status }
  return { status: 'bound', goalId: reply.goal_id, agentId: reply.agent_id }
}
