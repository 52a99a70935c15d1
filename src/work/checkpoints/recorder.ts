// Decides which goal's checkpoints a tool call belongs to: that of a turn, of a subagent, or of a turn after the goal's end.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Goal, isInTurnOf } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { startOfUnseen } from '../../goal/life.ts'
import type { Goals } from '../../goal/service.ts'
import { isDerived } from '../../platform/git/file-kinds.ts'
import { prune } from '../../platform/git/room.ts'
import { type Place, Series } from '../../platform/git/series.ts'
import { footprint, gitDirName, linksToFolder, type RecordedSpan, spansIn } from '../../platform/git/turns.ts'
import { addStepNotices } from '../../platform/host/loop/activity.ts'
import { hasWorkingSubagents, jobsUnder, rootIdOf } from '../../platform/host/loop/agents.ts'
import { followToolCalls, type ToolUse, writesFile } from '../../platform/host/loop/tool-calls.ts'
import { guarded, unloadSignal } from '../../platform/host/row.ts'
import type { Agent, Context } from '../../platform/host/types.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Turn } from '../../turns/history.ts'
import { failureLine } from '../../wire/failure.ts'
import { type Language, translated } from '../../wire/language.ts'
import { FILE_WORDS } from '../../wire/report/file-words.ts'
import { Recording } from './recording.ts'

const en = {
  none: 'No checkpoints, so progress is judged by todos and tool calls. ',
  switchedOff: 'They are switched off.',
}

const WORDS = translated(en, { none: '没有检查点，因此按待办和工具调用判断进展。', switchedOff: '检查点已关闭。' })

const NO_UNDO = 'Nothing that you change in this folder can be undone. Delete nothing that you did not make yourself.'

/** What the checkpoints say of a turn. `blind`: it may have worked where they do not look. */
type Changes = { footprint: string } | { footprint: undefined; blind: boolean }

export class Recorder {
  /** Undefined with `checkpoints: false`. */
  readonly #folder: string | undefined
  /** By the goal's `seq`. */
  readonly #recordings = new WeakMap<GoalKeeper, Map<number, Recording>>()
  /** The last follow-up turn, until the goal's record says what it did. */
  readonly #followUps = new WeakMap<GoalKeeper, Promise<void>>()
  readonly #closed: AbortSignal
  readonly #ctx: Context

  constructor(ctx: Context, goals: Goals, folder: string | undefined) {
    this.#folder = folder
    this.#closed = unloadSignal(ctx)
    this.#ctx = ctx
    const keeperOf = ({ session }: Pick<Agent, 'session'>): GoalKeeper | undefined =>
      goals.keeperOf(rootIdOf(ctx, session))
    followToolCalls(ctx, {
      before: async (agent, use) => this.#beforeCall(keeperOf(agent), agent, use),
      stepEnded: (session) => {
        for (const recording of this.#allOf(keeperOf({ session }))) recording.stepEnded(session.id)
      },
      // What the person saves while the model thinks is then not in the last step's checkpoint.
      beforeRequest: (agent) => Promise.all(this.#allOf(keeperOf(agent)).map((each) => each.settled())),
    })
    addStepNotices(ctx, async ({ agent }) => {
      const isInHome = this.#findsHome(goals.keeperOf(agent.id))
      return isInHome ? { summary: FILE_WORDS[personLanguage()].inHome, text: NO_UNDO } : undefined
    })
    ctx.effect(() => goals.gate.on('turnEnded', ({ id }, turn) => this.#afterTurn(goals.keeperOf(id), turn)))
  }

  async changesOf(keeper: GoalKeeper, { start }: Turn, untilNow: boolean): Promise<Changes> {
    const recording = keeper.goal && this.recordingOf(keeper, keeper.goal.seq)
    await recording?.settled()
    const changes = await recording?.attempt(async (series): Promise<Changes | undefined> => {
      await series.closeCut()
      const spans = await spansOfTurn(series, start.seq)
      const [first, last] = [spans[0], spans.at(-1)]
      if (!first || !last) return undefined
      const found = await footprint(
        series.repository,
        first.before,
        untilNow ? (await series.look()).commit : last.after,
      )
      return found ? { footprint: found } : { footprint: undefined, blind: await linksToFolder(series.repository) }
    })
    return changes ?? { footprint: undefined, blind: true }
  }

  /** The one writer of that goal's checkpoints. Undefined while they are switched off. */
  recordingOf(keeper: GoalKeeper, goalSeq: number): Recording | undefined {
    if (this.#folder === undefined) return undefined
    const known = this.#recordings.get(keeper) ?? new Map<number, Recording>()
    const recording = known.get(goalSeq) ?? this.#newRecording(this.#folder, keeper, goalSeq)
    this.#recordings.set(keeper, known.set(goalSeq, recording))
    return recording
  }

  /** A line for the person, where there are no checkpoints. */
  describe(keeper: GoalKeeper, language: Language): string[] {
    const { none, switchedOff } = WORDS[language]
    const { goal } = keeper
    if (goal?.checkpoints === 'in_home') return [FILE_WORDS[language].inHome]
    const failure = goal && this.#recordings.get(keeper)?.get(goal.seq)?.failure
    const why = this.#folder === undefined ? switchedOff : failure && failureLine(failure, language)
    return why && goal ? [none + why] : []
  }

  #allOf(keeper: GoalKeeper | undefined): Recording[] {
    return [...((keeper && this.#recordings.get(keeper)?.values()) ?? [])]
  }

  #newRecording(folder: string, keeper: GoalKeeper, goalSeq: number): Recording {
    const { id, cwd } = keeper.conversation
    const goal = (): Goal | undefined => keeper.goals.find(({ seq }) => seq === goalSeq)
    const gitDir = join(folder, gitDirName(id, goalSeq))
    if (!existsSync(gitDir)) guarded('Pruning old checkpoints', prune)(folder)
    return new Recording(new Series({ gitDir, project: goal()?.project ?? cwd, signal: this.#closed }), {
      hasJobSince: (since) => jobsUnder(this.#ctx, id).some((time) => time >= since),
      pinned: () => [goal()?.baseline?.commit, goal()?.lastRun?.commit].flatMap((commit) => commit ?? []),
      hasBegun: () => goal()?.checkpoints === 'begun',
      noteBegun: () => goal()?.checkpoints || keeper.record(goal(), { type: 'checkpoints', are: 'begun' }),
    })
  }

  /** True once for a goal, at its first step. */
  #findsHome(keeper: GoalKeeper | undefined): boolean {
    const goal = keeper?.workingGoal
    if (!keeper || !goal || goal.checkpoints || !this.recordingOf(keeper, goal.seq)?.series.isInHome()) return false
    keeper.record(goal, { type: 'checkpoints', are: 'in_home' })
    return true
  }

  async #beforeCall(keeper: GoalKeeper | undefined, agent: Agent, use: ToolUse): Promise<unknown> {
    if (!keeper) return undefined
    // The person's own turn may follow at once, and its edits are not the goal's.
    await Promise.all([...this.#allOf(keeper).map((each) => each.settled()), this.#followUps.get(keeper)])
    const owner = agent.id === keeper.conversation.id ? ownerOfTurn(keeper, use) : ownerOfSubagent(keeper, agent)
    const recording = owner && this.recordingOf(keeper, owner.goalSeq)
    if (!use.onlyReads) return recording?.toolCalled(agent.id, use, owner?.place)
    return owner?.place && recording?.enterTurn(owner.place)
  }

  async #afterTurn(keeper: GoalKeeper | undefined, turn: Turn): Promise<void> {
    if (!keeper) return
    const ended = Promise.all(this.#allOf(keeper).map((each) => each.turnEnded(keeper.conversation.id)))
    const goal = keeper.goals.find(({ inFollowUp }) => inFollowUp)
    if (goal) this.#followUps.set(keeper, this.#closeFollowUp(keeper, goal, turn, ended))
    await ended
  }

  /** Whatever cannot be ruled out counts as a change, since the verdict must not outlive its files. */
  async #closeFollowUp(keeper: GoalKeeper, goal: Goal, turn: Turn, ended: Promise<unknown>): Promise<void> {
    const { id } = keeper.conversation
    const goesOn =
      hasWorkingSubagents(this.#ctx, id) || jobsUnder(this.#ctx, id).some((time) => time >= turn.start.time)
    await ended
    const recording = this.recordingOf(keeper, goal.seq)
    const spans =
      (!recording?.failure && (await recording?.attempt((series) => spansOfTurn(series, turn.start.seq)))) || []
    const isHarmless = !goesOn && spans.length > 0 && !spans.some(changesWork) && !turn.calls.some(writesFile)
    keeper.record(goal, { type: 'follow_up', stage: isHarmless ? 'harmless' : 'changed' })
  }
}

interface Owner {
  goalSeq: number
  /** Without it, the call counts to the goal's last turn. */
  place?: Place
}

function ownerOfTurn(keeper: GoalKeeper, use: ToolUse): Owner | undefined {
  const { goal, conversation } = keeper
  const turn = conversation.history.open?.start.seq
  if (turn === undefined) return undefined
  if (keeper.inGoalTurn) return { goalSeq: (keeper.workingGoal ?? startOfUnseen(keeper)).seq, place: { turn } }
  if (!goal?.ended || goal.project !== conversation.cwd || use.onlyReads) return undefined
  if (!goal.inFollowUp && goal.ended.how === 'done') keeper.record(goal, { type: 'follow_up', stage: 'begun' })
  return { goalSeq: goal.seq, place: { turn, followUp: true } }
}

function ownerOfSubagent(keeper: GoalKeeper, agent: Agent): Owner | undefined {
  const { goal } = keeper
  const isItsOwn = goal && (keeper.goalOf(agent) || goal.ended || isInTurnOf(goal, agent.session.header.createdAt ?? 0))
  return isItsOwn ? { goalSeq: goal.seq } : undefined
}

async function spansOfTurn(series: Series, turn: number): Promise<RecordedSpan[]> {
  return spansIn(await series.list()).filter(({ opening }) => opening.turn === turn)
}

/** What a build makes again does not count: running the tests alone writes some. */
const changesWork = ({ before, after, closing: { leftOutChanges = [] } }: RecordedSpan): boolean =>
  before !== after || leftOutChanges.some(({ path, kind }) => kind === 'deleted' || !isDerived(path))
