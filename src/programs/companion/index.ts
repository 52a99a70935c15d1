// `loopx-goal`, the model's short way through LoopX. It runs in the model's shell and prints little.

import { dirname } from 'node:path'
import type { Pair, Project } from '../../platform/loopx/ask.ts'
import { ring } from '../../platform/loopx/bell.ts'
import { addExplanation } from '../../platform/loopx/explanations.ts'
import { readActive, setActive } from '../../platform/loopx/goal.ts'
import { filesOf } from '../../platform/loopx/registry.ts'
import { asFailure } from '../../wire/failure.ts'
import { HELP, type Options, parseOptions, type Verb, verbNamed } from './arguments.ts'
import { findGoal, type Goal, openGoal, openProject, projectFolderOf, Refusal, type Shell } from './goal.ts'
import { askPerson, recordAnswer } from './questions.ts'
import { start } from './start.ts'
import { addTodos, defer, done, drop, progress, review, reword, show } from './verbs.ts'

type PlanVerb = Exclude<Verb, 'start' | 'pause' | 'explain'>

const ON_A_PLAN: { [V in PlanVerb]: (goal: Goal, options: Options<V>, shell: Shell) => Promise<string> } = {
  done,
  progress,
  add: (goal, { todo }) => addTodos(goal, todo),
  reword,
  drop,
  defer,
  ask: askPerson,
  answer: (goal, options, { env: { DSH_LOOPX_WROTE_AT: time } }) =>
    recordAnswer(goal, options, time === undefined ? undefined : Number(time)),
  review,
  show,
}

/** Resolves with what to print. */
async function runVerb([word = 'help', ...args]: string[], shell: Shell): Promise<string> {
  if (['help', '--help', '-h'].includes(word) || ['--help', '-h'].includes(args[0] ?? '')) return HELP
  const verb = verbNamed(word)
  const { DSH_LOOPX_BELL: bell, DSH_LOOPX_GOAL: goalId } = shell.env
  // The command may have removed the goal's files just before this, and may do so just after.
  const callPlugin = async (): Promise<void> => (bell ? ring(bell).catch(() => undefined) : undefined)
  if (!goalId || (await filesOf(projectFolderOf(shell), goalId)) !== 'whole') await callPlugin()
  const said = await act(verb, args, shell)
  if (verb !== 'show') await callPlugin()
  return said
}

async function act(verb: Verb, args: string[], shell: Shell): Promise<string> {
  if (verb === 'start') {
    const options = parseOptions(verb, args)
    return start(await openProject(shell), shell.env, options)
  }
  if (verb === 'explain') return explain(shell, parseOptions(verb, args))
  const options = parseOptions(verb, args)
  const project = await openProject(shell)
  const pair = await findGoal(project, shell.env, options.goal)
  return verb === 'pause' ? pause(project, pair) : onPlan(verb, await openGoal(project, pair), options, shell)
}

function onPlan<V extends PlanVerb>(verb: V, goal: Goal, options: Options<Verb>, shell: Shell): Promise<string> {
  return ON_A_PLAN[verb](goal, options as Options<V>, shell)
}

/** For a goal of either kind, on any LoopX, also when no todo is left. */
async function explain(
  shell: Shell,
  { goal = shell.env.DSH_LOOPX_GOAL, todo, text }: Options<'explain'>,
): Promise<string> {
  if (!goal) throw new Refusal('no goal is under way in this conversation. Say it to the person in your reply.')
  await addExplanation(projectFolderOf(shell), goal, todo ? `Todo ${todo}: ${text}` : text)
  return "The person will read that in the goal's report. Leave a wrong test as it is, drop a todo that cannot be done, and go on with the rest."
}

/** For a goal of either kind. There is no verb that resumes one: that is the person's to do. */
async function pause(project: Project, { goalId }: Pair): Promise<string> {
  if (await readActive(project, goalId)) await setActive(project, goalId, false)
  return 'The goal is paused. Tell the person that Start resumes it, and that typing /loopx-cancel ends it for good.'
}

const [, script = '', ...argv] = process.argv
// PowerShell's launcher passes the arguments in a variable, which LoopX must not inherit.
const { DSH_LOOPX_ARGUMENTS: passed, ...env } = process.env
try {
  const args: string[] = passed ? JSON.parse(passed) : argv
  const { platform } = process
  console.log(await runVerb(args, { runtimeFolder: dirname(script), cwd: process.cwd(), env, platform }))
} catch (error) {
  const why = error instanceof Refusal ? error.message : `${asFailure(error).message} ${Refusal.RUN_AGAIN}`
  console.error(`loopx-goal: ${why}`)
  process.exitCode = 1
}
