import pTimeout from 'p-timeout'
import type { NextHook, Step, StepDecision } from '../platform/host/loop/activity.ts'
import { isClosedAgentError, stoppedByPerson } from '../platform/host/loop/activity.ts'
import { isTyped } from '../platform/host/loop/messages.ts'
import { guarded } from '../platform/host/row.ts'
import type { Agent } from '../platform/host/types.ts'
import { asFailure } from '../wire/failure.ts'
import { poll, sleep } from '../wire/waiting.ts'
import { type Decision, decideFromLog, decideWithGoal, type Surroundings } from './decide.ts'
import { automaticMessage, hasInput, isAutomatic, wakeForQueue, withdrawAutomatic } from './inbox.ts'
import type { Hold, PlannedTurn, Proposers, Status, Subject, TurnCheck } from './proposals.ts'
import { lastTurnWasStopped, markStop } from './stop.ts'

const RETRY_AFTER_FAULT_MS = 60_000
/** Another plugin may take the agent between its going idle and our asking for it, but not time after time. */
const MAX_REFUSALS = 3

/** An `attempt` lasts from the first question to the turn's first step. Whatever must go first aborts it. */
type Phase =
  | { kind: 'idle' }
  | { kind: 'holding'; cancelAlarm(): void }
  | { kind: 'deciding'; attempt: AbortController }
  | { kind: 'queued'; attempt: AbortController; messageId: string; turn: PlannedTurn }
  | { kind: 'confirming'; attempt: AbortController }
  /** We emptied or ended a turn, and DSH does not run the person's queue after such a one. */
  | { kind: 'owes-wake' }
  | { kind: 'closed' }
type Queued = Extract<Phase, { kind: 'queued' }>

export interface DispatcherWiring extends Surroundings {
  proposers: Proposers
  checks: readonly TurnCheck[]
  /** Whether a command or a Pause of the person's is under way. */
  personIsActing(): boolean
  takeOwnership(): boolean
  held(status: Status): void
}

/** The only place where an automatic turn starts: one attempt at a time, and at most one queued message. */
export class Dispatcher {
  readonly #agent: Agent
  readonly #subject: Subject
  readonly #wiring: DispatcherWiring
  #phase: Phase = { kind: 'idle' }
  #scheduled = false
  #refusals = 0

  constructor(agent: Agent, subject: Subject, wiring: DispatcherWiring) {
    this.#agent = agent
    this.#subject = subject
    this.#wiring = wiring
  }

  /** Decides as soon as the agent is idle. Calls merge. */
  schedule(): void {
    if (this.#scheduled || this.#phase.kind === 'closed') return
    this.#scheduled = true
    const decide = (): Promise<void> => this.#decideWhenIdle().catch((error) => this.#holdAfterFault(error))
    // Later, because DSH's listeners may not touch the inbox.
    setImmediate(guarded('Deciding on a turn', decide))
  }

  abortAttempt(): void {
    if ('attempt' in this.#phase) this.#phase.attempt.abort()
  }

  stopWaiting(): void {
    if (this.#phase.kind === 'holding') this.#enter({ kind: 'idle' })
  }

  oweWake(): void {
    this.abortAttempt()
    this.#enter({ kind: 'owes-wake' })
  }

  close(): void {
    this.abortAttempt()
    this.#enter({ kind: 'closed' })
  }

  /** The last check of an automatic turn, after every other plugin has had its say. */
  async beforeStep({ messages, signal }: Step, next: NextHook): Promise<StepDecision> {
    const ours = messages.find(isAutomatic)
    const decision = await next()
    if (!ours || decision.kind === 'reject') return decision
    const others = messages.filter((message) => !isAutomatic(message))
    const queued = this.#phase.kind === 'queued' && this.#phase.messageId === ours.id ? this.#phase : undefined
    if (queued) this.#enter({ kind: 'confirming', attempt: queued.attempt })
    if (others.some(({ source }) => isTyped(source))) {
      const withoutOurs = { ...decision, messages: decision.messages.filter(({ id }) => id !== ours.id) }
      return mayJoinTyped(queued) ? decision : withoutOurs
    }
    // A hook that filters our message out has refused the turn; saying so keeps the gate from spinning.
    if (!decision.messages.some(({ id }) => id === ours.id)) return { kind: 'reject' }
    if (queued && (await this.#confirm(queued, signal))) return decision
    for (const context of others) this.#agent.inject(context)
    this.oweWake()
    return { ...decision, messages: [] }
  }

  async #confirm({ attempt, turn }: Queued, stepSignal: AbortSignal): Promise<boolean> {
    const signal = AbortSignal.any([stepSignal, attempt.signal])
    // After a fault the next decision asks again, and reports it.
    const admitted = await unlessAborted(signal, async () => turn.goal?.confirm(signal) ?? true).catch(() => false)
    if (!admitted || signal.aborted) return false
    this.#subject.journal.record(turn.kind === 'resume' ? 'resumed' : 'turn', turn.goal?.turnId)
    return true
  }

  async #decideWhenIdle(): Promise<void> {
    // Joins the attempt under way, if there is one, and any other plugin's maintenance.
    await this.#agent.whenIdle().finally(() => {
      this.#scheduled = false
    })
    if (this.#phase.kind === 'closed' || this.#agent.status === 'running') return
    this.#subject.history.closeCutTurn()
    withdrawAutomatic(this.#agent)
    const owesWake = this.#phase.kind === 'owes-wake' && hasInput(this.#agent) && !lastTurnWasStopped(this.#subject)
    this.#enter({ kind: 'idle' })
    if (owesWake) return this.#holdAgentFor({ act: 'wake' })
    if (this.#wiring.personIsActing()) return
    const known = decideFromLog(this.#subject, this.#wiring.proposers, this.#wiring)
    return known?.act === 'hold' ? this.#hold(known.hold) : this.#holdAgentFor(known)
  }

  async #holdAgentFor(known: Decision | undefined): Promise<void> {
    let attempt: Promise<void>
    try {
      attempt = this.#agent.runMaintenance((signal) => this.#attempt(known, signal))
    } catch (error) {
      this.#refusals += 1
      if (isClosedAgentError(error) || this.#refusals >= MAX_REFUSALS) throw error
      return this.schedule()
    }
    this.#refusals = 0
    await attempt
  }

  async #attempt(known: Decision | undefined, hostSignal: AbortSignal): Promise<void> {
    const attempt = new AbortController()
    this.#enter({ kind: 'deciding', attempt })
    const signal = AbortSignal.any([hostSignal, attempt.signal])
    const decision = await unlessAborted(signal, () => this.#decide(known, signal)).catch((error: unknown) => {
      if (!signal.aborted) throw error
    })
    if (stoppedByPerson(hostSignal)) markStop(this.#subject)
    if (signal.aborted || !decision) return this.schedule()
    if (decision.act === 'hold') return this.#hold(decision.hold)
    if (decision.act === 'wake') return this.#wake(decision.notice, attempt)
    // Last, and in the same tick as the message: another DSH may have got the same answer from LoopX.
    if (!this.#wiring.takeOwnership()) return this.#hold({ reason: 'other_process' })
    this.#queue(decision.turn, attempt, 'followup')
  }

  async #decide(known: Decision | undefined, signal: AbortSignal): Promise<Decision> {
    const subject = this.#subject
    const { proposers, checks } = this.#wiring
    const show = (status: Status): void => void (signal.aborted || this.#wiring.held(status))
    const goal = known ? undefined : await proposers.goal?.propose(subject, signal, show)
    const decision = known ?? decideWithGoal(subject, proposers, goal ?? { reason: 'driver_off' })
    if (decision.act !== 'send') return decision
    for (const check of checks.toSorted((a, b) => a.order - b.order)) {
      signal.throwIfAborted()
      const hold = await check.objection(subject, decision.turn, signal)
      if (hold) return { act: 'hold', hold }
    }
    return decision
  }

  #wake(notice: string | undefined, attempt: AbortController): void {
    if (notice === undefined) wakeForQueue(this.#agent)
    else this.#queue({ kind: 'resume', text: notice }, attempt, 'steer')
  }

  #queue(turn: PlannedTurn, attempt: AbortController, send: 'followup' | 'steer'): void {
    const message = automaticMessage(this.#agent.session, turn.kind, turn.text)
    this.#enter({ kind: 'queued', attempt, messageId: message.id, turn })
    this.#agent[send](message)
  }

  #holdAfterFault(error: unknown): void {
    if (isClosedAgentError(error)) this.close()
    else this.#hold({ reason: 'plugin_fault', failure: asFailure(error), until: Date.now() + RETRY_AFTER_FAULT_MS })
  }

  #hold(hold: Hold): void {
    if (this.#phase.kind === 'closed') return
    const { changed: _changed, abandonsLastTurn: _abandons, ...status } = hold
    this.#enter({ kind: 'holding', cancelAlarm: setAlarm(hold, () => this.schedule()) })
    this.#wiring.held(status)
  }

  #enter(phase: Phase): void {
    if (this.#phase.kind === 'holding') this.#phase.cancelAlarm()
    if (this.#phase.kind !== 'closed') this.#phase = phase
  }
}

/** A resume text may ride along with the person's message. A goal's text needs a turn of its own. */
function mayJoinTyped(queued: Queued | undefined): boolean {
  return queued?.turn.kind === 'resume' && !queued.turn.goal && !queued.attempt.signal.aborted
}

/** Rejects as soon as `signal` aborts: a person's input does not wait for LoopX. */
async function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted()
  return pTimeout(work(), { milliseconds: Number.POSITIVE_INFINITY, signal })
}

const POLL_MS = 2000
/** Timers stand still while a laptop sleeps, so a long wait keeps looking at the clock. */
const CLOCK_CHECK_MS = 30_000

/** Calls `ring` once, when the hold's time has come or what it watches has changed. Returns the way to cancel. */
function setAlarm({ until = Number.POSITIVE_INFINITY, changed }: Hold, ring: () => void): () => void {
  const cancelled = new AbortController()
  const { signal } = cancelled
  const waitMs = (): number => Math.max(0, Math.min(until - Date.now(), changed ? POLL_MS : CLOCK_CHECK_MS))

  async function look(): Promise<number | undefined> {
    const due = Date.now() >= until || (await changed?.().catch(() => false))
    if (!due) return waitMs()
    if (!signal.aborted) ring()
    return undefined
  }

  if (changed || Number.isFinite(until)) void sleep(waitMs(), signal).then(() => poll(signal, look))
  return () => cancelled.abort()
}
