// The undo that the Driver's row offers, for the command and for the rows that show it.
import type { Context } from '../platform/host/types.ts'
import type { UndoPreview, UndoResult, UndoTarget } from '../wire/undo/wire.ts'
import type { Conversation } from './conversation.ts'

export const GOAL_UNDO = 'loopxGoalUndo'

/** A refusal is a Failure in the person's language, whose code begins with `undo_`. */
export interface GoalUndo {
  /** Changes nothing in the project. */
  preview(conversation: Conversation, target: UndoTarget): Promise<UndoPreview>
  /** Does what the preview showed, or nothing if that has changed since. */
  confirm(conversation: Conversation, token: string): Promise<UndoResult>
}

/** Undefined while the Driver's row is off. */
export function goalUndo(ctx: Context): GoalUndo | undefined {
  return ctx.get(GOAL_UNDO) as GoalUndo | undefined
}
