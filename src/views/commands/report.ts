// A report as plain text. Each list is bounded, and each text of the project stays within one line.

import { basename } from 'node:path'
import { buildReport, type ReportSources } from '../../goal/report/build.ts'
import { planToReport } from '../../goal/report/plan.ts'
import { homeFolderOf } from '../../wire/branches/branch.ts'
import { pullRequestOf } from '../../wire/branches/pull-request.ts'
import { BRANCH_WORDS, describeBranch } from '../../wire/branches/words.ts'
import { formatDate } from '../../wire/format.ts'
import type { Language } from '../../wire/language.ts'
import {
  describeRun,
  describeSpend,
  describeTime,
  hasFailedCheck,
  resultOfRun,
  showsFailures,
  signedLines,
  totalLines,
} from '../../wire/report/account-lines.ts'
import { describeUnrecorded, kindOfTurn, numberOfTurn } from '../../wire/report/file-words.ts'
import type { ReportedFile } from '../../wire/report/files.ts'
import { FINDING_WORDS, gravestFirst, particularsOf, sentenceOf } from '../../wire/report/finding-words.ts'
import type { GoalRecord, Report, ReportedTodo } from '../../wire/report/report.ts'
import { awaitsLook } from '../../wire/report/urgency.ts'
import { type Finding, type Note, RUN_NAMES, type RunName } from '../../wire/report/verdict.ts'
import { remarksOn, verdictOf, WORDS, type Words, wordNote } from '../../wire/report/words.ts'
import { joinSections, oneLine } from '../../wire/text.ts'

const MAX_TEXT_CHARS = 160
const MAX_OBJECTIVE_CHARS = 600
const MAX_EXPLANATION_CHARS = 2000
const MAX_PATH_CHARS = 4096
const MAX_LISTED = { files: 20, turns: 20, commits: 10, asked: 10, findings: 20, checklist: 40, outputLines: 200 }
/** Up to this many todos get a second line for their evidence. Beyond it each gets one short line, up to the next limit. */
const MAX_TODOS = { inFull: 30, listed: 200 }

const text = (value: string): string => oneLine(value, MAX_TEXT_CHARS)
const indent = (line: string): string => `  ${line}`

export async function reportText(
  record: GoalRecord | undefined,
  language: Language,
  sources: ReportSources,
): Promise<string> {
  const words = WORDS[language]
  return record
    ? renderReport(await buildReport(record, { plan: () => planToReport(record, sources), ...sources }), words)
    : words.noGoal
}

/** The verdict comes first, because DSH shows one line until the result is opened. */
export function renderReport(report: Report, words: Words): string {
  let wasCut = false
  const list: List = (lines, limit) => {
    wasCut ||= lines.length > limit
    return [...lines.slice(0, limit), ...(lines.length > limit ? [words.more(lines.length - limit)] : [])].map(indent)
  }
  const { goalId, startedAt, objective, account } = report
  const sections = [
    [verdictOf(report, words), ...remarksOn(report, words)],
    branchLines(report, words, list),
    findingLines(report, words, list),
    [
      words.goal(text(goalId), text(basename(homeFolderOf(report))), formatDate(startedAt, words.language)),
      objective && words.objective(oneLine(objective, MAX_OBJECTIVE_CHARS)),
    ],
    checklistLines(report, words, list),
    todoLines(report, words, list),
    checkLines(report, words, list),
    fileLines(report, words, list),
    askedLines(report, words, list),
    [...describeTime(report, words), ...(account ? describeSpend(account, words) : [])],
  ]
  const pullRequest = pullRequestOf(report, words)
  if (pullRequest) sections.push([BRANCH_WORDS[words.language].pullRequest, ...pullRequest.split('\n').map(indent)])
  if (wasCut) sections.push([words.seeAll(text(goalId))])
  return joinSections(sections)
}

type List = (lines: readonly string[], limit: number) => string[]

function branchLines({ branch, queue, state }: Report, { language }: Words, list: List): string[] {
  if (!branch || state.reason === 'discarded') return []
  const words = BRANCH_WORDS[language]
  const output = (queue?.setup?.output ?? '').split('\n').filter((line) => line.trim())
  const mayDecide = branch.commit && branch.bytes !== undefined && state.reason === 'done'
  return [
    ...describeBranch(branch, language),
    mayDecide ? (branch.conflicts && words.howToResolve) || words.decide : '',
    output.length > 0 ? words.setUpOutput : '',
    ...list(
      output.map((line) => `| ${text(line)}`),
      MAX_LISTED.outputLines,
    ),
  ]
}

function findingLines(report: Report, words: Words, list: List): string[] {
  const section = (title: string, all: readonly (Finding | Note)[]): string[] => {
    const entries = all.map((each) =>
      [`- ${sentenceOf(each, words.language)}`, ...particularsOf(each, words.language)].join('\n      '),
    )
    return all.length > 0 ? [words.heading(title), ...list(entries, MAX_LISTED.findings)] : []
  }
  return [
    ...section(words.findings, gravestFirst(report.findings)),
    ...(hasFailedCheck(report) ? [] : explanationLines(report, words, list)),
    ...section(words.notes, report.notes),
    awaitsLook(report) ? words.signOff : '',
  ]
}

/** The latest first. */
function explanationLines({ explanations }: Report, words: Words, list: List): string[] {
  const lines = explanations.toReversed().map(({ time, text: said }) => {
    const label = words.heading(words.explained(formatDate(time, words.language)))
    return [label, oneLine(said, MAX_EXPLANATION_CHARS)].join(words.betweenSentences)
  })
  return list(lines, MAX_LISTED.asked)
}

function checklistLines({ checklist }: Report, words: Words, list: List): string[] {
  const { statuses, quoted } = FINDING_WORDS[words.language]
  const lines = checklist.map(({ status, quote, file = '' }) =>
    `[${statuses[status]}] ${quoted(text(quote))}  ${text(file)}`.trimEnd(),
  )
  return lines.length > 0 ? [words.checklist, ...list(lines, MAX_LISTED.checklist)] : []
}

function todoLines({ todos: counts, plan }: Report, words: Words, list: List): string[] {
  const todos = plan?.todos ?? []
  const inFull = todos.length <= MAX_TODOS.inFull
  const describe = ({ text: title, state, note: recorded }: ReportedTodo): string => {
    const note = recorded && wordNote(recorded, words)
    const mark = `[${words.todoStates[state]}]`
    if (inFull) return `${mark} ${text(title)}${note ? `\n      ${text(note)}` : ''}`
    return `${mark} ${oneLine(title, MAX_TEXT_CHARS / 3)}${note ? ` - ${oneLine(note, MAX_TEXT_CHARS / 3)}` : ''}`
  }
  // In a long list, what still needs doing must not be lost among what is done.
  const ordered = inFull ? todos : todos.toSorted((a, b) => Number(a.state === 'done') - Number(b.state === 'done'))
  return [counts ? words.todos(counts) : '', ...list(ordered.map(describe), MAX_TODOS.listed)]
}

function checkLines(report: Report, words: Words, list: List): string[] {
  const { account } = report
  if (!account?.check) return [words.noCheck]
  const { by, command = words.seeConversation } = account.check
  return [
    words.check(by, text(command)),
    ...RUN_NAMES.flatMap((run) => runLines(report, run, words, list)),
    ...(hasFailedCheck(report) ? explanationLines(report, words, list) : []),
  ]
}

function runLines(report: Report, run: RunName, words: Words, list: List): string[] {
  const outcome = describeRun(report, run, words)
  if (!outcome) return []
  const result = resultOfRun(report, run)
  // What failed at the start is usually the task itself.
  const failures = result && run !== 'start' && showsFailures(result) ? (result.output ?? '') : ''
  const quoted = failures
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => `| ${text(line)}`)
  const file = result?.outputFile ? [words.wholeOutput(oneLine(result.outputFile, MAX_PATH_CHARS))] : []
  return [indent(outcome), ...list(quoted, MAX_LISTED.outputLines), ...file.map(indent).map(indent)]
}

function fileLines(report: Report, words: Words, list: List): string[] {
  const { changes, commits, problems } = report
  const subjects = commits.map(({ hash, subject }) => `${hash} ${text(subject)}`)
  const committed = [commits.length > 0 ? words.commits(commits.length) : '', ...list(subjects, MAX_LISTED.commits)]
  if (!changes) return [problems.length > 0 ? '' : words.noCheckpoints, ...committed]
  const { files, turns } = changes
  const describe = ({ path, renamedFrom, kind, lines }: ReportedFile): string =>
    [
      renamedFrom && `${text(renamedFrom)} ->`,
      text(path),
      lines ? signedLines(lines) : words.binary,
      words.fileKinds[kind],
    ]
      .filter(Boolean)
      .join('  ')
  const latestFirst = turns
    .toReversed()
    .map(
      (turn) =>
        words.turn(numberOfTurn(turn), formatDate(turn.time, words.language), turn.files, signedLines(turn)) +
        kindOfTurn(turn, words.language),
    )
  return [
    files.length > 0 ? words.files(files.length, signedLines(totalLines(files))) : words.noFiles,
    ...list(files.map(describe), MAX_LISTED.files),
    ...describeUnrecorded(report, words.language).map(indent),
    turns.length > 0 ? words.turns : '',
    ...list(latestFirst, MAX_LISTED.turns),
    ...committed,
  ]
}

function askedLines({ plan, unanswered }: Report, words: Words, list: List): string[] {
  const { true: open = [], false: closed = [] } = Object.groupBy(plan?.questions ?? [], (each) => String(each.open))
  const waiting = [
    ...open.map((question) => `[${words.askedKinds.gate}] ${oneLine(question.text, MAX_OBJECTIVE_CHARS)}`),
    ...unanswered.map(
      (request) =>
        `[${words.askedKinds[request.kind]}, ${formatDate(request.time, words.language)}] ${text(request.text ?? words.seeConversation)}`,
    ),
  ]
  const answered = closed.map((question) => `${text(question.text)} -> ${text(question.answer ?? '')}`)
  return [
    waiting.length > 0 ? words.asked : '',
    ...list(waiting, MAX_LISTED.asked),
    answered.length > 0 ? words.answered : '',
    ...list(answered, MAX_LISTED.asked),
  ]
}
