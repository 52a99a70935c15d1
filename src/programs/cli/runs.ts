// `run`, `queue` and `watch`.
import { enqueue, type TypedTerms } from '../../goal/queued.ts'
import { typedBudget } from '../../goal/typed/terms.ts'
import { newConversationId } from '../../platform/host/conversations.ts'
import { createRuntime, redactAll } from '../../platform/runtime/index.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import { withDoor } from './door.ts'
import { follow, followOrPause } from './follow.ts'
import { goalToActOn } from './goals.ts'
import { type CommandResult, tell, usageFailure } from './output.ts'
import { readTasks } from './tasks.ts'
import type { Call, OptionName, Verb } from './verb.ts'

export const TERMS: readonly OptionName[] = ['check', 'budget', 'setup']

export const RUNS: Record<string, Verb> = {
  run: {
    summary: 'Run a goal in this folder until it ends or needs you, and report on it',
    operand: '[TASK]',
    options: ['file', ...TERMS, 'branch'],
    run,
  },
  queue: {
    summary: 'Queue a goal for the task or for each file, each on a branch of its own',
    operand: '[TASK]',
    options: ['file', ...TERMS],
    run: queue,
  },
  watch: {
    summary: "Show a goal's progress until it ends or needs you, and report on it",
    operand: '[GOAL]',
    options: [],
    run: async (call) => withDoor(await goalToActOn(call.operand), call.env, (door) => follow(door, call)),
  },
}

/** A budget that cannot be read is refused before any DSH is started. */
export function typedTerms({ options: { check, budget, setup } }: Call): TypedTerms {
  if (budget) typedBudget(budget, { before: {}, typedAt: Date.now() })
  return { check, budget, setup }
}

const newGoal = (): { sessionId: string; goalSeq: number } => ({ sessionId: newConversationId(), goalSeq: 0 })

async function run(call: Call): Promise<CommandResult> {
  const { options, env, signal } = call
  if (options.setup && !options.branch) throw usageFailure('--setup is for a copy, so it needs --branch.', 'run')
  const typed = typedTerms(call)
  const [task = '', ...others] = await readTasks('run', call)
  if (others.length > 0) throw usageFailure('run takes one file; queue takes several.', 'run')
  return withDoor(newGoal(), env, async (door) => {
    door.awaitEnd()
    const alone = options.branch ? 'on_branch' : 'in_place'
    const { goalId, lines } = await door.ask('add', { task, folder: process.cwd(), typed, alone }, signal)
    tell(`Goal: ${goalId}`, ...lines)
    return followOrPause(door, goalId, call)
  })
}

interface Added {
  goalId: string
  sessionId: string
  lines: string[]
  hasDsh: boolean
}

async function queue(call: Call): Promise<CommandResult> {
  const typed = typedTerms(call)
  const added: Added[] = []
  const ids = (): string[] => added.map(({ goalId }) => goalId)
  for (const task of await readTasks('queue', call)) {
    const next = await addToQueue(task, typed, call).catch((error: unknown) => {
      if (added.length === 0) throw error
      const { code, message, hint } = call.signal.aborted
        ? { code: 'interrupted', message: 'Stopped.', hint: '' }
        : asFailure(error)
      throw new Failure(code, `${message} Only these were queued: ${ids().join(', ')}.`, hint)
    })
    added.push(next)
  }
  const willWait = added.some(({ hasDsh }) => !hasDsh)
  tell(...new Set(added.flatMap(({ lines }) => lines)))
  if (willWait) tell(`No DSH is running. ${added.length > 1 ? 'They' : 'It'} will start when one does.`)
  const goals = added.map(({ goalId, sessionId }) => ({ goalId, sessionId }))
  return { ok: true, data: { goals, isDshRunning: !willWait }, lines: ids() }
}

function addToQueue(task: string, typed: TypedTerms, { env, signal }: Call): Promise<Added> {
  return withDoor(newGoal(), env, async (door) => {
    const { sessionId } = door.goal
    const request = { task, folder: process.cwd(), typed }
    const byDsh = await door.askIfRunning('add', request, signal)
    if (byDsh) return { ...byDsh, sessionId, hasDsh: true }
    const { goal, lines } = await enqueue({ ...request, sessionId, access: {} }, (texts) =>
      redactAll(createRuntime(env), texts, signal),
    )
    // One may have started meanwhile, and found the queue empty.
    const hasDsh = (await door.askIfRunning('reviewQueue', {}, signal).catch(() => '')) !== undefined
    return { goalId: goal.id, sessionId, lines, hasDsh }
  })
}
