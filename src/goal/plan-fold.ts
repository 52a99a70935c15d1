// The part of the fold that keeps the copy of LoopX's plan.
import type { NewIds } from '../platform/loopx/rebuild.ts'
import type { GoalEvent } from './events.ts'
import type { Goal } from './goal.ts'

export function planAfter(goal: Goal, event: GoalEvent): Partial<Goal> | undefined {
  switch (event.type) {
    case 'bound':
      return { plan: undefined, restoringAs: undefined }
    case 'plan': {
      const { objective = goal.plan?.objective ?? '', quota, removed } = event
      const todos = merged(goal.plan?.todos, event.todos, removed)
      return { plan: { objective, quota, todos, questions: merged(goal.plan?.questions, event.questions, removed) } }
    }
    case 'restoring':
      return { restoringAs: event.goalId }
    case 'restored':
      return {
        ...withNewIds(goal, event.ids),
        ...(goal.loopx && { loopx: { ...goal.loopx, goalId: event.goalId } }),
        restoringAs: undefined,
      }
    default:
      return undefined
  }
}

function merged<T extends { id: string }>(known: T[] | undefined, changed: T[], removed: string[]): T[] {
  const byId = new Map([...(known ?? []), ...changed].map((item) => [item.id, item]))
  for (const id of removed) byId.delete(id)
  return [...byId.values()]
}

/** The person's answer to a question is kept under that question's id. */
function withNewIds({ plan, questions, words }: Goal, ids: NewIds): Partial<Goal> {
  const newId = (id: string): string => ids[id] ?? id
  const renamed = <T extends { id: string }>(item: T): T => ({ ...item, id: newId(item.id) })
  return {
    questions: questions.map(renamed),
    words: words.map((each) => ({ ...each, messageId: newId(each.messageId) })),
    plan: plan && {
      ...plan,
      todos: plan.todos.map(renamed),
      questions: plan.questions.map((each) => ({ ...renamed(each), todoId: each.todoId && newId(each.todoId) })),
    },
  }
}
