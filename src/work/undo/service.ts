// Takes back what a goal's turns did to the project's files.

import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { pause } from '../../goal/actions.ts'
import type { UndoneTodos } from '../../goal/events.ts'
import { type Goal, isUnderWay } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { reopen } from '../../goal/life.ts'
import type { DriverOffers, Goals } from '../../goal/service.ts'
import { settleUndos } from '../../goal/undone-todos.ts'
import { isGitFault, textOfPath } from '../../platform/git/git.ts'
import { unfinishedOperation } from '../../platform/git/project-git.ts'
import type { Series } from '../../platform/git/series.ts'
import { turnsSince } from '../../platform/git/turns.ts'
import { projectOf } from '../../platform/host/loop/agents.ts'
import { beforeToolCalls } from '../../platform/host/loop/tool-calls.ts'
import type { Context } from '../../platform/host/types.ts'
import { redactAll } from '../../platform/runtime/index.ts'
import { foldersOverlap } from '../../platform/system/files.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { Failure } from '../../wire/failure.ts'
import { MAX_LISTED_FILES, type UndoPreview, type UndoResult, type UndoTarget } from '../../wire/undo/wire.ts'
import { UNDO_WORDS, type UndoWords } from '../../wire/undo/words.ts'
import { goalsSharingFolder, isFolderBusy } from './neighbours.ts'
import { deliverNotices, noticeOf } from './notices.ts'
import type { Plan } from './plan.ts'
import type { GoalPast } from './steps.ts'

interface Checkpoints {
  /** No job of the goal is credited with what is done `apart`. */
  recordingOf(
    keeper: GoalKeeper,
    goalSeq: number,
  ): { series: Series; apart<T>(job: () => Promise<T>): Promise<T> } | undefined
}

/** `lastToken` is for the command, which has no token of its own to show. */
export type Undo = DriverOffers['undo'] & { lastToken(keeper: GoalKeeper): string }

interface Prepared {
  goal: Goal
  series: Series
  past: GoalPast
  plan: Plan
}

interface Offer {
  token: string
  goalSeq: number
  target: UndoTarget
  plan: Plan
}

const refusals = (): UndoWords['refusals'] => UNDO_WORDS[personLanguage()].refusals

export function addUndo(ctx: Context, goals: Goals, checkpoints: Checkpoints): Undo {
  const offers = new WeakMap<GoalKeeper, Offer>()
  const running = new Set<{ folder: string; ended: Promise<void> }>()

  async function preview(keeper: GoalKeeper, target: UndoTarget, goalSeq?: number): Promise<UndoPreview> {
    offers.delete(keeper)
    const { goal, past, plan } = await alone(keeper, () =>
      withPlan(checkpoints, keeper, { target, goalSeq }, async (prepared) => prepared),
    )
    const names = await redactedNames(plan)
    const token = plan.restorations.length > 0 ? randomUUID() : undefined
    if (token) offers.set(keeper, { token, goalSeq: goal.seq, target, plan })
    const turns = turnsSince(past.turns, target)
    const since = turns[0]?.time
    return {
      ...listFiles(target, plan, names),
      token,
      pausesGoal:
        token !== undefined &&
        (isUnderWay(keeper.goal) ||
          (goal.ended !== undefined && typeof undoneTodosOf(keeper, goal, past, target) === 'object')),
      lostTurns: turns.filter(({ lost }) => lost).map(({ number }) => number),
      sharedWith: since === undefined ? [] : goalsSharingFolder(goal, await goals.all(), since),
    }
  }

  async function confirm(keeper: GoalKeeper, token: string): Promise<UndoResult> {
    const offer = offers.get(keeper)
    if (!offer || offer.token !== token) throw new Failure('undo_no_preview', ...refusals().noPreview)
    offers.delete(keeper)
    return alone(keeper, () => withPlan(checkpoints, keeper, offer, (prepared) => carryOut(keeper, offer, prepared)))
  }

  async function carryOut(
    keeper: GoalKeeper,
    offer: Offer,
    { goal, series, past, plan }: Prepared,
  ): Promise<UndoResult> {
    const { target } = offer
    const { applyPlan } = await import('./apply.ts')
    if (!isDeepStrictEqual(plan.restorations, offer.plan.restorations))
      throw new Failure('undo_stale', ...refusals().stale)
    const names = await redactedNames(plan)
    // Again, since planning takes time.
    await refuseIfBusy(keeper)
    const todos = undoneTodosOf(keeper, goal, past, target)
    // Its todos will be open again.
    if (typeof todos === 'object') reopen(keeper)
    const present = keeper.goal
    const pausedGoal = isUnderWay(present)
    // If LoopX cannot be told, the gate still holds the goal's turns back, as after a Stop.
    if (present && pausedGoal) await pause(keeper, present).catch(() => undefined)
    // First, so that the model and the report also know of an undo that is killed midway.
    keeper.decree(goal, { type: 'undone', notice: noticeOf(listFiles(target, plan, names)), todos })
    const done = await applyPlan(series, past, target.to === 'redo' ? 'redo' : 'undo', plan)
    // If LoopX cannot be told now, the Driver tells it before the next turn.
    await settleUndos(keeper).catch(() => undefined)
    return { ...listFiles(target, done, names), pausedGoal }
  }

  function runningIn(folder: string): Promise<void>[] {
    return [...running].filter((other) => foldersOverlap(folder, other.folder)).map(({ ended }) => ended)
  }

  async function alone<T>(keeper: GoalKeeper, job: () => Promise<T>): Promise<T> {
    if (runningIn(keeper.conversation.cwd).length > 0) throw new Failure('undo_busy', ...refusals().busy)
    const { promise: ended, resolve: end } = Promise.withResolvers<void>()
    const entry = { folder: keeper.conversation.cwd, ended }
    running.add(entry)
    try {
      await refuseIfBusy(keeper)
      return await job()
    } finally {
      running.delete(entry)
      end()
    }
  }

  async function refuseIfBusy({ conversation: { cwd, ownership } }: GoalKeeper): Promise<void> {
    const records = await goals.all()
    if (ownership.isLost()) throw new Failure('undo_elsewhere', ...refusals().elsewhere)
    if (isFolderBusy(ctx, goals, records, cwd)) throw new Failure('undo_busy', ...refusals().busy)
  }

  /** Of every file, since any may turn out to be one that could not be written. */
  async function redactedNames({ restorations, left }: Plan): Promise<Map<string, string | undefined>> {
    const paths = [...restorations, ...left].map(({ path }) => path)
    const safe = await redactAll(goals.runtime, paths.map(textOfPath))
    if (!safe) throw new Failure('undo_not_redacted', ...refusals().notRedacted)
    return new Map(paths.map((path, index) => [path, safe[index]]))
  }

  deliverNotices(ctx, goals)
  // A turn that starts meanwhile must not find half an undo. Added after the recorder's wait, this one comes before it.
  beforeToolCalls(ctx, async ({ session }) => Promise.all(runningIn(projectOf(session))))
  return { preview, confirm, lastToken: (keeper) => offers.get(keeper)?.token ?? '' }
}

/** The goal's span is held shut meanwhile. Damaged checkpoints are mended first. */
async function withPlan<T>(
  checkpoints: Checkpoints,
  keeper: GoalKeeper,
  { target, goalSeq }: { target: UndoTarget; goalSeq: number | undefined },
  job: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const goal = goalSeq === undefined ? keeper.goal : keeper.goals.find(({ seq }) => seq === goalSeq)
  if (!goal) throw new Failure('undo_no_target', ...refusals().noGoal)
  if (!existsSync(goal.project)) throw new Failure('undo_no_target', ...refusals().noFolder)
  const recording = checkpoints.recordingOf(keeper, goal.seq)
  if (!recording) throw new Failure('undo_no_target', ...refusals().noCheckpoints)
  const { series } = recording
  return recording.apart(async () => {
    const prepared = await prepare(series, target).catch(async (error: unknown) => {
      if (!isGitFault(error)) throw error
      await series.mend()
      return prepare(series, target)
    })
    return job({ goal, series, ...prepared })
  })
}

async function prepare(series: Series, target: UndoTarget): Promise<Pick<Prepared, 'past' | 'plan'>> {
  const { lastStandingUndo, otherBranchOf, readPast, wayBack } = await import('./steps.ts')
  const { planUndo } = await import('./plan.ts')
  const { repository } = series
  const words = refusals()
  const past = await readPast(series)
  const last = past.turns.at(-1)
  if (!last) throw new Failure('undo_no_target', ...words.noCheckpoints)
  if (target.to === 'turn') {
    const turn = past.turns.find(({ number, lastNumber }) => number <= target.turn && target.turn <= lastNumber)
    if (!turn) throw new Failure('undo_no_target', ...words.noTurn(last.lastNumber))
    if (turn.number < target.turn) throw new Failure('undo_no_target', ...words.joined(turn.number, turn.lastNumber))
  }
  if (target.to === 'redo' && lastStandingUndo(past.undos).length === 0)
    throw new Failure('undo_no_target', ...words.noUndo)
  const operation = await unfinishedOperation(repository.project)
  if (operation) throw new Failure('undo_git_busy', ...words.gitBusy(operation))
  const other = otherBranchOf(past, target)
  if (other) throw new Failure('undo_other_branch', ...words.otherBranch(other, past.branch ?? ''))
  return { past, plan: await planUndo(repository, await wayBack(repository, past, target)) }
}

/** A finished goal that is undone as a whole, or only in its follow-up turns, is not meant to be done again. */
function undoneTodosOf(keeper: GoalKeeper, { seq, ended }: Goal, past: GoalPast, target: UndoTarget): UndoneTodos {
  if (target.to === 'redo') return 'redo'
  const since = turnsSince(past.turns, target)[0]?.time ?? 0
  const isInItsMidst = ended?.how === 'done' && target.to === 'turn' && target.turn > 1 && since < ended.at
  return seq === keeper.goal?.seq && (!ended || isInItsMidst) ? { since } : 'none'
}

function listFiles(
  target: UndoTarget,
  { restorations, left }: Plan,
  names: Map<string, string | undefined>,
): Omit<UndoResult, 'pausedGoal'> {
  return {
    target,
    files: restorations
      .slice(0, MAX_LISTED_FILES)
      .map(({ path, action, mayBePersons }) => ({ path: names.get(path) ?? '', action, mayBePersons })),
    fileCount: restorations.length,
    left: left.slice(0, MAX_LISTED_FILES).map(({ path, reason }) => ({ path: names.get(path) ?? '', reason })),
    leftCount: left.length,
  }
}
