// The words of the queue and of a goal's branch, for commands, the terminal and the page alike.
import { failureLine } from '../failure.ts'
import { counted, formatBytes, formatNumber } from '../format.ts'
import { type Language, type Refusal, translated } from '../language.ts'
import { oneLine } from '../text.ts'
import type { BranchView } from './branch.ts'

const MAX_NAME_CHARS = 160
const MAX_NAMED = 10

const refusal = (message: string, hint: string): Refusal => [message, hint]

const en = {
  queued: (branch: string, from: string | undefined, commit: string) =>
    `Queued. It will work on the branch ${branch}, from ${from ? `${from} at ` : ''}${commit}.`,
  leftBehind: 'Your uncommitted changes stay behind: the goal will not see them.',
  access: (model: string | undefined, permissions: string | undefined) =>
    `Model: ${model ?? "the profile's"}. Permissions: ${permissions ?? "the profile's"}.`,
  setsUp: 'Its set-up command runs first, in its copy.',
  movedOut: 'The goal is cancelled in this folder.',

  planned: (branch: string) => `Branch: ${branch}, which appears in your repository when the goal ends.`,
  pending: (branch: string) => `Branch: ${branch}, which is about to get the latest work.`,
  ready: (branch: string, commit: string) => `Branch: ${branch} at ${commit}, in your repository and ready to push.`,
  merged: (branch: string, into: string) => `Branch: ${branch}, which ${into} now includes.`,
  held: {
    checked_out: (branch: string) => `${branch} lacks the latest work, since you have it checked out.`,
    diverged: (branch: string) => `${branch} lacks the latest work, since you have added commits to it.`,
  },
  decide: '/loopx-accept merges it, and /loopx-discard removes it.',
  conflicts: (files: string) => `It conflicts with your newer commits in: ${files}.`,
  howToResolve: '/loopx-accept resolve lets the agent resolve that.',
  disk: (size: string) => `Its copy takes ${size}.`,
  setUpOutput: "From the set-up command's output:",
  pullRequest: 'For a pull request:',
  sections: { task: 'Task', changes: 'Changes', verdict: 'Verdict' },

  accepted: (into: string, commit: string) => `Accepted: ${into} is now at ${commit}. The copy is removed.`,
  resolving: 'The agent is resolving the conflicts in its copy. Accept again when it has ended.',
  removed: 'The goal is removed.',
  discarded: 'Discarded. The copy is removed, and the conversation is archived.',
  branchKept: (branch: string) => `${branch} is kept, since it has commits of yours or is checked out.`,
  wayBack: (branch: string, commit: string) =>
    `To get the work back, within two weeks: git branch ${branch}-kept ${commit}`,

  news: {
    budget: (waiting: number) =>
      `The queue is at its budget for 24 hours. Waiting to start: ${counted(waiting, 'goal')}.`,
    dry: (count: number) => `The queue is empty, after ${counted(count, 'goal')}.`,
  },

  refusals: {
    noTask: refusal('There is no task to queue.', 'Type /loopx-queue and the task.'),
    taskTooLong: (chars: number) =>
      refusal(`A task is at most ${counted(chars, 'character')}.`, 'Commit it as a file, and name that in the task.'),
    notAProject: refusal('That folder is not a workspace of this DSH.', 'Add it in the sidebar, or choose another.'),
    holdsRedacted: refusal('That text still has a secret hidden in it.', 'Type the hidden part again, or remove it.'),
    notQueued: refusal('The goal has already started, so nothing was changed.', 'Write in its conversation instead.'),
    noBranch: refusal(
      'This goal has no branch of its own.',
      '/loopx-cancel ends it, and /loopx-undo takes its work back.',
    ),
    alreadyMerged: refusal(
      'The goal is already accepted, so nothing was changed.',
      'Use git to take its commits back.',
    ),
    busy: refusal('The agent is working, so nothing was merged.', 'Try again when it has ended.'),
    usage: refusal('/loopx-accept does not know these arguments.', 'Type it alone, or with resolve.'),
    noTarget: (branch: string) =>
      refusal('The goal came from no branch that still exists, so nothing was merged.', `Merge ${branch} yourself.`),
    copyRemoved: (branch: string) =>
      refusal("The goal's copy is gone, so nothing was merged.", `Merge ${branch} yourself.`),
    rewritten: (from: string, base: string, branch: string) =>
      refusal(
        `${from} no longer has the commit that the goal started from, so nothing was merged.`,
        `Move the work yourself: git rebase --onto ${from} ${base} ${branch}`,
      ),
    worse: (from: string, verdict: string) =>
      refusal(
        `With your newer commits the verdict is worse, so ${from} is as it was. ${verdict}`,
        'Accept again to merge it all the same.',
      ),
    notProved: refusal('The proof was interrupted, so nothing was merged.', 'Accept again.'),
    moved: (from: string) => refusal(`${from} has moved again, so nothing was merged.`, 'Accept again.'),
    gitBusy: (from: string) =>
      refusal(
        `Git is in the middle of something on ${from}, so nothing was merged.`,
        'Finish or abort that, and accept again.',
      ),
    inTheWay: refusal(
      'You have uncommitted changes in files that the goal changed too, so nothing was merged.',
      'Commit them or move them aside, and accept again.',
    ),
  },
}

export const BRANCH_WORDS = translated(en, {
  queued: (branch, from, commit) =>
    `已排队。它将在分支 ${branch} 上工作，起点是 ${from ? `${from} 的 ` : ''}${commit}。`,
  leftBehind: '你未提交的改动留在原处，目标看不到它们。',
  access: (model, permissions) => `模型：${model ?? '配置的默认值'}。权限：${permissions ?? '配置的默认值'}。`,
  setsUp: '准备命令会先在它的副本中运行。',
  movedOut: '此文件夹中的目标已取消。',

  planned: (branch) => `分支：${branch}，目标结束时会出现在你的仓库中。`,
  pending: (branch) => `分支：${branch}，即将获得最新的工作。`,
  ready: (branch, commit) => `分支：${branch}（${commit}），已在你的仓库中，可以推送。`,
  merged: (branch, into) => `分支：${branch}，已并入 ${into}。`,
  held: {
    checked_out: (branch) => `你正检出 ${branch}，因此它还没有最新的工作。`,
    diverged: (branch) => `你向 ${branch} 添加过提交，因此它还没有最新的工作。`,
  },
  decide: '/loopx-accept 可合并它，/loopx-discard 可删除它。',
  conflicts: (files) => `它与你较新的提交在这些文件中冲突：${files}。`,
  howToResolve: '/loopx-accept resolve 可让智能体解决冲突。',
  disk: (size) => `它的副本占用 ${size}。`,
  setUpOutput: '准备命令的输出摘录：',
  pullRequest: '可用于拉取请求的文字：',
  sections: { task: '任务', changes: '改动', verdict: '结论' },

  accepted: (into, commit) => `已接受：${into} 现在位于 ${commit}。副本已删除。`,
  resolving: '智能体正在副本中解决冲突。请在它结束后再次接受。',
  removed: '目标已移除。',
  discarded: '已丢弃。副本已删除，对话已归档。',
  branchKept: (branch) => `${branch} 含有你的提交或正被检出，因此予以保留。`,
  wayBack: (branch, commit) => `两周内可这样找回工作：git branch ${branch}-kept ${commit}`,

  news: {
    budget: (waiting) => `队列已达 24 小时的预算，还有 ${formatNumber(waiting)} 个目标等待开始。`,
    dry: (count) => `队列已空，共处理了 ${formatNumber(count)} 个目标。`,
  },

  refusals: {
    noTask: ['没有可排队的任务。', '请输入 /loopx-queue 和任务。'],
    taskTooLong: (chars) => [`任务最多 ${formatNumber(chars)} 个字符。`, '请把它作为文件提交，并在任务中指明该文件。'],
    notAProject: ['该文件夹不是此 DSH 的工作区。', '请在侧栏中添加它，或另选一个。'],
    holdsRedacted: ['这段文字中仍有被隐藏的密钥。', '请重新输入被隐藏的部分，或删除它。'],
    notQueued: ['目标已经开始，未作更改。', '请改为在它的对话中留言。'],
    noBranch: ['此目标没有自己的分支。', '/loopx-cancel 可结束它，/loopx-undo 可撤销它的工作。'],
    alreadyMerged: ['目标已被接受，未作更改。', '如需撤回它的提交，请使用 git。'],
    busy: ['智能体正在工作，未合并任何内容。', '请在其结束后重试。'],
    usage: ['/loopx-accept 无法识别这些参数。', '请单独输入，或加上 resolve。'],
    noTarget: (branch) => ['目标的来源分支不存在，未合并任何内容。', `请自行合并 ${branch}。`],
    copyRemoved: (branch) => ['目标的副本已不存在，未合并任何内容。', `请自行合并 ${branch}。`],
    rewritten: (from, base, branch) => [
      `${from} 已不再包含目标的起始提交，未合并任何内容。`,
      `请自行移动这些工作：git rebase --onto ${from} ${base} ${branch}`,
    ],
    worse: (from, verdict) => [
      `并入你较新的提交后结论变差，因此 ${from} 保持不变。${verdict}`,
      '如仍要合并，请再次接受。',
    ],
    notProved: ['验收被打断，未合并任何内容。', '请再次接受。'],
    moved: (from) => [`${from} 又有了新的提交，未合并任何内容。`, '请再次接受。'],
    gitBusy: (from) => [`${from} 上有一个 git 操作尚未结束，未合并任何内容。`, '请先完成或中止它，然后再次接受。'],
    inTheWay: ['目标改动的文件中有你未提交的改动，未合并任何内容。', '请先提交或移开这些改动，然后再次接受。'],
  },
})

export type BranchWords = typeof BRANCH_WORDS.en

export const shortCommit = (commit: string): string => commit.slice(0, 10)

export function describeConflicts(files: readonly string[], { conflicts }: BranchWords): string {
  const named = files.slice(0, MAX_NAMED).map((file) => oneLine(file, MAX_NAME_CHARS))
  return conflicts([...named, ...(files.length > MAX_NAMED ? ['…'] : [])].join(', '))
}

/** Where the work is, without what to type. */
export function describeBranch(branch: BranchView, language: Language): string[] {
  const words = BRANCH_WORDS[language]
  const { name, from = '', commit, held, failure, conflicts, bytes } = branch
  if (branch.isMerged) return [words.merged(name, oneLine(from, MAX_NAME_CHARS))]
  const place = commit ? words.ready(name, shortCommit(commit)) : words.planned(name)
  return [
    held ? words.held[held](name) : (branch.isPending && words.pending(name)) || place,
    conflicts && describeConflicts(conflicts, words),
    bytes !== undefined && words.disk(formatBytes(bytes, language)),
    failure && failureLine({ line: failure }, language),
  ].flatMap((line) => line || [])
}
