// The verbs that change the plan, and the one that shows it.
import { pairArgs } from '../../platform/loopx/ask.ts'
import { addTodoArgs, lastTodoNumber } from '../../platform/loopx/changes.ts'
import { readActive } from '../../platform/loopx/goal.ts'
import { countTodos, isUnfinished, labelOf, type Todo } from '../../platform/loopx/plan.ts'
import { numberedTitle } from '../../platform/loopx/short-way.ts'
import { clip } from '../../wire/text.ts'
import type { Options } from './arguments.ts'
import { change, Refusal } from './change.ts'
import { findTodo, type Goal } from './goal.ts'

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
  const todo = findUnfinished(goal, label)
  const title = todo.number === undefined ? text : numberedTitle(todo.number, text)
  await updateTodo(goal, todo, [`--text=${title}`])
  return `Todo ${labelOf(todo)} is reworded.`
}

export async function defer(goal: Goal, { todo: label, until }: Options<'defer'>): Promise<string> {
  const todo = findUnfinished(goal, label)
  const time = parseTime(until, Date.now())
    .toISOString()
    .replace(/\.\d+Z$/, 'Z')
  await updateTodo(goal, todo, ['--status', 'deferred', `--resume-when=resume_at:${time}`])
  return `Todo ${labelOf(todo)} waits until ${time}, and gets a turn then. End your turn now.`
}

export async function reopenIfWaiting(goal: Goal, todo: Todo): Promise<void> {
  if (todo.state === 'waiting') await updateTodo(goal, todo, ['--status', 'open', '--clear-resume-when'])
}

export async function updateTodo({ project, pair }: Goal, todo: Todo, changes: readonly string[]): Promise<void> {
  const args = ['todo', 'update', ...pairArgs(pair), `--todo-id=${todo.id}`, ...changes]
  await change(project, `change todo ${labelOf(todo)}`, args)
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
  const { done, total } = countTodos(plan)
  const paused = (await readActive(project, pair.goalId)) ? '' : ' It is paused; the person can press Start.'
  const unfinished = plan.todos.filter(isUnfinished)
  const open = plan.questions.filter((question) => question.open)
  return [
    `Goal ${pair.goalId}: ${done} of ${total} todos done.${paused}`,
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
