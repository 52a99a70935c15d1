// The goals of one open conversation: which is the present one, which turns are its own, and the way to add to them.
import { EventEmitter } from 'node:events'
import type { Agent } from '../platform/host/types.ts'
import type { GoalReader } from '../platform/loopx/reader.ts'
import type { Redact } from '../platform/runtime/index.ts'
import type { Conversation } from '../turns/conversation.ts'
import type { TypedText } from '../turns/history.ts'
import { Persistence } from '../turns/persist.ts'
import type { Status } from '../turns/proposals.ts'
import type { Action } from '../wire/goalbar/wire.ts'
import { TRAITS } from '../wire/reasons/table.ts'
import type { EventFile } from './event-file.ts'
import type { Change, Defaults, GoalEvent } from './events.ts'
import { type Goal, isUnderWay, presentGoal, waitedForFolderAt, waitsForFolder } from './goal.ts'
import { PlanCopier } from './plan-copy.ts'
import { stateOf } from './record.ts'
import type { GoalStore } from './store.ts'
import { invokesLoopx } from './typed/task.ts'

/** Names this process, and so stays the same when the rows are loaded afresh. */
const PROCESS = `${process.pid}-${Math.round(performance.timeOrigin)}`
const PHASE_CHANGES: Change['type'][] = [
  'born',
  'began',
  'bound',
  'unplanned',
  'paused',
  'revived',
  'ended',
  'reopened',
  'restoring',
  'restored',
]

export class GoalKeeper extends EventEmitter<{ opened: []; changed: [Goal] }> {
  readonly conversation: Conversation
  readonly reader: GoalReader
  readonly copier: PlanCopier
  /** The Driver's settings. Undefined while its row is off. */
  readonly defaults: () => Defaults | undefined
  /** The person's Start or Pause that LoopX has not answered yet. */
  acting: { action: Action; ended: Promise<void> } | undefined
  /** The check runs outside the gate's decisions: at the goal's birth, or because the person asked. */
  #isChecking = false
  /** Moves with each action and each change of phase, which outrank what LoopX was asked before them. */
  revision = 0

  readonly #store: GoalStore
  readonly #persistence = new Map<number, Persistence>()
  #isOpen = false

  constructor(
    conversation: Conversation,
    reader: GoalReader,
    store: GoalStore,
    defaults: () => Defaults | undefined,
    redact: Redact,
  ) {
    super()
    this.conversation = conversation
    this.reader = reader
    this.copier = new PlanCopier(this, redact)
    this.#store = store
    this.defaults = defaults
  }

  /** Reads the goals, and whatever another DSH has added. Whoever decides about them waits for this first. */
  async open(): Promise<void> {
    if (await this.#store.open(this.conversation.id)) this.conversation.journal.readAgain()
    const isFirst = !this.#isOpen
    this.#isOpen = true
    // What a full disk kept back in an earlier run.
    if (isFirst) for (const { seq } of this.goals) this.#save(seq)
    this.emit('opened')
  }

  /** The oldest first. */
  get goals(): Goal[] {
    return this.#isOpen ? this.#store.goalsOf(this.conversation.id) : []
  }

  get goal(): Goal | undefined {
    return presentGoal(this.goals)
  }

  /** Whether the open turn works on a goal: it invoked /loopx, or one is under way, whoever began the turn. */
  get inGoalTurn(): boolean {
    const { open, invoked, settingUp } = this.conversation.history
    if (!open || !invoked) return false
    const { goal } = this
    if (waitsForFolder(goal)) return false
    if (invoked.seq > open.start.seq) return true
    // A turn that a Pause lets finish keeps its limits.
    const goesOn = isUnderWay(goal) || goal?.lastTurnSeq === open.start.seq
    if (open.automatic === undefined) return goesOn && !open.notice
    // The failed turn of an invocation that has brought no goal yet is being resumed.
    return goesOn || (settingUp && invoked.seq > (goal?.ended?.seq ?? -1))
  }

  /** The same, but not for a message that the person has typed during the goal: they are there, and in charge. */
  get inUnattendedTurn(): boolean {
    const { open, invoked } = this.conversation.history
    const isTheirs = open?.typed && open.automatic === undefined && (invoked?.seq ?? 0) < open.start.seq
    return this.inGoalTurn && !isTheirs
  }

  /** The goal whose limits hold for this agent now. Its subagents keep them through a Pause. */
  goalOf(agent: Agent): Goal | undefined {
    const { goal, workingGoal, conversation } = this
    if (agent.id === conversation.id) return this.inGoalTurn ? workingGoal : undefined
    if (workingGoal || goal?.phase !== 'paused') return workingGoal
    const tookOver = conversation.history.said.find(({ time }) => time > (goal.turns.at(-1)?.to ?? 0))
    return !tookOver || (agent.session.header.createdAt ?? 0) < tookOver.time ? goal : undefined
  }

  /** The goal that the open turn works on, or between turns the one under way, unless it waits for its folder. */
  get workingGoal(): Goal | undefined {
    const { goal } = this
    if (waitsForFolder(goal)) return undefined
    return isUnderWay(goal) || goal?.lastTurnSeq === this.conversation.history.open?.start.seq ? goal : undefined
  }

  /** The present goal's state, with what only the gate knows of it; or with no goal, the conversation's. */
  get status(): Status {
    const { goal } = this
    const { status } = this.conversation
    if (this.#isChecking) return { reason: 'running_check' }
    const isGatesAlone = status.reason === 'deciding' || status.reason === 'other_process'
    if (!goal || (isUnderWay(goal) && isGatesAlone && !this.acting)) return status
    const { reason } = stateOf(goal, 'here')
    // The record tells of another DSH's turn sooner than our gate looks again.
    const isAnothers =
      reason !== status.reason && TRAITS[reason].tone === 'moving' && this.conversation.ownership.isLost()
    if (isAnothers) return { reason: 'other_process' }
    return reason === status.reason ? status : { reason }
  }

  /** Whether the goal has waited for its folder, and has yet to get the turn that sets it up. */
  get awaitsSetUp(): boolean {
    const { goal, conversation } = this
    if (goal?.phase !== 'setting_up' || goal.folderWaits.length === 0) return false
    return waitsForFolder(goal) || conversation.history.settingUp
  }

  /** What the person has written to the present goal. A chat during a wait for its folder is no part of that. */
  get saidToGoal(): TypedText[] {
    const { goal, conversation } = this
    if (!goal) return []
    return conversation.history.said.filter(
      ({ time, text }) => time >= goal.startedAt && (invokesLoopx(text) || !waitedForFolderAt(goal, time)),
    )
  }

  /** The terms that the next goal will be born with. */
  get nextTerms(): EventFile {
    return this.#store.nextTerms(this.conversation.id)
  }

  /** Adds what we saw, unless another DSH has taken the conversation and sees more. */
  record(goal: Pick<Goal, 'seq'> | undefined, ...changes: Change[]): void {
    if (goal && changes.length > 0 && !this.conversation.ownership.isLost()) this.decree(goal, ...changes)
  }

  /** Adds what the person did, which counts in whichever DSH they did it. It holds even while the disk refuses it. */
  decree({ seq }: Pick<Goal, 'seq'>, ...changes: Change[]): void {
    const file = this.#fileOf(seq)
    if (changes.length > 0) file.add(this.#stamped(file.goal, changes))
    if (changes.some(({ type }) => PHASE_CHANGES.includes(type))) this.revision += 1
    this.#save(seq)
    this.emit('changed', file.goal)
  }

  /** Sets a term, of the next goal where `goal` is undefined. Throws, with nothing changed, unless it is on the disk. */
  setTerm(goal: Goal | undefined, change: Change): void {
    const file = goal ? this.#fileOf(goal.seq) : this.nextTerms
    if (goal) this.noteRestart(goal)
    file.saveOrRefuse({ ...change, at: Date.now() })
    if (goal) this.emit('changed', file.goal)
  }

  noteAction(acting: GoalKeeper['acting']): void {
    this.acting = acting
    this.revision += 1
    if (this.goal) this.emit('changed', this.goal)
  }

  async whileChecking<T>(job: () => Promise<T>): Promise<T> {
    const show = (isChecking: boolean): void => {
      this.#isChecking = isChecking
      if (this.goal) this.emit('changed', this.goal)
    }
    show(true)
    return job().finally(() => show(false))
  }

  /** Notes a restart at once, for a goal to which nothing else happens. */
  noteRestart(goal: Goal): void {
    this.record(goal, ...this.#takeOver(goal))
  }

  close(): void {
    this.#isOpen = false
    for (const persistence of this.#persistence.values()) persistence.cancel()
    this.removeAllListeners()
  }

  #fileOf(seq: number): EventFile {
    return this.#store.fileOf({ sessionId: this.conversation.id, seq })
  }

  #stamped(goal: Goal, changes: readonly Change[]): GoalEvent[] {
    const at = Date.now()
    const opening = changes[0]?.type === 'opened' ? [] : this.#takeOver(goal)
    return [...opening, ...changes].map((change) => ({ ...change, at }))
  }

  /** What tells the fold that the time since the last event was DSH's downtime. */
  #takeOver({ process, phase, state, time }: Goal): Change[] {
    if (process === PROCESS || this.conversation.ownership.isLost()) return []
    const wasCut = phase !== 'queued' && time.countedUntil > 0 && TRAITS[state.reason].outlastsRestart
    return [{ type: 'opened', process: PROCESS }, ...(wasCut ? [{ type: 'happened', code: 'restarted' } as const] : [])]
  }

  #save(seq: number): void {
    const persistence = this.#persistence.get(seq) ?? new Persistence("keep the goal's record")
    this.#persistence.set(seq, persistence)
    persistence.attempt(() => this.#fileOf(seq).save())
  }
}
