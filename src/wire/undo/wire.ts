// What an undo shows before and after it is done. Its paths are redacted, use `/`, and start at the project's folder.
import { z } from 'zod'

/** A longer list is cut, and its count says how long it was. */
export const MAX_LISTED_FILES = 200

/** `all` also takes back what changed around a crash, and what may be an only copy. */
export const UndoTarget = z.discriminatedUnion('to', [
  z.strictObject({ to: z.literal('start'), all: z.boolean().optional() }),
  z.strictObject({ to: z.literal('turn'), turn: z.int().min(1), all: z.boolean().optional() }),
  z.strictObject({ to: z.literal('redo') }),
])
export type UndoTarget = z.infer<typeof UndoTarget>

/** `merge`: the goal's changes are taken out, and somebody else's stay. `recreate`: the file is not there now. */
export const UndoAction = z.enum(['restore', 'merge', 'recreate', 'delete'])
export type UndoAction = z.infer<typeof UndoAction>

export const LeftReason = z.enum([
  'conflict',
  'not_recorded',
  'was_deleted',
  'only_copy',
  'database',
  'database_in_use',
  'other_branch',
  'cut_turn',
  'in_the_way',
  'unsafe_name',
  'not_written',
])
export type LeftReason = z.infer<typeof LeftReason>

const Files = z.strictObject({
  target: UndoTarget,
  files: z.array(z.strictObject({ path: z.string(), action: UndoAction, mayBePersons: z.boolean() })),
  fileCount: z.int(),
  /** Files that the goal changed, and that stay as they are. */
  left: z.array(z.strictObject({ path: z.string(), reason: LeftReason })),
  leftCount: z.int(),
})

export const UndoPreview = Files.extend({
  /** Works once, and until the conversation's next preview. Absent when there is nothing to restore. */
  token: z.string().optional(),
  /** The goal is unfinished, and confirming pauses it. */
  pausesGoal: z.boolean(),
  /** Some of what these did is in no checkpoint, and stays. */
  lostTurns: z.array(z.int()),
  /** The ids of other goals that worked in this folder meanwhile. */
  sharedWith: z.array(z.string()),
})
export type UndoPreview = z.infer<typeof UndoPreview>

export const UndoResult = Files.extend({ pausedGoal: z.boolean() })
export type UndoResult = z.infer<typeof UndoResult>
