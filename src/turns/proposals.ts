// What features give the gate: two proposers of turns, and any number of checks that can hold one back.
import type { Failure } from '../wire/failure.ts'
import type { Quota } from '../wire/goalbar/wire.ts'
import { type Cause, type Reason, TRAITS } from '../wire/reasons/table.ts'
import type { History } from './history.ts'
import type { AutomaticKind } from './inbox.ts'
import type { Journal } from './journal.ts'

/** Why a conversation is or is not running. */
export interface Status {
  reason: Reason
  /** When the gate decides again, in epoch milliseconds. */
  until?: number | undefined
  /** The number of the retry that comes next. */
  attempt?: number | undefined
  cause?: Cause | undefined
  quota?: Quota | undefined
  failure?: Failure | undefined
}

export interface Hold extends Status {
  /** Polled, so it must start no process. True ends the wait early. */
  changed?: (() => Promise<boolean>) | undefined
  /** The person has given up what the last turn was doing, so it is not resumed. */
  abandonsLastTurn?: boolean
}

export interface GoalTurn {
  text: string
  turnId: string
  /** Whether LoopX's admission still holds. Asked as the step begins. */
  confirm(signal: AbortSignal): Promise<boolean>
  /** How long a request for an approval or an answer holds this goal. Absent or 0 is for ever. */
  answerTimeoutMs?: number
  /** Watches the goal while this turn waits for a retry. */
  changed?: Hold['changed']
}

export type GoalPatience = Pick<GoalTurn, 'answerTimeoutMs'>

export interface ResumeTurn {
  text: string
  /** Whether the text should also go with a person's queued message. */
  withInput: boolean
}

/** An automatic turn that is about to be queued. `goal` is absent for a resumed turn outside any goal. */
export interface PlannedTurn {
  kind: AutomaticKind
  text: string
  goal?: GoalTurn | undefined
}

/** A conversation as a feature sees it. One object for as long as the agent lives, so it can key a WeakMap. */
export interface Subject {
  readonly id: string
  readonly history: History
  readonly journal: Journal
}

export interface GoalProposer {
  /** Asked only in an activated conversation. Holding with `done`, `cancelled` or `no_goal` means that no goal is under way. */
  propose(subject: Subject, signal: AbortSignal, show: ShowStatus): Promise<GoalTurn | Hold>
}

/** Sets the state for as long as a slow decision lasts. */
export type ShowStatus = (status: Status) => void

export interface ResumeProposer {
  /** Asked when the last turn was cut or failed. `goal` is absent outside any. */
  propose(subject: Subject, goal: GoalPatience | undefined): ResumeTurn | Hold
  /** Whether messages that a crash left queued here are this process's to run. */
  runsQueue(subject: Subject): boolean
}

export interface Proposers {
  goal?: GoalProposer | undefined
  resume?: ResumeProposer | undefined
}

/** Every automatic turn passes every check before it is queued. One that throws holds the turn too. */
export interface TurnCheck {
  /** The lowest goes first, and the first objection is the conversation's state. */
  order: number
  objection(subject: Subject, turn: PlannedTurn, signal: AbortSignal): Hold | undefined | Promise<Hold | undefined>
}

export function isHold<T extends object>(proposal: T | Hold): proposal is Hold {
  return 'reason' in proposal
}

/** Whether a restart must pick the conversation up. */
export function hasUnfinishedWork({ reason, until }: Status): boolean {
  return until !== undefined || TRAITS[reason].outlastsRestart
}
