// Follows a goal's record until the goal ends or needs the person, and reports on it.
import { Failure, hasFailureCode } from '../../wire/failure.ts'
import { isAtRest } from '../../wire/reasons/table.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import type { Door } from './door.ts'
import { owners, reportWithExitCode } from './goals.ts'
import { type CommandResult, tell } from './output.ts'
import { progressOfGoal } from './progress.ts'
import type { Call } from './verb.ts'
import { NEVER, waitUntil } from './waiting.ts'

const LOOK_MS = 300

export async function follow(door: Door, { env, signal }: Call): Promise<CommandResult> {
  const progress = progressOfGoal(process.stderr, env)
  let { record } = door
  function look(): GoalRecord {
    signal.throwIfAborted()
    record = door.record
    progress.show(record, door.stored.plan)
    return record
  }
  async function isOver(): Promise<boolean> {
    const hasDsh = door.runningDshs().length > 0
    if (!mayBeOver(look()) || !hasDsh) return !hasDsh
    return (await door.askIfRunning('isAtRest', {}, signal)) === true && mayBeOver(look())
  }
  await waitUntil(isOver, LOOK_MS).finally(progress.end)
  if (door.runningDshs().length === 0 && record.phase !== 'ended') tell('No DSH is running this goal.')
  await door.close()
  const result = await reportWithExitCode(record, signal)
  tell(...wayOn(record))
  return result
}

/** A goal that no DSH has taken up would wait for ever. */
function mayBeOver({ sessionId, phase, state, branch }: GoalRecord): boolean {
  if (branch?.isPending) return false
  return isAtRest(state.reason) || (phase !== 'queued' && !owners().heldByLiveOther(sessionId))
}

/** The report's cures are for the page. */
function wayOn({ goalId, phase, state: { reason }, branch, verdict }: GoalRecord): string[] {
  if (reason === 'needs_gate') return [`To see the question and answer it: dsh-loopx answer ${goalId}`]
  if (reason === 'budget_limit' || reason === 'budget_unknown')
    return [`To go on: dsh-loopx start ${goalId} --wait --budget LIMITS`]
  if (phase !== 'ended' || reason === 'check_failed' || branch?.isPending)
    return [`To go on: dsh-loopx start ${goalId} --wait`]
  const awaitsWord = branch ? branch.bytes !== undefined : verdict === 'needs_look'
  return reason === 'done' && awaitsWord ? [`To take it: dsh-loopx accept ${goalId}`] : []
}

/** For a goal that this command has set going. A terminal that was merely closed leaves it to the running DSH. */
export async function followOrPause(door: Door, goalId: string, call: Call): Promise<CommandResult> {
  const { signal } = call
  try {
    return await follow(door, call)
  } catch (error) {
    if (!signal.aborted || signal.reason === 'SIGHUP') throw error
    throw await pause(door, goalId)
  }
}

async function pause(door: Door, goalId: string): Promise<Failure> {
  try {
    const said = (await door.askIfRunning('pause', {}, NEVER)) ?? 'No DSH is running this goal.'
    return new Failure('interrupted', said, `To go on: dsh-loopx start ${goalId} --wait`)
  } catch (error) {
    if (!hasFailureCode(error, 'goal_not_begun'))
      return new Failure(
        'interrupted',
        `The goal may not be paused. ${(error as Error).message}`,
        `Run: dsh-loopx pause ${goalId}`,
      )
    await door.askIfRunning('cancel', {}, NEVER)
    return new Failure('interrupted', 'The goal had not begun, and is cancelled.', 'Run the command again to start it.')
  }
}
