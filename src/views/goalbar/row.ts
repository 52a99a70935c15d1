// The GoalBar's row: a goal's record, with what only the gate and LoopX's last answer know. Pure.
import type { Sight } from '../../goal/watch.ts'
import type { Status } from '../../turns/proposals.ts'
import { type Action, type BarView, MAX_TIMELINE_ENTRIES, Problem, type State } from '../../wire/goalbar/wire.ts'
import { type Reason, TRAITS, waitsForStart } from '../../wire/reasons/table.ts'
import { kindsOnly } from '../../wire/report/finding-words.ts'
import { type GoalRecord, unfinishedIn } from '../../wire/report/report.ts'

export interface Situation extends Sight {
  record: GoalRecord | undefined
  /** The goal's own. */
  status: Status
  /** Whether a turn runs, be it the goal's or not. */
  running: boolean
  activated: boolean
  /** The Start or Pause under way. */
  acting: Action | undefined
}

/** Null hides the row. */
export function describeBar(situation: Situation): BarView | null {
  const { record, status, failure, running } = situation
  const state = stateOf(situation)
  if (!state) return null
  const { until, attempt, cause, quota, failure: gateFailure }: Partial<Status> = state === status.reason ? status : {}
  const problem = failure ?? gateFailure ?? situation.folderProblem
  const { account, timeline = [] } = record ?? {}
  const count = (wanted: string): number => timeline.filter(({ code }) => code === wanted).length
  return {
    goal: record && { goalId: record.goalId, agentId: record.agentId, done: 0, total: 0, ...record.todos },
    state,
    asking: record?.asking && true,
    verdict: record?.verdict ?? 'not_done',
    findings: kindsOnly(record?.findings ?? []),
    acceptedAt: record?.acceptedAt,
    start: record && startOf(record),
    isInHome: record?.phase === 'ended' ? undefined : record?.isInHome,
    until,
    attempt,
    cause,
    quota,
    offersRetry: (record && cause !== undefined && until !== undefined && !running) || undefined,
    problem: problem && Problem.catch('internal').parse(problem.code),
    action: actionOf(state, situation),
    account: account && { checked: account.checked, spend: account.spend, budget: account.budget },
    // Of the whole goal, whatever the person has written since.
    totals: {
      turns: count('turn') + count('resumed'),
      resumes: count('resumed'),
      todosDone: count('todo_done'),
      waitedMs: record?.time.waitedMs ?? 0,
    },
    timeline: timeline.slice(-MAX_TIMELINE_ENTRIES),
  }
}

function startOf({ account, phase }: GoalRecord): BarView['start'] {
  const { start, result } = account?.check ?? {}
  if (!start || result || phase === 'ended') return undefined
  const { outcome, exitCode, timedOut, notFound, counts } = start
  return { outcome, exitCode, timedOut, notFound, counts }
}

function stateOf(situation: Situation): State | undefined {
  const { record, binding, failure, status, running, activated, acting } = situation
  const { reason } = status
  // With LoopX silent the binding is unknown, but whoever typed /loopx here needs the cure.
  if (!record?.goalId) return failure && activated ? 'loopx_unavailable' : undefined
  if (acting) return acting === 'pause' ? 'pausing' : 'starting'
  if (binding === 'ambiguous' || reason === 'no_goal') return undefined
  const waitsInTurn = running && TRAITS[reason].needsPerson
  return failure && !waitsInTurn && record.phase !== 'ended' ? 'loopx_unavailable' : stateWithLoopx(reason, record)
}

function stateWithLoopx(reason: Exclude<Reason, 'no_goal'>, { todos }: GoalRecord): State {
  // LoopX's files say otherwise by now, and the gate is about to notice.
  if (reason === 'binding_ambiguous') return 'deciding'
  const isUnasked = reason === 'not_activated' || reason === 'driver_off'
  return isUnasked && todos?.total && unfinishedIn(todos) === 0 ? 'done' : reason
}

function actionOf(state: State, { record, running, status }: Situation): Action | undefined {
  if (!record || state === 'starting' || state === 'pausing') return undefined
  if (status.reason === 'paused' || waitsForStart(state, status.until)) return running ? undefined : 'start'
  const hasNothingToPause = ['done', 'not_set_up', 'goal_files_missing'].includes(state) || record.phase === 'queued'
  const isHeldAlready = record.phase === 'ended' || (record.phase === 'paused' && running)
  return hasNothingToPause || isHeldAlready ? undefined : 'pause'
}
