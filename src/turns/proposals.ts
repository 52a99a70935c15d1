import type { Failure } from '../shared/failure.ts'
import type { Reason } from '../shared/reasons.ts'
import type { History } from './history.ts'
import type { Journal } from './journal.ts'

/** Why a conversation is or is not running. */
export interface Status {
  reason: Reason
  /** When the gate looks again, in epoch milliseconds. */
  until?: number | undefined
  /** The number of the retry that comes next. */
  attempt?: number | undefined
  failure?: Failure | undefined
}

export interface Hold extends Status {
  /** Polled, so it must start no process. True ends the wait early. */
  changed?: (() => Promise<boolean>) | undefined
}

export interface GoalTurn {
  text: string
  turnId: string
  /** Whether LoopX's admission still holds. Asked as the step begins. */
  confirm(signal: AbortSignal): Promise<boolean>
  /** Watches the goal while this turn waits for a retry. */
  changed?: Hold['changed']
}

export interface ResumeTurn {
  text: string
  /** Whether the text should also go with a person's queued message. */
  withInput: boolean
}

/** A conversation as a proposer sees it. One object for as long as the agent lives, so it can key a WeakMap. */
export interface Subject {
  readonly id: string
  readonly cwd: string
  readonly history: History
  readonly journal: Journal
}

export interface GoalProposer {
  /** Asked only in an activated conversation. Holding with `done` or `no_goal` means that no goal is under way. */
  propose(subject: Subject, signal: AbortSignal): Promise<GoalTurn | Hold>
}

export interface ResumeProposer {
  /** A reason for this process to leave the conversation alone. */
  veto(subject: Subject): Hold | undefined
  /** Asked when the last turn was cut or failed. */
  propose(subject: Subject, underGoal: boolean): ResumeTurn | Hold
  /** Whether messages that a crash left queued here are this process's to run. */
  owns(subject: Subject): boolean
}

export interface Proposers {
  goal?: GoalProposer | undefined
  resume?: ResumeProposer | undefined
}

export function isHold<T extends object>(proposal: T | Hold): proposal is Hold {
  return 'reason' in proposal
}

/** Where the person last wrote or pressed Start. Every limit counts from there, and every hand-over ends there. */
export function handedBackAt({ history, journal }: Pick<Subject, 'history' | 'journal'>): number {
  return Math.max(history.typed.seq, journal.marks.startSeq)
}

/** Whether the person pressed Start after the last turn ended, which overrules how it ended. */
export function startedSinceLastTurn({ history, journal }: Subject): boolean {
  return history.last !== undefined && journal.marks.startSeq >= history.last.end.seq
}
