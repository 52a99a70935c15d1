// Takes a checkpoint before a goal's turn first calls a tool, and when that turn ends. So too for a turn that follows its end.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { startOfUnseen } from '../../goal/life.ts'
import type { Goals } from '../../goal/service.ts'
import { hasLeftOutChange } from '../../platform/git/left-out.ts'
import { prune, Series } from '../../platform/git/series.ts'
import type { Snapshot } from '../../platform/git/snapshot.ts'
import { footprint, gitDirName, linksToFolder } from '../../platform/git/turns.ts'
import { hasWorkingSubagents, runningJobs } from '../../platform/host/loop/agents.ts'
import { beforeToolCalls, onlyReads, writesFile } from '../../platform/host/loop/tool-calls.ts'
import { guarded, unloadSignal } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Turn } from '../../turns/history.ts'
import { asFailure, type Failure, failureLine } from '../../wire/failure.ts'
import { type Language, translated } from '../../wire/language.ts'

const en = {
  none: 'No checkpoints, so progress is judged by todos and tool calls. ',
  switchedOff: 'They are switched off.',
}

const WORDS = translated(en, { none: '没有检查点，因此按待办和工具调用判断进展。', switchedOff: '检查点已关闭。' })

/** Trying again would cost every turn the same wait. */
const LASTING_FAULTS = ['checkpoint_too_large', 'timed_out', 'output_too_large']

/** What the checkpoints say of a turn. `blind`: it may have worked where they do not look. */
type Changes = { footprint: string } | { footprint: undefined; blind: boolean }

interface Recording {
  series: Series
  /** The last turn that called a tool. */
  turn?: { seq: number; before: Promise<unknown> }
  failure?: Failure | undefined
}

export class Recorder {
  /** Undefined with `checkpoints: false`. */
  readonly #folder: string | undefined
  readonly #recordings = new WeakMap<GoalKeeper, Recording>()
  /** The last follow-up turn, until the goal's record says what it did. */
  readonly #followUps = new WeakMap<GoalKeeper, Promise<void>>()
  readonly #closed: AbortSignal
  readonly #ctx: Context

  constructor(ctx: Context, goals: Goals, folder: string | undefined) {
    this.#folder = folder
    this.#closed = unloadSignal(ctx)
    this.#ctx = ctx
    beforeToolCalls(ctx, async ({ id }, tool) => this.#beforeCall(goals.keeperOf(id), tool))
    ctx.effect(() => goals.gate.on('turnEnded', ({ id }, turn) => this.#afterTurn(goals.keeperOf(id), turn)))
  }

  async changesOf(keeper: GoalKeeper, { start }: Turn, untilNow: boolean): Promise<Changes> {
    const recording = this.#recordingOf(keeper)
    const changes =
      recording &&
      (await this.#attempt(recording, async (series): Promise<Changes | undefined> => {
        const before = await series.find(start.seq, 'before')
        if (!before) return undefined
        // Taken now for a turn that a crash cut.
        const after = await series.take(start.seq, 'after', { late: true })
        const found = await footprint(series.repository, before, untilNow ? (await series.look()).commit : after)
        return found ? { footprint: found } : { footprint: undefined, blind: await linksToFolder(series.repository) }
      }))
    return changes ?? { footprint: undefined, blind: true }
  }

  /** The one writer of that goal's checkpoints. Undefined while they are switched off. */
  seriesOf(keeper: GoalKeeper, goalSeq: number): Series | undefined {
    return this.#recordingOf(keeper, goalSeq)?.series
  }

  /** For what changes files in the open turn before any tool does. */
  async beginTurn(keeper: GoalKeeper, goalSeq: number): Promise<unknown> {
    const seq = keeper.conversation.history.open?.start.seq
    const recording = this.#recordingOf(keeper, goalSeq)
    if (recording && seq !== undefined && recording.turn?.seq !== seq) {
      recording.turn = { seq, before: this.#attempt(recording, (series) => series.take(seq, 'before')) }
    }
    return recording?.turn?.before
  }

  /** The files as they are now. Undefined where there are no checkpoints. */
  async look(keeper: GoalKeeper, goalSeq: number): Promise<Snapshot | undefined> {
    const recording = this.#recordingOf(keeper, goalSeq)
    return recording && this.#attempt(recording, (series) => series.look())
  }

  /** A line for the person, where there are no checkpoints. */
  describe(keeper: GoalKeeper, language: Language): string[] {
    const { none, switchedOff } = WORDS[language]
    const failure = this.#recordings.get(keeper)?.failure
    const why = this.#folder === undefined ? switchedOff : failure && failureLine(failure, language)
    return why && keeper.goal ? [none + why] : []
  }

  async #beforeCall(keeper: GoalKeeper | undefined, tool: string): Promise<unknown> {
    if (!keeper?.conversation.history.open) return undefined
    // The person's own turn may follow at once, and its edits are not the goal's.
    await this.#recordings.get(keeper)?.series.settled()
    await this.#followUps.get(keeper)
    const { goal } = keeper
    if (keeper.inGoalTurn) return this.beginTurn(keeper, (keeper.workingGoal ?? startOfUnseen(keeper)).seq)
    if (goal?.ended?.how !== 'done' || goal.project !== keeper.conversation.cwd || onlyReads(tool)) return undefined
    if (!goal.inFollowUp) keeper.record(goal, { type: 'follow_up', stage: 'begun' })
    return this.beginTurn(keeper, goal.seq)
  }

  async #afterTurn(keeper: GoalKeeper | undefined, turn: Turn): Promise<void> {
    if (!keeper) return
    const { seq } = turn.start
    const recording = this.#recordings.get(keeper)
    const taken =
      recording?.turn?.seq === seq ? this.#attempt(recording, (series) => series.take(seq, 'after')) : undefined
    const goal = keeper.goals.find(({ inFollowUp }) => inFollowUp)
    if (goal) this.#followUps.set(keeper, this.#closeFollowUp(keeper, goal, turn, taken))
    await taken
  }

  /** Whatever cannot be ruled out counts as a change, since the verdict must not outlive its files. */
  async #closeFollowUp(keeper: GoalKeeper, goal: Goal, turn: Turn, taken: Promise<unknown> | undefined): Promise<void> {
    const { id } = keeper.conversation
    const goesOn =
      hasWorkingSubagents(this.#ctx, id) || runningJobs(this.#ctx, id).some((time) => time >= turn.start.time)
    const series = (await taken) ? this.seriesOf(keeper, goal.seq) : undefined
    const mayHaveChanged = !series || (await changedIn(series, turn).catch(() => true))
    keeper.record(goal, { type: 'follow_up', stage: goesOn || mayHaveChanged ? 'changed' : 'harmless' })
  }

  #recordingOf(keeper: GoalKeeper, goalSeq = keeper.goal?.seq): Recording | undefined {
    if (this.#folder === undefined || goalSeq === undefined) return undefined
    const gitDir = join(this.#folder, gitDirName(keeper.conversation.id, goalSeq))
    const known = this.#recordings.get(keeper)
    if (known?.series.repository.gitDir === gitDir) return known
    if (!existsSync(gitDir)) guarded('Pruning old checkpoints', prune)(this.#folder)
    const project = keeper.goals.find(({ seq }) => seq === goalSeq)?.project ?? keeper.conversation.cwd
    const recording = { series: new Series({ gitDir, project, signal: this.#closed }) }
    this.#recordings.set(keeper, recording)
    return recording
  }

  /** A goal goes on without checkpoints. */
  async #attempt<T>(recording: Recording, job: (series: Series) => Promise<T | undefined>): Promise<T | undefined> {
    if (LASTING_FAULTS.includes(recording.failure?.code ?? '')) return undefined
    try {
      const result = await job(recording.series)
      if (result !== undefined) recording.failure = undefined
      return result
    } catch (error) {
      if (!this.#closed.aborted) recording.failure = asFailure(error)
      return undefined
    }
  }
}

/** Folders that are left out are not entered: running the tests alone writes in some. */
async function changedIn(series: Series, { start, calls }: Turn): Promise<boolean> {
  const { repository } = series
  const [before, after] = (await series.list()).filter(({ turn }) => turn === start.seq)
  if (!before || before.commit !== after?.commit || calls.some(writesFile)) return true
  const { leftOut: now } = await series.look()
  return hasLeftOutChange(repository, {
    before: before.leftOut,
    now,
    from: before.time,
    to: after.time,
    enters: () => false,
  })
}
