// The changes to a goal's plan that both `loopx-goal` and the plugin make.
import { z } from 'zod'
import { ask, type Pair, type Project, pairArgs } from './ask.ts'
import type { Plan } from './plan.ts'
import { isShortWay, numberedTitle } from './short-way.ts'

/** A change that the plugin makes. Once begun it runs to its end, and ahead of other goals' questions. */
export async function changePlan(project: Project, purpose: string, args: string[]): Promise<void> {
  await ask(
    { ...project, signal: undefined, urgent: true },
    { purpose, args, reply: z.object({ ok: z.literal(true) }) },
  )
}

export const lastTodoNumber = ({ todos }: Plan): number => Math.max(0, ...todos.map((todo) => todo.number ?? 0))

/** For todos that join the end of the plan. */
export function nextTitles(pair: Pair, plan: Plan, texts: readonly string[]): string[] {
  return texts.map((text, index) => (isShortWay(pair) ? numberedTitle(lastTodoNumber(plan) + index + 1, text) : text))
}

/** Unclaimed: LoopX asks an agent that holds 15 todos to plan again. */
export function addTodoArgs({ goalId }: Pair, title: string): string[] {
  return [
    ...['todo', 'add', `--goal-id=${goalId}`, '--role', 'agent', '--task-class', 'advancement_task'],
    ...['--action-kind', 'implement', `--text=${title}`],
  ]
}

/** It names no turn, so LoopX takes it while the goal is paused too. `lastWord` is a `--note` or an `--evidence`. */
export function closeTodoArgs(pair: Pair, todoId: string, lastWord: string): string[] {
  return ['todo', 'complete', ...pairArgs(pair), `--todo-id=${todoId}`, '--no-follow-up', lastWord]
}

/** Either outcome lets the goal go on. `reject` keeps a todo blocked that waited for this very gate. */
export function closeGateArgs(pair: Pair, gateId: string, outcome: 'approve' | 'reject', words: string): string[] {
  return [
    ...['todo', 'complete', ...pairArgs(pair), '--role', 'user', `--todo-id=${gateId}`],
    ...['--decision-outcome', outcome, `--evidence=${words}`, '--no-follow-up'],
  ]
}
