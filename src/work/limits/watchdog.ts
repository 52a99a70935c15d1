// Ends a goal's turn that goes round in circles, or goes on for too long.
import type { Goals } from '../../goal/service.ts'
import type { StepCheck } from '../../goal/steps.ts'
import type { Notice } from '../../platform/host/loop/activity.ts'
import { actionOf, type FinishedCall, isPoll, resultOf } from '../../platform/host/loop/tool-calls.ts'
import type { Context } from '../../platform/host/types.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { Turn } from '../../turns/history.ts'
import type { Subject } from '../../turns/proposals.ts'
import { handedBackAt } from '../../turns/stop.ts'
import type { Happening } from '../../wire/reasons/table.ts'
import { timeless } from '../../wire/text.ts'

const WARN_AT_REPEATS = 3
const REPEATS_AFTER_WARNING = 2
const STUCK_AFTER_TURNS = 3

const HAPPENINGS: Record<string, Happening> = { repeating: 'ended_repeating', 'too-many-steps': 'ended_too_long' }

const WHY_IT_WAS_ENDED: Record<string, string> = {
  repeating:
    'Your last turn was ended because it kept repeating the same tool calls with the same results. Do not make them again: take another approach, or say what blocks you.',
  'too-many-steps':
    'Your last turn was ended because it reached the limit on steps in one turn. Nothing is lost: look at what is done, and go on from there.',
  budget:
    "Your last turn was ended at the goal's budget, which has now been raised. Look at what is done, and go on from there.",
}

export function addWatchdog(ctx: Context, goals: Goals, maxStepsPerTurn: number): void {
  const { gate } = goals
  ctx.effect(() => goals.addStepCheck(watchSteps(maxStepsPerTurn)))
  ctx.effect(() =>
    gate.addCheck({
      order: 20,
      objection: (subject, { goal }) => (goal && isStuck(subject) ? { reason: 'stuck' } : undefined),
    }),
  )
  ctx.effect(() =>
    gate.on('turnEnded', ({ journal }, { ending }) => {
      const happening = ending.kind === 'ended-by-us' && HAPPENINGS[ending.cause]
      if (happening) journal.record(happening)
    }),
  )
}

function watchSteps(maxStepsPerTurn: number): StepCheck {
  const warnedAt = new WeakMap<Turn, number>()
  return ({ conversation, inUnattendedTurn }, { number, subagent, isWaking }) => {
    const { open, last } = conversation.history
    const hasStepLimit = maxStepsPerTurn > 0 && (subagent || inUnattendedTurn)
    if (hasStepLimit && number > maxStepsPerTurn) return { end: 'too-many-steps' }
    if (isWaking && isStuck(conversation)) return { end: 'stuck' }
    if (subagent || !open) return undefined
    const why = number === 1 && last?.ending.kind === 'ended-by-us' && WHY_IT_WAS_ENDED[last.ending.cause]
    return why ? { notice: { summary: 'Why the last turn was ended', text: why } } : checkRepetition(open, warnedAt)
  }
}

/** `warnedAt` holds how many calls each turn had made when it was warned. */
function checkRepetition(turn: Turn, warnedAt: WeakMap<Turn, number>): ReturnType<StepCheck> {
  const length = trailingCycle(turn.calls, WARN_AT_REPEATS)
  if (length === undefined) return undefined
  const warned = warnedAt.get(turn)
  if (warned === undefined) {
    warnedAt.set(turn, turn.calls.length)
    return { notice: warning(length) }
  }
  return turn.calls.length - warned >= length * REPEATS_AFTER_WARNING ? { end: 'repeating' } : undefined
}

function warning(length: number): Notice {
  const what = length === 1 ? 'the same tool call' : `the same ${length} tool calls`
  const text = `You have made ${what} ${WARN_AT_REPEATS} times in a row, with the same result. Do something else, or this turn will be ended. If you are waiting for something, sleep between looks.`
  return { summary: 'The turn is repeating itself', text }
}

function isStuck(subject: Subject): boolean {
  const latest = subject.history.endedByUs.filter(({ seq }) => seq > handedBackAt(subject)).slice(-STUCK_AFTER_TURNS)
  const repeating = latest.filter(({ cause }) => cause === 'repeating')
  return repeating.length === STUCK_AFTER_TURNS
}

const LONGEST_CYCLE = 5

const signatures = new WeakMap<FinishedCall, string>()

function signatureOf(call: FinishedCall): string {
  const signature = signatures.get(call) ?? sha256(`${actionOf(call)}\0${timeless(resultOf(call))}`)
  signatures.set(call, signature)
  return signature
}

/**
 * The length of the shortest cycle that the calls end with, `times` over and with unchanged results. Tests that are
 * rerun after different edits make no cycle; nor does anything that polls.
 */
export function trailingCycle(calls: readonly FinishedCall[], times: number): number | undefined {
  for (let length = 1; length <= LONGEST_CYCLE && length * times <= calls.length; length += 1) {
    const tail = calls.slice(-length * times)
    const all = tail.map(signatureOf)
    if (all.every((signature, n) => signature === all[n % length])) return tail.some(isPoll) ? undefined : length
  }
  return undefined
}
