// A goal's report as data: what `dsh-loopx report --json` prints. Every text of the project in it is redacted.
import type { Cause } from '../reasons/causes.ts'
import type { GoalRecord } from './goal-record.ts'

export interface ReportedTodo {
  text: string
  state: 'open' | 'waiting' | 'done' | 'dropped'
  /** Its evidence, its progress so far, or why it was dropped. */
  note?: string | undefined
}

export interface ReportedQuestion {
  id: string
  text: string
  open: boolean
  answer?: string | undefined
}

export interface LineCounts {
  added: number
  removed: number
}

export interface ReportedFile {
  path: string
  kind: 'added' | 'deleted' | 'changed'
  /** Absent for a binary file. */
  lines?: LineCounts | undefined
}

export interface ReportedTurn extends LineCounts {
  number: number
  time: number
  files: number
}

export interface Outage {
  from: number
  /** Absent while it lasts. */
  to?: number
  cause?: Cause | undefined
}

export interface Report extends Omit<GoalRecord, 'turns' | 'isSetUp'> {
  /** Absent if LoopX could not be asked. */
  plan?: { todos: ReportedTodo[]; questions: ReportedQuestion[] } | undefined
  /** Absent without checkpoints. The files with the most changed lines come first. */
  changes?: { files: ReportedFile[]; turns: ReportedTurn[] } | undefined
  commits: { hash: string; subject: string }[]
  turnCount: number
  outages: Outage[]
  restarts: number
  /** Why a part is missing, each with its cure. */
  problems: string[]
}
