// The part of the fold that concerns a goal's place in the queue, its copy and its branch.

import type { GoalEvent } from './events.ts'
import type { Goal } from './goal.ts'
import { type Limits, withLimits } from './limits.ts'
import { withRequest } from './spend.ts'

export const HOUR_MS = 3_600_000
/** The queue's budget looks back this far. */
export const QUEUE_BUDGET_HOURS = 24

type Part = Partial<Goal> | undefined

/** All that can happen to a goal before its conversation has its task. */
const WHILE_QUEUED: GoalEvent['type'][] = [
  'born',
  'opened',
  'said',
  'reworded',
  'check',
  'check_redacted',
  'budget',
  'setup',
  'default_limit',
  'defaults',
  'placed',
  'queue_stage',
  'queue_news',
  'copied',
  'began',
  'ended',
  'lost',
  'loss_accepted',
]

const EVEN_AFTER_ITS_END: GoalEvent['type'][] = [
  'queue_news',
  'published',
  'merged',
  'conflicted',
  'landed',
  'discarded',
  'copy_removed',
]

/** Undefined where the rest of the fold decides. */
export function isAllowedByQueue({ phase }: Goal, { type }: GoalEvent): boolean | undefined {
  if (phase === 'queued') return WHILE_QUEUED.includes(type)
  if (type === 'began') return phase === 'setting_up'
  if (type === 'placed' || type === 'queue_stage' || type === 'reworded') return false
  return EVEN_AFTER_ITS_END.includes(type) || undefined
}

export function queueAfter({ queue, words, state }: Goal, event: GoalEvent): Part {
  const { at } = event
  if (event.type === 'queued') {
    const { access, isAlone } = event
    return {
      phase: 'queued',
      state: { reason: 'queued', since: at },
      queue: { access, isAlone, order: at, spentByHour: {} },
    }
  }
  if (!queue) return undefined
  switch (event.type) {
    case 'placed':
      return { queue: { ...queue, order: event.order } }
    case 'reworded':
      return { words: words.map((each, index) => (index === 0 ? { ...each, text: event.text } : each)) }
    case 'queue_stage': {
      const { reason, failure, result: setup } = event
      const dequeuedAt = reason === 'preparing' ? at : queue.dequeuedAt
      return {
        state: { reason, failure, since: reason === state.reason ? state.since : at },
        queue: { ...queue, setup, dequeuedAt },
      }
    }
    case 'began':
      return {
        phase: 'setting_up',
        startedAt: event.start.time,
        state: { reason: 'setting_up', since: at },
        time: { workedMs: 0, waitedMs: 0, countedUntil: at },
        queue: { ...queue, firstTurnSeq: event.start.seq },
      }
    case 'spent': {
      const hour = Math.floor(event.time / HOUR_MS)
      const recent = Object.entries(queue.spentByHour).filter(([each]) => Number(each) >= hour - QUEUE_BUDGET_HOURS)
      const spentByHour = { ...Object.fromEntries(recent), [hour]: withRequest(queue.spentByHour[hour] ?? {}, event) }
      return { queue: { ...queue, spentByHour } }
    }
    case 'queue_news':
      return { queue: { ...queue, news: { ...event.news, at } } }
    default:
      return undefined
  }
}

/** A budget that was typed with no DSH running could not know the profile's, whose other limits hold beside it. */
export function budgetOverDefault({ queue, defaults, budget }: Goal, ofProfile: Limits): Goal['budget'] {
  if (!queue || defaults || !budget || budget.ofProject) return budget
  const { keepsDefault: _, ...named } = budget.limits
  return Object.keys(named).length > 0 ? { ...budget, limits: withLimits(ofProfile, named) } : budget
}

export function branchAfter({ branch, ended, turns, state }: Goal, event: GoalEvent): Part {
  if (event.type === 'on_branch') return { branch: event.branch }
  if (event.type === 'discarded' && ended)
    return {
      ended: { ...ended, how: 'cancelled' },
      state: { reason: 'discarded', since: event.at },
      branch: branch && { ...branch, isPending: false },
    }
  const change = branch && changeOfBranch(branch, event, turns.length > 0)
  // With its copy gone, there is nothing left for the person to do about the check.
  const isSettled = event.type === 'landed' && state.reason === 'check_failed'
  return (
    change && {
      branch: { ...branch, ...change },
      state: isSettled ? { reason: 'merged_failing', since: event.at } : state,
    }
  )
}

function changeOfBranch(
  branch: NonNullable<Goal['branch']>,
  event: GoalEvent,
  hasBegun: boolean,
): Partial<Goal['branch']> {
  const hasCopy = branch.bytes !== undefined
  switch (event.type) {
    case 'copied':
      return { bytes: event.bytes }
    case 'ended':
      return { isPending: hasCopy && hasBegun && event.how !== 'replaced' }
    case 'undone':
      return { isPending: hasCopy }
    case 'follow_up':
      return event.stage === 'changed' ? { isPending: hasCopy } : undefined
    case 'published': {
      const { commit = branch.commit, changes = branch.changes, bytes = branch.bytes, held, failure } = event
      return { commit, changes, held, failure, isPending: false, ...(hasCopy && { bytes }) }
    }
    case 'merged':
      return { unproved: branch.unproved ?? event.before, conflicts: undefined, isPending: hasCopy }
    case 'verdict':
    case 'rechecked':
      return { unproved: undefined, conflicts: undefined, isPending: hasCopy && event.type === 'rechecked' }
    case 'conflicted':
      return { conflicts: event.files }
    case 'landed':
      return { isMerged: true, conflicts: undefined }
    case 'copy_removed':
      return { bytes: undefined, isPending: false }
    default:
      return undefined
  }
}
