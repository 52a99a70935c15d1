import type { NextHook, Step, StepDecision } from '../platform/host/loop/activity.ts'
import { projectOf } from '../platform/host/loop/agents.ts'
import { factsOf, type LogFact } from '../platform/host/loop/facts.ts'
import { isGoalRound, isTyped } from '../platform/host/loop/messages.ts'
import type { Agent, SessionEvent } from '../platform/host/types.ts'
import { isInside } from '../platform/system/files.ts'
import { runningStatus } from './decide.ts'
import { Dispatcher, type DispatcherWiring } from './dispatcher.ts'
import { type EndedTurn, foldHistory, type History, type Turn } from './history.ts'
import { cancelTurn, hasInput, isAutomatic } from './inbox.ts'
import type { Entry, Journal } from './journal.ts'
import { type Ownership, recordChange } from './ownership.ts'
import type { Status, Subject } from './proposals.ts'
import { isStopped, markStop } from './stop.ts'

/** What the gate announces. Listeners run inside DSH's own, so they may not touch the inbox. */
export interface GateEvents {
  opened: [conversation: Conversation]
  /** At the turn's first step, when it is known whose turn it is. */
  turnStarted: [conversation: Conversation, turn: Turn]
  turnEnded: [conversation: Conversation, turn: EndedTurn]
  stepEnded: [conversation: Conversation]
  /** The journal has a new entry. */
  recorded: [conversation: Conversation, code: Entry['code']]
  /** The journal's Stop was set or lifted. */
  stopMarked: [conversation: Conversation]
  moved: [conversation: Conversation]
  stateChanged: [conversation: Conversation, before: Status]
  /** A decision has started no turn. It comes also where the state is the same as before. */
  held: [conversation: Conversation]
  /** From here the open turn is a goal's. It comes after `turnStarted`. */
  skillInvoked: [conversation: Conversation]
  closed: [conversation: Conversation]
}

export interface Wiring extends Pick<DispatcherWiring, 'proposers' | 'checks' | 'archived' | 'subagentsWorking'> {
  journal: Journal
  ownership: Ownership
  emit<K extends keyof GateEvents>(event: K, ...args: GateEvents[K]): void
}

/** Asking how things stand must not change how they stand. One that does change something tells the gate itself. */
const UNDISTURBING_COMMANDS = [
  'loopx-status',
  'loopx-report',
  'loopx-undo',
  'loopx-check',
  'loopx-recheck',
  'loopx-accept',
  'loopx-queue',
  'loopx-budget',
  'loopx-setup',
  'loopx-alert-test',
]

/** One live root conversation: its log folded, its state, and what the person does to it. */
export class Conversation implements Subject {
  readonly id: string
  readonly agent: Agent
  readonly history: History
  readonly journal: Journal
  readonly ownership: Ownership
  status: Status = { reason: 'deciding' }

  readonly #wiring: Wiring
  readonly #dispatcher: Dispatcher
  readonly #commands = new Set<string>()
  #personActs = new AbortController()
  #pauses = 0
  #answers = 0
  #ranHere = false

  constructor(agent: Agent, wiring: Wiring) {
    this.id = agent.id
    this.agent = agent
    this.history = foldHistory(agent.session)
    this.journal = wiring.journal
    this.ownership = wiring.ownership
    this.#wiring = wiring
    this.#dispatcher = new Dispatcher(agent, this, {
      ...wiring,
      ownedElsewhere: () => this.ownership.isLost(),
      inputPending: () => hasInput(agent),
      personIsActing: () => this.#commands.size > 0 || this.#pauses > 0 || this.#answers > 0,
      takeOwnership: () => this.ownership.take(),
      held: (status) => {
        this.#show(status)
        wiring.emit('held', this)
      },
    })
    this.journal.personWrote(this.history.typed.time)
    this.journal.onRecord = (code) => wiring.emit('recorded', this, code)
    this.journal.onStopMark = () => wiring.emit('stopMarked', this)
  }

  /** The folder that the sandbox lets the model write. */
  get cwd(): string {
    return this.history.root ?? projectOf(this.agent.session)
  }

  /** Where in it the model's commands run. */
  get folder(): string {
    const moved = this.history.folders.at(-1)
    return moved && isInside(this.cwd, moved) ? moved : this.cwd
  }

  /** Aborts when the person next writes or pauses, or the conversation closes. */
  get untilPersonActs(): AbortSignal {
    return this.#personActs.signal
  }

  /** Holds the idle agent for a job of the person's. Their message, Stop and Pause each abort it. */
  async whileIdle<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { untilPersonActs } = this
    this.#dispatcher.abortAttempt()
    await this.agent.whenIdle()
    return this.agent.runMaintenance((stopped) => job(AbortSignal.any([stopped, untilPersonActs])))
  }

  /** Clears a Stop or a hand-over, and decides at once. */
  start(how: 'started' | 'answered' = 'started'): void {
    this.journal.mark({ startSeq: this.history.latest.seq, stopSeq: -1 })
    this.journal.record(how)
    this.decideAfresh()
  }

  /** Withdraws automatic turns at once. They stay so, as after a Stop, unless `handOver` says that the proposer holds them now. */
  async pause(handOver: () => Promise<boolean>): Promise<void> {
    const { stopSeq } = this.journal.marks
    this.#pauses += 1
    this.#makeWayForPerson()
    this.#dispatcher.abortAttempt()
    markStop(this)
    this.decideAfresh()
    try {
      // The proposer is asked only in an activated conversation.
      if ((await handOver()) && this.history.activated) this.journal.mark({ stopSeq })
    } finally {
      this.#pauses -= 1
      this.decideSoon()
    }
  }

  /** No turn starts while `tellLoopx` records the person's answer. The goal then goes on, unless they have stopped it. */
  async answer(tellLoopx: () => Promise<void>): Promise<void> {
    this.#answers += 1
    this.#dispatcher.abortAttempt()
    try {
      await tellLoopx()
      if (isStopped(this)) this.journal.record('answered')
      else this.start('answered')
    } finally {
      this.#answers -= 1
      this.decideSoon()
    }
  }

  /** Ends the running turn, and keeps the person's queued messages. It is no Stop; the log keeps `cause`. */
  endTurn(cause: string): void {
    if (this.agent.status !== 'running') return
    this.#dispatcher.oweWake()
    cancelTurn(this.agent, cause)
  }

  /** Decides again when the agent is idle. The present state stands until then. */
  decideSoon(): void {
    this.#dispatcher.schedule()
  }

  /** The same, but the present state is over. */
  decideAfresh(): void {
    this.#dispatcher.stopWaiting()
    if (this.agent.status === 'running') this.#show(runningStatus(this))
    else this.#show({ reason: this.#pauses > 0 ? 'pausing' : 'deciding' })
    this.decideSoon()
  }

  /** Drops the attempt under way, and decides again. */
  reconsider(): void {
    this.#dispatcher.abortAttempt()
    this.decideSoon()
  }

  logged(event: SessionEvent): void {
    for (const fact of factsOf(event)) {
      this.#fold(fact, event)
      if (fact.kind === 'command') this.#heardCommand(fact)
      else if (fact.kind === 'inbox') this.#heardInbox(fact)
      else if (this.agent.status === 'running') this.#show(runningStatus(this), fact.kind === 'step-end')
    }
  }

  /** For its own steps and its subagents'. */
  beforeStep(step: Step, next: NextHook): Promise<StepDecision> {
    return step.agent === this.agent ? this.#dispatcher.beforeStep(step, next) : next()
  }

  /** Ends its own or a subagent's turn before the step's request. */
  refuseStep({ agent, messages }: Step, cause: string): StepDecision {
    // The step has taken these from the inbox already.
    for (const message of messages.filter((each) => !isAutomatic(each) && !isGoalRound(each.source)))
      agent.inject(message)
    this.endTurnOf(agent, cause)
    return { kind: 'reject' }
  }

  /** For its own turn or a subagent's. */
  endTurnOf(agent: Agent, cause: string): void {
    if (agent === this.agent) this.endTurn(cause)
    else cancelTurn(agent, cause)
  }

  close(): void {
    this.#makeWayForPerson()
    this.#dispatcher.close()
    this.#wiring.emit('closed', this)
    this.journal.close()
  }

  #makeWayForPerson(): void {
    this.#personActs.abort()
    this.#personActs = new AbortController()
  }

  #fold(fact: LogFact, event: SessionEvent): void {
    const { open, invoked } = this.history
    const startsNow = fact.kind === 'step-start' && open?.stepped === false
    const ended = this.history.add(fact, event)
    if (startsNow) this.#wiring.emit('turnStarted', this, open)
    if (this.history.invoked !== invoked) this.#wiring.emit('skillInvoked', this)
    if (fact.kind === 'step-end') this.#wiring.emit('stepEnded', this)
    if (fact.kind === 'moved') this.#wiring.emit('moved', this)
    if (ended) this.#wiring.emit('turnEnded', this, ended)
  }

  #heardCommand({ id, open, name }: Extract<LogFact, { kind: 'command' }>): void {
    if (open && !UNDISTURBING_COMMANDS.includes(name ?? '')) {
      this.#commands.add(id)
      this.#dispatcher.abortAttempt()
    } else if (this.#commands.delete(id)) this.decideSoon()
  }

  #heardInbox({ queue, inserted, removed, claimed }: Extract<LogFact, { kind: 'inbox' }>): void {
    this.journal.personWrote(this.history.typed.time)
    const goesFirst = inserted.some((message) =>
      queue === 'next-turn' ? !isAutomatic(message) : isTyped(message.source),
    )
    if (inserted.some(({ source }) => isTyped(source))) this.#makeWayForPerson()
    if (goesFirst) this.#dispatcher.abortAttempt()
    if (removed > 0 && !claimed) this.decideSoon()
  }

  /** With `renew`, the owner's record is brought up to date even if the state is the same. */
  #show(status: Status, renew = true): void {
    const before = this.status
    const changed = status.reason !== before.reason || status.until !== before.until
    this.status = status
    if (changed || renew) this.#updateRecord()
    if (worthRecording(this)) this.journal.record(this.status.reason)
    if (changed) this.#wiring.emit('stateChanged', this, before)
  }

  #updateRecord(): void {
    const running = this.agent.status === 'running'
    this.#ranHere ||= running
    const resumeOn = this.#wiring.proposers.resume !== undefined
    const change = recordChange(this, { running, ranHere: this.#ranHere, resumeOn })
    if (change === 'release') this.ownership.release()
    else if (change === 'seize') this.ownership.seize()
    // A wait is work too. Where another DSH was quicker, the next decision says so.
    else if (change === 'take' && !this.ownership.take(this.status.until)) this.decideSoon()
  }
}

/** An ordinary conversation leaves no journal, and a turn is one entry. */
function worthRecording({ status: { reason }, history, journal }: Conversation): boolean {
  if (reason === journal.lastCode || reason === 'deciding') return false
  if (reason === 'working') return journal.lastCode === 'retrying' && history.open?.stepped === true
  return history.activated || journal.lastCode !== undefined || (reason !== 'not_activated' && reason !== 'stopped')
}
