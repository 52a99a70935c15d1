import { resolveBinding } from '../../platform/loopx/binding.ts'
import { labelOf, type Plan, readPlan, type Todo } from '../../platform/loopx/plan.ts'
import { hasRegistry, readRegisteredGoal } from '../../platform/loopx/registry.ts'
import { isShortWay, SHORT_WAY_AGENT } from '../../platform/loopx/short-way.ts'
import type { Pair, Project } from '../../platform/loopx/types.ts'
import type { Env } from '../../platform/system/environment.ts'
import { Refusal } from './change.ts'
import { threadOf } from './shell.ts'

/** The goal that a verb acts on, as it stood when the command began. */
export interface Goal {
  project: Project
  pair: Pair
  plan: Plan
}

export async function boundGoal(project: Project, env: Env): Promise<Pair | undefined> {
  const threadId = threadOf(env)
  if (!(await hasRegistry(project.cwd))) return undefined
  const binding = await resolveBinding(project, threadId)
  if (binding.status === 'ambiguous') {
    throw new Refusal(
      'this conversation is bound to several goals. Unbind all but one with `loopx unbind-agent-thread`.',
    )
  }
  return binding.status === 'bound' ? { goalId: binding.goalId, agentId: binding.agentId } : undefined
}

/** The goal that `--goal` names, which saves asking LoopX, or else this conversation's. */
export async function findGoal(project: Project, env: Env, goalId: string | undefined): Promise<Pair> {
  if (goalId === undefined) {
    const bound = await boundGoal(project, env)
    if (bound) return bound
    throw new Refusal('this conversation has no goal. The person starts one by typing /loopx and a task.')
  }
  const registered = await readRegisteredGoal(project.cwd, goalId)
  if (registered) return { goalId, agentId: registered.threads.at(-1)?.agentId ?? SHORT_WAY_AGENT }
  throw new Refusal(`${project.cwd} has no goal ${goalId}. If you moved or stashed its .loopx folder, put that back.`)
}

export async function openGoal(project: Project, pair: Pair): Promise<Goal> {
  if (!isShortWay(pair)) throw setUpInLoopxsWay(pair)
  return { project, pair, plan: await readPlan(project, pair.goalId) }
}

export function setUpInLoopxsWay({ goalId }: Pair): Refusal {
  const cure = 'Go on with `loopx` as its skill says, or ask the person to end it with /loopx-cancel.'
  return new Refusal(`this conversation's goal, ${goalId}, was set up with LoopX's own commands. ${cure}`)
}

export function findTodo({ plan }: Goal, label: string): Todo {
  const todo = plan.todos.find((each) => labelOf(each) === label || each.id === label)
  if (todo) return todo
  throw new Refusal(`there is no todo ${label}. Give its number; \`loopx-goal show\` lists them.`)
}
