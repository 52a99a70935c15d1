// The list of a goal's checkpoints: one line where each span begins, and one where it ends. Paths are bytes, one in each character.
import { appendFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, readText, replaceFile } from '../system/files.ts'
import type { Repository } from './git.ts'

export const LIST_FILE = 'checkpoints.jsonl'

const paths = z.array(z.string()).optional()

/** A folder ends in `/`. */
export const LeftOutChange = z.object({
  path: z.string(),
  kind: z.enum(['added', 'changed', 'deleted']),
  /** It has changed in that another file has taken its name. */
  isReplaced: z.literal(true).optional(),
})
export type LeftOutChange = z.infer<typeof LeftOutChange>

/** What the span's calls say about who did what. Any other change in it may be the person's. */
const Attribution = z.object({
  /** A file tool wrote these, so the conversation's log has what it wrote. */
  byTool: paths,
  /** A brief command named these. */
  byName: paths,
  /** Files that checkpoints leave out, which a command named, and so may have copied. */
  drawnOn: paths,
  /** Made in the project's own repository. */
  commits: z.array(z.string()).optional(),
})
export type Attribution = z.infer<typeof Attribution>

const Checkpoint = Attribution.extend({
  /** The place in the log where the turn began. */
  turn: z.number(),
  side: z.enum(['before', 'after']),
  commit: z.string().regex(/^[\da-f]{40}$/),
  time: z.number(),
  /** The project's, where it is a repository. */
  branch: z.string().optional(),

  // Only before a span.
  /** The name of the list of what was there and is not in the commit. */
  leftOut: z
    .string()
    .regex(/^[\da-f]+$/)
    .optional(),
  followUp: z.boolean().optional(),
  /** It could not be taken, or is damaged, and `commit` means nothing. */
  lost: z.boolean().optional(),
  /** The size of the project's reflog. Absent in what release 0.3.0 wrote. */
  reflog: z.number().optional(),
  /** In the first line: what that checkpoint takes on the disk. */
  bytes: z.number().optional(),

  // Only after one.
  /** Taken only some time after a crash cut the span, so it may hold the person's edits too. */
  late: z.boolean().optional(),
  leftOutChanges: z.array(LeftOutChange).optional(),
  /** Where spans were joined: the number of their last turn, and what somebody else changed between them. */
  through: z.int().optional(),
  theirs: paths,
})
export type Checkpoint = z.infer<typeof Checkpoint>

export const listFileOf = ({ gitDir }: Repository): string => join(gitDir, LIST_FILE)

export async function readCheckpoints(repository: Repository): Promise<Checkpoint[]> {
  const text = (await readText(listFileOf(repository))) ?? ''
  return text.split('\n').flatMap((line) => parseJson(Checkpoint, line) ?? [])
}

/** The line break comes first, so a line that a crash cut short spoils no other. */
const lineOf = (checkpoint: Checkpoint): string => `\n${JSON.stringify(checkpoint)}`

export const appendCheckpoint = (repository: Repository, checkpoint: Checkpoint): Promise<void> =>
  appendFile(listFileOf(repository), lineOf(checkpoint))

export const rewriteCheckpoints = (repository: Repository, checkpoints: readonly Checkpoint[]): Promise<void> =>
  replaceFile(listFileOf(repository), checkpoints.map(lineOf).join(''), 0o600)
