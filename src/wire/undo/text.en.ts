import type { LeftReason, UndoAction } from './wire.ts'

const files = (count: number): string => `${count.toLocaleString('en')} ${count === 1 ? 'file' : 'files'}`

/** The cause, then the cure. */
type Refusal = [message: string, hint: string]
const refusal = (message: string, hint: string): Refusal => [message, hint]

export const en = {
  toStart: "to the goal's start",
  toTurn: (turn: number) => `to before turn ${turn}`,
  toRedo: 'to before the last undo',
  wouldRestore: (count: number, where: string) => `This would take ${files(count)} back ${where}.`,
  howToConfirm: 'Type /loopx-undo confirm to do it.',
  nothingToRestore: (where: string) => `There is nothing that can be taken back ${where}.`,
  restored: (count: number, where: string) => `Took ${files(count)} back ${where}.`,
  howToRedo: '/loopx-undo redo takes this back.',
  more: (count: number) => `and ${count.toLocaleString('en')} more`,

  actions: {
    restore: 'restore',
    merge: 'restore, keeping your edits',
    recreate: 'bring back',
    delete: 'delete',
  } satisfies Record<UndoAction, string>,
  left: (count: number) => `Left untouched, ${files(count)}:`,
  leftReasons: {
    conflict: 'you changed it too, and the changes do not merge',
    not_recorded: 'the checkpoints lack a version of it, as for an ignored or large file',
    cut_turn: 'it changed during a turn that a crash cut, or while DSH was down',
    in_the_way: 'another file, folder or link is in the way',
    unsafe_name: 'its name is not safe to write here',
    not_written: 'it could not be written, or changed just now',
  } satisfies Record<LeftReason, string>,
  howToIncludeCut: (command: string) =>
    `If the changes around the crash are not yours, ${command} takes them back too.`,

  willPause: 'The goal is unfinished, and will be paused.',
  paused: 'The goal is paused. Its todos are as they were; Start goes on with it.',
  sharedWith: (goalIds: string) =>
    `Other goals worked in this folder meanwhile: ${goalIds}. What they changed during this goal's turns is taken back too.`,
  cannotRestore:
    "Not restored: ignored, secret and very large files, commits, anything outside this folder, and what background jobs changed between turns. An edit of yours during a turn counts as that turn's.",

  refusals: {
    usage: refusal(
      '/loopx-undo does not know these arguments.',
      'Type it alone, or with a turn number, confirm or redo.',
    ),
    noGoal: refusal('This conversation has had no goal.', 'Type /loopx-undo in the conversation that ran it.'),
    noCheckpoints: refusal(
      'This goal has no checkpoints to go back to.',
      '/loopx-status says if they are off or failed.',
    ),
    noFolder: refusal("The conversation's folder is gone.", 'Put it back, then try again.'),
    noTurn: (last: number) => refusal(`This goal's turns are numbered 1 to ${last}.`, '/loopx-report lists them.'),
    noUndo: refusal('There is no undo to take back.', 'Type /loopx-undo alone to see what can be restored.'),
    busy: refusal(
      'A turn, a check or another undo is running in this folder.',
      'Pause its goal or press Stop, and try again when it has ended.',
    ),
    elsewhere: refusal('Another DSH has worked on this conversation.', 'Undo it there, or restart this DSH.'),
    noPreview: refusal('There is no preview to confirm.', 'Type /loopx-undo first. A preview works once.'),
    stale: refusal('Files have changed since the preview, so nothing was restored.', 'Preview the undo again.'),
    notRedacted: refusal(
      'The file names cannot be shown, since they could not be redacted.',
      'Run /loopx-init to check Python.',
    ),
  },
}
