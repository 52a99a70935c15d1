// The changes to a goal's plan that both `loopx-goal` and the page make.
import { type Pair, pairArgs } from './ask.ts'
import type { Plan } from './plan.ts'

export const lastTodoNumber = ({ todos }: Plan): number => Math.max(0, ...todos.map((todo) => todo.number ?? 0))

/** Unclaimed: LoopX asks an agent that holds 15 todos to plan again. */
export function addTodoArgs({ goalId }: Pair, title: string): string[] {
  return [
    ...['todo', 'add', `--goal-id=${goalId}`, '--role', 'agent', '--task-class', 'advancement_task'],
    ...['--action-kind', 'implement', `--text=${title}`],
  ]
}

/** Either outcome lets the goal go on. `reject` keeps a todo blocked that waited for this very gate. */
export function closeGateArgs(pair: Pair, gateId: string, outcome: 'approve' | 'reject', words: string): string[] {
  return [
    ...['todo', 'complete', ...pairArgs(pair), '--role', 'user', `--todo-id=${gateId}`],
    ...['--decision-outcome', outcome, `--evidence=${words}`, '--no-follow-up'],
  ]
}
