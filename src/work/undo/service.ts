import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { readAllRecords } from '../../goal/files.ts'
import type { GoalRecords } from '../../goal/keeper.ts'
import type { Repository } from '../../platform/git/git.ts'
import { textOfPath } from '../../platform/git/paths.ts'
import type { Series } from '../../platform/git/series.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Conversation } from '../../turns/conversation.ts'
import { isGoalUnderWay } from '../../turns/goal-span.ts'
import type { GoalUndo } from '../../turns/goal-undo.ts'
import { Failure } from '../../wire/failure.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'
import { MAX_LISTED_FILES, type UndoPreview, type UndoResult, type UndoTarget } from '../../wire/undo/wire.ts'
import { UNDO_WORDS, type UndoWords } from '../../wire/undo/words.ts'
import { foldersOverlap, goalsSharingFolder } from './neighbours.ts'
import { keepNotice } from './notices.ts'
import type { Plan } from './plan.ts'
import type { GoalPast } from './steps.ts'

export interface UndoWiring {
  records: Pick<GoalRecords, 'of'>
  checkpoints: { seriesOf(conversation: Conversation, goalSeq: number): Series | undefined }
  isFolderBusy(folder: string, records: readonly GoalRecord[]): boolean
  /** Stops the goal in LoopX. */
  stopGoal(conversation: Conversation): Promise<void>
  redact(texts: readonly string[]): Promise<string[] | undefined>
}

interface Prepared {
  record: GoalRecord
  repository: Repository
  past: GoalPast
  plan: Plan
}

interface Offer {
  token: string
  target: UndoTarget
  plan: Plan
}

const refusals = (): UndoWords['refusals'] => UNDO_WORDS[personLanguage()].refusals

export class Undo implements GoalUndo {
  readonly #wiring: UndoWiring
  readonly #offers = new WeakMap<Conversation, Offer>()
  readonly #running = new Set<{ folder: string; ended: Promise<void> }>()

  constructor(wiring: UndoWiring) {
    this.#wiring = wiring
  }

  async preview(conversation: Conversation, target: UndoTarget): Promise<UndoPreview> {
    this.#offers.delete(conversation)
    const { record, past, plan } = await this.#alone(conversation, () => this.#prepare(conversation, target))
    const names = await this.#redactedNames(plan)
    const token = plan.restorations.length > 0 ? randomUUID() : undefined
    if (token) this.#offers.set(conversation, { token, target, plan })
    const since = target.to === 'redo' ? undefined : past.turns[target.to === 'turn' ? target.turn - 1 : 0]?.time
    return {
      ...listFiles(target, plan, names),
      token,
      pausesGoal: token !== undefined && isGoalUnderWay(conversation),
      sharedWith: since === undefined ? [] : goalsSharingFolder(record, await readAllRecords(), since),
    }
  }

  async confirm(conversation: Conversation, token: string): Promise<UndoResult> {
    const offer = this.#offers.get(conversation)
    if (!offer || offer.token !== token) throw new Failure('undo_no_preview', ...refusals().noPreview)
    this.#offers.delete(conversation)
    const { target } = offer
    return this.#alone(conversation, async () => {
      const { applyPlan } = await import('./work.ts')
      const { repository, past, plan } = await this.#prepare(conversation, target)
      if (!isDeepStrictEqual(plan.restorations, offer.plan.restorations))
        throw new Failure('undo_stale', ...refusals().stale)
      const names = await this.#redactedNames(plan)
      // Again, since planning takes time.
      await this.#refuseIfBusy(conversation)
      const pausedGoal = isGoalUnderWay(conversation)
      // If LoopX cannot be told, the gate still holds the goal's turns back, as after a Stop.
      if (pausedGoal) await conversation.pause(() => this.#wiring.stopGoal(conversation)).catch(() => undefined)
      // First, so that the model and the report also know of an undo that is killed midway.
      await keepNotice(conversation.id, listFiles(target, plan, names))
      conversation.journal.record('undone')
      const done = await applyPlan(repository, past, target.to === 'redo' ? 'redo' : 'undo', plan)
      return { ...listFiles(target, done, names), pausedGoal }
    })
  }

  /** For the command, which has no token of its own to show. */
  lastToken(conversation: Conversation): string {
    return this.#offers.get(conversation)?.token ?? ''
  }

  /** Resolves when no undo is at work in an overlapping folder. */
  async whenClear(folder: string): Promise<void> {
    await Promise.all(this.#runningIn(folder))
  }

  #runningIn(folder: string): Promise<void>[] {
    return [...this.#running].filter((other) => foldersOverlap(folder, other.folder)).map(({ ended }) => ended)
  }

  async #alone<T>(conversation: Conversation, job: () => Promise<T>): Promise<T> {
    if (this.#runningIn(conversation.cwd).length > 0) throw new Failure('undo_busy', ...refusals().busy)
    const { promise: ended, resolve: end } = Promise.withResolvers<void>()
    const running = { folder: conversation.cwd, ended }
    this.#running.add(running)
    try {
      await this.#refuseIfBusy(conversation)
      return await job()
    } finally {
      this.#running.delete(running)
      end()
    }
  }

  async #refuseIfBusy({ cwd, ownership }: Conversation): Promise<void> {
    const records = await readAllRecords()
    if (ownership.isLost()) throw new Failure('undo_elsewhere', ...refusals().elsewhere)
    if (this.#wiring.isFolderBusy(cwd, records)) throw new Failure('undo_busy', ...refusals().busy)
  }

  async #prepare(conversation: Conversation, target: UndoTarget): Promise<Prepared> {
    const record = this.#wiring.records.of(conversation.id)
    if (!record) throw new Failure('undo_no_target', ...refusals().noGoal)
    if (!existsSync(conversation.cwd)) throw new Failure('undo_no_target', ...refusals().noFolder)
    const { lastStandingUndo, planUndo, readPast, stepsSince } = await import('./work.ts')
    const series = this.#wiring.checkpoints.seriesOf(conversation, record.goalSeq)
    const past = series && (await readPast(series))
    if (!series || !past?.turns.length) throw new Failure('undo_no_target', ...refusals().noCheckpoints)
    if (target.to === 'turn' && !past.turns[target.turn - 1])
      throw new Failure('undo_no_target', ...refusals().noTurn(past.turns.length))
    if (target.to === 'redo' && lastStandingUndo(past.undos).length === 0)
      throw new Failure('undo_no_target', ...refusals().noUndo)
    const { repository } = series
    return { record, repository, past, plan: await planUndo(repository, await stepsSince(repository, past, target)) }
  }

  /** Of every file, since any may turn out to be one that could not be written. */
  async #redactedNames({ restorations, left }: Plan): Promise<Map<string, string | undefined>> {
    const paths = [...restorations, ...left].map(({ path }) => path)
    const safe = await this.#wiring.redact(paths.map(textOfPath))
    if (!safe) throw new Failure('undo_not_redacted', ...refusals().notRedacted)
    return new Map(paths.map((path, index) => [path, safe[index]]))
  }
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
