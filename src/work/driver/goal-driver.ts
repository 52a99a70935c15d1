// Proposes a goal's next turn, or says why there is none. It never binds, spends or completes anything in LoopX.
import { randomBytes } from 'node:crypto'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { notePause, reopen } from '../../goal/life.ts'
import type { Goals } from '../../goal/service.ts'
import { settleUndos } from '../../goal/undone-todos.ts'
import { askAdmission } from '../../platform/loopx/admission.ts'
import type { Admission, Admitted, Pair, Refusal } from '../../platform/loopx/ask.ts'
import { samePair } from '../../platform/loopx/ask.ts'
import { watchRevision } from '../../platform/loopx/registry.ts'
import type { Conversation } from '../../turns/conversation.ts'
import { type GoalProposer, type GoalTurn, type Hold, isHold, type ShowStatus } from '../../turns/proposals.ts'
import { handedBackAt } from '../../turns/stop.ts'
import { asFailure, type Failure } from '../../wire/failure.ts'
import { hasPlanMoved, type TodoCounts } from '../../wire/report/report.ts'
import { backoffMs } from '../../wire/waiting.ts'
import { findObstacle, findOwnGoal, goesWithoutPlan, wasSetUpCut, watchRivals } from './own-goal.ts'
import { hasReachedCap, noteProgress, type Pacing } from './progress.ts'
import { setUpText, type TurnSource, turnSource, unplannedText } from './turn-source.ts'
import { holdForJobs, Waits } from './waits.ts'

type Deciding = Pick<Asking, 'signal' | 'show'>

/** Has the last word on a goal that LoopX reports finished. */
export interface GoalJudge {
  /** Asked before every turn. */
  prepare(keeper: GoalKeeper, deciding: Deciding): Promise<Hold | undefined>
  /** `repair` is the text of a turn that should mend it. `idleTurns` made no progress, in a row. */
  judge(keeper: GoalKeeper, idleTurns: number, deciding: Deciding): Promise<Hold | { repair: string }>
  /** Asked when the goal is given up with todos open. */
  checkUnfinished(keeper: GoalKeeper, deciding: Deciding): Promise<void>
  /** Takes into the record what the model has said with `loopx-goal explain`. */
  takeExplanations(keeper: GoalKeeper, signal: AbortSignal): Promise<void>
  /** Whether the model has changed any file since the goal began. */
  findsWork(keeper: GoalKeeper, signal: AbortSignal): Promise<boolean>
}

export interface DriverWiring extends Pacing {
  judge: GoalJudge
}

export function createDriver(goals: Goals, wiring: DriverWiring): GoalProposer {
  const drivers = new WeakMap<GoalKeeper, GoalDriver>()
  return {
    async propose({ id }, signal, show) {
      const keeper = goals.keeperOf(id)
      if (!keeper) return { reason: 'driver_off' }
      const driver = drivers.get(keeper) ?? new GoalDriver(goals, keeper, wiring)
      drivers.set(keeper, driver)
      return driver.propose(signal, show)
    },
  }
}

const RETRY = { firstMs: 5000, longestMs: 15 * 60_000 }

/** An admitted turn that the model has not taken up. Each new id would leave LoopX one more turn to settle. */
interface Offer {
  turnId: string
  text: string
  /** The goal, and where the person last handed it back. */
  stint: string
  revision: string
  sent: boolean
}

type Changed = () => Promise<boolean>

/** One decision on a goal that this conversation drives. */
interface Asking {
  pair: Pair
  changed: Changed
  signal: AbortSignal
  show: ShowStatus
}

interface Finished {
  admission: Refusal
  source: TurnSource
  idleTurns: number
  turnId: string
}

interface Granted extends Pick<Offer, 'stint' | 'turnId'> {
  admission: Admitted
  source: TurnSource
  reusable: Offer | undefined
}

/** Short, since the model copies it. */
const newTurnId = (): string => `dsh-${randomBytes(6).toString('hex')}`

/** LoopX does not have the goal, so there is nothing for it to admit. */
const turnWithoutLoopx = (text: string): GoalTurn => ({ text, turnId: newTurnId(), confirm: async () => true })

/** The Driver for one conversation. What it remembers only spares LoopX a question: losing it changes no decision. */
class GoalDriver {
  readonly #goals: Goals
  readonly #keeper: GoalKeeper
  readonly #conversation: Conversation
  readonly #wiring: DriverWiring
  readonly #waits: Waits
  /** Good until its time, a change of the goal's state, or another `logPlace`. */
  #lastHold: { hold: Hold; logPlace: string } | undefined
  #offer: Offer | undefined
  #faults = 0

  constructor(goals: Goals, keeper: GoalKeeper, wiring: DriverWiring) {
    this.#goals = goals
    this.#keeper = keeper
    this.#conversation = keeper.conversation
    this.#wiring = wiring
    this.#waits = new Waits(keeper.reader)
  }

  async propose(signal: AbortSignal, show: ShowStatus): Promise<GoalTurn | Hold> {
    const logPlace = `${handedBackAt(this.#conversation)} ${this.#conversation.history.last?.end.seq}`
    const last = this.#lastHold
    if (last?.logPlace === logPlace && (await stillHolds(last.hold))) return last.hold
    this.#lastHold = undefined
    try {
      const proposal = await this.#askLoopx(signal, show)
      if (isHold(proposal)) this.#lastHold = { hold: proposal, logPlace }
      this.#faults = 0
      return isHold(proposal) ? proposal : { ...proposal, answerTimeoutMs: this.#wiring.limits.answerTimeoutMs }
    } catch (error) {
      signal.throwIfAborted()
      // One fault may pass. A second may be LoopX refusing this turn id.
      if (this.#faults > 0) this.#offer = undefined
      const until = Date.now() + backoffMs(RETRY, ++this.#faults)
      return { ...holdAfter(asFailure(error)), until, attempt: this.#faults }
    }
  }

  async #askLoopx(signal: AbortSignal, show: ShowStatus): Promise<GoalTurn | Hold> {
    const keeper = this.#keeper
    await keeper.open()
    // Each watch is set before LoopX is asked, so that a change made meanwhile is seen.
    const rebound = await keeper.reader.watchBinding()
    const obstacle = findObstacle(keeper)
    if (obstacle) return obstacle
    // The gate holds it until the folder is free, and the check then runs at its first step.
    if (keeper.awaitsSetUp) return turnWithoutLoopx(setUpText(keeper))
    if (wasSetUpCut(keeper, 'check-not-found'))
      return (await this.#wiring.judge.prepare(keeper, { signal, show })) ?? turnWithoutLoopx(setUpText(keeper))
    const pair = await findOwnGoal(keeper, signal)
    if (isHold(pair)) return pair.reason === 'no_goal' ? ((await this.#askWithoutPlan({ signal, show })) ?? pair) : pair
    const hasRival = await watchRivals(this.#goals, keeper, pair)
    if (hasRival()) {
      notePause(keeper, 'other_conversation')
      return { reason: 'other_conversation', changed: async () => !hasRival() || rebound() }
    }
    await settleUndos(keeper)
    const { changed: goalChanged } = await watchRevision(keeper.reader.project.cwd, pair.goalId)
    const changed = async (): Promise<boolean> => hasRival() || (await goalChanged()) || rebound()
    return this.#askForTurn({ pair, changed, signal, show })
  }

  /** A model that made no plan but changed files has done the work, which goes to its proof. Undefined for any other goal. */
  async #askWithoutPlan(deciding: Deciding): Promise<GoalTurn | Hold | undefined> {
    const keeper = this.#keeper
    const { judge, limits } = this.#wiring
    if (!(await goesWithoutPlan(keeper, () => judge.findsWork(keeper, deciding.signal)))) {
      // The budget holds this turn until it is raised.
      return wasSetUpCut(keeper, 'budget') ? turnWithoutLoopx(setUpText(keeper)) : undefined
    }
    if (keeper.goal?.phase !== 'active') return { reason: keeper.goal?.ended ? 'done' : 'paused' }
    const idleTurns = await noteProgress(keeper, {}, this.#wiring, deciding.signal)
    const unready = (await judge.prepare(keeper, deciding)) ?? this.#waitForJobs(async () => false)
    if (unready) return unready
    if (this.#conversation.history.last?.ending.kind !== 'completed') {
      if (idleTurns >= limits.maxIdleTurns) return { reason: 'no_progress' }
      return this.#reachedCap() ?? turnWithoutLoopx(unplannedText(keeper))
    }
    const verdict = await judge.judge(keeper, idleTurns, deciding)
    return isHold(verdict) ? verdict : (this.#reachedCap() ?? turnWithoutLoopx(unplannedText(keeper, verdict.repair)))
  }

  async #askForTurn(asking: Asking): Promise<GoalTurn | Hold> {
    const { pair, changed, signal } = asking
    const keeper = this.#keeper
    const { reader } = keeper
    const stint = `${handedBackAt(this.#conversation)} ${pair.goalId} ${pair.agentId}`
    const reusable = this.#reusableOffer(stint)
    const turnId = reusable?.turnId ?? newTurnId()
    reader.suspectChange()
    const [admission, todos] = await Promise.all([
      askAdmission({ ...reader.project, signal }, pair, turnId),
      reader.todos(pair),
    ])
    signal.throwIfAborted()
    if (!this.#notePhase(admission, todos)) return { reason: 'done' }
    const [source] = await Promise.all([turnSource(keeper, pair, signal), keeper.copier.copy()])
    const idleTurns = await noteProgress(keeper, { todos }, this.#wiring, signal)
    const isHeld = !admission.run && admission.why === 'paused'
    const unready = isHeld ? undefined : await this.#wiring.judge.prepare(keeper, asking)
    // A goal that LoopX holds back says why, and its new check can wait.
    const needsNoFolder = unready?.reason === 'waiting_folder' && !admission.run && !isFinished(admission)
    if (unready && !needsNoFolder) return watchingToo(unready, changed)
    if (isFinished(admission)) return this.#judgeFinished(asking, { admission, source, idleTurns, turnId })
    if (!admission.run) return this.#waitFor(admission, asking)
    this.#waits.reset()
    if (source.obstacle) return watchingToo(source.obstacle, changed)
    const limit = this.#waitForJobs(changed) ?? this.#reachedCap() ?? this.#idleTooLong(admission, idleTurns, changed)
    if (limit?.reason === 'no_progress' || limit?.reason === 'turn_limit')
      await this.#wiring.judge.checkUnfinished(keeper, asking)
    return limit ?? this.#offerTurn(asking, { admission, source, stint, turnId, reusable })
  }

  async #offerTurn(asking: Asking, { admission, source, stint, turnId, reusable }: Granted): Promise<GoalTurn> {
    const { changed } = asking
    const revision = `${source.revision} ${this.#keeper.goal?.check?.command}`
    const text = reusable?.revision === revision ? reusable.text : await source.write(turnId, admission)
    const offer = text === reusable?.text ? reusable : { turnId, text, stint, revision, sent: false }
    this.#offer = offer
    const confirm = async (stepSignal: AbortSignal): Promise<boolean> => {
      const holds = await this.#stillSo({ ...asking, signal: stepSignal }, turnId, ({ run }) => run)
      offer.sent ||= holds
      return holds
    }
    return { text: offer.text, turnId, confirm, changed }
  }

  /** False for a done goal that has nothing new to do. */
  #notePhase(admission: Admission, todos: TodoCounts): boolean {
    const { ended, progress = todos } = this.#keeper.goal ?? {}
    const why = admission.run ? undefined : admission.why
    if (ended && (why === 'paused' || !(admission.run || why === 'gate' || hasPlanMoved(progress, todos)))) return false
    reopen(this.#keeper)
    notePause(this.#keeper, why === 'paused' ? why : undefined)
    return true
  }

  /** LoopX admits no turn for a finished goal, so a repair turn runs only where a Pause and the quota would let one. */
  async #judgeFinished(asking: Asking, { admission, source, idleTurns, turnId }: Finished): Promise<GoalTurn | Hold> {
    const { changed } = asking
    this.#offer = undefined
    const verdict = this.#waitForJobs(changed) ?? (await this.#wiring.judge.judge(this.#keeper, idleTurns, asking))
    // A finished goal is left alone until the conversation moves again.
    if (isHold(verdict)) return verdict
    if (admission.quota) return this.#waitFor({ ...admission, why: 'quota' }, asking)
    const confirm = (stepSignal: AbortSignal): Promise<boolean> =>
      this.#stillSo({ ...asking, signal: stepSignal }, turnId, (now) => isFinished(now) && !now.quota)
    return this.#reachedCap() ?? { text: `${source.opening}\n\n${verdict.repair}`, turnId, confirm, changed }
  }

  #reusableOffer(stint: string): Offer | undefined {
    const offer = this.#offer
    if (offer?.stint !== stint) return undefined
    return !offer.sent || this.#conversation.history.unanswered.includes(offer.text) ? offer : undefined
  }

  async #waitFor(refusal: Refusal, { pair, changed }: Asking): Promise<Hold> {
    this.#offer = undefined
    return { ...(await this.#waits.holdFor(refusal, pair)), changed }
  }

  #waitForJobs(changed: Changed): Hold | undefined {
    const hold = holdForJobs(() => this.#jobsSince(this.#keeper.goal?.startedAt), this.#wiring.limits.maxJobWaitMs)
    return hold && watchingToo(hold, changed)
  }

  #jobsSince(time = Number.POSITIVE_INFINITY): number[] {
    return this.#wiring.runningJobs(this.#conversation.id).filter((startedAt) => startedAt >= time)
  }

  #reachedCap(): Hold | undefined {
    return hasReachedCap(this.#keeper, this.#wiring) ? { reason: 'turn_limit' } : undefined
  }

  #idleTooLong({ gate }: Admitted, idleTurns: number, changed: Changed): Hold | undefined {
    if (idleTurns < this.#wiring.limits.maxIdleTurns) return undefined
    return gate ? { reason: 'needs_gate', changed } : { reason: 'no_progress' }
  }

  /** LoopX answers from its files, so while they are as they were, so is its answer. */
  async #stillSo(
    { pair, changed, signal }: Asking,
    turnId: string,
    holds: (admission: Admission) => boolean,
  ): Promise<boolean> {
    if (!(await changed())) return true
    const found = await findOwnGoal(this.#keeper, signal)
    if (isHold(found) || !samePair(found, pair)) return false
    const project = { ...this.#keeper.reader.project, signal }
    const hasRival = await watchRivals(this.#goals, this.#keeper, pair)
    return !hasRival() && holds(await askAdmission(project, pair, turnId))
  }
}

const isFinished = (admission: Admission): admission is Refusal & { why: 'done' } =>
  !admission.run && admission.why === 'done'

function holdAfter(failure: Failure): Hold {
  if (failure.code === 'disk_full') return { reason: 'retrying', cause: 'disk' }
  return { reason: 'loopx_unavailable', failure }
}

function watchingToo(hold: Hold, changed: Changed): Hold {
  return { ...hold, changed: async () => (await hold.changed?.()) || changed() }
}

async function stillHolds({ until = Number.POSITIVE_INFINITY, changed }: Hold): Promise<boolean> {
  return changed !== undefined && Date.now() < until && !(await changed())
}
