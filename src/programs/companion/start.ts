import { basename } from 'node:path'
import type { Pair, Project } from '../../platform/loopx/ask.ts'
import { createGoalSteps } from '../../platform/loopx/changes.ts'
import { bindThreadArgs, GoalId, readActive, unbindThread } from '../../platform/loopx/goal.ts'
import { isFinished, isUnfinished, readPlan } from '../../platform/loopx/plan.ts'
import { readRegisteredGoal } from '../../platform/loopx/registry.ts'
import { goalName, isSameGoal, isShortWay, SHORT_WAY_AGENT } from '../../platform/loopx/short-way.ts'
import type { Env } from '../../platform/system/environment.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { Options } from './arguments.ts'
import { boundGoal, change, type Goal, openGoal, Refusal, setUpInLoopxsWay, threadOf } from './goal.ts'
import { addTodos } from './verbs.ts'

export async function start(project: Project, env: Env, options: Options<'start'>): Promise<string> {
  if (env.DSH_LOOPX_UNDRIVEN) {
    const who = 'Only the main agent of a conversation in which /loopx was typed can start one.'
    throw new Refusal(`no turn would come for a goal that is started here. ${who}`)
  }
  const bound = await boundGoal(project, env)
  const running = bound && (await runningGoal(project, bound, env.DSH_LOOPX_GOAL))
  if (running) return amend(running, options)

  const threadId = threadOf(env)
  const goalId = await unusedId(project, firstChoiceOfId(project, env, bound, options), options)
  const pair = { goalId, agentId: SHORT_WAY_AGENT }
  for (const { purpose, args } of createGoalSteps(pair, options)) await change(project, purpose, args)
  await addTodos(await openGoal(project, pair), options.todo)
  // The binding comes last, so that the goal appears with all its todos, or not at all.
  if (bound) await unbindThread(project, bound, threadId)
  await change(project, 'bind this conversation', bindThreadArgs(pair, threadId))
  return `Started goal ${pair.goalId}, with todos 1 to ${options.todo.length}. Each gets a turn of its own.`
}

async function amend(goal: Goal, { todo, check }: Options<'start'>): Promise<string> {
  const kept = check && check !== goal.plan.check ? ' Its check stays; only the person can change that.' : ''
  return `Goal ${goal.pair.goalId} is under way. ${await addTodos(goal, todo)}${kept} End your turn now: each todo gets a turn of its own.`
}

/** A paused goal makes way for a new one. So does a finished one, unless the plugin has yet to call it done. */
async function runningGoal(project: Project, pair: Pair, underWayId: string | undefined): Promise<Goal | undefined> {
  const [active, plan] = await Promise.all([readActive(project, pair.goalId), readPlan(project, pair.goalId)])
  const awaitsVerdict = isShortWay(pair) && isSameGoal(pair.goalId, underWayId ?? '')
  if (!active || (isFinished(plan) && !awaitsVerdict)) return undefined
  if (!isShortWay(pair)) throw setUpInLoopxsWay(pair)
  return { project, pair, plan }
}

/** The id that the goal was born with, or else one of this command's. So a start that was cut goes on with its goal. */
function firstChoiceOfId({ cwd }: Project, env: Env, bound: Pair | undefined, options: Options<'start'>): string {
  const bornWith = GoalId.safeParse(env.DSH_LOOPX_GOAL).data
  if (bornWith && bornWith !== bound?.goalId) return bornWith
  const { objective, todo, check } = options
  return `${goalName(objective, basename(cwd))}-${sha256(JSON.stringify([threadOf(env), objective, todo, check])).slice(0, 6)}`
}

async function unusedId(project: Project, first: string, options: Options<'start'>): Promise<string> {
  for (let repeat = 1; ; repeat += 1) {
    const goalId = repeat === 1 ? first : `${first}-${repeat}`
    if (await isUnused(project, goalId, options)) return goalId
  }
}

/** What a cut start left is taken over only where it belongs to this plan. */
async function isUnused(project: Project, goalId: string, { todo, check }: Options<'start'>): Promise<boolean> {
  if (!(await readRegisteredGoal(project.cwd, goalId))) return true
  const [active, left] = await Promise.all([readActive(project, goalId), readPlan(project, goalId)])
  const fits = left.todos.every((each, place) => isUnfinished(each) && each.text === todo[place])
  return active && fits && left.check === (check || undefined)
}
