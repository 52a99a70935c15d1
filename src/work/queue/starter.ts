// Takes one goal from the queue to its first turn. Every step is safe to repeat, since a crash may come between any two.
import { rm } from 'node:fs/promises'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { taskFileOf } from '../../goal/paths.ts'
import type { Goals } from '../../goal/service.ts'
import { flushLog, openConversation, personsMessage } from '../../platform/host/conversations.ts'
import { isUnlisted } from '../../platform/host/loop/agents.ts'
import type { Context } from '../../platform/host/types.ts'
import { readText } from '../../platform/system/files.ts'
import { sendForPerson } from '../../turns/inbox.ts'
import { runOfThisDsh } from '../../turns/runs.ts'
import { subjectOf } from '../../wire/branches/pull-request.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import { poll } from '../../wire/waiting.ts'

/** A first install of LoopX may still be under way. */
const SKILL_WAIT_MS = 10 * 60_000
const LOOK_AGAIN_MS = 200

interface Bootstrap {
  state(): { failure?: Failure }
}

export interface StartWiring {
  ctx: Context
  goals: Goals
  signal: AbortSignal
  copies: {
    /** Does nothing for a goal that has its copy, or works in place. */
    make(goal: Goal, signal: AbortSignal): Promise<void>
    /** Resolves with the set-up command's result if that fails. */
    setUp(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<CheckResult | undefined>
  }
}

export async function startGoal(wiring: StartWiring, goal: Goal): Promise<void> {
  const { ctx, goals, copies, signal } = wiring
  const fail = (why: { failure?: string; result?: CheckResult }): void =>
    goals.note(goal, { type: 'queue_stage', reason: 'setup_failed', ...why })
  try {
    await copies.make(goal, signal)
    const keeper = await open(wiring, goal)
    const result = goal.phase === 'queued' ? await copies.setUp(keeper, goal, signal) : undefined
    if (result) return fail({ result })
    await waitForSkill(ctx, keeper, signal)
    await sendTask(wiring, keeper, goal)
  } catch (error) {
    if (!signal.aborted) fail({ failure: asFailure(error).line })
  }
}

async function open(
  { ctx, goals }: StartWiring,
  { sessionId, project, words, id, queue, phase }: Goal,
): Promise<GoalKeeper> {
  // Once it has begun, its permissions are the person's to change.
  const access = phase === 'queued' ? { ...queue?.access } : { agentPreset: queue?.access.agentPreset }
  await openConversation(ctx, { sessionId, cwd: project, title: subjectOf(words[0]?.text ?? '') || id, access })
  return (await goals.reach(sessionId)).keeper
}

/** Without it the task would be an ordinary message, with no budget. */
async function waitForSkill(ctx: Context, { conversation }: GoalKeeper, signal: AbortSignal): Promise<void> {
  const waiting = AbortSignal.any([signal, AbortSignal.timeout(SKILL_WAIT_MS)])
  await poll(waiting, async () => {
    if (!(await isUnlisted(ctx, 'loopx', conversation.agent, signal))) return undefined
    // In a run's DSH nobody can type /loopx-init.
    const failure = runOfThisDsh() && (ctx.get('loopxBootstrap') as Bootstrap | undefined)?.state().failure
    if (failure) throw failure
    return 1000
  })
  if (waiting.aborted) throw new Failure('runtime_missing', 'LoopX is not installed.', ({ retry }) => `Run ${retry}.`)
}

/** The file goes only once the log has the task on the disk. Until then, a start that is repeated sends it again. */
async function sendTask({ ctx, signal }: StartWiring, keeper: GoalKeeper, goal: Goal): Promise<void> {
  const { agent, history } = keeper.conversation
  const messageId = goal.words[0]?.messageId ?? ''
  const isLogged = (): boolean => history.said.some(({ id }) => id === messageId)
  if (!isLogged()) {
    const task = await readText(taskFileOf(goal))
    if (!task) throw new Failure('task_missing', "The goal's task file is gone.", 'Edit the goal to give it again.')
    signal.throwIfAborted()
    if (keeper.goals[0]?.ended) return
    sendForPerson(agent, personsMessage(messageId, `/loopx ${task}`))
    const idle = new AbortController()
    void agent.whenIdle().finally(() => idle.abort())
    await poll(AbortSignal.any([signal, idle.signal]), async () => (isLogged() ? undefined : LOOK_AGAIN_MS))
  }
  if (!isLogged()) throw new Failure('no_conversation', 'DSH did not take the task.', 'Press Start to try again.')
  await flushLog(ctx, agent)
  await rm(taskFileOf(goal), { force: true })
}
