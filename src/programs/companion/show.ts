import { readActive } from '../../platform/loopx/goal.ts'
import { countTodos, isUnfinished, labelOf, type Todo } from '../../platform/loopx/plan.ts'
import { clip } from '../../wire/clip.ts'
import type { Goal } from './goal.ts'

const MAX_TODOS_SHOWN = 20
const MAX_TEXT_CHARS = 160
const MAX_OBJECTIVE_CHARS = 2000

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
