// The changes to a goal's plan that both `loopx-goal` and the plugin make.
import { z } from 'zod'
import { ask, type Pair, type Project, pairArgs } from './ask.ts'
import { labelOf, type Plan, type Todo } from './plan.ts'
import { DROPPED, isShortWay, numberedTitle, objectiveWithCheck } from './short-way.ts'

/** A change that the plugin makes. Once begun it runs to its end, and ahead of other goals' questions. */
export async function changePlan(project: Project, purpose: string, args: string[]): Promise<void> {
  await ask(
    { ...project, signal: undefined, urgent: true },
    { purpose, args, reply: z.object({ ok: z.literal(true) }) },
  )
}

/** What LoopX's own guide gives for a project with no adapter of its own. */
const ADAPTER = ['--adapter-kind', 'read_only_project_map_v0', '--adapter-status', 'connected-read-only']

/** Each is safe to repeat. */
export function createGoalSteps(
  pair: Pair,
  { objective, check }: { objective: string; check?: string | undefined },
): { purpose: string; args: string[] }[] {
  const goal = `--goal-id=${pair.goalId}`
  const stored = `--objective=${objectiveWithCheck(objective, check)}`
  return [
    { purpose: 'create the goal', args: ['bootstrap', '--project', '.', goal, stored, ...ADAPTER] },
    // One agent needs no leases, and they expire in a long turn.
    { purpose: 'do without leases', args: ['handoff-mode', 'set', goal, '--mode', 'soft_claim'] },
    { purpose: 'register the agent', args: ['register-agent', ...pairArgs(pair), '--execute'] },
  ]
}

/** As LoopX keeps a text, and as an argument can carry it: on one line, with no control character or half an emoji. */
export function storedLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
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
    ...['--action-kind', 'implement', `--text=${storedLine(title)}`],
  ]
}

export function updateTodoArgs(pair: Pair, todoId: string, changes: readonly string[]): string[] {
  return ['todo', 'update', ...pairArgs(pair), `--todo-id=${todoId}`, ...changes]
}

/** LoopX keeps time in whole seconds. */
export const storedTime = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z')

export function deferralArgs(until: number): string[] {
  return ['--status', 'deferred', `--resume-when=resume_at:${storedTime(until)}`]
}

/** It names no turn, so LoopX takes it while the goal is paused too. `lastWord` is a `--note` or an `--evidence`. */
export function closeTodoArgs(pair: Pair, todoId: string, lastWord: string): string[] {
  return ['todo', 'complete', ...pairArgs(pair), `--todo-id=${todoId}`, '--no-follow-up', lastWord]
}

/** With `todoId` it holds that todo alone. */
export function openGateArgs({ goalId, agentId }: Pair, title: string, todoId: string | undefined): string[] {
  return [
    ...['todo', 'add', `--goal-id=${goalId}`, '--role', 'user', '--task-class', 'user_gate'],
    ...[`--blocks-agent=${agentId}`, `--text=${title}`],
    ...(todoId ? [`--unblocks-todo-id=${todoId}`] : []),
  ]
}

/** It names its todo, since LoopX takes two questions with one text for the same. */
export const questionTitle = (question: string, todo: Todo | undefined): string =>
  todo ? `Todo ${labelOf(todo)}: ${question}` : question

/** LoopX would let the todo of a declined question run. */
export const dropDeclinedArgs = (pair: Pair, todo: Todo): string[] =>
  closeTodoArgs(pair, todo.id, `--note=${DROPPED}The person declined its question.`)

/** Either outcome lets the goal go on. */
export function closeGateArgs(pair: Pair, gateId: string, outcome: 'approve' | 'reject', words: string): string[] {
  return [
    ...['todo', 'complete', ...pairArgs(pair), '--role', 'user', `--todo-id=${gateId}`],
    ...['--decision-outcome', outcome, `--evidence=${storedLine(words)}`, '--no-follow-up'],
  ]
}
