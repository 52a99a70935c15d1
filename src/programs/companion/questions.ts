// The verbs that put a question to the person, as a LoopX gate, and record their answer.
import { closeGateArgs, dropDeclinedArgs, openGateArgs, questionTitle } from '../../platform/loopx/changes.ts'
import { labelOf, type PlanQuestion, todoHeldBy } from '../../platform/loopx/plan.ts'
import type { Options } from './arguments.ts'
import { change, type Goal, Refusal } from './goal.ts'
import { closeIfFinished, findUnfinished, without } from './verbs.ts'

export async function askPerson(goal: Goal, { question, todo: label }: Options<'ask'>): Promise<string> {
  const { project, pair, plan } = goal
  const todo = label === undefined ? undefined : findUnfinished(goal, label)
  const title = questionTitle(question, todo)
  if (!plan.questions.some(({ open, text }) => open && text === title))
    await change(project, 'open the question', openGateArgs(pair, title, todo?.id))
  if (todo) return `Todo ${labelOf(todo)} now waits for the person, who is shown the question. The others go on.`
  return 'The goal now waits for the person, who is shown the question.'
}

/** `personWroteAt` is 0 in a turn without them, and undefined in a terminal. */
export async function recordAnswer(goal: Goal, options: Options<'answer'>, personWroteAt?: number): Promise<string> {
  const { project, pair, plan } = goal
  const { text, decision } = options
  const open = plan.questions.filter((question) => question.open)
  if (open.length === 0) return 'No question is open.'
  const question = chosenQuestion(open, options.question)
  if (personWroteAt !== undefined && personWroteAt <= (question.askedAt ?? 0))
    throw new Refusal('only the person can answer, and they have not done so in this turn. The question stays open.')
  const held = todoHeldBy(plan, question)
  if (held && !decision) {
    const choice = '`--decision approve` if their answer lets it go on, or `--decision decline` if they said no'
    throw new Refusal(`todo ${labelOf(held)} waits for this answer. Add ${choice}.`)
  }
  // To LoopX, "approve" only lets the goal go on. What the person decided is in their words.
  const outcome = decision === 'decline' ? 'reject' : 'approve'
  await change(project, 'record the answer', closeGateArgs(pair, question.id, outcome, text))
  const declined = decision === 'decline' ? held : undefined
  if (declined) await change(project, `drop todo ${labelOf(declined)}`, dropDeclinedArgs(pair, declined))

  const said = `The answer is recorded${declined ? `, and todo ${labelOf(declined)} is dropped` : ''}.`
  if (open.length > 1) return `${said} Another question is still open; \`loopx-goal show\` gives it.`
  const answered = { ...goal, plan: { ...plan, questions: [] } }
  if (await closeIfFinished(declined ? without(answered, declined) : answered, text))
    return `${said} No todo is left; add one if the answer calls for it.`
  return `${said} Change the plan if it calls for that, then end your turn: the goal goes on by itself.`
}

function chosenQuestion(open: readonly PlanQuestion[], label: string | undefined): PlanQuestion {
  const question = label === undefined && open.length === 1 ? open[0] : open[Number(label) - 1]
  if (question) return question
  const listed = open.map((each, index) => `${index + 1}. ${each.text}`).join(' ')
  throw new Refusal(`say with --question N which question this answers: ${listed}`)
}
