// Takes a checkpoint before a goal's turn first calls a tool, and when that turn ends.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { startOfUnseen } from '../../goal/life.ts'
import type { Goals } from '../../goal/service.ts'
import { prune, Series } from '../../platform/git/series.ts'
import { footprint, gitDirName, linksToFolder } from '../../platform/git/turns.ts'
import { beforeToolCalls } from '../../platform/host/loop/tool-calls.ts'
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
  readonly #closed: AbortSignal

  constructor(ctx: Context, goals: Goals, folder: string | undefined) {
    this.#folder = folder
    this.#closed = unloadSignal(ctx)
    if (folder === undefined) return
    beforeToolCalls(ctx, async ({ id }) => this.#beforeCall(goals.keeperOf(id)))
    ctx.effect(() => goals.gate.on('turnEnded', ({ id }, turn) => this.#afterTurn(goals.keeperOf(id), turn)))
  }

  async changesOf(keeper: GoalKeeper, { start }: Turn): Promise<Changes> {
    const recording = this.#recordingOf(keeper)
    const changes =
      recording &&
      (await this.#attempt(recording, async (series): Promise<Changes | undefined> => {
        const before = await series.find(start.seq, 'before')
        if (!before) return undefined
        // Taken now for a turn that a crash cut.
        const after = await series.take(start.seq, 'after', { late: true })
        const found = await footprint(series.repository, before, after)
        return found ? { footprint: found } : { footprint: undefined, blind: await linksToFolder(series.repository) }
      }))
    return changes ?? { footprint: undefined, blind: true }
  }

  /** The one writer of that goal's checkpoints. Undefined while they are switched off. */
  seriesOf(keeper: GoalKeeper, goalSeq: number): Series | undefined {
    return this.#recordingOf(keeper, goalSeq)?.series
  }

  /** A line for the person, where there are no checkpoints. */
  describe(keeper: GoalKeeper, language: Language): string[] {
    const { none, switchedOff } = WORDS[language]
    const failure = this.#recordings.get(keeper)?.failure
    const why = this.#folder === undefined ? switchedOff : failure && failureLine(failure, language)
    return why && keeper.goal ? [none + why] : []
  }

  async #beforeCall(keeper: GoalKeeper | undefined): Promise<unknown> {
    const seq = keeper?.conversation.history.open?.start.seq
    if (!keeper || seq === undefined) return undefined
    // The person's own turn may follow at once, and its edits are not the goal's.
    await this.#recordings.get(keeper)?.series.settled()
    const recording = keeper.inGoalTurn
      ? this.#recordingOf(keeper, (keeper.workingGoal ?? startOfUnseen(keeper)).seq)
      : undefined
    if (recording && recording.turn?.seq !== seq) {
      recording.turn = { seq, before: this.#attempt(recording, (series) => series.take(seq, 'before')) }
    }
    return recording?.turn?.before
  }

  async #afterTurn(keeper: GoalKeeper | undefined, { start }: Turn): Promise<void> {
    const recording = keeper && this.#recordings.get(keeper)
    if (recording?.turn?.seq === start.seq) await this.#attempt(recording, (series) => series.take(start.seq, 'after'))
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
