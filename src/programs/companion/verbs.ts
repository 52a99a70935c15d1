// The verbs that show and change the plan, and report on a turn's work.
import {
  addTodoArgs,
  closeTodoArgs,
  deferralArgs,
  lastTodoNumber,
  storedTime,
  updateTodoArgs,
} from '../../platform/loopx/changes.ts'
import { readActive } from '../../platform/loopx/goal.ts'
import {
  describeDone,
  isFinished,
  isUnfinished,
  labelOf,
  nextTodo,
  questionDeclinedFor,
  questionHolding,
  readsAsDrop,
  type Todo,
} from '../../platform/loopx/plan.ts'
import { DROPPED, numberedTitle } from '../../platform/loopx/short-way.ts'
import { NO_EVIDENCE } from '../../wire/report/report.ts'
import { clip } from '../../wire/text.ts'
import type { Options } from './arguments.ts'
import { change, findTodo, type Goal, Refusal } from './goal.ts'
import { closeOut, settleTurn } from './settlement.ts'

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }
const LONGEST_DEFERRAL_DAYS = 366
const MAX_TODOS_SHOWN = 20
const MAX_TEXT_CHARS = 160
const MAX_OBJECTIVE_CHARS = 2000

/** A text that an unfinished todo already has is not added again, which makes this safe to repeat. */
export async function addTodos({ project, pair, plan }: Goal, texts: readonly string[]): Promise<string> {
  const present = plan.todos.filter(isUnfinished).map(({ text }) => text)
  let number = lastTodoNumber(plan)
  const added: number[] = []
  for (const text of texts) {
    if (present.includes(text)) {
      present.splice(present.indexOf(text), 1)
      continue
    }
    number += 1
    await change(project, `add todo ${number}`, addTodoArgs(pair, numberedTitle(number, text)))
    added.push(number)
  }
  return added.length > 0 ? `Added todo ${added.join(', ')}.` : 'It already has these todos.'
}

export async function reword(goal: Goal, { todo: label, text }: Options<'reword'>): Promise<string> {
  const todo = findFree(goal, label)
  const title = todo.number === undefined ? text : numberedTitle(todo.number, text)
  await updateTodo(goal, todo, [`--text=${title}`])
  return `Todo ${labelOf(todo)} is reworded.`
}

export async function defer(goal: Goal, { todo: label, until }: Options<'defer'>): Promise<string> {
  const todo = findFree(goal, label)
  const time = parseTime(until, Date.now()).getTime()
  await updateTodo(goal, todo, deferralArgs(time))
  return `Todo ${labelOf(todo)} waits until ${storedTime(time)}, and gets a turn then. End your turn now.`
}

async function reopenIfWaiting(goal: Goal, todo: Todo): Promise<void> {
  if (todo.state === 'waiting') await updateTodo(goal, todo, ['--status', 'open', '--clear-resume-when'])
}

async function updateTodo({ project, pair }: Goal, todo: Todo, changes: readonly string[]): Promise<void> {
  await change(project, `change todo ${labelOf(todo)}`, updateTodoArgs(pair, todo.id, changes))
}

function refuseIfHeld({ plan }: Goal, todo: Todo): void {
  if (!questionHolding(plan, todo)) return
  throw new Refusal(`todo ${labelOf(todo)} waits for the person's answer. Leave it and its work alone until then.`)
}

function refuseIfDeclined({ plan }: Goal, todo: Todo): void {
  if (!questionDeclinedFor(plan, todo)) return
  throw new Refusal(`the person declined todo ${labelOf(todo)}. Do not do it: drop it with \`loopx-goal drop\`.`)
}

/** One that the model may change. */
function findFree(goal: Goal, label: string): Todo {
  const todo = findUnfinished(goal, label)
  refuseIfHeld(goal, todo)
  return todo
}

export function findUnfinished(goal: Goal, label: string): Todo {
  const todo = findTodo(goal, label)
  if (isUnfinished(todo)) return todo
  throw new Refusal(`todo ${label} is already ${todo.state}. For further work use \`loopx-goal add --todo TEXT\`.`)
}

/** A span from now, or a date and time, which is local unless it has a zone. */
export function parseTime(text: string, now: number): Date {
  const [, amount, unit = ''] = /^(?:in )?(\d+(?:\.\d+)?) ?(s|m|h|d)(?:ec|econd|in|inute|r|our|ay)?s?$/.exec(text) ?? []
  const dated = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text) ? Date.parse(text) : Number.NaN
  const time = amount ? now + Number(amount) * (UNIT_MS[unit] ?? 0) : dated
  if (time > now && time - now <= LONGEST_DEFERRAL_DAYS * 86_400_000) return new Date(time)
  const forms = `Give a span such as 20m, 3h or 2d, or a date and time. It is now ${new Date(now).toISOString()}.`
  throw new Refusal(`--until ${text} is not a time within the coming year. ${forms}`)
}

export async function show({ project, pair, plan }: Goal): Promise<string> {
  const paused = (await readActive(project, pair.goalId)) ? '' : ' It is paused; the person can press Start.'
  const unfinished = plan.todos.filter(isUnfinished)
  const open = plan.questions.filter((question) => question.open)
  return [
    `Goal ${pair.goalId}: ${describeDone(plan)} done.${paused}`,
    `Objective: ${clip(plan.objective, MAX_OBJECTIVE_CHARS)}`,
    ...(plan.check ? [`Check: ${plan.check}`] : []),
    ...unfinished.slice(0, MAX_TODOS_SHOWN).map(describeTodo),
    ...(unfinished.length > MAX_TODOS_SHOWN ? [`... and ${unfinished.length - MAX_TODOS_SHOWN} more.`] : []),
    ...open.map(({ text }, index) => `Open question ${index + 1}: ${text}`),
  ].join('\n')
}

function describeTodo(todo: Todo): string {
  const due = todo.dueAt === undefined ? '' : ` (waits until ${new Date(todo.dueAt).toISOString()})`
  return `${labelOf(todo)}. ${clip(todo.text, MAX_TEXT_CHARS)}${due}`
}

/** LoopX closes no todo without a word. This one claims nothing. */
const FINISHED = 'The plan is finished. End your turn with a short summary of the whole goal for the person.'

export async function done(goal: Goal, { todo: label, turn, evidence, review }: Options<'done'>): Promise<string> {
  const todo = findTodo(goal, label)
  if (isUnfinished(todo)) {
    refuseIfHeld(goal, todo)
    refuseIfDeclined(goal, todo)
    await reopenIfWaiting(goal, todo)
    if (turn) await settleTurn(goal, { turnId: turn, todo, review })
    await closeTodo(goal, todo, evidence ? `--evidence=${evidence}` : `--note=${NO_EVIDENCE}`)
  }
  const finished = await closeIfFinished(without(goal, todo), review ?? evidence)
  const said = `Todo ${labelOf(todo)} is ${todo.state === 'dropped' ? 'dropped' : 'done'}`
  if (finished) return `${said}. ${FINISHED}`
  const left = `${said}; ${without(goal, todo).plan.todos.filter(isUnfinished).length} to go.`
  return turn ? `${left} Each gets a turn of its own.` : left
}

export async function progress(goal: Goal, { todo: label, turn, note, review }: Options<'progress'>): Promise<string> {
  const todo = findFree(goal, label)
  refuseIfDeclined(goal, todo)
  await reopenIfWaiting(goal, todo)
  // The note stays when the todo is done, and must not then read as a drop.
  await updateTodo(goal, todo, [`--note=${readsAsDrop(note) ? `Note: ${note}` : note}`])
  if (turn) await settleTurn(goal, { turnId: turn, todo, review })
  return `Noted; todo ${labelOf(todo)} stays open, and gets another turn.`
}

export async function drop(goal: Goal, { todo: label, reason, review }: Options<'drop'>): Promise<string> {
  const todo = findTodo(goal, label)
  if (todo.state !== 'dropped') {
    await reopenIfWaiting(goal, findFree(goal, label))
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
export async function closeIfFinished(goal: Goal, words: string | undefined): Promise<boolean> {
  if (isFinished(goal.plan)) await closeOut(goal, words)
  return isFinished(goal.plan)
}

async function closeTodo({ project, pair }: Goal, todo: Todo, lastWord: string): Promise<void> {
  await change(project, `close todo ${labelOf(todo)}`, closeTodoArgs(pair, todo.id, lastWord))
}

export function without(goal: Goal, closed: Todo): Goal {
  return { ...goal, plan: { ...goal.plan, todos: goal.plan.todos.filter((todo) => todo !== closed) } }
}
