// What a goal's events add up to. Pure: an event that its phase does not allow changes nothing.

import { isReason, isTimelineCode, type Reason, TRAITS } from '../wire/reasons/table.ts'
import type { TodoCounts } from '../wire/report/report.ts'
import { type GoalState, hasPlanMoved, unfinishedIn } from '../wire/report/report.ts'
import { branchAfter, budgetOverDefault, isAllowedByQueue, queueAfter } from './branch-fold.ts'
import type { GoalEvent, Judgement, Progress } from './events.ts'
import type { Goal } from './goal.ts'
import { planAfter } from './plan-fold.ts'
import { withRequest } from './spend.ts'

/** Over a month of an outage's retries. */
const MAX_TIMELINE_ENTRIES = 10_000
const MAX_FAILED_RUNS = 200

export function fold(before: Goal, events: readonly GoalEvent[]): Goal {
  if (events.length === 0) return before
  // The two long lists are copied once and then grown in place. Every other part is replaced when it changes.
  const goal = { ...before, turns: [...before.turns], timeline: [...before.timeline] }
  for (const event of events) {
    if (!(isAllowedByQueue(goal, event) ?? isAllowed(goal, event))) continue
    goal.time = timeAt(goal, event.at, event.type === 'opened')
    apply(goal, event)
  }
  goal.timeline.splice(0, goal.timeline.length - MAX_TIMELINE_ENTRIES)
  return goal
}

/** The time since the last event belongs to the state that held during it. While DSH was down, a goal waited. */
export function timeAt({ state, time }: Pick<Goal, 'state' | 'time'>, now: number, restarted = false): Goal['time'] {
  const { tone } = TRAITS[state.reason]
  const elapsed = time.countedUntil > 0 ? Math.max(0, now - time.countedUntil) : 0
  const worked = tone === 'moving' && !restarted
  const waited = !worked && (tone === 'moving' || tone === 'waiting' || state.until !== undefined)
  return {
    workedMs: time.workedMs + (worked ? elapsed : 0),
    waitedMs: time.waitedMs + (waited ? elapsed : 0),
    countedUntil: Math.max(now, time.countedUntil),
  }
}

function isAllowed({ ended, phase, loopx }: Goal, event: GoalEvent): boolean {
  switch (event.type) {
    // These only fill in what was already so, or concern the files that the goal left.
    case 'born':
    case 'carried':
    case 'said':
    case 'described':
    case 'check_redacted':
    case 'unanswered':
    case 'opened':
    case 'undone':
    case 'undo_told':
    case 'undo_settled':
    case 'lost':
    case 'plan':
    case 'restoring':
    case 'restored':
      return true
    // A goal of release 0.2.0 did not note its ids.
    case 'bound':
      return !ended || (ended.how === 'done' && !loopx)
    case 'spent':
      return !ended || event.time <= ended.at || event.review === true
    case 'todos_added':
    case 'reopened':
    case 'rechecked':
    case 'follow_up':
    case 'accepted':
      return ended?.how === 'done'
    case 'baseline':
      return !ended || ended.how === 'done'
    case 'revived':
      return phase === 'paused'
    case 'unplanned':
      return phase === 'setting_up'
    // A later release may know more codes.
    case 'state':
      return !ended && isReason(event.reason)
    case 'happened':
      return !ended && isTimelineCode(event.code)
    default:
      return !ended
  }
}

function apply(goal: Goal, event: GoalEvent): void {
  Object.assign(goal, identityAfter(goal, event), termsAfter(goal, event), phaseAfter(goal, event))
  Object.assign(goal, queueAfter(goal, event), branchAfter(goal, event))
  const entry = timelineEntryOf(goal, event)
  Object.assign(goal, workAfter(goal, event), proofAfter(goal, event), planAfter(goal, event))
  if (entry) goal.timeline.push({ time: event.at, ...entry })
  if (event.type !== 'turn') return
  if (goal.turns.at(-1)?.from === event.start.time) goal.turns.pop()
  goal.turns.push({ from: event.start.time, to: event.to })
  goal.lastTurnSeq = event.start.seq
}

type Part = Partial<Goal> | undefined

function identityAfter(goal: Goal, event: GoalEvent): Part {
  switch (event.type) {
    case 'born': {
      const { goalId: id, project, folder, startedAt, at } = event
      return { id, project, folder, startedAt, state: { ...goal.state, since: goal.state.since || at } }
    }
    case 'said':
      return { words: [...goal.words, { messageId: event.messageId, time: event.at, text: event.text }] }
    case 'described':
      return { objective: event.objective }
    case 'bound':
      return {
        loopx: event.loopx,
        questions: [],
        shedTodos: goal.shedTodos + (goal.loopx && goal.todos ? goal.todos.total - goal.todos.done : 0),
      }
    case 'invoked':
      return { invokedAt: event.time }
    case 'moved':
      return { folder: event.folder }
    case 'opened':
      return { process: event.process }
    case 'lost':
      return { lost: goal.lost + event.count }
    case 'loss_accepted':
      return { lossAccepted: event.count }
    default:
      return undefined
  }
}

function termsAfter(goal: Goal, event: GoalEvent): Part {
  switch (event.type) {
    case 'check':
      return { check: { command: event.command, by: event.by, used: event.used ?? false, ofProject: event.ofProject } }
    case 'check_redacted':
      return goal.check && { check: { ...goal.check, shown: event.shown } }
    case 'budget':
      return { budget: { limits: event.limits, used: event.used ?? false, ofProject: event.ofProject } }
    case 'setup':
      return { setup: { command: event.command, ofProject: event.ofProject } }
    case 'default_limit':
      return { defaultLimit: event.limit }
    case 'defaults':
      return { defaults: { budget: event.budget, prices: event.prices }, budget: budgetOverDefault(goal, event.budget) }
    case 'verdict':
      return usedTerms(goal)
    case 'happened':
      return goal.phase !== 'setting_up' && (event.code === 'turn' || event.code === 'resumed')
        ? usedTerms(goal)
        : undefined
    default:
      return undefined
  }
}

function usedTerms({ check, budget }: Goal): Part {
  return { ...(check && { check: { ...check, used: true } }), ...(budget && { budget: { ...budget, used: true } }) }
}

function proofAfter(goal: Goal, event: GoalEvent): Part {
  switch (event.type) {
    // In another folder it is another check.
    case 'moved':
    case 'check':
      return { verdict: undefined, lastRun: undefined, baseline: undefined, failedRuns: [] }
    case 'baseline':
      return { baseline: { result: event.result, seq: event.seq, commit: event.commit } }
    case 'verdict':
    case 'rechecked': {
      const { result, seq, commit, withOldTests, proof, failures } = event
      const lastRun = { result, seq, commit, withOldTests, proof }
      const failedRuns = failures ? [...goal.failedRuns, { seq, failures }].slice(-MAX_FAILED_RUNS) : []
      return { lastRun, failedRuns, verdict: { ...lastRun, stands: true }, acceptedAt: undefined }
    }
    case 'happened':
      if (event.code !== 'started') return undefined
      return {
        ...outdatedVerdict(goal),
        failedRuns: [],
        baseline: goal.baseline && { ...goal.baseline, overruled: true },
      }
    case 'sent_back':
      return { sentBackAt: [...goal.sentBackAt, event.at] }
    case 'explained':
      return { explanations: [...goal.explanations, { time: event.time, text: event.text }] }
    case 'checkpoints':
      return { checkpoints: event.are }
    case 'follow_up':
      return { inFollowUp: event.stage === 'begun' }
    case 'opened':
      return { inFollowUp: false }
    case 'accepted':
      return { acceptedAt: event.at }
    case 'reopened':
      return { verdict: undefined, acceptedAt: undefined, inFollowUp: false }
    default:
      return undefined
  }
}

const outdatedVerdict = ({ verdict }: Goal): Part => ({ verdict: verdict && { ...verdict, stands: false } })

function phaseAfter(goal: Goal, event: GoalEvent): Part {
  const stateOf = (reason: Reason, more?: Partial<GoalState>): GoalState => ({
    ...more,
    reason,
    since: reason === goal.state.reason ? goal.state.since : event.at,
  })
  switch (event.type) {
    case 'stop':
      return { stopSeq: event.seq }
    case 'folder': {
      const over = goal.folderWaits.map((wait) => ({ to: event.at, ...wait }))
      return { folderWaits: event.waits ? [...over, { from: event.at }] : over }
    }
    case 'state':
      return { state: stateOf(event.reason, { until: event.until, cause: event.cause, failure: event.failure }) }
    case 'bound':
      return goal.phase === 'setting_up' ? { phase: 'active', state: stateOf('deciding') } : undefined
    case 'unplanned':
      return { phase: 'active', isUnplanned: true, state: stateOf('deciding') }
    case 'paused':
      return { phase: 'paused', pausedFor: event.reason, pausedAt: event.at }
    case 'revived':
      return { phase: 'active', pausedFor: undefined, state: stateOf('deciding') }
    case 'ended': {
      const { how, at, seq } = event
      return { phase: 'ended', pausedFor: undefined, ended: { how, at, seq }, state: stateOf(how) }
    }
    case 'todos_added':
      return { state: stateOf(event.open ? 'reopened' : stateAfter(goal.verdict)) }
    case 'rechecked':
      return { state: stateOf(stateAfter(event)) }
    case 'reopened':
      // What was said since its end is no part of its spend.
      return {
        phase: 'active',
        ended: undefined,
        meteredSeq: event.seq,
        state: stateOf('deciding'),
      }
    default:
      return undefined
  }
}

const stateAfter = (last: Judgement | undefined): Reason =>
  last?.result.outcome === 'failed' ? 'check_failed' : 'done'

function workAfter(goal: Goal, event: GoalEvent): Part {
  switch (event.type) {
    case 'todos':
    case 'todos_added':
      return { todos: countsIn(event) }
    case 'progress':
      return afterProgress(goal, event)
    case 'spent':
      return { metered: withRequest(goal.metered, event), meteredSeq: event.seq ?? goal.meteredSeq }
    case 'carried':
      return { ...structuredClone(event.past), carried: event.account }
    case 'unanswered':
      return { unanswered: [...goal.unanswered, { time: event.time, kind: event.kind, text: event.text }] }
    case 'asked':
      return {
        questions: [...goal.questions, { id: event.questionId, holds: event.holds, askedAt: event.at, open: true }],
      }
    case 'question_closed':
      return {
        questions: goal.questions.map((each) =>
          each.id === event.questionId ? { ...each, open: false, byPerson: each.byPerson ?? event.byPerson } : each,
        ),
      }
    case 'undone':
      return {
        undoNotices: [...goal.undoNotices, event.notice],
        undos: event.todos ? [...goal.undos, { at: event.at, todos: event.todos }] : goal.undos,
      }
    case 'undo_settled':
      return { undosSettled: goal.undos.length }
    case 'undo_told':
      return { undoNotices: [] }
    default:
      return undefined
  }
}

const countsIn = ({ done, total, dropped }: TodoCounts): TodoCounts => ({ done, total, ...(dropped && { dropped }) })

function afterProgress(goal: Goal, event: Progress): Part {
  const { judgedSeq, idleTurns, footprints } = event
  const todos = countsIn(event)
  const changed = {
    progress: { judgedSeq, idleTurns, footprints, ...todos },
    ...((goal.loopx || todos.total > 0) && { todos }),
  }
  if (goal.progress && !hasPlanMoved(goal.progress, todos)) return changed
  return { ...changed, ...(unfinishedIn(todos) > 0 ? { verdict: undefined } : outdatedVerdict(goal)) }
}

function timelineEntryOf(goal: Goal, event: GoalEvent): Omit<Goal['timeline'][number], 'time'> | undefined {
  switch (event.type) {
    case 'happened':
      return { code: event.code, cause: event.cause }
    case 'ended':
    case 'todos_added':
    case 'queued':
    case 'queue_stage':
    case 'discarded':
      return { code: goal.state.reason }
    case 'undone':
    case 'restored':
    case 'sent_back':
    case 'rechecked':
    case 'accepted':
    case 'merged':
      return { code: event.type }
    case 'follow_up':
      return event.stage === 'changed' ? { code: 'followed_up' } : undefined
    // A crash cut the turn, so nobody knows what it did.
    case 'opened':
      return goal.inFollowUp ? { code: 'followed_up' } : undefined
    default:
      return undefined
  }
}
