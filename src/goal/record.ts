// A goal as every view shows it: its fold, with the account added up and without the check's command as it was typed.

import type { Pair } from '../platform/loopx/ask.ts'
import { SHORT_WAY_AGENT } from '../platform/loopx/short-way.ts'
import { branchNameOf } from '../wire/branches/branch.ts'
import type { ReachedLimit } from '../wire/goalbar/wire.ts'
import { type Reason, TRAITS } from '../wire/reasons/table.ts'
import type { Account, GoalRecord, GoalState, Outage, TimelineEntry } from '../wire/report/report.ts'
import { clip } from '../wire/text.ts'
import { timeAt } from './fold.ts'
import { type Goal, isDamaged } from './goal.ts'
import { type Budget, budgetOf, type Limits } from './limits.ts'
import { addUp, budgetObjection, type Currency, reachedLimits, type Spend, viewOfBudget } from './spend.ts'
import { standingOf } from './standing.ts'

const MAX_OBJECTIVE_CHARS = 2000

/** `here`: this process has the conversation open. `elsewhere`: another DSH works on it. */
export type Whereabouts = 'here' | 'elsewhere' | 'asleep'

export function recordOf(goal: Goal, whereabouts: Whereabouts, now = Date.now()): GoalRecord {
  const { sessionId, project, startedAt, phase, todos, turns, timeline, unanswered, explanations } = goal
  const objective = goal.objective || goal.words[0]?.text
  const standing = standingOf(goal, whereabouts === 'here')
  return {
    sessionId,
    goalSeq: goal.seq,
    ...idsOf(goal),
    project,
    goalFolder: goal.loopx?.cwd ?? project,
    isSetUp: goal.loopx !== undefined,
    ...(goal.checkpoints === 'in_home' && { isInHome: true }),
    objective: objective && clip(objective, MAX_OBJECTIVE_CHARS),
    words: goal.words.map(({ time, text }) => ({ time, text })),
    startedAt,
    phase,
    state: stateOf(goal, whereabouts),
    branch: branchViewOf(goal),
    queue: queueViewOf(goal),
    queueNews: goal.queue?.news,
    asking: askingOf(goal),
    ...standing,
    todos,
    account: accountOf(goal, standing.verdict === 'checked'),
    time: whereabouts === 'here' && !goal.ended ? timeAt(goal, now) : goal.time,
    turns,
    timeline,
    unanswered,
    explanations,
  }
}

function branchViewOf({ branch, ended }: Goal): GoalRecord['branch'] {
  if (!branch) return undefined
  const { id, unproved: _unproved, isPending, isMerged = false, ...shown } = branch
  return { name: branchNameOf(id), ...shown, isPending: isPending === true && ended !== undefined, isMerged }
}

function queueViewOf({ queue }: Goal): GoalRecord['queue'] {
  if (!queue) return undefined
  const { order, isAlone, setup, access } = queue
  return { order, isAlone, setup, permissions: access.permissions, model: access.route?.model }
}

export function askingOf({ questions, ended }: Goal): GoalRecord['asking'] {
  const onTodos = questions.filter(({ holds }) => holds === 'todo')
  if (ended || !onTodos.some(({ open }) => open)) return undefined
  return {
    since: Math.max(...onTodos.map(({ askedAt }) => askedAt)),
    holdsGoal: questions.some(({ open, holds }) => open && holds === 'goal'),
  }
}

/** LoopX's, once it has the goal. They differ from those of its birth only in LoopX's own way. */
export function idsOf({ id, loopx }: Goal): Pair {
  return { goalId: loopx?.goalId ?? id, agentId: loopx?.agentId ?? SHORT_WAY_AGENT }
}

export function stateOf(goal: Goal, whereabouts: Whereabouts): GoalState {
  const { state, ended, pausedFor } = goal
  const instead = (reason: Reason): GoalState => ({ reason, since: state.since })
  if (ended) return state
  if (isDamaged(goal) || !goal.startedAt) return instead('record_damaged')
  if (whereabouts !== 'asleep' || goal.phase === 'queued') return state
  // Nothing that was moving is.
  if (pausedFor || state.reason === 'pausing') return instead(pausedFor ?? 'paused')
  return TRAITS[state.reason].tone === 'moving' ? instead('interrupted') : state
}

export const limitsOf = ({ budget, defaults }: Goal): Limits => budget?.limits ?? defaults?.budget ?? {}

export const budgetOfGoal = (goal: Goal): Budget => budgetOf(limitsOf(goal), goal.defaultLimit)

export const spendOf = ({ metered, defaults }: Goal): Spend => addUp(metered, defaults?.prices ?? {})

export function objectionOfBudget(goal: Goal): ReturnType<typeof budgetObjection> {
  return budgetObjection(spendOf(goal), budgetOfGoal(goal), goal.startedAt, Date.now())
}

export function limitsReachedBy(goal: Goal): ReachedLimit[] {
  return reachedLimits(spendOf(goal), budgetOfGoal(goal), goal.startedAt, Date.now())
}

function accountOf(goal: Goal, checked: boolean): Account | undefined {
  const { check, verdict, baseline, defaults, carried } = goal
  // No Driver of this release has had the goal.
  if (!defaults) return carried && { ...carried, checked }
  const { input, cached, output, requests, total, money, uncounted, estimated, unreported } = spendOf(goal)
  const budget = budgetOfGoal(goal)
  const split = budget.byDefault && money[budget.byDefault.money.currency]
  const spent = (currency: Currency): number | undefined =>
    money[currency].unpriced.size + uncounted.size === 0 ? money[currency].amount : undefined
  return {
    checked,
    spend: {
      tokens: total,
      usd: spent('usd'),
      cny: spent('cny'),
      unreported: [...estimated.values(), ...unreported.values()].reduce((sum, count) => sum + count, 0),
      ...(split && { priced: split.amount, unpricedTokens: split.unpricedTokens }),
    },
    budget: {
      ...viewOfBudget(budget, goal.startedAt),
      ...(goal.state.reason === 'budget_limit' && { reached: limitsReachedBy(goal) }),
    },
    usage: { input, cached, output, requests },
    check: check?.command
      ? {
          command: check.shown,
          by: check.by,
          start: baseline?.result,
          result: verdict?.result,
          withOldTests: verdict?.withOldTests,
        }
      : undefined,
  }
}

const FAILING: TimelineEntry['code'][] = ['retrying', 'needs_balance', 'loopx_unavailable', 'plugin_fault']
/** What happens within an outage, and does not show that it is over. */
const TRYING: TimelineEntry['code'][] = ['resumed', 'restarted', 'started', 'compacted', 'fallback_model', 'own_model']

/** Each run of failed tries. One ends when the try that worked began, or when the goal was given another state. */
export function outagesIn(timeline: readonly TimelineEntry[]): Outage[] {
  const outages: Outage[] = []
  let triedAt: number | undefined
  for (const { time, code, cause } of timeline) {
    const open = outages.at(-1)?.to === undefined ? outages.at(-1) : undefined
    if (FAILING.includes(code)) {
      if (open) open.cause = cause ?? open.cause
      else outages.push({ from: time, cause })
      triedAt = undefined
    } else if (code === 'resumed') triedAt = time
    else if (open && !TRYING.includes(code)) open.to = triedAt ?? time
  }
  return outages
}
