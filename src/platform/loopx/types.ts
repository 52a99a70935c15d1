import type { Quota } from '../../wire/goalbar/quota.ts'
import type { Runtime } from '../runtime/types.ts'

/** Where a question is asked: a conversation's folder. */
export interface Project {
  runtime: Pick<Runtime, 'loopx' | 'versions'>
  cwd: string
  signal?: AbortSignal | undefined
  /** A person is waiting for the answer. */
  urgent?: boolean | undefined
}

/** The goal and the agent that a conversation is bound to. */
export interface Pair {
  goalId: string
  agentId: string
}

export function samePair(a: Pair, b: Pair): boolean {
  return a.goalId === b.goalId && a.agentId === b.agentId
}

export type Binding = ({ status: 'bound' } & Pair) | { status: 'missing' } | { status: 'ambiguous' }

/** When to ask again while LoopX says wait. */
export interface WaitPlan {
  /** Never empty, already capped; the last one repeats. */
  delaysMs: number[]
  /** How many unchanged answers end the schedule; null for no end. */
  limit: number | null
  /** The count of waits restarts when this changes. */
  resetToken: string
}

export type Admission =
  | {
      run: true
      /** A user gate is open, so the model may be able to do nothing but ask the person. */
      gate: boolean
      /** LoopX wants the direction reviewed: `now`, or `at-the-end` of a goal that was reviewed on its way. */
      review?: 'now' | 'at-the-end'
    }
  | {
      run: false
      why: 'quota' | 'schedule' | 'paused' | 'done' | 'gate' | 'attention'
      plan?: WaitPlan
      /** When a monitor is next due, from now. */
      dueInMs?: number
      /** Set where the quota is used up, for a finished goal too. */
      quota?: Quota | undefined
    }

export type Admitted = Extract<Admission, { run: true }>
export type Refusal = Extract<Admission, { run: false }>

export interface TodoCounts {
  done: number
  total: number
}
