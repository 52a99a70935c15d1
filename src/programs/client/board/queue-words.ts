// The page's words for the queue and for a goal's branch.
import { translated } from '../../../wire/language.ts'

const en = {
  newGoal: 'New goal',
  editGoal: 'Edit the goal',
  project: 'Project',
  noProjects: 'DSH has no workspace yet. Add your repository in the sidebar, then come back.',
  task: 'Task',
  terms: { check: 'Check', budget: 'Budget', setup: 'Set-up' },
  'setup.example': 'A command that installs the dependencies, such as npm ci',
  newGoalHint:
    'It works in a copy of the repository, on a branch of its own. An empty field takes the project’s term or the default, and off means none.',
  editHint: 'An empty field stays as it is, and off means none.',
  queueIt: 'Queue the goal',
  saveGoal: 'Save',
  goalSaved: 'The goal is changed.',

  queuedGroup: 'Queued, the next to start first',
  diskInUse: (size: string) => `Goals’ copies take ${size}`,
  moveUp: 'Move up',
  moveDown: 'Move down',
  edit: 'Edit',
  removing: {
    ask: 'Remove…',
    keep: 'Keep it',
    warning: 'The goal has not begun. Its task cannot be brought back.',
    confirm: 'Remove it',
  },
  setupOutput: 'The set-up command’s output',
  setupExited: (code: string) => `The set-up command ended with exit code ${code}.`,

  branch: 'Branch',
  acceptAnyway: 'Accept all the same',
  resolve: 'Let the agent resolve it',
  mergeHint: (from: string) =>
    `Accept merges it into ${from}, and removes the copy. If you have committed since, the result is proved again first.`,
  accepting: 'Accepting. If you have committed since, the proof runs again, which may take minutes.',
  pullRequest: 'Text for a pull request',
  discarding: {
    ask: 'Discard…',
    keep: 'Keep the goal',
    warning:
      'This removes its copy and its branch, and archives its conversation. You are told how to get the work back.',
    confirm: 'Discard it',
  },
  discardedTitle: 'The goal is discarded',
  wayBack: 'The command that gets the work back',
}

export const QUEUE_WORDS = translated(en, {
  newGoal: '新建目标',
  editGoal: '编辑目标',
  project: '项目',
  noProjects: 'DSH 还没有工作区。请先在侧栏中添加你的仓库。',
  task: '任务',
  terms: { check: '验收命令', budget: '预算', setup: '准备命令' },
  'setup.example': '安装依赖的命令，例如 npm ci',
  newGoalHint: '它会在仓库的副本中、自己的分支上工作。留空则使用项目的设定或默认值，填 off 表示不使用。',
  editHint: '留空则保持不变，填 off 表示不使用。',
  queueIt: '加入队列',
  saveGoal: '保存',
  goalSaved: '目标已修改。',

  queuedGroup: '排队中，按开始的先后排列',
  diskInUse: (size) => `目标的副本共占用 ${size}`,
  moveUp: '上移',
  moveDown: '下移',
  edit: '编辑',
  removing: { ask: '移除…', keep: '保留', warning: '目标尚未开始。移除后，它的任务无法找回。', confirm: '确认移除' },
  setupOutput: '准备命令的输出',
  setupExited: (code) => `准备命令以退出码 ${code} 结束。`,

  branch: '分支',
  acceptAnyway: '仍然接受',
  resolve: '让智能体解决冲突',
  mergeHint: (from) => `“接受”会把它并入 ${from}，并删除副本。如果你此后有过提交，会先重新验收。`,
  accepting: '正在接受。如果你此后有过提交，会重新验收，可能需要几分钟。',
  pullRequest: '可用于拉取请求的文字',
  discarding: {
    ask: '丢弃…',
    keep: '保留目标',
    warning: '这会删除它的副本和分支，并归档它的对话。之后会告诉你如何找回这些工作。',
    confirm: '确认丢弃',
  },
  discardedTitle: '目标已丢弃',
  wayBack: '找回工作的命令',
})
