// Sets a goal of `loopx-goal` up again from a copy of its plan, with LoopX's own commands.
import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import { realPathInside } from '../system/untrusted-file.ts'
import { ask, type Pair, type Project, pairArgs } from './ask.ts'
import {
  addTodoArgs,
  changePlan,
  closeGateArgs,
  closeTodoArgs,
  createGoalSteps,
  deferralArgs,
  openGateArgs,
  updateTodoArgs,
} from './changes.ts'
import { isUnfinished, type Plan, type PlanQuestion, readPlan, type Todo } from './plan.ts'
import { hasRegistry, type QuotaSetting } from './registry.ts'
import { DROPPED, numberedTitle } from './short-way.ts'

const PURPOSE = 'set the goal up again'
/** LoopX closes nothing without a word. */
const NO_WORDS = 'Closed before the goal was set up again.'

/** From the id that a todo or a question had to the one that it has now. */
export type NewIds = Record<string, string>

export type UsedQuota = QuotaSetting & { spent: number }

interface Rebuilding {
  project: Project
  pair: Pair
  /** What an attempt that was cut has left. */
  present: Plan
}

/** It binds no conversation. Safe to repeat after being cut at any point. */
export async function rebuildGoal(
  project: Project,
  pair: Pair,
  plan: Plan,
  quota: UsedQuota | undefined,
): Promise<NewIds> {
  await prepareFolder(project.cwd)
  for (const { args } of createGoalSteps(pair, plan)) await changePlan(project, PURPOSE, args)
  const rebuilding = { project, pair, present: await readPlan(project, pair.goalId) }
  const ids: NewIds = {}
  for (const todo of plan.todos) ids[todo.id] = await addTodo(rebuilding, todo)
  // LoopX takes a spend only while the goal has something to do.
  if (quota) await restoreQuota(rebuilding, quota)
  for (const question of plan.questions) ids[question.id] = await addQuestion(rebuilding, question, ids)
  for (const todo of plan.todos) await restoreState(rebuilding, { ...todo, id: ids[todo.id] ?? todo.id })
  return ids
}

/** These calls run outside the sandbox, so they must follow no link of the model's, and keep the state within its reach. */
async function prepareFolder(cwd: string): Promise<void> {
  for (const path of ['.loopx', join('.loopx', 'goals')]) {
    if (!existsSync(join(cwd, path)) || (await realPathInside(cwd, path))) continue
    const message = `The goal cannot be set up again, since ${path} leads out of the project.`
    throw new Failure('state_root_untrusted', message, 'Remove that link.')
  }
  if (!(await hasRegistry(cwd))) await mkdir(join(cwd, '.loopx', 'runtime'), { recursive: true })
}

async function add(project: Project, args: string[]): Promise<string> {
  const reply = z.object({ ok: z.literal(true), todo_id: z.string() })
  return (await ask(project, { purpose: PURPOSE, args, reply })).todo_id
}

async function addTodo({ project, pair, present }: Rebuilding, { number, text }: Todo): Promise<string> {
  const left = present.todos.find((each) => each.number === number && each.text === text)
  return left?.id ?? add(project, addTodoArgs(pair, number === undefined ? text : numberedTitle(number, text)))
}

async function restoreQuota(
  { project, pair, present }: Rebuilding,
  { compute, windowHours, spent }: UsedQuota,
): Promise<void> {
  const spend = ['quota', 'spend-slot', ...pairArgs(pair), `--slots=${spent}`, '--source', 'controller', '--execute']
  const isPastThat = present.questions.length > 0 || present.todos.some(({ state }) => state !== 'open')
  if (isPastThat) return
  if (spent > 0) await changePlan(project, PURPOSE, spend)
  const window = windowHours === undefined ? [] : [`--quota-window-hours=${windowHours}`]
  const setting = [`--goal-id=${pair.goalId}`, `--quota-compute=${compute}`, ...window]
  await changePlan(project, PURPOSE, ['configure-goal', ...setting, '--execute'])
}

async function addQuestion(rebuilding: Rebuilding, question: PlanQuestion, ids: NewIds): Promise<string> {
  const { project, pair, present } = rebuilding
  const { text, todoId, open, declined, answer = NO_WORDS } = question
  const left = present.questions.find((each) => each.text === text && !Object.values(ids).includes(each.id))
  const id = left?.id ?? (await add(project, openGateArgs(pair, text, todoId && ids[todoId])))
  if (!open && left?.open !== false)
    await changePlan(project, PURPOSE, closeGateArgs(pair, id, declined ? 'reject' : 'approve', answer))
  return id
}

async function restoreState({ project, pair, present }: Rebuilding, todo: Todo): Promise<void> {
  const isClosed = present.todos.some((each) => each.id === todo.id && !isUnfinished(each))
  const args = isClosed ? undefined : stateArgs(pair, todo)
  if (args) await changePlan(project, PURPOSE, args)
}

function stateArgs(pair: Pair, { id, state, note, dueAt }: Todo): string[] | undefined {
  const lastWord = note ?? NO_WORDS
  if (state === 'done') return closeTodoArgs(pair, id, `--evidence=${lastWord}`)
  if (state === 'dropped')
    return closeTodoArgs(pair, id, `--note=${lastWord.startsWith(DROPPED) ? '' : DROPPED}${lastWord}`)
  const changes = note ? [`--note=${note}`] : []
  if (dueAt !== undefined) changes.push(...deferralArgs(dueAt))
  else if (state === 'waiting') changes.push('--status', 'blocked', '--reason=It was blocked before.')
  return changes.length > 0 ? updateTodoArgs(pair, id, changes) : undefined
}
