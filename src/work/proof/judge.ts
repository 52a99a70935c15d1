// The model never judges itself: this decides what follows from the check, the proof and the review.
import { objectionsText, repairText } from '../../goal/check-briefing.ts'
import type { Judgement } from '../../goal/events.ts'
import { type Goal, isInTurnOf } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { end } from '../../goal/life.ts'
import { idsOf } from '../../goal/record.ts'
import { endJobs } from '../../platform/host/loop/agents.ts'
import { writesFile } from '../../platform/host/loop/tool-calls.ts'
import type { Pair } from '../../platform/loopx/ask.ts'
import { addTodoArgs, changePlan, nextTitles } from '../../platform/loopx/changes.ts'
import { readExplanations } from '../../platform/loopx/explanations.ts'
import { redactAll } from '../../platform/runtime/index.ts'
import type { Hold, ShowStatus } from '../../turns/proposals.ts'
import { hasFailureCode, orUndefined } from '../../wire/failure.ts'
import { type CheckResult, unfinishedIn } from '../../wire/report/report.ts'
import { oneLine } from '../../wire/text.ts'
import type { Examiner, ProofWiring } from './examiner.ts'

const MAX_SENDINGS_BACK = 2
const MAX_EXPLANATIONS = 50
const MAX_EXPLANATION_CHARS = 2000
const PROBE_TIMEOUT_MS = 10_000

interface Deciding {
  signal: AbortSignal
  show: ShowStatus
}

/** The shell cannot find the check's command, and the person has not said to go on all the same. */
export function waitsForCheck({ goal, conversation: { history } }: GoalKeeper): boolean {
  const { result, overruled, seq = 0 } = goal?.baseline ?? {}
  return result?.notFound === true && !overruled && history.typed.seq <= seq
}

export class Judge {
  readonly #wiring: ProofWiring

  constructor(wiring: ProofWiring) {
    this.#wiring = wiring
  }

  /** Before any turn: takes in what the model has explained, and gives a new check its starting result. */
  async prepare(keeper: GoalKeeper, { signal, show }: Deciding): Promise<Hold | undefined> {
    await this.takeExplanations(keeper, signal)
    const { goal } = keeper
    if (goal?.check?.command && !goal.baseline) {
      const folderWait = this.#wiring.goals.folders.claim(keeper)
      if (folderWait) return folderWait
      show({ reason: 'running_check' })
      await this.recordStart(keeper, goal, signal)
      show({ reason: 'deciding' })
    }
    return waitsForCheck(keeper) ? { reason: 'check_not_found' } : undefined
  }

  async recordStart(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<void> {
    const examiner = await this.#examinerOf(keeper, goal, signal).catch((error: unknown) => {
      // The verdict will say so.
      if (!hasFailureCode(error, 'no_sandbox')) throw error
    })
    if (examiner) await examiner.recordStart(!goal.todos?.done)
    else keeper.record(goal, { type: 'baseline', seq: keeper.conversation.history.latest.seq })
  }

  /** For a goal whose todos are all finished. Each run is recorded only at its end, so a restart skips none. */
  async judge(keeper: GoalKeeper, idleTurns: number, { signal, show }: Deciding): Promise<Hold | { repair: string }> {
    const { goal } = keeper
    if (!goal) return { reason: 'no_goal' }
    let judgement = standingRunOf(keeper, goal)
    try {
      if (!judgement || !awaitsTheModel(goal, judgement)) {
        const folderWait = this.#wiring.goals.folders.claim(keeper)
        if (folderWait) return folderWait
        judgement = await this.#examine(keeper, goal, { signal, show })
      }
    } catch (error) {
      // Anything else, such as a full disk, may pass, and the Driver tries again.
      if (!hasFailureCode(error, 'no_sandbox')) throw error
      return { reason: 'check_failed', failure: error }
    }
    if (judgement.proof) return this.#sendBackOrEnd(keeper, goal, judgement)
    const gaveReason = idleTurns > 0 && hasExplainedSince(goal, keeper.conversation.history.last?.start.time)
    return gaveReason || Math.max(idleTurns, fruitlessRepairs(keeper)) >= this.#wiring.settings.maxRepairTurns
      ? { reason: 'check_failed' }
      : { repair: repairText(goal, judgement.result) }
  }

  /** The goal stops with todos open, perhaps only because the model did not record them. The report then has the check's word. */
  async checkUnfinished(keeper: GoalKeeper, { signal, show }: Deciding): Promise<void> {
    const { goal } = keeper
    if (!goal?.check?.command || standingRunOf(keeper, goal) || this.#wiring.goals.folders.claim(keeper)) return
    show({ reason: 'running_check' })
    try {
      const judgement = await (await this.#examinerOf(keeper, goal, signal)).checkOnly()
      keeper.record(goal, { type: 'verdict', ...judgement })
    } catch {
      // Why it stopped matters more.
      signal.throwIfAborted()
    }
  }

  async findsWork(keeper: GoalKeeper, signal: AbortSignal): Promise<boolean> {
    const { goal, conversation } = keeper
    const { calls = [] } = conversation.history.last ?? {}
    if (!goal || conversation.history.calledSeq < goal.seq) return false
    // Whatever its check, looking at the files needs no shell.
    const examiner = await this.#examinerOf(keeper, { ...goal, check: undefined }, signal)
    return (await examiner.findsChanges()) ?? calls.some(writesFile)
  }

  /** At the person's wish, so nothing goes back to the model. */
  async recheck(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<void> {
    const examiner = await this.#examinerOf(keeper, goal, signal)
    if (!goal.baseline) await examiner.recordStart(false)
    const judgement = await examiner.examine(() => undefined)
    keeper.record(goal, { type: goal.ended ? 'rechecked' : 'verdict', ...judgement })
    if (!goal.ended && judgement.proof && (!goal.todos || unfinishedIn(goal.todos) === 0)) end(keeper, goal, 'done')
  }

  /** It is run as a check is, in the same folder. Undefined for a goal that has none. */
  async runSetUp(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<CheckResult | undefined> {
    const command = goal.setup?.command
    if (!command) return undefined
    return (await this.#examinerOf(keeper, { ...goal, check: { command, by: 'person', used: true } }, signal)).setUp()
  }

  async findMissingCommand({ conversation }: GoalKeeper, command: string): Promise<string | undefined> {
    const { findMissingCommand } = await import('./run/check.ts')
    const check = {
      command,
      folder: conversation.folder,
      timeoutMs: PROBE_TIMEOUT_MS,
      signal: conversation.untilPersonActs,
    }
    const sandbox = orUndefined(() => this.#wiring.sandboxOf(conversation.agent))
    return sandbox && findMissingCommand(sandbox, check)
  }

  async #examinerOf(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<Examiner> {
    const { Examiner } = await import('./examiner.ts')
    return new Examiner(this.#wiring, keeper, goal, signal)
  }

  async #examine(keeper: GoalKeeper, goal: Goal, { signal, show }: Deciding): Promise<Judgement> {
    const examiner = await this.#examinerOf(keeper, goal, signal)
    // The Driver has waited for them. One that goes on for ever could still write while the check runs.
    if (goal.check?.command)
      await endJobs(
        this.#wiring.ctx,
        keeper.conversation.agent,
        (time) => isInTurnOf(goal, time),
        "The goal's check is about to run.",
      )
    const judgement = await examiner.examine(show)
    keeper.record(goal, { type: 'verdict', ...judgement })
    return judgement
  }

  async #sendBackOrEnd(keeper: GoalKeeper, goal: Goal, judgement: Judgement): Promise<Hold | { repair: string }> {
    const { todosFor } = await import('./examiner.ts')
    const { loopx, sentBackAt } = goal
    // A model that has said why it cannot is not asked again.
    const mayGoBack = sentBackAt.length < MAX_SENDINGS_BACK && !hasExplainedSince(goal, sentBackAt.at(-1))
    const texts = todosFor(judgement.proof?.findings ?? [])
    if (awaitsTheModel(goal, judgement)) return { repair: objectionsText(texts) }
    if (mayGoBack && texts.length > 0 && (!loopx || (await addTodos(keeper, loopx, texts)))) {
      keeper.record(goal, { type: 'sent_back' })
      return loopx ? { reason: 'deciding', until: Date.now() } : { repair: objectionsText(texts) }
    }
    end(keeper, goal, 'done')
    return { reason: 'done' }
  }

  async takeExplanations(keeper: GoalKeeper, signal: AbortSignal): Promise<void> {
    const { goal } = keeper
    if (!goal) return
    const since = goal.explanations.at(-1)?.time ?? goal.startedAt
    const lines = (await readExplanations(goal.loopx?.cwd ?? goal.project, idsOf(goal).goalId))
      .filter(({ time }) => time > since && time <= Date.now())
      .slice(0, MAX_EXPLANATIONS - goal.explanations.length)
    if (lines.length === 0) return
    const safe = await redactAll(
      this.#wiring.goals.runtime,
      lines.map(({ text }) => text),
      signal,
    )
    for (const [index, { time }] of safe ? lines.entries() : [])
      keeper.record(goal, { type: 'explained', time, text: oneLine(safe?.[index] ?? '', MAX_EXPLANATION_CHARS) })
  }
}

/** Whether LoopX took any. One that it refuses stays a finding, or is found again by the next review. */
async function addTodos({ reader }: GoalKeeper, pair: Pair, texts: readonly string[]): Promise<boolean> {
  const before = await reader.plan(pair)
  for (const title of nextTitles(pair, before, texts))
    await changePlan(reader.project, 'add a todo', addTodoArgs(pair, title)).catch(() => undefined)
  reader.suspectChange()
  return (await reader.plan(pair)).todos.length > before.todos.length
}

/** The last run, unless a turn, Start or another plan has come since. */
function standingRunOf({ conversation }: GoalKeeper, { verdict }: Goal): Judgement | undefined {
  return verdict?.stands && verdict.seq >= conversation.history.workedSeq ? verdict : undefined
}

/** It failed, or was sent back with no todos, so running it again would tell nothing new. */
function awaitsTheModel({ loopx, sentBackAt }: Goal, { result }: Judgement): boolean {
  return result.outcome === 'failed' || (!loopx && sentBackAt.some((time) => time >= result.time))
}

/** How many runs in a row, since the person last wrote, showed only failures that an earlier one had. */
function fruitlessRepairs({ goal, conversation }: GoalKeeper): number {
  const seen = (goal?.failedRuns ?? [])
    .filter(({ seq }) => seq >= conversation.history.typed.seq)
    .map(({ failures }) => failures)
  return seen.length - 1 - seen.findLastIndex((failures, index) => seen.indexOf(failures) === index)
}

function hasExplainedSince({ explanations }: Goal, time = Number.POSITIVE_INFINITY): boolean {
  return explanations.some((explanation) => explanation.time >= time)
}
