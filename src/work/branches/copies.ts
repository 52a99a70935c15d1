// Gives a goal its copy, with its dependencies, and takes it away again.
import type { Branch, Change } from '../../goal/events.ts'
import { type Goal, hasCopy } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { findWayToOriginal } from '../../platform/copies/leaks.ts'
import { type Copy, copyFolder, lockFileOf, removeCopy } from '../../platform/git/copies/copy.ts'
import { checkRoom, makeCopy, sizeOfClone } from '../../platform/git/copies/making.ts'
import type { Sandbox } from '../../platform/host/shell.ts'
import type { Agent, Context } from '../../platform/host/types.ts'
import { loopxCallsEnded, redact } from '../../platform/runtime/index.ts'
import { withLock } from '../../platform/system/lock.ts'
import { Failure } from '../../wire/failure.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import { oneLine } from '../../wire/text.ts'
import { copyExtras, listExtras } from './dependencies.ts'

const MAX_WAY_CHARS = 300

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
  goals.note(goal, { type: 'copied', bytes: await makeCopyWithExtras(branch, signal) })
}

/** Resolves with the disk that it takes. */
export async function makeCopyWithExtras(branch: Branch, signal: AbortSignal): Promise<number> {
  const { id, original, base } = branch
  const [cloned, extras] = await Promise.all([sizeOfClone(original, base, signal), listExtras(original, signal)])
  const bytes = cloned + extras.bytes
  await checkRoom(bytes)
  await makeCopy(copyOf(branch, signal), base, extras.paths)
  await copyExtras(original, copyFolder(id), extras, signal)
  return bytes
}

/** Resolves with the set-up command's result if that fails. Throws if the check would then load the original's code. */
export async function setUpCopy(
  wiring: BranchWiring,
  keeper: GoalKeeper,
  goal: Goal,
): Promise<CheckResult | undefined> {
  const { goals, proof, sandboxOf, signal } = wiring
  const { branch, project: copy, folder } = goal
  if (!branch) return undefined
  const result = await proof.runSetUp(keeper, goal, signal)
  if (result?.outcome === 'failed') return result
  const command = goal.check?.command
  if (!command) return undefined
  const sandbox = sandboxOf(keeper.conversation.agent)
  const way = await findWayToOriginal({ original: branch.original, copy, check: { command, folder }, sandbox, signal })
  if (!way) return undefined
  const shown = oneLine((await redact(goals.runtime, way, signal)) ?? '', MAX_WAY_CHARS)
  const hint = 'Give a set-up command that installs the copy, and a check that uses that.'
  throw new Failure('loads_original', `The check would load the original's code, through ${shown}.`, hint)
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
  // A call that is under way, as after a recheck, makes its folders again.
  await loopxCallsEnded(copyFolder(goal.branch.id))
  await removeCopy(copyOf(goal.branch))
}
