// Tells the model of an undo at its next turn. Until then the words wait in the goal's record.
import type { Goals } from '../../goal/service.ts'
import { addStepNotices } from '../../platform/host/loop/activity.ts'
import type { Context } from '../../platform/host/types.ts'
import type { UndoPreview } from '../../wire/undo/wire.ts'

const MAX_NAMED_FILES = 20
const ADVICE =
  'What you remember of these files is out of date, so read them again before you rely on them. Commits were not changed. Do not put undone work back unless the person or your present todo asks for it.'

const WHAT_WAS_DONE = {
  start: 'took back what this goal did to',
  turn: "took back what this goal's later turns did to",
  redo: 'reversed their last undo, in',
}

export function noticeOf({ target, files, fileCount }: Pick<UndoPreview, 'target' | 'files' | 'fileCount'>): string {
  const named = files.slice(0, MAX_NAMED_FILES).map(({ path }) => path)
  const more = fileCount > named.length ? ` and ${fileCount - named.length} more` : ''
  return `With /loopx-undo, the person ${WHAT_WAS_DONE[target.to]} these files: ${JSON.stringify(named)}${more}.`
}

export function deliverNotices(ctx: Context, goals: Goals): void {
  const told = new Set<string>()
  addStepNotices(ctx, async ({ agent }, entering) => {
    // A step that no message enters is not the start of a turn, or is one that the gate has withdrawn.
    const waiting = entering.length > 0 ? goals.keeperOf(agent.id)?.goals.flatMap(({ undoNotices }) => undoNotices) : []
    if (!waiting?.length) return undefined
    told.add(agent.id)
    return { summary: 'Files were restored', text: [...waiting, ADVICE].join('\n') }
  })
  // Only now is it surely in the log.
  ctx.effect(() =>
    goals.gate.on('stepEnded', ({ id }) => {
      const keeper = told.delete(id) ? goals.keeperOf(id) : undefined
      for (const goal of keeper?.goals ?? [])
        if (goal.undoNotices.length > 0) keeper?.record(goal, { type: 'undo_told' })
    }),
  )
}
