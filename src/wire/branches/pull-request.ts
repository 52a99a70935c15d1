// A goal's report as the text of a pull request: the person's words, what changed, the verdict and its evidence.
import { describeRun, signedLines } from '../report/account-lines.ts'
import { FINDING_WORDS, gravestFirst, particularsOf, sentenceOf } from '../report/finding-words.ts'
import type { Report } from '../report/report.ts'
import { RUN_NAMES } from '../report/verdict.ts'
import type { Words } from '../report/words.ts'
import { clip, joinSections, oneLine } from '../text.ts'
import { BRANCH_WORDS } from './words.ts'

const MAX_SUBJECT_CHARS = 72
const MAX_WORDS_CHARS = 4000
const MAX_TEXT_CHARS = 200

export const subjectOf = (task: string): string =>
  oneLine(task.trim().split('\n')[0]?.replace(/^#+ /, '') ?? '', MAX_SUBJECT_CHARS)

/** A text of the project or the model must not become a link or a mention. */
const code = (text: string): string => `\`${oneLine(text, MAX_TEXT_CHARS).replaceAll('`', "'")}\``

/** Markdown. Undefined until the goal has a commit on its branch. */
export function pullRequestOf(report: Report, words: Words): string | undefined {
  const { branch, account, checklist, verdict } = report
  if (!branch?.commit || report.state.reason === 'discarded') return undefined
  const { language } = words
  const { sections } = BRANCH_WORDS[language]
  const said = report.words.map(({ text }) => text)
  const quoted = clip(said.join('\n\n'), MAX_WORDS_CHARS).split('\n')
  const { count = 0, lines: total, files = [] } = branch.changes ?? {}
  const { statuses } = FINDING_WORDS[language]
  const verdicts = { checked: words.doneChecked, unchecked: words.doneUnchecked, needs_look: words.needsLook }
  const evidence = [
    account?.check ? words.check(account.check.by, code(account.check.command ?? '')) : words.noCheck,
    ...RUN_NAMES.flatMap((run) => describeRun(report, run, words) ?? []),
    ...[...gravestFirst(report.findings), ...report.notes].map((each) =>
      [sentenceOf(each, language), ...particularsOf(each, language).map(code)].join(' '),
    ),
    ...checklist.map(({ status, quote }) => `[${statuses[status]}] ${code(quote)}`),
  ]
  return joinSections([
    [subjectOf(said[0] ?? branch.name)],
    [`## ${sections.task}`, ...quoted.map((line) => `> ${oneLine(line, MAX_WORDS_CHARS)}`.trimEnd())],
    [
      `## ${sections.changes}`,
      total && words.files(count, signedLines(total)),
      ...files.map(
        ({ path, renamedFrom, lines }) =>
          `- ${renamedFrom ? `${code(renamedFrom)} -> ` : ''}${code(path)} ${lines ? signedLines(lines) : words.binary}`,
      ),
      count > files.length ? `- ${words.more(count - files.length)}` : '',
    ],
    [
      `## ${sections.verdict}`,
      verdict === 'not_done' ? words.notDone('').trim() : verdicts[verdict],
      ...evidence.map((line) => `- ${line}`),
    ],
  ])
}
