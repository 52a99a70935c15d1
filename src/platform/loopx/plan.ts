import { z } from 'zod'
import { type GateQuestion, keptIn, type TodoCounts } from '../../wire/report/report.ts'
import { ask, type Project } from './ask.ts'
import { readStateFile } from './registry.ts'
import { DROPPED, splitObjective, splitTitle, splitUndone } from './short-way.ts'

export interface Todo {
  id: string
  /** Absent from one that was added with LoopX's own command. */
  number: number | undefined
  text: string
  state: 'open' | 'waiting' | 'done' | 'dropped'
  /** The latest word on it: its progress, its evidence, or why it was dropped. */
  note: string | undefined
  /** When a deferred todo is due. */
  dueAt: number | undefined
  completedAt: number | undefined
}

export interface PlanQuestion extends GateQuestion {
  /** The one todo that it holds. Without one, it holds the whole goal. */
  todoId?: string | undefined
  declined?: boolean
  /** When it was asked, while it is open. */
  askedAt?: number | undefined
  closedAt?: number | undefined
}

/** A goal with its texts. They are the project's: for the model and the person, never for a log or the GoalBar's wire. */
export interface Plan {
  objective: string
  check: string | undefined
  /** In the plan's order, archived ones included. */
  todos: Todo[]
  questions: PlanQuestion[]
}

const Item = z.object({
  // It goes into a command line that the model is told to run.
  todo_id: z.string().regex(/^[\w-]{1,80}$/),
  role: z.string(),
  status: z.string(),
  task_class: z.string().nullish(),
  title: z.string().nullish(),
  text: z.string().nullish(),
  note: z.string().nullish(),
  evidence: z.string().nullish(),
  reason: z.string().nullish(),
  superseded_by: z.string().nullish(),
  resume_when: z.string().nullish(),
  completed_at: z.string().nullish(),
  updated_at: z.string().nullish(),
  unblocks_todo_id: z.string().nullish(),
  decision_outcome: z.string().nullish(),
})
type Item = z.infer<typeof Item>

export async function readPlan(project: Project, goalId: string): Promise<Plan> {
  const { todos: listed } = await ask(project, {
    purpose: "list the goal's todos",
    args: ['todo', 'list', `--goal-id=${goalId}`],
    reply: z.object({ ok: z.literal(true), goal_id: z.literal(goalId), todos: z.array(Item) }),
  })
  const { objective, archived } = await readStateFile(project.cwd, goalId)
  const all = [...archived.flatMap((fields) => Item.safeParse(fields).data ?? []), ...listed]
  const items = [...new Map(all.map((item) => [item.todo_id, item])).values()]
  const place = ({ number }: Todo): number => number ?? Number.MAX_SAFE_INTEGER
  const todos = items.filter(({ role }) => role === 'agent').map(todoOf)
  return {
    ...splitObjective(objective),
    todos: withoutUndone(todos).sort((a, b) => place(a) - place(b)),
    questions: items.filter(({ task_class }) => task_class === 'user_gate').map(questionOf),
  }
}

/** LoopX cannot open a finished todo again, so an undo adds a copy under the same number, which stands for it. */
function withoutUndone(todos: readonly Todo[]): Todo[] {
  const copies = todos.filter(({ number, text }) => number !== undefined && splitUndone(text).undo > 0)
  const hasLaterCopy = ({ number, text, state }: Todo): boolean =>
    state === 'done' &&
    copies.some((copy) => copy.number === number && splitUndone(copy.text).undo > splitUndone(text).undo)
  return todos.filter((todo) => !hasLaterCopy(todo))
}

function todoOf(item: Item): Todo {
  return {
    id: item.todo_id,
    ...splitTitle(titleOf(item)),
    state: stateOf(item),
    note: (isGivenUp(item) ? item.reason : undefined) ?? item.evidence ?? item.note ?? undefined,
    dueAt: item.status === 'deferred' ? timeOf(item.resume_when?.replace(/^resume_at:/, '')) : undefined,
    completedAt: timeOf(item.completed_at),
  }
}

const SUPERSEDED = 'superseded'

/** LoopX's own way to give a todo up, where no other takes its place. */
const isGivenUp = ({ note, superseded_by }: Item): boolean => note === SUPERSEDED && !superseded_by

export const readsAsDrop = (note: string): boolean => note.startsWith(DROPPED) || note === SUPERSEDED

function stateOf(item: Item): Todo['state'] {
  const { status, note } = item
  if (status === 'done') return note?.startsWith(DROPPED) || isGivenUp(item) ? 'dropped' : 'done'
  return status === 'open' ? 'open' : 'waiting'
}

function questionOf(item: Item): PlanQuestion {
  return {
    id: item.todo_id,
    text: titleOf(item),
    open: item.status !== 'done',
    answer: item.evidence ?? undefined,
    todoId: item.unblocks_todo_id ?? undefined,
    declined: item.decision_outcome === 'reject',
    askedAt: timeOf(item.updated_at),
    closedAt: timeOf(item.completed_at),
  }
}

const titleOf = ({ title, text }: Item): string => title ?? text ?? ''
const timeOf = (text: string | null | undefined): number | undefined => Date.parse(text ?? '') || undefined

export const isUnfinished = ({ state }: Todo): boolean => state === 'open' || state === 'waiting'

/** What names a todo on the command line. */
export const labelOf = ({ number, id }: Todo): string => String(number ?? id)

export function isFinished({ todos, questions }: Plan): boolean {
  return !todos.some(isUnfinished) && !questions.some(({ open }) => open)
}

export const questionHolding = ({ questions }: Plan, todo: Todo): PlanQuestion | undefined =>
  questions.find(({ open, todoId }) => open && todoId === todo.id)

export const questionDeclinedFor = ({ questions }: Plan, todo: Todo): PlanQuestion | undefined =>
  questions.find(({ declined, todoId }) => declined && todoId === todo.id)

export const todoHeldBy = ({ todos }: Plan, { todoId }: PlanQuestion): Todo | undefined =>
  todos.find((todo) => todo.id === todoId && isUnfinished(todo))

/** The unfinished todos that need no answer of the person's first. */
export function freeTodos(plan: Plan): Todo[] {
  if (plan.questions.some(({ open, todoId }) => open && !todoId)) return []
  return plan.todos.filter((todo) => isUnfinished(todo) && !questionHolding(plan, todo))
}

/** The todo to work on now. One whose time has come goes first: somebody chose that time. */
export function nextTodo(plan: Plan, now: number): Todo | undefined {
  const todos = freeTodos(plan)
  return todos.find(({ dueAt }) => dueAt !== undefined && dueAt <= now) ?? todos.find(({ state }) => state === 'open')
}

/** For the model, to which a dropped todo is no part of the plan any more. */
export function describeDone(plan: Plan): string {
  const counts = countTodos(plan)
  return `${counts.done} of ${keptIn(counts)} todos`
}

export function countTodos({ todos }: { todos: readonly Pick<Todo, 'state'>[] }): TodoCounts {
  const count = (wanted: Todo['state']): number => todos.filter(({ state }) => state === wanted).length
  const dropped = count('dropped')
  return { done: count('done'), total: todos.length, ...(dropped && { dropped }) }
}
