import { hash } from 'node:crypto'
import type { EndedTurn, Setback } from '../../turns/history.ts'
import type { GoalPatience, Hold, ResumeTurn, Subject } from '../../turns/proposals.ts'
import { startedSinceLastTurn } from '../../turns/stop.ts'
import { type Language, languageOf, translated } from '../../wire/language.ts'
import type { Cause, Reason } from '../../wire/reasons/table.ts'
import { backoffMs } from '../../wire/waiting.ts'
import { diagnose } from './diagnosis/index.ts'
import { isTarget, type Settings } from './settings.ts'

/** Ends a conversation that keeps moving a little and failing. A goal has the Driver's own cap. */
const MAX_RESUMES_WITHOUT_GOAL = 200

const FEW_TRIES = 3

/** `ran`: the last turn ran in this process. `claimed`: its owner is proved dead. */
export type Standing = 'ran' | 'claimed'

export interface Situation {
  /** Absent outside any goal. */
  goal: GoalPatience | undefined
  standing: Standing | undefined
  language: Language
  now: number
}

/** Whether this process may continue the conversation at all. */
export function mayContinue(settings: Settings, id: string, standing: Standing | undefined): boolean {
  return isTarget(settings, id) && (standing === 'claimed' || (standing === 'ran' && settings.liveWatch))
}

/** Whether and when a cut or failed turn is continued. */
export function decideResume(
  subject: Subject,
  last: EndedTurn,
  settings: Settings,
  situation: Situation,
): ResumeTurn | Hold {
  const started = startedSinceLastTurn(subject)
  const unanswered = last.waitingFor !== undefined && !started
  const words = WORDS[situation.language]
  const remark = unanswered ? words.unanswered : last.outcomeUnknown && words.unknown
  const text = [settings.promptText ?? words.prompt, remark].filter(Boolean).join('\n\n')
  const resume = { text, withInput: !settings.skipWhenInputPending }
  if (started) return resume
  if (madeWayForAnother(subject, last.end.seq) && mayContinue(settings, subject.id, situation.standing)) return resume
  const failure = last.ending.kind === 'error' ? lastFailure(subject, settings) : undefined
  const facts = { ...situation, subject, settings }
  const hold = failure ? holdAfterFailure(failure, facts) : holdAfterCut(last, facts)
  return hold ? { ...hold, ...(failure && { cause: failure.cause }) } : resume
}

type Facts = Situation & { subject: Subject; settings: Settings }

function holdAfterCut({ waitingFor, askedAt, end }: EndedTurn, facts: Facts): Hold | undefined {
  const continues = mayContinue(facts.settings, facts.subject.id, facts.standing)
  const patienceMs = facts.goal?.answerTimeoutMs
  if (waitingFor && !(continues && patienceMs)) return { reason: `needs_${waitingFor}` }
  if (!continues) return { reason: 'interrupted' }
  if (attemptsAreSpent(facts)) return { reason: 'resume_limit' }
  // A crash does not shorten the time that the person has to answer.
  const due = waitingFor ? (askedAt ?? end.time) + (patienceMs ?? 0) : end.time
  return holdUntilDue(due, { reason: waitingFor ? `needs_${waitingFor}` : 'retrying' }, facts)
}

function holdAfterFailure({ cause, attempt, dueAt, outageMs }: FailedTurn, facts: Facts): Hold | undefined {
  const { subject, settings, standing, goal } = facts
  if (cause === 'credentials') return { reason: 'needs_credentials' }
  const pace = PACE[cause]
  const orBalance = (reason: Reason): Hold => ({ reason: cause === 'balance' ? 'needs_balance' : reason })
  const isFinal = pace === 'never' || (pace === 'few' && (!goal || attempt > FEW_TRIES))
  if (isFinal || !mayContinue(settings, subject.id, standing)) return orBalance('turn_failed')
  if (attemptsAreSpent(facts)) return orBalance('resume_limit')
  if (goal && pace !== 'few' && outageMs >= settings.outageLimitMs) return orBalance('outage_limit')
  return holdUntilDue(dueAt, { ...orBalance('retrying'), attempt }, facts)
}

function holdUntilDue(due: number, waiting: Hold, { settings, now }: Facts): Hold | undefined {
  if (now < due) return { ...waiting, until: due }
  return now - due > settings.maxAgeMs ? { reason: 'too_old' } : undefined
}

/** Under a goal an outage is outlasted, and only crashes use up attempts. */
function attemptsAreSpent({ subject, settings: { maxResumeAttempts }, goal }: Facts): boolean {
  const setbacks = setbacksSinceStart(subject)
  if (goal) return setbacks.filter(({ error }) => !error).length > maxResumeAttempts
  const resumes = subject.history.automaticSeqs.filter((seq) => seq > subject.journal.marks.startSeq).length
  return resumes >= MAX_RESUMES_WITHOUT_GOAL || setbacks.length > maxResumeAttempts
}

const en = {
  prompt: 'Continue (automatic).',
  unknown: 'A tool call was cut off and its outcome is unknown. Check what it did before you repeat it.',
  unanswered:
    'Nobody is here: your last request was neither answered nor approved. Do what does not need it, and leave the rest to the person as a gate.',
}

const WORDS = translated(en, {
  prompt: '继续(自动)',
  unknown: '有一次工具调用被中断，结果未知。重复执行前请先检查它是否已经生效。',
  unanswered:
    '现在没有人在：你上一个请求没有得到答复，也没有被批准。请先做不依赖它的部分，其余的作为待决事项留给用户。',
})

/** The variables decide on Linux and in a terminal; a desktop app on Windows or macOS has only the system's locale. */
export function environmentLanguage(env: NodeJS.ProcessEnv, systemLocale: string): Language {
  return languageOf(env.LC_ALL || env.LC_MESSAGES || env.LANG || systemLocale)
}

// How a row of failed turns is paced, and how long it has lasted.

/** `few`: a few spaced tries, and only under a goal. */
type Pace = 'quick' | 'slow' | 'few' | 'never'

const PACE: Record<Cause, Pace> = {
  rate_limit: 'quick',
  overload: 'quick',
  network: 'quick',
  disk: 'quick',
  listed: 'quick',
  balance: 'slow',
  usage_window: 'slow',
  context: 'few',
  unknown: 'few',
  credentials: 'never',
  refusal: 'never',
}

const FEW_ARE_SLOWER_BY = 10
const LONGEST_RETRY_AFTER_MS = 24 * 60 * 60_000
/** So that the retry comes after a reset that was given in whole seconds. */
const RESET_MARGIN_MS = 2000
/** A failing turn that lasts longer than DSH's own retries can was asleep. */
const LONGEST_TURN_MS = 30 * 60_000

interface FailedTurn {
  cause: Cause
  /** Its number among the failures in a row that have this pace. */
  attempt: number
  /** Our own wait after it. `dueAt` is later where the provider has named a time. */
  waitMs: number
  dueAt: number
  /** How long the provider has been failing, without the time that the machine slept or the provider asked for. */
  outageMs: number
}

function setbacksSinceStart({ history, journal }: Subject): Setback[] {
  return history.setbacks.filter(({ seq }) => seq > journal.marks.startSeq && !madeWayForAnother({ journal }, seq))
}

/** Such a turn is followed at once, and is no step of the back-off. */
const madeWayForAnother = ({ journal }: Pick<Subject, 'journal'>, endSeq: number): boolean =>
  journal.marks.switchSeqs?.includes(endSeq) ?? false

/** The latest failure since work last moved on. */
export function lastFailure(subject: Subject, settings: Settings): FailedTurn | undefined {
  let last: FailedTurn | undefined
  for (const setback of setbacksSinceStart(subject)) {
    const { error, time, seq, startedAt } = setback
    if (!error) continue
    const { cause, resetAt } = causeOf({ ...setback, error }, settings)
    const attempt = last && PACE[last.cause] === PACE[cause] ? last.attempt + 1 : 1
    const waitMs = retryWaitMs(firstWaitMs(resetAt ? 'quick' : PACE[cause], settings), attempt, `${subject.id} ${seq}`)
    const askedFor = Math.max(
      time + Math.min(error.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS),
      resetAt ? resetAt + RESET_MARGIN_MS : 0,
    )
    const outageMs = last ? last.outageMs + last.waitMs + Math.min(time - startedAt, LONGEST_TURN_MS) : 0
    last = { cause, attempt, waitMs, dueAt: Math.max(time + waitMs, askedFor), outageMs }
  }
  return last
}

/** When the summary of a full context meets an outage, the turn ends with the overflow all the same. */
function causeOf(
  { error, compactionError, time }: Setback & { error: object },
  { retryablePatterns }: Settings,
): ReturnType<typeof diagnose> {
  const found = diagnose(error, retryablePatterns, time)
  const behind =
    found.cause === 'context' && compactionError
      ? diagnose({ code: '', message: compactionError }, retryablePatterns, time)
      : found
  return PACE[behind.cause] === 'quick' || PACE[behind.cause] === 'slow' ? behind : found
}

function firstWaitMs(pace: Pace, { initialDelayMs, balanceProbeMs }: Settings): number {
  if (pace === 'slow') return balanceProbeMs
  return pace === 'few' ? initialDelayMs * FEW_ARE_SLOWER_BY : initialDelayMs
}

const SHORTEST_MS = 250
const LONGEST_MS = 15 * 60_000

/**
 * The wait before retry number `attempt`. The jitter comes from `seed`, so that conversations spread out while each
 * one's time stays the same whenever it is worked out, after a restart too.
 */
export function retryWaitMs(firstMs: number, attempt: number, seed: string): number {
  const backoff = { firstMs: Math.max(firstMs, SHORTEST_MS), longestMs: Math.max(firstMs, LONGEST_MS), factor: 3 }
  const jitter = hash('sha256', seed, 'buffer').readUInt16BE() / 0xffff
  return Math.round(backoffMs(backoff, attempt) * (1 - jitter / 5))
}
