// What an alert says. Every title opens with "LoopX", for the bots that demand a keyword.
import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { readPlan } from '../../platform/loopx/plan.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import { type Runtime, redactAll } from '../../platform/runtime/index.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { ALERT_WORDS } from '../../wire/alerts/words.ts'
import { homeFolderOf, type QueueNews } from '../../wire/branches/branch.ts'
import { BRANCH_WORDS } from '../../wire/branches/words.ts'
import { formatSpan, formatTokens } from '../../wire/format.ts'
import type { Language } from '../../wire/language.ts'
import { moneySpent } from '../../wire/report/account-lines.ts'
import { gravestFirst, kindsOnly, particularsOf, sentenceOf } from '../../wire/report/finding-words.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import type { Finding, Verdict } from '../../wire/report/verdict.ts'
import { verdictOf, WORDS } from '../../wire/report/words.ts'
import { oneLine } from '../../wire/text.ts'
import type { Alert } from './due.ts'

const MAX_NAME_CHARS = 80
const MAX_TEXT_CHARS = 300
const MAX_FINDINGS = 5

/** As it stands it is the body of a `webhook`, which docs/formats.md describes. */
export interface Message {
  /** The same in every try of one alert. */
  id: string
  event: Alert['event'] | 'test'
  title: string
  /** Lines, the most needed first, since a service's limit cuts the end. */
  text: string
  goal?: {
    id: string
    folder: string
    state: GoalRecord['state']['reason']
    cause: GoalRecord['state']['cause']
    verdict: Verdict
    /** Without `detail`, only their kinds. */
    findings: Finding[]
    checked: boolean
    todos: GoalRecord['todos']
    spend: { tokens: number; usd: number | undefined; cny: number | undefined } | undefined
  }
}

const titleOf = (news: Message['event'] | 'needs_look', language: Language): string =>
  `LoopX: ${ALERT_WORDS[language].titles[news]}`

export function testMessage(language: Language): Message {
  return { id: randomUUID(), event: 'test', title: titleOf('test', language), text: ALERT_WORDS[language].test }
}

export function queueMessage(
  news: QueueNews,
  records: readonly GoalRecord[],
  alert: Alert,
  language: Language,
): Message {
  const words = BRANCH_WORDS[language].news
  const lines = records.map((record) => {
    const verdict = verdictOf({ ...record, findings: kindsOnly(gravestFirst(record.findings)) }, WORDS[language])
    return `${inert(shownIdOf(record), MAX_NAME_CHARS)}: ${verdict}`
  })
  const text = [news.kind === 'dry' ? words.dry(records.length) : words.budget(news.waiting), ...lines].join('\n')
  return { id: sha256(alert.key).slice(0, 32), event: alert.event, title: titleOf(alert.event, language), text }
}

export function goalMessage(record: GoalRecord, alert: Alert, language: Language, detail?: Detail): Message {
  const words = { ...WORDS[language], alerts: ALERT_WORDS[language] }
  const { state, verdict, todos, account } = record
  const findings = gravestFirst(record.findings)
  const kinds = kindsOnly(findings)
  const otherSentences = new Set(
    kinds.filter(({ kind }) => kind !== kinds[0]?.kind).map((each) => sentenceOf(each, language)),
  )
  const id = inert(shownIdOf(record), MAX_NAME_CHARS)
  const folder = inert(basename(homeFolderOf(record)), MAX_NAME_CHARS)
  const lines = [
    alert.isQuestion && state.reason !== 'needs_gate' ? words.asking : verdictOf({ ...record, findings: kinds }, words),
    alert.outageFrom !== undefined && words.alerts.outage(formatSpan(Date.now() - alert.outageFrom, words.language)),
    words.alerts.goal(id, folder),
    todos && words.todos(todos),
    ...otherSentences,
    account && words.spent(formatTokens(account.spend.tokens, words.language), moneySpent(account, words)),
    words.alerts.seeReport,
    ...(detail ? detailLines(detail, findings, language) : []),
  ]
  const spend = account && { tokens: account.spend.tokens, usd: account.spend.usd, cny: account.spend.cny }
  return {
    id: sha256(alert.key).slice(0, 32),
    event: alert.event,
    title: titleOf(verdict === 'needs_look' ? verdict : alert.event, language),
    text: lines.filter(Boolean).join('\n'),
    goal: {
      id,
      folder,
      state: state.reason,
      cause: state.cause,
      verdict,
      findings: detail ? findings : kinds,
      checked: account?.checked ?? false,
      todos,
      spend,
    },
  }
}

/** `loopx-goal` names a goal by its objective's first words. If redaction took one of them, the id's end must do. */
function shownIdOf(record: GoalRecord): string {
  const [, name, end] = /^(.+)(-[\da-f]{6}(?:-\d{1,3})?)$/.exec(record.goalId) ?? []
  if (!name || !isShortWay(record)) return record.goalId
  const harmless = `goal ${record.objective ?? ''} ${basename(homeFolderOf(record))}`
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
  return name.split('-').every((word) => harmless.toLowerCase().includes(word)) ? record.goalId : `…${end}`
}

function detailLines(
  { questions, failure, objective, path }: Detail,
  findings: Finding[],
  language: Language,
): string[] {
  const words = ALERT_WORDS[language]
  const line = (label: (text: string) => string, text: string): string => text && label(inert(text, MAX_TEXT_CHARS))
  const inFull = (finding: Finding): string => {
    const particulars = particularsOf(finding, language)
    return particulars.length > 0 ? `${sentenceOf(finding, language)} ${particulars.join(' / ')}` : ''
  }
  return [
    ...findings.slice(0, MAX_FINDINGS).map((finding) => line(words.finding, inFull(finding))),
    ...questions.map((question) => line(words.question, question)),
    line(words.failure, failure),
    line(WORDS[language].objective, objective),
    line(words.folder, path),
  ]
}

// The project's own texts, which an alert holds only with `detail: true`.

const MAX_QUESTIONS = 3

/** Redacted. A text that is not known is empty. */
export interface Detail {
  objective: string
  path: string
  failure: string
  questions: string[]
}

/** Undefined if it cannot be redacted. The alert then goes without it. */
export async function readDetail(
  record: GoalRecord,
  runtime: Runtime,
  signal: AbortSignal,
): Promise<Detail | undefined> {
  const { goalId, goalFolder, project, state } = record
  const plan =
    state.reason === 'needs_gate' || record.asking
      ? await readPlan({ runtime, cwd: goalFolder, signal }, goalId).catch(() => undefined)
      : undefined
  const asked = (plan?.questions ?? []).filter(({ open }) => open).slice(0, MAX_QUESTIONS)
  const texts = [record.objective ?? '', project, state.failure ?? '', ...asked.map(({ text }) => text)]
  const safe = await redactAll(runtime, texts, signal)
  if (!safe) return undefined
  const [objective = '', path = '', failure = '', ...questions] = safe
  return { objective, path, failure, questions }
}

// A project's text, made unable to mention, format or link in any of the services.

const FULL_WIDTH_OFFSET = 0xfee0
/** An underscore within a word is markup nowhere, and is common in names. */
const MARKUP = /[@<>[\]*~`|\\&#:$]|(?<![a-z\d])_|_(?![a-z\d])/gi
/** Chat apps make a link of a bare `name.com`. */
const DOT_OF_A_HOST = /(?<=[\p{L}\d])\.(?=\p{L})/gu

/** Each service escapes differently, and some not at all, so markup becomes a character that looks like it. */
function inert(text: string, maxChars: number): string {
  return oneLine(text, maxChars)
    .replace(MARKUP, (mark) => String.fromCharCode(mark.charCodeAt(0) + FULL_WIDTH_OFFSET))
    .replace(DOT_OF_A_HOST, '\u2024')
}
