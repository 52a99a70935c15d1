import type { en } from './text.en.ts'

export const zh: typeof en = {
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
}
