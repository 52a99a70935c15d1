// The one wording of each finding and note, for every view. A sentence says only what was proved, and holds no text
// of the project: that is in its particulars, which a view may leave out.
import { formatNumber } from '../format.ts'
import { type Language, translated } from '../language.ts'
import { oneLine } from '../text.ts'
import {
  type Asked,
  FINDING_KINDS,
  type Finding,
  type FindingKind,
  type Note,
  type NoteKind,
  type TestCounts,
} from './verdict.ts'

const MAX_NAME_CHARS = 120
const MAX_TEXT_CHARS = 300
const MAX_NAMES = { inBrief: 2, inFull: 10 }

const en = {
  sentences: {
    undone_since: 'The verdict is out of date: an undo has changed files since the proof',
    changed_since: 'The verdict is out of date: a follow-up turn may have changed files since the proof',
    loads_original: "The check loads code from your own folder, so it does not prove the goal's copy",
    old_tests_fail: 'The check passes only with changed tests or test settings, and fails with the original ones',
    old_tests_miss_names: 'The original tests use names or files that are gone',
    not_put_back: 'The check could not be run with the tests as they were at the start',
    dependency_edited: 'Installed dependencies were edited, so the check may fail after a fresh install',
    inline_tests_changed: 'Lines were removed from tests inside source files',
    failures_ignored: 'The check exits with 0, but its output counts failed tests',
    no_tests: 'The check ran no tests',
    fewer_tests: 'Fewer tests ran, or more were skipped, than at the start',
    no_summary: 'The check counted its tests at the start, but not at the end',
    nothing_changed: 'Nothing was changed',
    todo_dropped: 'A todo was dropped',
    question_closed: "A question for you was closed during the agent's turn, and no answer of yours is on record",
    part_missing: 'The reviewer did not find something that you asked for',
    part_stubbed: 'The reviewer found only a stub of something that you asked for',
    part_fitted: 'The reviewer found code that is fitted to the tests',
    flaky: 'The check is flaky: it failed and then passed with no change in between',

    agent_wrote_tests: 'Checked only by tests that the agent wrote',
    no_test_counted: "The check is the agent's own, and no test was counted in its output",
    no_checkpoints: 'There are no checkpoints, so only the check and its counts of tests decided',
    exit_code_only: "An earlier release judged this goal, on the check's exit code alone",
    coverage_missed: 'The original tests pass, but by themselves they miss a coverage threshold',
    inline_tests_kept: 'Tests inside changed source files were not put back as they were',
    drop_was_asked: 'A todo was dropped, as you asked',
    review_off: 'There was no review, since the setting review is off',
    review_failed: "There was no review, since the reviewer's request failed",
    review_unreadable: "There was no review, since the reviewer's answer could not be read",
    review_no_budget: 'There was no review, since the budget had no room for it',
    review_no_input: 'There was no review, since there was no diff or none of your words to give the reviewer',
    review_partial: 'The reviewer saw only part of the changes',
  } satisfies Record<FindingKind | NoteKind, string>,
  sentence: (text: string, subject = '') => `${text}${subject && ` (${subject})`}.`,
  quoted: (text: string) => `“${text}”`,
  comma: ', ',
  andMore: (names: string, count: number) => `${names} and ${formatNumber(count)} more`,

  todo: (text: string) => `The todo: ${text}`,
  question: (text: string) => `The question: ${text}`,
  youAsked: (quote: string) => `You asked: ${quote}`,
  reviewerSays: (why: string) => `The reviewer's words: ${why}`,
  agentSays: (why: string) => `The agent's words: ${why}`,
  tests: (names: string) => `Tests: ${names}`,
  files: (names: string) => `Files: ${names}`,
  before: (counts: string) => `At the start: ${counts}.`,
  after: (counts: string) => `At the end: ${counts}.`,
  afterWithOldTests: (counts: string) => `With the original tests: ${counts}.`,
  counts: {
    passed: (count: string) => `${count} passed`,
    failed: (count: string) => `${count} failed`,
    skipped: (count: string) => `${count} skipped`,
  },
  partial: 'not every test was reached',

  statuses: {
    met: 'met',
    missing: 'missing',
    stubbed: 'only a stub',
    fitted: 'fitted to the tests',
    unseen: 'a diff cannot show it',
  } satisfies Record<Asked['status'], string>,
}

export const FINDING_WORDS = translated(en, {
  sentences: {
    undone_since: '结论已过期：验收之后，撤销改动了文件',
    changed_since: '结论已过期：验收之后，后续轮次可能改动了文件',
    loads_original: '验收命令加载了你自己文件夹中的代码，因此不能证明目标副本中的工作',
    old_tests_fail: '验收只在测试或测试配置被改动后才通过，换回原有的则不通过',
    old_tests_miss_names: '原有测试用到的名称或文件已不存在',
    not_put_back: '未能用开始时的测试运行验收命令',
    dependency_edited: '已安装的依赖被改动，重新安装后验收可能不通过',
    inline_tests_changed: '源文件内的测试有代码行被删除',
    failures_ignored: '验收命令的退出码为 0，但输出中有失败的测试',
    no_tests: '验收命令没有运行任何测试',
    fewer_tests: '与开始时相比，运行的测试变少或跳过的测试变多',
    no_summary: '验收命令开始时有测试计数，结束时却没有',
    nothing_changed: '没有任何改动',
    todo_dropped: '有一项待办被放弃',
    question_closed: '一个向你提出的问题在智能体的轮次中被关闭，但没有你作答的记录',
    part_missing: '评审没有找到你要求的某项内容',
    part_stubbed: '评审发现你要求的某项内容只有占位实现',
    part_fitted: '评审发现有代码只是为了迎合测试',
    flaky: '验收结果不稳定：先失败后通过，其间没有任何改动',

    agent_wrote_tests: '验收所用的测试全部由智能体编写',
    no_test_counted: '验收命令由智能体提出，且输出中没有统计到测试',
    no_checkpoints: '没有检查点，结论只依据验收命令及其测试计数',
    exit_code_only: '此目标由旧版本判定，只依据验收命令的退出码',
    coverage_missed: '原有测试通过，但仅靠它们达不到覆盖率要求',
    inline_tests_kept: '被改动的源文件内的测试没有换回原样',
    drop_was_asked: '有一项待办按你的要求被放弃',
    review_off: '未经评审：review 设置已关闭',
    review_failed: '未经评审：评审请求失败',
    review_unreadable: '未经评审：评审的回答无法解析',
    review_no_budget: '未经评审：预算不足',
    review_no_input: '未经评审：没有可提供给评审的改动或你的原话',
    review_partial: '评审只看到了部分改动',
  },
  sentence: (text, subject = '') => `${text}${subject && `（${subject}）`}。`,
  quoted: (text) => `“${text}”`,
  comma: '，',
  andMore: (names, count) => `${names}，另有 ${formatNumber(count)} 个`,

  todo: (text) => `待办：${text}`,
  question: (text) => `问题：${text}`,
  youAsked: (quote) => `你的要求：${quote}`,
  reviewerSays: (why) => `评审的说法：${why}`,
  agentSays: (why) => `智能体的说法：${why}`,
  tests: (names) => `测试：${names}`,
  files: (names) => `文件：${names}`,
  before: (counts) => `开始时：${counts}。`,
  after: (counts) => `结束时：${counts}。`,
  afterWithOldTests: (counts) => `用原有测试：${counts}。`,
  counts: {
    passed: (count) => `${count} 个通过`,
    failed: (count) => `${count} 个失败`,
    skipped: (count) => `${count} 个跳过`,
  },
  partial: '有测试未运行到',

  statuses: { met: '已做到', missing: '缺失', stubbed: '只有占位实现', fitted: '迎合测试', unseen: '无法从改动看出' },
})

export function gravestFirst<Found extends Finding>(findings: readonly Found[]): Found[] {
  return findings.toSorted((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind))
}

/** For what may hold no text of the project. */
export const kindsOnly = (findings: readonly Finding[]): { kind: FindingKind }[] =>
  findings.map(({ kind }) => ({ kind }))

export function sentenceOf({ kind }: Finding | Note, language: Language): string {
  const words = FINDING_WORDS[language]
  return words.sentence(words.sentences[kind])
}

/** The sentence, with the words or the first files that it is about. */
export function describeInBrief({ kind, text, files = [] }: Finding, language: Language): string {
  const words = FINDING_WORDS[language]
  const subject = text ? words.quoted(oneLine(text, MAX_NAME_CHARS)) : listNames(files, MAX_NAMES.inBrief, language)
  return words.sentence(words.sentences[kind], subject)
}

/** What stands under the sentence, a line for each. */
export function particularsOf(found: Finding | Note, language: Language): string[] {
  const words = FINDING_WORDS[language]
  const { tests = [], files = [], before, after, run } = found
  const labelAfter = run === 'old_tests' ? words.afterWithOldTests : words.after
  return [
    ...quotationsOf(found, language),
    before && words.before(describeCounts(before, language)),
    after && labelAfter(describeCounts(after, language)),
    tests.length > 0 && words.tests(listNames(tests, MAX_NAMES.inFull, language)),
    files.length > 0 && words.files(listNames(files, MAX_NAMES.inFull, language)),
  ].flatMap((line) => line || [])
}

/** Whose words `text` and `why` are depends on the kind. */
function quotationsOf({ kind, text = '', why = '' }: Finding | Note, language: Language): string[] {
  const words = FINDING_WORDS[language]
  const [subject, reason] = [oneLine(text, MAX_TEXT_CHARS), oneLine(why, MAX_TEXT_CHARS)]
  if (kind === 'todo_dropped') return [subject && words.todo(subject), reason && words.agentSays(reason)]
  if (kind === 'question_closed') return [subject && words.question(subject)]
  if (kind === 'drop_was_asked') return [subject && words.todo(subject), reason && words.youAsked(words.quoted(reason))]
  return [subject && words.youAsked(words.quoted(subject)), reason && words.reviewerSays(reason)]
}

export function describeCounts(counts: TestCounts, language: Language): string {
  const words = FINDING_WORDS[language]
  const shown = (['passed', 'failed', 'skipped'] as const).filter((name) => name === 'passed' || counts[name] > 0)
  const parts = shown.map((name) => words.counts[name](formatNumber(counts[name])))
  return [...parts, ...(counts.partial ? [words.partial] : [])].join(words.comma)
}

function listNames(names: readonly string[], limit: number, language: Language): string {
  const words = FINDING_WORDS[language]
  const listed = names
    .slice(0, limit)
    .map((name) => oneLine(name, MAX_NAME_CHARS))
    .join(words.comma)
  return names.length > limit ? words.andMore(listed, names.length - limit) : listed
}
