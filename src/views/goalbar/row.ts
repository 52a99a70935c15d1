import type { Status } from '../../turns/proposals.ts'
import { type Action, type BarView, MAX_TIMELINE_ENTRIES, Problem, type State } from '../../wire/goalbar/wire.ts'
import { TRAITS, waitsForStart } from '../../wire/reasons/table.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'
import type { GoalReading } from './source.ts'

/** Everything that the row depends on. */
export interface Situation extends GoalReading {
  /** The goal's own. */
  status: Status
  /** `chat` is a turn that is no part of the goal. */
  running: 'goal' | 'chat' | undefined
  activated: boolean
  /** /loopx was typed, and no turn of a goal has followed. */
  settingUp: boolean
  /** The Start or Pause under way. */
  acting: Action | undefined
  record: Pick<GoalRecord, 'timeline' | 'time'> | undefined
  account?: BarView['account']
}

/** Joins LoopX's answers with the gate's status. Null hides the row. */
export function describeBar(situation: Situation): BarView | null {
  const { goal, status, failure, activated } = situation
  // With LoopX silent the binding is unknown, but whoever typed /loopx here needs the cure.
  if (!goal && !(failure && activated) && status.reason !== 'goal_files_missing' && !setUpFailed(situation)) return null
  const state = stateOf(situation)
  const { until, attempt, cause, quota, failure: gateFailure }: Partial<Status> = state === status.reason ? status : {}
  const problem = failure ?? gateFailure ?? situation.folderProblem
  return {
    goal: goal && { goalId: goal.goalId, agentId: goal.agentId, done: goal.done, total: goal.total },
    state,
    until,
    attempt,
    cause,
    quota,
    offersRetry: (goal && cause !== undefined && until !== undefined && !situation.running) || undefined,
    problem: problem && Problem.catch('internal').parse(problem.code),
    action: actionOf(state, situation),
    account: situation.account,
    ...historyIn(situation.record),
  }
}

/** The turn that was to make the goal met an outage, or needs the person. */
function setUpFailed({ settingUp, status: { reason, cause } }: Situation): boolean {
  return settingUp && (cause !== undefined || reason === 'retrying')
}

/** Of the whole goal, whatever the person has written since. */
function historyIn(record: Situation['record']): Pick<BarView, 'totals' | 'timeline'> {
  const timeline = record?.timeline ?? []
  const count = (wanted: string): number => timeline.filter(({ code }) => code === wanted).length
  const resumes = count('resumed')
  return {
    totals: {
      turns: count('turn') + resumes,
      resumes,
      todosDone: count('todo_done'),
      waitedMs: record?.time.waitedMs ?? 0,
    },
    timeline: timeline.slice(-MAX_TIMELINE_ENTRIES),
  }
}

function stateOf(situation: Situation): State {
  const { goal, failure, status, running, acting } = situation
  const { reason } = status
  if (acting) return acting === 'pause' ? 'pausing' : 'starting'
  // A turn that waits for the person never ends by itself, paused or not.
  if (running && TRAITS[reason].needsPerson) return stateOfActiveGoal(reason, goal)
  if (reason === 'goal_files_missing' && !goal) return reason
  if (!goal && !failure && setUpFailed(situation)) return stateOfActiveGoal(reason, goal)
  if (failure || !goal) return 'loopx_unavailable'
  if (!goal.active) return running === 'goal' ? 'pausing' : 'paused'
  return stateOfActiveGoal(reason, goal)
}

function stateOfActiveGoal(reason: Status['reason'], goal: Situation['goal']): State {
  // LoopX's files say otherwise by now, and the gate is about to notice.
  if (reason === 'paused' || reason === 'binding_ambiguous' || reason === 'goal_files_missing') return 'deciding'
  // Bound from outside after the gate last asked; it asks again on Start.
  if (reason === 'no_goal' || reason === 'cancelled') return 'stopped'
  const unasked = reason === 'not_activated' || reason === 'driver_off'
  return unasked && goal && goal.total > 0 && goal.done === goal.total ? 'done' : reason
}

function actionOf(state: State, { goal, running, status }: Situation): Action | undefined {
  if (!goal || state === 'starting' || state === 'pausing') return undefined
  if (!goal.active || waitsForStart(state, status.until)) return running ? undefined : 'start'
  if (state === 'done') return undefined
  return 'pause'
}
