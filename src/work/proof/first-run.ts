// Runs the check in the turn that sets a goal up, before the model can change a file, while the person is still there.
import pTimeout from 'p-timeout'
import { describeCheckToModel } from '../../goal/check-briefing.ts'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { EndCause } from '../../goal/steps.ts'
import { addStepNotices, type Notice, type Step } from '../../platform/host/loop/activity.ts'
import { rootIdOf } from '../../platform/host/loop/agents.ts'
import { refuseRequests } from '../../platform/host/loop/requests.ts'
import { beforeToolCalls } from '../../platform/host/loop/tool-calls.ts'
import { unloadSignal } from '../../platform/host/row.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Turn } from '../../turns/history.ts'
import { describeStart } from '../../wire/report/start-words.ts'
import type { ProofWiring } from './examiner.ts'
import { type Judge, waitsForCheck } from './judge.ts'

/** The person's message is not in the conversation until the first request, so a slower check holds only the tools. */
const FIRST_REQUEST_WAIT_MS = 20_000

interface FirstRun {
  turn: Turn
  ended: Promise<void>
  giveUp(): void
  /** Whether the model has its result. */
  told: boolean
}

/** A run that is given up is made again later, from the first checkpoint. */
export function addFirstRun({ ctx, goals, checkpoints }: ProofWiring, judge: Judge): void {
  const runs = new WeakMap<GoalKeeper, FirstRun>()
  const unloaded = unloadSignal(ctx)

  function runOf(id: string): FirstRun | undefined {
    const keeper = goals.keeperOf(id)
    const run = keeper && runs.get(keeper)
    return run?.turn === keeper?.conversation.history.open ? run : undefined
  }

  function begin(keeper: GoalKeeper, goal: Goal, turn: Turn, step: Step): FirstRun {
    const givenUp = new AbortController()
    const signal = AbortSignal.any([givenUp.signal, step.signal, keeper.conversation.untilPersonActs, unloaded])
    const followCheck = (): void => void (keeper.goal?.check?.command === goal.check?.command || givenUp.abort())
    keeper.on('changed', followCheck)
    const ended = keeper
      .whileChecking(async () => {
        // First, since the check may rewrite files.
        await checkpoints.recordingOf(keeper, goal.seq)?.enterTurn({ turn: turn.start.seq })
        await judge.recordStart(keeper, goal, signal)
      })
      .catch(() => undefined)
      .finally(() => keeper.off('changed', followCheck))
    const run = { turn, ended, giveUp: () => givenUp.abort(), told: false }
    runs.set(keeper, run)
    return run
  }

  addStepNotices(ctx, async (step) => {
    const keeper = goals.keeperOf(step.agent.id)
    const goal = keeper?.workingGoal
    const turn = keeper?.conversation.history.open
    if (!keeper || !goal || !turn) return undefined
    const isFirstTurn = goal.startedAt === turn.start.time || (keeper.awaitsSetUp && !goal.baseline)
    const isNewborn = goal.phase === 'setting_up' && isFirstTurn && !runOf(step.agent.id)
    if (isNewborn && goal.check?.command) {
      await pTimeout(begin(keeper, goal, turn, step).ended, { milliseconds: FIRST_REQUEST_WAIT_MS, message: false })
    }
    const run = runOf(step.agent.id)
    const now = keeper.goal
    if (!run || run.told || !now || !(isNewborn || now.baseline)) return undefined
    run.told = now.baseline !== undefined
    return noticeOf(now)
  })
  beforeToolCalls(ctx, async ({ session }) => runOf(rootIdOf(ctx, session))?.ended)
  ctx.effect(() =>
    goals.gate.on('turnEnded', ({ id }) => {
      const keeper = goals.keeperOf(id)
      if (keeper) runs.get(keeper)?.giveUp()
    }),
  )
  refuseRequests(ctx, (id, purpose) => {
    const isStep = purpose === undefined
    const keeper = goals.keeperOf(id)
    const isHeld = keeper?.goal?.phase === 'setting_up' && waitsForCheck(keeper)
    // A later turn is one that the person typed, and gets its answer.
    if (!isHeld || (isStep && !runOf(id))) return undefined
    if (isStep) keeper.conversation.endTurn('check-not-found' satisfies EndCause)
    return "The shell cannot find the goal's check."
  })
}

function noticeOf(goal: Goal): Notice | undefined {
  const text = describeCheckToModel(goal, true).join('\n\n')
  const result = goal.baseline?.result
  return text ? { summary: result ? describeStart(result, personLanguage()) : "The goal's check", text } : undefined
}
