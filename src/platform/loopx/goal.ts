import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import type { TodoCounts } from '../../wire/report/report.ts'
import type { RunResult } from '../system/process.ts'
import type { Binding, Pair, Project } from './ask.ts'
import { ask, isUsageError, jsonOf, pairArgs, refused, run } from './ask.ts'
import { LIFECYCLE_ACTOR_ARGS } from './differences.ts'
import { HOST_SURFACE, readRegisteredGoal, readStateFile } from './registry.ts'

const count = z.int().nonnegative()
// `spawn_failed` is not among these: it also names a child that a signal ended halfway.
const NEVER_STARTED = new Set(['runtime_missing', 'state_root_untrusted'])

const transitionOf = (goalId: string) =>
  z.object({
    ok: z.literal(true),
    schema_version: z.literal('loopx_goal_activation_transition_v1'),
    goal_id: z.literal(goalId),
  })

/** This agent's todos and the unclaimed ones, with those that LoopX has archived and no longer counts. */
export async function readTodos(project: Project, pair: Pair): Promise<TodoCounts> {
  const { agent_todos: todos } = await ask(project, {
    purpose: "count the goal's todos",
    args: ['todo', 'list', ...pairArgs(pair), '--role', 'agent', '--limit', '1'],
    reply: z.object({
      ok: z.literal(true),
      goal_id: z.literal(pair.goalId),
      // One todo is listed; the counts must still cover them all.
      todo_list_projection: z.object({ counts_cover_full_match: z.literal(true) }),
      agent_todos: z
        .object({ done_count: count, deferred_count: count.default(0), total_count: count })
        .refine((counts) => counts.deferred_count <= counts.done_count && counts.done_count <= counts.total_count),
    }),
  })
  const archived = (await readStateFile(project.cwd, pair.goalId)).archived.filter(
    ({ role, claimed_by: owner = pair.agentId }) => role === 'agent' && owner === pair.agentId,
  ).length
  // LoopX counts a deferred todo as done, though it is still to come.
  return { done: todos.done_count - todos.deferred_count + archived, total: todos.total_count + archived }
}

/** False while the goal is stopped. LoopX has no plain read for this, so it previews a stop. */
export async function readActive(project: Project, goalId: string): Promise<boolean> {
  const preview = await ask(project, {
    purpose: 'say whether the goal is active',
    args: ['goal-lifecycle', `--goal-id=${goalId}`, '--operation', 'stop'],
    reply: transitionOf(goalId).extend({
      dry_run: z.literal(true),
      written: z.literal(false),
      before_state: z.enum(['active', 'stopped']),
    }),
  })
  return preview.before_state === 'active'
}

/** Resumes or stops the goal, once. After `operation_result_unknown`, read the state again. */
export async function setActive(project: Project, goalId: string, active: boolean): Promise<void> {
  const operation = active ? 'resume' : 'stop'
  const json = jsonOf(await execute(project, goalId, operation))
  const verified = transitionOf(goalId).extend({
    execute: z.literal(true),
    partial_write: z.literal(false),
    after_state: z.literal(active ? 'active' : 'stopped'),
    readback: z.object({ verified: z.literal(true) }),
  })
  if (verified.safeParse(json).success) return
  if (json?.ok === false && !json.written && !json.partial_write) throw refused(`${operation} the goal`, json)
  throw unknownResult(operation)
}

async function execute(project: Project, goalId: string, operation: string): Promise<RunResult> {
  project.signal?.throwIfAborted()
  const args = ['goal-lifecycle', `--goal-id=${goalId}`, '--operation', operation, '--execute']
  for (const actor of LIFECYCLE_ACTOR_ARGS) {
    const result = await run(project, [...args, ...actor]).catch((error: unknown) => {
      throw error instanceof Failure && NEVER_STARTED.has(error.code) ? error : unknownResult(operation, error)
    })
    // After a usage error nothing has run, so the next spelling is still the first attempt.
    if (!isUsageError(result)) return result
  }
  throw refused(`${operation} the goal`, {})
}

function unknownResult(operation: string, cause?: unknown): Failure {
  const message = `LoopX was asked to ${operation} the goal, but did not confirm it.`
  return new Failure('operation_result_unknown', message, 'Check /loopx-status before you try again.', { cause })
}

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

export function bindThreadArgs(pair: Pair, threadId: string): string[] {
  return ['bind-agent-thread', ...pairArgs(pair), ...threadArgs(threadId), '--execute']
}

function threadArgs(threadId: string): string[] {
  return ['--host-surface', HOST_SURFACE, `--thread-id=${threadId}`]
}

/** Stops the goal, and frees every conversation from it. Its files stay. Safe to repeat after being cut at any point. */
export async function endGoal(project: Project, pair: Pair, threadId: string): Promise<void> {
  const { goalId } = pair
  if (await readActive(project, goalId)) await setActive(project, goalId, false)
  const threads = (await readRegisteredGoal(project.cwd, goalId))?.threads ?? []
  for (const other of threads.filter((thread) => thread.threadId !== threadId)) {
    await unbindThread(project, { goalId, agentId: other.agentId }, other.threadId)
  }
  // Last: while this binding stands, the Driver sees that the ending is unfinished.
  await unbindThread(project, pair, threadId)
}
