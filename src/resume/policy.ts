import type { EndedTurn } from '../turns/history.ts'
import { type Hold, type ResumeTurn, type Subject, startedSinceLastTurn } from '../turns/proposals.ts'
import { backoffMs } from './backoff.ts'
import { classify } from './classify.ts'
import { isTarget, type Settings } from './settings.ts'
import { type Language, resumeText } from './text.ts'

/** Ends a conversation that keeps moving a little and failing. A goal has the Driver's own cap. */
const MAX_RESUMES_WITHOUT_GOAL = 200

/** `ran`: the last turn ran in this process. `claimed`: its owner is proved dead. */
export type Standing = 'ran' | 'claimed'

export interface Situation {
  underGoal: boolean
  standing: Standing | undefined
  language: Language
  now: number
}

/** Whether this process may continue the conversation at all. */
export function isOurs(settings: Settings, id: string, standing: Standing | undefined): boolean {
  return isTarget(settings, id) && (standing === 'claimed' || (standing === 'ran' && settings.liveWatch))
}

/** Whether and when a cut or failed turn is continued. */
export function judge(subject: Subject, last: EndedTurn, settings: Settings, situation: Situation): ResumeTurn | Hold {
  const text = resumeText(situation.language, settings.promptText, last.outcomeUnknown)
  const resume = { text, withInput: !settings.skipWhenInputPending }
  if (startedSinceLastTurn(subject)) return resume
  return objection(subject, last, settings, situation) ?? resume
}

function objection(subject: Subject, last: EndedTurn, settings: Settings, situation: Situation): Hold | undefined {
  const { id, history, journal } = subject
  const { underGoal, standing, now } = situation
  const error = last.ending.kind === 'error' ? last.ending.error : undefined
  const kind = error ? classify(error, settings.retryablePatterns) : 'cut'
  if (kind === 'credentials') return { reason: 'needs_credentials' }
  if (kind === 'permanent') return { reason: 'turn_failed' }
  if (last.waitingFor) return { reason: `needs_${last.waitingFor}` }
  if (!isOurs(settings, id, standing)) {
    return { reason: kind === 'cut' ? 'interrupted' : kind === 'balance' ? 'needs_balance' : 'turn_failed' }
  }

  const { startSeq } = journal.marks
  const setbacks = history.setbacks.filter(({ seq }) => seq > startSeq)
  const failures = setbacks.filter(({ cut }) => !cut)
  // Under a goal an outage is outlasted, and only crashes use up attempts.
  const counted = underGoal ? setbacks.length - failures.length : setbacks.length
  const endless = !underGoal && history.automaticSeqs.filter((seq) => seq > startSeq).length >= MAX_RESUMES_WITHOUT_GOAL
  const spent = endless || counted > settings.maxResumeAttempts
  const outlasted = error && underGoal && last.end.time - (failures[0] ?? last.end).time >= settings.outageLimitMs
  if (spent || outlasted)
    return { reason: kind === 'balance' ? 'needs_balance' : spent ? 'resume_limit' : 'outage_limit' }

  const attempt = Math.max(1, failures.length)
  const firstMs = kind === 'balance' ? settings.balanceProbeMs : settings.initialDelayMs
  const due = last.end.time + (error ? backoffMs(firstMs, attempt, `${id} ${last.end.seq}`, error.retryAfterMs) : 0)
  if (now < due) return { reason: kind === 'balance' ? 'needs_balance' : 'retrying', until: due, attempt }
  return now - due > settings.maxAgeMs ? { reason: 'too_old' } : undefined
}
