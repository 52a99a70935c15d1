// A goal's place in the queue and its branch, as the views get them.
import type { LineCounts, ReportedFile } from '../report/files.ts'

/** The longest task. */
export const MAX_TASK_CHARS = 100_000

export const branchNameOf = (id: string): string => `loopx/${id}`

/** The folder that the person knows the goal by. */
export const homeFolderOf = ({ branch, project }: { branch?: BranchView | undefined; project: string }): string =>
  branch?.original ?? project

/** It came from the queue and has had no turn, so its conversation may not exist. */
export const neverBegan = (
  { queue, phase }: { queue?: QueueView | undefined; phase: string },
  turns: number,
): boolean => queue !== undefined && (phase === 'queued' || (phase === 'ended' && turns === 0))

export type ChangedFile = Omit<ReportedFile, 'kind'>

export interface BranchView {
  name: string
  /** The person's repository. */
  original: string
  /** The commit that the goal started from, and the branch that was checked out then. */
  base: string
  from?: string | undefined
  /** The commit that has all its work. Absent until the goal has ended. */
  commit?: string | undefined
  /** What that commit would bring to the branch that it came from. Only the first files are named. */
  changes?: { count: number; lines: LineCounts; files: ChangedFile[] } | undefined
  /** Why the person's repository lacks that commit on the branch. */
  held?: 'checked_out' | 'diverged' | undefined
  failure?: string | undefined
  /** Work has ended or changed, and is about to be committed. */
  isPending: boolean
  /** The files in which the last accept met a conflict. */
  conflicts?: string[] | undefined
  isMerged: boolean
  /** What its copy takes on the disk. Absent while it has none. */
  bytes?: number | undefined
}

export interface QueueView {
  /** The lowest starts first. */
  order: number
  /** It was started from a terminal, and takes no place in the queue. */
  isAlone?: true | undefined
  permissions?: string | undefined
  model?: string | undefined
  /** Of a set-up command that failed. */
  setup?:
    | { exitCode?: number | null | undefined; output?: string | undefined; outputFile?: string | undefined }
    | undefined
}

export type QueueNews =
  { kind: 'budget'; waiting: number } | { kind: 'dry'; goals: { sessionId: string; goalSeq: number }[] }
