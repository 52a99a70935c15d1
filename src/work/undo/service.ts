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
import { type Repository, textOfPath } from '../../platform/git/git.ts'
import type { Series } from '../../platform/git/series.ts'
import { addStepNotices } from '../../platform/host/loop/activity.ts'
import { projectOf } from '../../platform/host/loop/agents.ts'
import { beforeToolCalls } from '../../platform/host/loop/tool-calls.ts'
import type { Context } from '../../platform/host/types.ts'
import { redactAll } from '../../platform/runtime/index.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { Failure } from '../../wire/failure.ts'
import { MAX_LISTED_FILES, type UndoPreview, type UndoResult, type UndoTarget } from '../../wire/undo/wire.ts'
import { UNDO_WORDS, type UndoWords } from '../../wire/undo/words.ts'
import { foldersOverlap, goalsSharingFolder, isFolderBusy } from './neighbours.ts'
import type { Plan } from './plan.ts'
import type { GoalPast } from './steps.ts'

interface Checkpoints {
  seriesOf(keeper: GoalKeeper, goalSeq: number): Series | undefined
}

/** `lastToken` is for the command, which has no token of its own to show. */
export type Undo = DriverOffers['undo'] & { lastToken(keeper: GoalKeeper): string }

interface Prepared {
  goal: Goal
  repository: Repository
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
    const { goal, past, plan } = await alone(keeper, () => prepare(checkpoints, keeper, target, goalSeq))
    const names = await redactedNames(plan)
    const token = plan.restorations.length > 0 ? randomUUID() : undefined
    if (token) offers.set(keeper, { token, goalSeq: goal.seq, target, plan })
    const since = target.to === 'redo' ? undefined : past.turns[target.to === 'turn' ? target.turn - 1 : 0]?.time
    return {
      ...listFiles(target, plan, names),
      token,
      pausesGoal:
        token !== undefined &&
        (isUnderWay(keeper.goal) ||
          (goal.ended !== undefined && typeof undoneTodosOf(keeper, goal, past, target) === 'object')),
      sharedWith: since === undefined ? [] : goalsSharingFolder(goal, await goals.all(), since),
    }
  }

  async function confirm(keeper: GoalKeeper, token: string): Promise<UndoResult> {
    const offer = offers.get(keeper)
    if (!offer || offer.token !== token) throw new Failure('undo_no_preview', ...refusals().noPreview)
    offers.delete(keeper)
    const { target } = offer
    return alone(keeper, async () => {
      const { applyPlan } = await import('./apply.ts')
      const { goal, repository, past, plan } = await prepare(checkpoints, keeper, target, offer.goalSeq)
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
      const done = await applyPlan(repository, past, target.to === 'redo' ? 'redo' : 'undo', plan)
      // If LoopX cannot be told now, the Driver tells it before the next turn.
      await settleUndos(keeper).catch(() => undefined)
      return { ...listFiles(target, done, names), pausedGoal }
    })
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

async function prepare(
  checkpoints: Checkpoints,
  keeper: GoalKeeper,
  target: UndoTarget,
  goalSeq?: number,
): Promise<Prepared> {
  const goal = goalSeq === undefined ? keeper.goal : keeper.goals.find(({ seq }) => seq === goalSeq)
  if (!goal) throw new Failure('undo_no_target', ...refusals().noGoal)
  if (!existsSync(goal.project)) throw new Failure('undo_no_target', ...refusals().noFolder)
  const { lastStandingUndo, readPast, stepsSince } = await import('./steps.ts')
  const { planUndo } = await import('./plan.ts')
  const series = checkpoints.seriesOf(keeper, goal.seq)
  const past = series && (await readPast(series))
  if (!series || !past?.turns.length) throw new Failure('undo_no_target', ...refusals().noCheckpoints)
  if (target.to === 'turn' && !past.turns[target.turn - 1])
    throw new Failure('undo_no_target', ...refusals().noTurn(past.turns.length))
  if (target.to === 'redo' && lastStandingUndo(past.undos).length === 0)
    throw new Failure('undo_no_target', ...refusals().noUndo)
  const { repository } = series
  return { goal, repository, past, plan: await planUndo(repository, await stepsSince(repository, past, target)) }
}

/** A finished goal that is undone as a whole, or only in its follow-up turns, is not meant to be done again. */
function undoneTodosOf(keeper: GoalKeeper, { seq, ended }: Goal, { turns }: GoalPast, target: UndoTarget): UndoneTodos {
  if (target.to === 'redo') return 'redo'
  const since = turns[target.to === 'turn' ? target.turn - 1 : 0]?.time ?? 0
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
    files: restorations.slice(0, MAX_LISTED_FILES).map(({ path, action }) => ({ path: names.get(path) ?? '', action })),
    fileCount: restorations.length,
    left: left.slice(0, MAX_LISTED_FILES).map(({ path, reason }) => ({ path: names.get(path) ?? '', reason })),
    leftCount: left.length,
  }
}

// Tells the model of an undo at its next turn. Until then the words wait in the goal's record.

const MAX_NAMED_FILES = 20
const ADVICE =
  'What you remember of these files is out of date, so read them again before you rely on them. Commits were not changed. Do not put undone work back unless the person or your present todo asks for it.'

const WHAT_WAS_DONE = {
  start: 'took back what this goal did to',
  turn: "took back what this goal's later turns did to",
  redo: 'reversed their last undo, in',
}

function noticeOf({ target, files, fileCount }: Pick<UndoPreview, 'target' | 'files' | 'fileCount'>): string {
  const named = files.slice(0, MAX_NAMED_FILES).map(({ path }) => path)
  const more = fileCount > named.length ? ` and ${fileCount - named.length} more` : ''
  return `With /loopx-undo, the person ${WHAT_WAS_DONE[target.to]} these files: ${JSON.stringify(named)}${more}.`
}

function deliverNotices(ctx: Context, goals: Goals): void {
  const told = new Set<string>()
  addStepNotices(ctx, async ({ agent }, entering) => {
    // A step that no message enters is not the start of a turn, or is one that the gate has withdrawn.
    const waiting = entering.length > 0 ? goals.keeperOf(agent.id)?.goals.flatMap(({ undoNotices }) => undoNotices) : []
    if (!waiting?.length) return undefined
    told.add(agent.id)
    return { summary: 'Files were restored', text: [...waiting, ADVICE].join('\n') }
  })
  // Only now is it surely in the log.
  ctx.effect(() =>
    goals.gate.on('stepEnded', ({ id }) => {
      const keeper = told.delete(id) ? goals.keeperOf(id) : undefined
      for (const goal of keeper?.goals ?? [])
        if (goal.undoNotices.length > 0) keeper?.record(goal, { type: 'undo_told' })
    }),
  )
}
