// The words of a report, for commands, the terminal and the page alike.
import { failureLine } from '../failure.ts'
import { counted, formatDate, formatNumber } from '../format.ts'
import { translated } from '../language.ts'
import { namesItsCause } from '../reasons/table.ts'
import { REASON_WORDS } from '../reasons/words.ts'
import { type Accounted, hintAtLimit } from './budget-words.ts'
import { describeLosses, FILE_WORDS } from './file-words.ts'
import { describeInBrief, gravestFirst } from './finding-words.ts'
import { type GoalState, NO_EVIDENCE, type Report, type TodoCounts } from './report.ts'
import type { FindingKind, Standing } from './verdict.ts'

const en = {
  ...REASON_WORDS.en,
  doneChecked: 'The goal is done and checked.',
  doneUnchecked: 'The goal is done, but not checked.',
  asking: 'A todo waits for your decision, and does not hold up the others.',
  needsLook: 'Needs your look.',
  acceptedWithFindings: 'You accepted the goal, which needed your look.',
  accepted: 'You accepted it.',
  moreFindings: (count: number) => `There ${count === 1 ? 'is' : 'are'} ${counted(count, 'more finding')}.`,
  seeFindings: 'See /loopx-report.',
  seeFindingsOrRecheck: 'Run /loopx-recheck, or see /loopx-report.',
  betweenSentences: ' ',
  comma: ', ',
  notDone: (why: string) => `Not done. ${why}`,
  noGoal: 'This conversation has had no goal. Type /loopx and a task to start one.',
  undone: (time: string) => `You used /loopx-undo on ${time}, so the files may differ from this report.`,
  more: (count: number) => `and ${formatNumber(count)} more`,
  seeAll: (goalId: string) => `Some lists are cut. For all of them: dsh-loopx report ${goalId} --json`,

  goal: (goalId: string, folder: string, started: string) => `Goal: ${goalId}, in ${folder}, started ${started}.`,
  objective: (text: string) => `Objective: ${text}`,
  findings: 'Findings',
  notes: 'Notes',
  heading: (title: string) => `${title}:`,
  signOff: 'When you have looked: /loopx-accept signs the goal off, and /loopx-recheck runs the proof again.',
  explained: (time: string) => `The agent's own words, not verified (${time})`,
  checklist: 'What you asked for, as the reviewer read the changes:',
  todos: ({ done, total, dropped }: TodoCounts) =>
    `Todos: ${formatNumber(done)} of ${formatNumber(total)} done${dropped ? `, ${formatNumber(dropped)} dropped` : ''}.`,
  noEvidence: NO_EVIDENCE,
  todoStates: { done: 'done', open: 'open', waiting: 'waiting', dropped: 'dropped' },

  noCheck: 'Check: none, so "done" is the agent\'s word.',
  check: (by: 'person' | 'agent', command: string) => `Check (${by === 'agent' ? "the agent's" : 'yours'}): ${command}`,
  checkPending: 'It runs when every todo is finished.',
  checkNeverRan: 'It never ran.',
  checkPassed: (time: string) => `It passed on ${time}.`,
  checkFailed: (time: string, exitCode: number | null | undefined) =>
    `It failed on ${time}${typeof exitCode === 'number' ? `, with exit code ${exitCode}` : ''}.`,
  checkTimedOut: (time: string) => `It ran out of time on ${time}.`,
  testCounts: (counts: string) => `Tests: ${counts}.`,
  oldTestsPass: 'The original tests pass.',
  withOldTests: {
    passed: 'With the tests as they were at the start, it exits with 0.',
    failed: 'With the tests as they were at the start, it fails.',
    timedOut: 'With the tests as they were at the start, it ran out of time.',
  },
  wholeOutput: (file: string) => `The whole output: ${file}`,

  noCheckpoints: 'Files: not known, since this goal has no checkpoints.',
  noFiles: 'Files: none changed.',
  files: (count: number, lines: string) => `Files: ${formatNumber(count)} changed, ${lines} lines.`,
  fileKinds: { added: 'new', deleted: 'deleted', changed: '' },
  binary: 'binary',
  turns: 'Turns that changed files (/loopx-undo N restores what was there before turn N):',
  turn: (number: string, time: string, files: number, lines: string) =>
    `${number}. ${time}: ${counted(files, 'file')}, ${lines}`,
  commits: (count: number) => `The agent made ${counted(count, 'commit')}:`,

  asked: 'Asked and not answered:',
  askedKinds: { gate: 'open question', approval: 'approval', question: 'question' },
  seeConversation: '(see the conversation)',
  answered: 'Asked and answered:',

  time: (total: string, worked: string, turns: number, waited: string, held: string) =>
    `Time: ${total} in all. It worked ${worked} in ${counted(turns, 'turn')}, waited ${waited}${held && `, and was held for you ${held}`}.`,
  outages: (count: number, span: string, causes: string) =>
    `Outages: ${formatNumber(count)}, taking ${span} of that time${causes && ` (${causes})`}.`,
  noOutages: 'Outages: none.',
  restarts: (count: number) => `Restarts: ${formatNumber(count)}.`,
  spent: (tokens: string, money: string) => `Spent: ${tokens} tokens${money && `, about ${money}`}.`,
  usage: (input: string, cached: string, output: string, requests: number) =>
    `${input} uncached, ${cached} cached and ${output} output, in ${counted(requests, 'request')}.`,
  unreported: (count: number) => `${counted(count, 'request')} reported no usage.`,
  budget: (limits: string) => `Budget: ${limits}.`,
  tokens: (count: string) => `${count} tokens`,
  until: (time: string) => `until ${time}`,
}

export const WORDS = translated(en, {
  ...REASON_WORDS.zh,
  doneChecked: '目标已完成，并通过验收。',
  doneUnchecked: '目标已完成，但未经验收。',
  asking: '有一项待办在等待你的决定，其他待办不受影响。',
  needsLook: '需要你查看。',
  acceptedWithFindings: '此目标需要查看，你已接受。',
  accepted: '你已接受。',
  moreFindings: (count) => `另有 ${formatNumber(count)} 项发现。`,
  seeFindings: '详见 /loopx-report。',
  seeFindingsOrRecheck: '请运行 /loopx-recheck，或查看 /loopx-report。',
  betweenSentences: '',
  comma: '，',
  notDone: (why) => `尚未完成。${why}`,
  noGoal: '此对话还没有目标。输入 /loopx 和任务即可开始。',
  undone: (time) => `你在 ${time} 用过 /loopx-undo，文件可能已与本报告不同。`,
  more: (count) => `另有 ${formatNumber(count)} 项`,
  seeAll: (goalId) => `部分列表未列全。查看全部：dsh-loopx report ${goalId} --json`,

  goal: (goalId, folder, started) => `目标：${goalId}，项目 ${folder}，开始于 ${started}。`,
  objective: (text) => `任务：${text}`,
  findings: '发现',
  notes: '说明',
  heading: (title) => `${title}：`,
  signOff: '查看之后：/loopx-accept 可接受此目标，/loopx-recheck 可重新验收。',
  explained: (time) => `智能体自己的说法，未经核实（${time}）`,
  checklist: '你的要求，以及评审从改动中看到的结果：',
  todos: ({ done, total, dropped }) =>
    `待办：共 ${formatNumber(total)} 项，已完成 ${formatNumber(done)} 项${dropped ? `，已放弃 ${formatNumber(dropped)} 项` : ''}。`,
  noEvidence: '报告为已完成，但没有给出证据。',
  todoStates: { done: '完成', open: '未完成', waiting: '等待中', dropped: '已放弃' },

  noCheck: '验收命令：无，“完成”只是智能体自己的说法。',
  check: (by, command) => `验收命令（${by === 'agent' ? '智能体提出' : '你设定'}）：${command}`,
  checkPending: '所有待办完成后运行。',
  checkNeverRan: '未曾运行。',
  checkPassed: (time) => `${time} 通过。`,
  checkFailed: (time, exitCode) => `${time} 未通过${typeof exitCode === 'number' ? `，退出码 ${exitCode}` : ''}。`,
  checkTimedOut: (time) => `${time} 超时。`,
  testCounts: (counts) => `测试：${counts}。`,
  oldTestsPass: '原有测试通过。',
  withOldTests: {
    passed: '换回开始时的测试后，退出码为 0。',
    failed: '换回开始时的测试后，未通过。',
    timedOut: '换回开始时的测试后，超时。',
  },
  wholeOutput: (file) => `完整输出：${file}`,

  noCheckpoints: '文件：此目标没有检查点，无法得知改动。',
  noFiles: '文件：没有改动。',
  files: (count, lines) => `文件：改动 ${formatNumber(count)} 个，${lines} 行。`,
  fileKinds: { added: '新增', deleted: '删除', changed: '' },
  binary: '二进制',
  turns: '改动过文件的轮次（/loopx-undo N 可恢复到第 N 轮之前）：',
  turn: (number, time, files, lines) => `${number}. ${time}：${formatNumber(files)} 个文件，${lines}`,
  commits: (count) => `智能体提交了 ${formatNumber(count)} 次：`,

  asked: '尚未得到回答：',
  askedKinds: { gate: '待决定', approval: '审批', question: '提问' },
  seeConversation: '（见对话）',
  answered: '已回答的问题：',

  time: (total, worked, turns, waited, held) =>
    `用时：共 ${total}。其中工作 ${worked}（${formatNumber(turns)} 轮），等待 ${waited}${held && `，等你处理 ${held}`}。`,
  outages: (count, span, causes) => `故障：${formatNumber(count)} 次，占其中 ${span}${causes && `（${causes}）`}。`,
  noOutages: '故障：无。',
  restarts: (count) => `重启：${formatNumber(count)} 次。`,
  spent: (tokens, money) => `用量：${tokens} tokens${money && `，约 ${money}`}。`,
  usage: (input, cached, output, requests) =>
    `未缓存 ${input}，缓存 ${cached}，输出 ${output}，共 ${formatNumber(requests)} 次请求。`,
  unreported: (count) => `${formatNumber(count)} 次请求未报告用量。`,
  budget: (limits) => `预算：${limits}。`,
  tokens: (count) => `${count} tokens`,
  until: (time) => `截至 ${time}`,
})

export type Words = typeof WORDS.en

export const wordNote = (note: string, words: Words): string => (note === NO_EVIDENCE ? words.noEvidence : note)

/** All that the line of a verdict is made from. It names a file or quotes a text only if `findings` do. */
export type Judged = Pick<Standing, 'verdict' | 'findings' | 'acceptedAt'>

const OUT_OF_DATE: FindingKind[] = ['undone_since', 'changed_since']

/** One line: the verdict, or why the goal is not done, and what to do. */
export function verdictOf(
  goal: Judged & Accounted & { state: Pick<GoalState, 'reason' | 'cause'> },
  words: Words,
): string {
  return goal.state.reason === 'done'
    ? describeVerdict(goal, words)
    : words.notDone(hintOfState(goal.state, goal, words))
}

/** Why a goal is not running, and what to do about it. */
export function hintOfState(state: Pick<GoalState, 'reason' | 'cause'>, goal: Accounted, words: Words): string {
  const { reason, cause } = state
  const hint = hintAtLimit(reason, goal, words.language) ?? words.reasons[reason].hint
  return cause && !namesItsCause(reason) ? [words.causes[cause].hint, hint].join(words.betweenSentences) : hint
}

/** Of a goal whose state is `done`. */
export function describeVerdict(goal: Judged, words: Words): string {
  const done = goal.verdict === 'checked' ? words.doneChecked : words.doneUnchecked
  const isAccepted = goal.acceptedAt !== undefined
  const sentences =
    goal.verdict === 'needs_look'
      ? [isAccepted ? words.acceptedWithFindings : words.needsLook, summarizeFindings(goal, words)]
      : [done, isAccepted && words.accepted]
  return sentences.filter(Boolean).join(words.betweenSentences)
}

/** The gravest, how many more there are, and what to do. */
export function summarizeFindings({ findings }: Judged, words: Words): string {
  const [gravest, ...others] = gravestFirst(findings)
  const sentences = [
    gravest && describeInBrief(gravest, words.language),
    others.length > 0 && words.moreFindings(others.length),
    findings.some(({ kind }) => OUT_OF_DATE.includes(kind)) ? words.seeFindingsOrRecheck : words.seeFindings,
  ]
  return sentences.filter(Boolean).join(words.betweenSentences)
}

/** What stands under the verdict: an undo that no recheck has followed, what no undo can take back, and each failure with its cure. */
export function remarksOn(report: Report, words: Words): string[] {
  const { state, problems, timeline, isInHome } = report
  const latest = timeline.findLast(({ code }) => code === 'undone' || code === 'rechecked')
  const undone = latest?.code === 'undone' && latest
  const failures = [state.failure, ...problems].map((line) => line && failureLine({ line }, words.language))
  return [
    undone && words.undone(formatDate(undone.time, words.language)),
    isInHome && FILE_WORDS[words.language].inHome,
    ...describeLosses(report, words.language),
    ...failures,
  ].flatMap((line) => line || [])
}
