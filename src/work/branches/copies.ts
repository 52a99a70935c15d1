// Gives a goal its copy, with its dependencies, and takes it away again.
import type { Branch, Change } from '../../goal/events.ts'
import { type Goal, hasCopy } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { type Copy, lockFileOf, removeCopy } from '../../platform/git/copies/copy.ts'
import { checkRoom, makeCopy, sizeOfClone } from '../../platform/git/copies/making.ts'
import type { Sandbox } from '../../platform/host/shell.ts'
import type { Agent, Context } from '../../platform/host/types.ts'
import { withLock } from '../../platform/system/lock.ts'
import type { CheckResult } from '../../wire/report/report.ts'

export interface BranchWiring {
  ctx: Context
  goals: Goals
  signal: AbortSignal
  sandboxOf(agent: Agent): Sandbox
  proof: {
    /** Undefined for a goal that has no set-up command. */
    runSetUp(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<CheckResult | undefined>
  }
}

export const copyOf = ({ id, original }: Branch, signal?: AbortSignal): Copy => ({ id, original, signal })

export async function prepareCopy({ goals, signal }: BranchWiring, goal: Goal): Promise<void> {
  const { branch } = goal
  if (!branch || hasCopy(goal)) return
  const bytes = await sizeOfClone(branch.original, branch.base, signal)
  await checkRoom(bytes)
  await makeCopy(copyOf(branch, signal), branch.base, [])
  goals.note(goal, { type: 'copied', bytes })
}

/** Resolves with the set-up command's result if that fails. */
export async function setUpCopy(
  wiring: BranchWiring,
  keeper: GoalKeeper,
  goal: Goal,
): Promise<CheckResult | undefined> {
  if (!goal.branch) return undefined
  const result = await wiring.proof.runSetUp(keeper, goal, wiring.signal)
  return result?.outcome === 'failed' ? result : undefined
}

/** Runs `job` on the conversation's present goal as it then is, while nothing else works on its copy. */
export async function withCopy<T>(
  { goals, signal }: BranchWiring,
  goal: Goal,
  job: (goal: Goal) => Promise<T>,
): Promise<T> {
  return withLock(lockFileOf(goal.branch?.id ?? goal.id), signal, async () =>
    job((await goals.goalOf(goal.sessionId)) ?? goal),
  )
}

/** Every goal of a conversation shares its copy. */
export async function noteOnAll({ goals }: BranchWiring, { sessionId }: Goal, change: Change): Promise<void> {
  for (const each of await goals.goalsOf(sessionId)) if (each.branch) goals.note(each, change)
}

/** The record comes first: a copy that is half removed must never be taken for the goal's work. */
export async function dropCopy(wiring: BranchWiring, goal: Goal & { branch: Branch }): Promise<void> {
  await noteOnAll(wiring, goal, { type: 'copy_removed' })
  await removeCopy(copyOf(goal.branch))
}
