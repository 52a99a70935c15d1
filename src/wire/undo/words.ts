// The words of an undo, for the command and the page alike.
import { counted, formatNumber } from '../format.ts'
import { type Refusal, translated } from '../language.ts'
import type { LeftReason, UndoAction, UndoTarget } from './wire.ts'

const refusal = (message: string, hint: string): Refusal => [message, hint]

const en = {
  toStart: "to the goal's start",
  toTurn: (turn: number) => `to before turn ${turn}`,
  toRedo: 'to before the last undo',
  wouldRestore: (count: number, where: string) => `This would take ${counted(count, 'file')} back ${where}.`,
  howToConfirm: 'Type /loopx-undo confirm to do it.',
  nothingToRestore: (where: string) => `There is nothing that can be taken back ${where}.`,
  restored: (count: number, where: string) => `Took ${counted(count, 'file')} back ${where}.`,
  howToRedo: '/loopx-undo redo takes this back.',
  more: (count: number) => `and ${formatNumber(count)} more`,

  actions: {
    restore: 'restore',
    merge: 'restore, keeping your edits',
    recreate: 'bring back',
    delete: 'delete',
  } satisfies Record<UndoAction, string>,
  left: (count: number) => `Left untouched, ${counted(count, 'file')}:`,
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

export const UNDO_WORDS = translated(en, {
  toStart: '到目标开始之前',
  toTurn: (turn) => `到第 ${turn} 轮之前`,
  toRedo: '到上次撤销之前',
  wouldRestore: (count, where) => `将把 ${count} 个文件恢复${where}。`,
  howToConfirm: '输入 /loopx-undo confirm 执行。',
  nothingToRestore: (where) => `没有可以恢复${where}的文件。`,
  restored: (count, where) => `已把 ${count} 个文件恢复${where}。`,
  howToRedo: '/loopx-undo redo 可取消这次撤销。',
  more: (count) => `另有 ${count} 项`,

  actions: { restore: '恢复', merge: '恢复，保留你的修改', recreate: '找回', delete: '删除' },
  left: (count) => `以下 ${count} 个文件保持不动：`,
  leftReasons: {
    conflict: '你也改过它，两边的改动无法合并',
    not_recorded: '检查点缺少它的某个版本，例如被忽略或过大的文件',
    cut_turn: '它是在因崩溃中断的一轮里，或 DSH 停止期间改动的',
    in_the_way: '位置被其他文件、文件夹或链接占用',
    unsafe_name: '它的名字在这里不能安全写入',
    not_written: '无法写入，或刚刚又被改动',
  },
  howToIncludeCut: (command) => `如果崩溃前后的改动不是你做的，${command} 可将它们一并恢复。`,

  willPause: '目标尚未完成，将被暂停。',
  paused: '目标已暂停。待办保持原样，点击“启动”即可继续。',
  sharedWith: (goalIds) =>
    `这期间还有其他目标在此文件夹工作：${goalIds}。它们在本目标各轮运行期间所做的改动也会被恢复。`,
  cannotRestore:
    '不会恢复：被忽略的文件、密钥文件和过大的文件，提交，此文件夹之外的内容，以及后台任务在两轮之间所做的改动。你在某一轮运行期间所做的修改算作该轮的改动。',

  refusals: {
    usage: ['/loopx-undo 无法识别这些参数。', '请单独输入，或加上轮次编号、confirm 或 redo。'],
    noGoal: ['此对话还没有目标。', '请在运行该目标的对话中输入 /loopx-undo。'],
    noCheckpoints: ['此目标没有可供恢复的检查点。', '/loopx-status 会说明检查点是否已关闭或出错。'],
    noFolder: ['此对话的文件夹已不存在。', '请放回原处后重试。'],
    noTurn: (last) => [`此目标的轮次编号是 1 到 ${last}。`, '/loopx-report 会列出它们。'],
    noUndo: ['没有可以取消的撤销。', '单独输入 /loopx-undo 可查看能恢复什么。'],
    busy: ['此文件夹中有一轮对话、验收或另一次撤销正在运行。', '请暂停其目标或点击停止，等它结束后重试。'],
    elsewhere: ['另一个 DSH 处理过此对话。', '请在那里撤销，或重启这个 DSH。'],
    noPreview: ['没有可确认的预览。', '请先输入 /loopx-undo。每次预览只能确认一次。'],
    stale: ['预览之后文件又有改动，因此没有恢复任何内容。', '请重新预览。'],
    notRedacted: ['文件名未能脱敏，因此无法显示。', '请运行 /loopx-init 检查 Python。'],
  },
})

export type UndoWords = typeof UNDO_WORDS.en

/** The `where` of the sentences that take one. */
export function describeTarget(target: UndoTarget, words: UndoWords): string {
  if (target.to === 'turn') return words.toTurn(target.turn)
  return target.to === 'start' ? words.toStart : words.toRedo
}
