// The one door to goals. Commands, the page and the features read them here, and nothing else adds to them.
import { EventEmitter } from 'node:events'
import { liveAgent, rootIdOf, wakeAgent } from '../platform/host/loop/agents.ts'
import { followUsage } from '../platform/host/loop/meter.ts'
import { guarded, sharedService } from '../platform/host/row.ts'
import type { Context } from '../platform/host/types.ts'
import type { Pair } from '../platform/loopx/ask.ts'
import { GoalReader } from '../platform/loopx/reader.ts'
import { createRuntime, type Redact, type Runtime, redactAll } from '../platform/runtime/index.ts'
import type { Conversation } from '../turns/conversation.ts'
import { type Gate, sharedGate } from '../turns/gate.ts'
import { isInRun, runOfThisDsh } from '../turns/runs.ts'
import { neverBegan } from '../wire/branches/branch.ts'
import type { ActionOutcome, ReachedLimit } from '../wire/goalbar/wire.ts'
import type { Language } from '../wire/language.ts'
import { isReason } from '../wire/reasons/table.ts'
import type { GoalRecord } from '../wire/report/report.ts'
import type { UndoPreview, UndoResult, UndoTarget } from '../wire/undo/wire.ts'
import { type Answer, answer, cancel, cancelUnbegun, press, type Reach } from './actions.ts'
import type { Change, Defaults } from './events.ts'
import { Folders } from './folders.ts'
import { Follower } from './follower.ts'
import { type Goal, presentGoal } from './goal.ts'
import { GoalKeeper } from './keeper.ts'
import type { QueueDesk } from './queue-desk.ts'
import { recordOf } from './record.ts'
import { accept, type BranchOffers, discard, type ProofOffers, recheck } from './sign-off.ts'
import { beforeStep, type StepCheck } from './steps.ts'
import { GoalStore, type ListedRecord } from './store.ts'
import { applyNewBudget, raiseBudget, setBudget, setCheck, setSetup } from './terms.ts'
import { LoopxWatch } from './watch.ts'

/** What the Driver's row adds while it is on. */
export interface DriverOffers {
  defaults: Defaults
  /** A refusal is a Failure in the person's language, whose code begins with `undo_`. */
  undo: {
    /** Changes nothing in the project. Without `goalSeq`, it means the present goal. */
    preview(keeper: GoalKeeper, target: UndoTarget, goalSeq?: number): Promise<UndoPreview>
    /** Does what the preview showed, or nothing if that has changed since. */
    confirm(keeper: GoalKeeper, token: string): Promise<UndoResult>
  }
  proof: ProofOffers
  branches: BranchOffers
  /** After another process has added a goal, or given one back. */
  reviewQueue(): void
  /** Whole lines for /loopx-status, on what is not being done for the goal. */
  describe(keeper: GoalKeeper, language: Language): string[]
}

interface Open extends Reach {
  follower: Follower
}

/** The one service of this DSH, shared by every row that asks for it. */
export function sharedGoals(ctx: Context, runtime?: Runtime): Goals {
  const gate = sharedGate(ctx)
  return sharedService(ctx, 'loopxGoals', (root) => new Goals(root, gate, runtime ?? createRuntime()))
}

export class Goals {
  readonly gate: Gate
  readonly runtime: Runtime
  readonly folders: Folders
  /** Undefined while the Driver's row is off. */
  driver: DriverOffers | undefined

  readonly #ctx: Context
  readonly #store: GoalStore
  readonly #open = new Map<string, Open>()
  readonly #stepChecks = new Set<StepCheck>()
  readonly #events = new EventEmitter<{ change: [GoalRecord] }>()
  readonly #closed = new AbortController()
  readonly #unsubscribe: (() => void)[]
  readonly #redact: Redact = (texts) => redactAll(this.runtime, texts, this.#closed.signal)

  constructor(ctx: Context, gate: Gate, runtime: Runtime) {
    this.#ctx = ctx
    this.gate = gate
    this.runtime = runtime
    this.folders = new Folders(gate.records)
    this.#store = new GoalStore((sessionId) => gate.records.heldByLiveOther(sessionId))
    const follower = ({ id }: Pick<Conversation, 'id'>): Follower | undefined => this.#open.get(id)?.follower
    const withKeeper =
      (act: (keeper: GoalKeeper) => void) =>
      ({ id }: Conversation): void => {
        const keeper = this.keeperOf(id)
        if (keeper) act(keeper)
      }
    this.#unsubscribe = [
      // Before the follower, which must know whether a turn that begins is the goal's.
      gate.on(
        'stateChanged',
        withKeeper((keeper) => this.folders.follow(keeper)),
      ),
      gate.on(
        'held',
        withKeeper((keeper) => this.folders.followDecision(keeper)),
      ),
      gate.on('opened', (conversation) => this.#adopt(conversation)),
      gate.on('closed', ({ id }) => this.#forget(id)),
      gate.on('stateChanged', (conversation) => follower(conversation)?.catchUp(true)),
      gate.on('turnStarted', (conversation) => follower(conversation)?.catchUp(true)),
      gate.on('skillInvoked', (conversation) => follower(conversation)?.catchUp()),
      gate.on('stepEnded', (conversation) => follower(conversation)?.catchUp()),
      gate.on('recorded', (conversation, code) => isReason(code) || follower(conversation)?.happened(code)),
      gate.on('stopMarked', (conversation) => follower(conversation)?.copyStop()),
      gate.on('moved', (conversation) => follower(conversation)?.moved()),
      gate.aroundSteps(({ id }, step, next) => {
        const open = this.#open.get(id)
        return open ? beforeStep({ ...open, checks: this.#stepChecks, redact: this.#redact }, step, next) : next()
      }),
      followUsage(ctx, (session, usage) => {
        const id = rootIdOf(ctx, session)
        // A subagent logs its usage in a session of its own, whose places mean nothing here.
        follower({ id })?.spent(session.id === id ? usage : { ...usage, seq: undefined })
      }),
    ]
    for (const conversation of gate.conversations) this.#adopt(conversation)
  }

  /** Undefined unless the gate has the conversation. */
  keeperOf(sessionId: string): GoalKeeper | undefined {
    return this.#open.get(sessionId)?.keeper
  }

  watchOf(sessionId: string): LoopxWatch | undefined {
    return this.#open.get(sessionId)?.watch
  }

  /** For the conversation that a command was typed in, once its goals have been read. */
  async reach(sessionId: string): Promise<Reach> {
    const open = this.#open.get(sessionId) ?? this.#adopt(this.gate.mainConversation(sessionId))
    await open.keeper.open()
    return open
  }

  isElsewhere(sessionId: string): boolean {
    return this.gate.records.heldByLiveOther(sessionId) || (isInRun(sessionId) && !runOfThisDsh())
  }

  /** Opens a stored conversation, unless another DSH has it: two that write one log destroy it. */
  async wake(sessionId: string): Promise<boolean> {
    if (this.isElsewhere(sessionId)) return false
    if (!liveAgent(this.#ctx, sessionId)) await wakeAgent(this.#ctx, sessionId)
    return true
  }

  /** One goal as it stands now, by default the conversation's present one. It wakes nobody. */
  async record(sessionId: string, goalSeq?: number): Promise<GoalRecord | undefined> {
    const goal = await this.goalOf(sessionId, goalSeq)
    return goal && this.recordOf(goal)
  }

  async goalOf(sessionId: string, goalSeq?: number): Promise<Goal | undefined> {
    const goals = await this.goalsOf(sessionId)
    return goalSeq === undefined ? presentGoal(goals) : goals.find(({ seq }) => seq === goalSeq)
  }

  async goalsOf(sessionId: string): Promise<Goal[]> {
    await this.#store.open(sessionId)
    return this.#store.goalsOf(sessionId)
  }

  every(): Promise<Goal[]> {
    return this.#store.every()
  }

  /** Adds to a goal whose conversation may be closed, or not there yet. Then it throws unless that is on the disk. */
  note(goal: Pick<Goal, 'sessionId' | 'seq'>, ...changes: Change[]): void {
    const keeper = this.keeperOf(goal.sessionId)
    if (keeper) keeper.decree(goal, ...changes)
    else {
      const file = this.#store.fileOf(goal)
      for (const change of changes) file.saveOrRefuse({ ...change, at: Date.now() })
      this.#events.emit('change', this.recordOf(file.goal))
    }
  }

  /** The present goal, once the texts that are being redacted are in it. */
  async completeRecord(sessionId: string): Promise<GoalRecord | undefined> {
    await this.reach(sessionId)
    await this.#open.get(sessionId)?.follower.settled()
    return this.record(sessionId)
  }

  /** Every goal of this home, the newest first. */
  all(): Promise<ListedRecord[]> {
    return this.#store.all((goal) => this.recordOf(goal))
  }

  recordOf(goal: Goal): GoalRecord {
    const conversation = this.gate.get(goal.sessionId)
    if (conversation && !conversation.ownership.isLost()) return recordOf(goal, 'here')
    return recordOf(goal, !goal.ended && this.gate.records.heldByLiveOther(goal.sessionId) ? 'elsewhere' : 'asleep')
  }

  /** A way to ask for another conversation's present goal, which starts no process and wakes nobody. */
  async glanceAt(sessionId: string): Promise<() => Goal | undefined> {
    await this.#store.open(sessionId)
    return () => presentGoal(this.#store.goalsOf(sessionId))
  }

  async start(sessionId: string, shown: Pair): Promise<ActionOutcome> {
    return press(await this.reach(sessionId), 'start', shown)
  }

  async pause(sessionId: string, shown: Pair): Promise<ActionOutcome> {
    return press(await this.reach(sessionId), 'pause', shown)
  }

  async cancel(sessionId: string): Promise<string> {
    const goal = await this.goalOf(sessionId)
    if (goal && neverBegan(goal, goal.turns.length) && !this.keeperOf(sessionId))
      return cancelUnbegun(goal, (change) => this.note(goal, change))
    return cancel(this.#ctx, await this.reach(sessionId))
  }

  async answer(sessionId: string, given: Answer): Promise<boolean> {
    return answer((await this.reach(sessionId)).keeper, given, this.#redact)
  }

  /** Resolves with the verdict in a line. Without `goalSeq`, like `accept`, it means the present goal. */
  async recheck(sessionId: string, goalSeq?: number, signal?: AbortSignal): Promise<string> {
    return recheck((await this.reach(sessionId)).keeper, this.driver?.proof, goalSeq, signal)
  }

  /** For a goal on a branch it also merges. With `resolves`, a conflict goes to the agent. */
  async accept(sessionId: string, goalSeq?: number, resolves = false): Promise<string> {
    return accept((await this.reach(sessionId)).keeper, this.driver?.branches, { goalSeq, resolves })
  }

  async discard(sessionId: string): Promise<string> {
    return discard(await this.goalOf(sessionId), this.driver?.branches)
  }

  /** What the person does with goals that have not begun. */
  async queue(): Promise<QueueDesk> {
    const { QueueDesk } = await import('./queue-desk.ts')
    return new QueueDesk(this.#ctx, this, this.#redact)
  }

  async setCheck(sessionId: string, typed: string): Promise<string> {
    return setCheck((await this.reach(sessionId)).keeper, typed, this.driver?.proof)
  }

  async setBudget(sessionId: string, typed: string): Promise<string> {
    return setBudget(this.#ctx, (await this.reach(sessionId)).keeper, typed)
  }

  async setSetup(sessionId: string, typed: string): Promise<string> {
    return setSetup((await this.reach(sessionId)).keeper, typed, this.#redact)
  }

  async raiseBudget(sessionId: string, shown: ReachedLimit): Promise<boolean> {
    return raiseBudget((await this.reach(sessionId)).keeper, shown)
  }

  /** Returns the way to withdraw them. Call it again after a change to the defaults. */
  offer(offers: DriverOffers): () => void {
    this.driver = offers
    for (const { keeper, follower } of this.#open.values()) {
      follower.catchUp()
      applyNewBudget(keeper.conversation)
    }
    return () => {
      this.driver = undefined
    }
  }

  /** Warns or ends a goal's turn before a request. Returns the way to withdraw the check. */
  addStepCheck(check: StepCheck): () => void {
    this.#stepChecks.add(check)
    return () => this.#stepChecks.delete(check)
  }

  /** Hears of each goal that this DSH has just added to. Returns the way to stop listening. */
  onChange(listener: (record: GoalRecord) => unknown): () => void {
    const safe = guarded('Following a goal', listener)
    this.#events.on('change', safe)
    return () => this.#events.off('change', safe)
  }

  close(): void {
    this.#closed.abort()
    for (const unsubscribe of this.#unsubscribe) unsubscribe()
    for (const id of this.#open.keys()) this.#forget(id)
  }

  #adopt(conversation: Conversation): Open {
    const reader = new GoalReader(
      { runtime: this.runtime, cwd: conversation.cwd, signal: this.#closed.signal },
      conversation,
    )
    const keeper = new GoalKeeper(conversation, reader, this.#store, () => this.driver?.defaults, this.#redact)
    const followFolder = guarded("Holding a goal's folder", () => this.folders.follow(keeper))
    keeper.on('opened', followFolder).on('changed', followFolder)
    const open = { keeper, follower: new Follower(keeper, this.#redact), watch: new LoopxWatch(keeper) }
    this.#open.set(conversation.id, open)
    keeper.on('changed', ({ seq }) => {
      // The follower may have added more since.
      const goal = keeper.goals.find((each) => each.seq === seq)
      if (goal) this.#events.emit('change', this.recordOf(goal))
    })
    guarded("Reading a conversation's goals", () => keeper.open())()
    return open
  }

  #forget(sessionId: string): void {
    const keeper = this.keeperOf(sessionId)
    if (keeper) this.folders.leave(keeper)
    keeper?.close()
    this.#open.delete(sessionId)
  }
}
