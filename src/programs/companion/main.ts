import { readActive, setActive } from '../../platform/loopx/goal.ts'
import type { Pair, Project } from '../../platform/loopx/types.ts'
import { isVerb, type Options, parseOptions } from './arguments.ts'
import { findGoal, type Goal, openGoal } from './goal.ts'
import { HELP, USAGE, type Verb } from './help.ts'
import { addTodos, defer, reword } from './planning.ts'
import { askPerson, recordAnswer } from './questions.ts'
import { Refusal } from './refusal.ts'
import { openProject, type Shell } from './shell.ts'
import { show } from './show.ts'
import { start } from './start.ts'
import { done, drop, progress, review } from './work.ts'

type PlanVerb = Exclude<Verb, 'start' | 'pause'>

const ON_A_PLAN: { [V in PlanVerb]: (goal: Goal, options: Options<V>) => Promise<string> } = {
  done,
  progress,
  add: (goal, { todo }) => addTodos(goal, todo),
  reword,
  drop,
  defer,
  ask: askPerson,
  answer: recordAnswer,
  review,
  show,
}

/** Resolves with what to print. */
export async function runVerb([verb = 'help', ...args]: string[], shell: Shell): Promise<string> {
  if (['help', '--help', '-h'].includes(verb) || ['--help', '-h'].includes(args[0] ?? '')) return HELP
  if (!isVerb(verb)) {
    const cancel = verb === 'cancel' ? ' Only the person can cancel a goal, by typing /loopx-cancel.' : ''
    throw new Refusal(`there is no verb "${verb}".${cancel} The verbs are ${Object.keys(USAGE).join(', ')} and help.`)
  }
  if (verb === 'start') {
    const options = parseOptions(verb, args)
    return start(await openProject(shell), shell.env, options)
  }
  const options = parseOptions(verb, args)
  const project = await openProject(shell)
  const pair = await findGoal(project, shell.env, options.goal)
  return verb === 'pause' ? pause(project, pair) : onPlan(verb, await openGoal(project, pair), options)
}

function onPlan<V extends PlanVerb>(verb: V, goal: Goal, options: Options<Verb>): Promise<string> {
  return ON_A_PLAN[verb](goal, options as Options<V>)
}

/** For a goal of either kind. There is no verb that resumes one: that is the person's to do. */
async function pause(project: Project, { goalId }: Pair): Promise<string> {
  if (await readActive(project, goalId)) await setActive(project, goalId, false)
  return 'The goal is paused. Tell the person that Start resumes it, and that typing /loopx-cancel ends it for good.'
}
