// An undo takes a todo's work away, so the todo is to be done again. A redo brings the work back.
import type { Pair } from '../platform/loopx/ask.ts'
import { addTodoArgs, changePlan, closeTodoArgs } from '../platform/loopx/changes.ts'
import { isUnfinished, type Todo } from '../platform/loopx/plan.ts'
import { numberedTitle, splitUndone, undoneText } from '../platform/loopx/short-way.ts'
import type { Goal } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { doneAt } from './plan-copy.ts'

/** Tells LoopX of each undo that it has not heard of. Safe to repeat after being cut at any point. */
export async function settleUndos(keeper: GoalKeeper): Promise<void> {
  if (keeper.goal?.undosSettled !== keeper.goal?.undos.length) await keeper.copier.restore()
  const { goal, reader } = keeper
  if (!goal?.loopx || goal.undosSettled === goal.undos.length) return
  for (let index = goal.undosSettled; index < goal.undos.length; index += 1) {
    if (goal.undos[index]?.todos === 'none') continue
    reader.suspectChange()
    const { todos } = await reader.plan(goal.loopx, { urgent: true })
    const dated = todos.map((todo) => ({ ...todo, completedAt: doneAt(goal, todo.id) ?? todo.completedAt }))
    for (const args of changesFor(goal.undos, index, goal.loopx, dated))
      await changePlan(reader.project, 'bring the todos in line with an undo', args)
  }
  keeper.decree(goal, { type: 'undo_settled' })
  await keeper.copier.copy()
}

export function changesFor(undos: Goal['undos'], index: number, pair: Pair, todos: readonly Todo[]): string[][] {
  const { at = 0, todos: what = 'none' } = undos[index] ?? {}
  if (what === 'none') return []
  if (what === 'redo') {
    const undo = lastStandingUndo(undos.slice(0, index))
    const restored = todos.filter((todo) => isUnfinished(todo) && !todo.note && splitUndone(todo.text).undo === undo)
    return restored.map(({ id }) => closeTodoArgs(pair, id, '--note=The person brought its work back.'))
  }
  // LoopX keeps time in whole seconds.
  const since = Math.floor(what.since / 1000) * 1000
  const undone = todos.filter(
    ({ state, completedAt = 0 }) => state === 'done' && completedAt >= since && completedAt <= at,
  )
  return undone
    .map(({ number, text }) => ({ number, text: undoneText(text, index + 1) }))
    .filter((copy) => !todos.some(({ number, text }) => number === copy.number && text === copy.text))
    .map(({ number, text }) => addTodoArgs(pair, number === undefined ? text : numberedTitle(number, text)))
}

/** Its number, from 1. */
function lastStandingUndo(undos: Goal['undos']): number | undefined {
  const standing: number[] = []
  for (const [index, { todos }] of undos.entries()) {
    if (todos === 'redo') standing.pop()
    else standing.push(index + 1)
  }
  return standing.at(-1)
}
