// The verbs that report on a turn's work, put a question to the person as a LoopX gate, and record the answer.
import { pairArgs } from '../../platform/loopx/ask.ts'
import { closeGateArgs } from '../../platform/loopx/changes.ts'
import { isFinished, isUnfinished, labelOf, nextTodo, type Todo } from '../../platform/loopx/plan.ts'
import { DROPPED } from '../../platform/loopx/short-way.ts'
import type { Options } from './arguments.ts'
import { change, Refusal } from './change.ts'
import { findTodo, type Goal } from './goal.ts'
import { findUnfinished, reopenIfWaiting, updateTodo } from './planning.ts'
import { closeOut, settleTurn } from './settlement.ts'

/** LoopX closes no todo without a word. This one claims nothing. */
const NO_EVIDENCE = 'Reported as done; no evidence was given.'
const FINISHED = 'The plan is finished. End your turn with a short summary of the whole goal for the person.'

export async function done(goal: Goal, { todo: label, turn, evidence, review }: Options<'done'>): Promise<string> {
  const todo = findTodo(goal, label)
  if (isUnfinished(todo)) {
    await reopenIfWaiting(goal, todo)
    if (turn) await settleTurn(goal, { turnId: turn, todo, review })
    await closeTodo(goal, todo, evidence ? `--evidence=${evidence}` : `--note=${NO_EVIDENCE}`)
  }
  const finished = await closeIfFinished(without(goal, todo), review ?? evidence)
  const said = `Todo ${labelOf(todo)} is ${todo.state === 'dropped' ? 'dropped' : 'done'}`
  if (finished) return `${said}. ${FINISHED}`
  const left = `${said}; ${without(goal, todo).plan.todos.filter(isUnfinished).length} to go.`
  return turn ? `${left} End your turn now with one short sentence: the next turn comes by itself.` : left
}

export async function progress(goal: Goal, { todo: label, turn, note, review }: Options<'progress'>): Promise<string> {
  const todo = findUnfinished(goal, label)
  await reopenIfWaiting(goal, todo)
  await updateTodo(goal, todo, [`--note=${note}`])
  if (turn) await settleTurn(goal, { turnId: turn, todo, review })
  return `Noted; todo ${labelOf(todo)} stays open. End your turn now: the next one goes on with it.`
}

export async function drop(goal: Goal, { todo: label, reason, review }: Options<'drop'>): Promise<string> {
  const todo = findTodo(goal, label)
  if (todo.state !== 'dropped') {
    await reopenIfWaiting(goal, findUnfinished(goal, label))
    await closeTodo(goal, todo, `--note=${DROPPED}${reason}`)
  }
  const finished = await closeIfFinished(without(goal, todo), review ?? reason)
  return `Todo ${labelOf(todo)} is dropped.${finished ? ' No todo is left.' : ''}`
}

/** For a turn that LoopX grants for a review alone. */
export async function review(goal: Goal, { turn, text }: Options<'review'>): Promise<string> {
  if (turn) await settleTurn(goal, { turnId: turn, todo: nextTodo(goal.plan, Date.now()), review: text })
  return (await closeIfFinished(goal, text)) ? FINISHED : 'The review is recorded. End your turn now.'
}

/** Has LoopX end the goal once nothing is left, so that no turn is spent on that. */
async function closeIfFinished(goal: Goal, words: string | undefined): Promise<boolean> {
  if (isFinished(goal.plan)) await closeOut(goal, words)
  return isFinished(goal.plan)
}

/** It names no turn, so LoopX takes it while the goal is paused too, and finished work is not done twice. */
async function closeTodo({ project, pair }: Goal, todo: Todo, lastWord: string): Promise<void> {
  const args = ['todo', 'complete', ...pairArgs(pair), `--todo-id=${todo.id}`, '--no-follow-up', lastWord]
  await change(project, `close todo ${labelOf(todo)}`, args)
}

function without(goal: Goal, closed: Todo): Goal {
  return { ...goal, plan: { ...goal.plan, todos: goal.plan.todos.filter((todo) => todo !== closed) } }
}

export async function askPerson({ project, pair, plan }: Goal, { question }: Options<'ask'>): Promise<string> {
  if (!plan.questions.some(({ open, text }) => open && text === question)) {
    await change(project, 'open the question', [
      ...['todo', 'add', `--goal-id=${pair.goalId}`, '--role', 'user', '--task-class', 'user_gate'],
      ...[`--blocks-agent=${pair.agentId}`, `--text=${question}`],
    ])
  }
  return 'The goal now waits for the person. End your turn, with the question in your reply.'
}

export async function recordAnswer(goal: Goal, { text, question: label }: Options<'answer'>): Promise<string> {
  const { project, pair, plan } = goal
  const open = plan.questions.filter((question) => question.open)
  if (open.length === 0) return 'No question is open.'
  const question = label === undefined && open.length === 1 ? open[0] : open[Number(label) - 1]
  if (!question) {
    const listed = open.map((each, index) => `${index + 1}. ${each.text}`).join(' ')
    throw new Refusal(`say with --question N which question this answers: ${listed}`)
  }
  // To LoopX, "approve" only lets the goal go on. What the person decided is in their words.
  await change(project, 'record the answer', closeGateArgs(pair, question.id, 'approve', text))
  if (open.length > 1) return 'The answer is recorded. Another question is still open; `loopx-goal show` gives it.'
  const answered = { ...plan, questions: [] }
  if (await closeIfFinished({ ...goal, plan: answered }, text)) return 'The answer is recorded. No todo is left.'
  return 'The answer is recorded. Change the plan if it calls for that, then end your turn: the goal goes on by itself.'
}
