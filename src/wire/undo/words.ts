// The words of an undo, for the command and the page alike.
import { counted, formatNumber } from '../format.ts'
import { type Refusal, translated } from '../language.ts'
import type { LeftReason, UndoAction, UndoPreview, UndoTarget } from './wire.ts'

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
  mayBePersons: (action: string) => `${action}; may be your own edit`,
  left: (count: number) => `Left untouched, ${counted(count, 'file')}:`,
  leftReasons: {
    conflict: 'you changed it too, and the changes do not merge',
    not_recorded: 'the checkpoints lack a version of it, as for an ignored or large file',
    was_deleted: 'it was deleted, and cannot be restored, since checkpoints leave it out',
    only_copy: 'it may hold the only copy of what was in a file that cannot be restored',
    database: "it is part of a database, and not all of that database's files can go back together",
    database_in_use: 'it is part of a database that a program has open',
    other_branch: 'the goal changed it on another branch',
    cut_turn: 'it changed during a turn that a crash cut, or while DSH was down',
    in_the_way: 'another file, folder or link is in the way',
    unsafe_name: 'its name is not safe to write here',
    not_written: 'it could not be written, or changed just now',
  } satisfies Record<LeftReason, string>,
  howToIncludeAll: (command: string) =>
    `${command} also takes back what changed around a crash, or may be an only copy.`,

  willPause: 'The goal is unfinished, and will be paused.',
  paused: 'The goal is paused. Its todos are as they were; Start goes on with it.',
  sharedWith: (goalIds: string) =>
    `Other goals worked in this folder meanwhile: ${goalIds}. What they changed during this goal's turns is taken back too.`,
  cannotRestore: 'Commits, and anything outside this folder, stay as they are.',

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
    joined: (first: number, last: number) =>
      refusal(`Turns ${first} to ${last} were joined to save room.`, `Go back to before turn ${first} or ${last + 1}.`),
    gitBusy: (command: string) =>
      refusal(`A git ${command} is under way in this folder.`, 'Finish or abort it, then try again.'),
    otherBranch: (goals: string, present: string) =>
      refusal(`The goal's work is on ${goals}, but ${present} is checked out.`, `Switch to ${goals}, then try again.`),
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
  mayBePersons: (action) => `${action}；可能是你自己的修改`,
  left: (count) => `以下 ${count} 个文件保持不动：`,
  leftReasons: {
    conflict: '你也改过它，两边的改动无法合并',
    not_recorded: '检查点缺少它的某个版本，例如被忽略或过大的文件',
    was_deleted: '它已被删除，且因检查点不记录它而无法恢复',
    only_copy: '它可能保存着某个无法恢复的文件的唯一副本',
    database: '它属于一个数据库，而该数据库的文件无法全部一起恢复',
    database_in_use: '它属于一个正被程序打开的数据库',
    other_branch: '目标是在另一个分支上改动它的',
    cut_turn: '它是在因崩溃中断的一轮里，或 DSH 停止期间改动的',
    in_the_way: '位置被其他文件、文件夹或链接占用',
    unsafe_name: '它的名字在这里不能安全写入',
    not_written: '无法写入，或刚刚又被改动',
  },
  howToIncludeAll: (command) => `${command} 还会恢复崩溃前后的改动，以及可能是唯一副本的文件。`,

  willPause: '目标尚未完成，将被暂停。',
  paused: '目标已暂停。待办保持原样，点击“启动”即可继续。',
  sharedWith: (goalIds) =>
    `这期间还有其他目标在此文件夹工作：${goalIds}。它们在本目标各轮运行期间所做的改动也会被恢复。`,
  cannotRestore: '提交以及此文件夹之外的内容保持不变。',

  refusals: {
    usage: ['/loopx-undo 无法识别这些参数。', '请单独输入，或加上轮次编号、confirm 或 redo。'],
    noGoal: ['此对话还没有目标。', '请在运行该目标的对话中输入 /loopx-undo。'],
    noCheckpoints: ['此目标没有可供恢复的检查点。', '/loopx-status 会说明检查点是否已关闭或出错。'],
    noFolder: ['此对话的文件夹已不存在。', '请放回原处后重试。'],
    noTurn: (last) => [`此目标的轮次编号是 1 到 ${last}。`, '/loopx-report 会列出它们。'],
    joined: (first, last) => [
      `为节省空间，第 ${first} 到 ${last} 轮已合并。`,
      `请恢复到第 ${first} 轮或第 ${last + 1} 轮之前。`,
    ],
    gitBusy: (command) => [`此文件夹中有一次 git ${command} 尚未结束。`, '请先完成或中止它，然后重试。'],
    otherBranch: (goals, present) => [
      `目标的工作在 ${goals} 上，而当前检出的是 ${present}。`,
      `请切换到 ${goals} 后重试。`,
    ],
    noUndo: ['没有可以取消的撤销。', '单独输入 /loopx-undo 可查看能恢复什么。'],
    busy: ['此文件夹中有一轮对话、验收或另一次撤销正在运行。', '请暂停其目标或点击停止，等它结束后重试。'],
    elsewhere: ['另一个 DSH 处理过此对话。', '请在那里撤销，或重启这个 DSH。'],
    noPreview: ['没有可确认的预览。', '请先输入 /loopx-undo。每次预览只能确认一次。'],
    stale: ['预览之后文件又有改动，因此没有恢复任何内容。', '请重新预览。'],
    notRedacted: ['文件名未能脱敏，因此无法显示。', '请运行 /loopx-init 检查 Python。'],
  },
})

export type UndoWords = typeof UNDO_WORDS.en

/** Whether `all` would take it back. */
export const givesWayToAll = ({ reason }: { reason: LeftReason }): boolean =>
  reason === 'cut_turn' || reason === 'only_copy'

export function describeAction({ action, mayBePersons }: UndoPreview['files'][number], words: UndoWords): string {
  return mayBePersons ? words.mayBePersons(words.actions[action]) : words.actions[action]
}

/** The `where` of the sentences that take one. */
export function describeTarget(target: UndoTarget, words: UndoWords): string {
  if (target.to === 'turn') return words.toTurn(target.turn)
  return target.to === 'start' ? words.toStart : words.toRedo
}
