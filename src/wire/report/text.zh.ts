import type { en } from './text.en.ts'

export const zh: typeof en = {
  locale: 'zh',
  doneChecked: '目标已完成，并通过验收。',
  doneUnchecked: '目标已完成，但未经验收。',
  notDone: (why) => `尚未完成。${why}`,
  noGoal: '此对话还没有目标。输入 /loopx 和任务即可开始。',
  undone: (time) => `你在 ${time} 用过 /loopx-undo，文件可能已与本报告不同。`,
  seconds: (s) => `${s} 秒`,
  minutes: (m) => `${m} 分钟`,
  hours: (h, m) => `${h} 小时 ${m} 分钟`,
  more: (count) => `另有 ${count} 项`,
  seeAll: (goalId) => `部分列表未列全。查看全部：dsh-loopx report ${goalId} --json`,

  goal: (goalId, folder, started) => `目标：${goalId}，项目 ${folder}，开始于 ${started}。`,
  objective: (text) => `任务：${text}`,
  todos: (done, total) => `待办：共 ${total} 项，已完成 ${done} 项。`,
  todoStates: { done: '完成', open: '未完成', waiting: '等待中', dropped: '已放弃' },

  noCheck: '验收命令：无，“完成”只是智能体自己的说法。',
  check: (by, command) => `验收命令（${by === 'agent' ? '智能体提出' : '你设定'}）：${command}`,
  checkPending: '所有待办完成后运行。',
  checkPassed: (time) => `${time} 通过。`,
  checkFailed: (time, exitCode) => `${time} 未通过${typeof exitCode === 'number' ? `，退出码 ${exitCode}` : ''}。`,
  checkTimedOut: (time) => `${time} 超时。`,

  noCheckpoints: '文件：此目标没有检查点，无法得知改动。',
  noFiles: '文件：没有改动。',
  files: (count, lines) => `文件：改动 ${count} 个，${lines} 行。`,
  fileKinds: { added: '新增', deleted: '删除', changed: '' },
  binary: '二进制',
  turns: '改动过文件的轮次（/loopx-undo N 可恢复到第 N 轮之前）：',
  turn: (number, time, files, lines) => `${number}. ${time}：${files} 个文件，${lines}`,
  commits: (count) => `智能体提交了 ${count} 次：`,

  asked: '尚未得到回答：',
  askedKinds: { gate: '待决定', approval: '审批', question: '提问' },
  seeConversation: '（见对话）',
  answered: '已回答的问题：',

  time: (worked, turns, waited) => `用时：工作 ${worked}，共 ${turns} 轮；等待 ${waited}。`,
  outages: (count, span, causes) => `故障：${count} 次，共 ${span}${causes && `（${causes}）`}。`,
  noOutages: '故障：无。',
  restarts: (count) => `重启：${count} 次。`,
  spent: (tokens, money) => `用量：${tokens} tokens${money && `，约 ${money}`}。`,
  usage: (input, cached, output, requests) =>
    `未缓存 ${input}，缓存 ${cached}，输出 ${output}，共 ${requests} 次请求。`,
  unreported: (count) => `${count} 次请求未报告用量。`,
  budget: (limits) => `预算：${limits}。`,
  tokens: (count) => `${count} tokens`,
  until: (time) => `截至 ${time}`,
}
