import type { Reason } from '../shared/reasons.ts'
import type { AutomaticKind } from './automatic.ts'
import {
  type GoalTurn,
  type Hold,
  handedBackAt,
  isHold,
  type Proposers,
  type ResumeTurn,
  type Status,
  type Subject,
  startedSinceLastTurn,
} from './proposals.ts'

export type Decision =
  | { act: 'hold'; hold: Hold }
  | { act: 'send'; kind: AutomaticKind; text: string; goal?: GoalTurn }
  /** Run what is already queued; `notice` joins the first of it. */
  | { act: 'wake'; notice?: string }

/** The host's side of a decision. */
export interface Surroundings {
  archived(): boolean
  subagentsWorking(): boolean
  inputPending(): boolean
}

const hold = (reason: Reason): Decision => ({ act: 'hold', hold: { reason } })

function isStopped({ history, journal }: Subject): boolean {
  const { stopSeq } = journal.marks
  // The journal's mark is the place of the last event before the Stop, which may be the typed message itself.
  return (stopSeq >= 0 && stopSeq >= history.typed.seq) || history.stopSeq > handedBackAt({ history, journal })
}

/** What a running agent is doing. */
export function runningStatus({ history: { open } }: Subject): Status {
  if (open?.waitingFor) return { reason: `needs_${open.waitingFor}` }
  return open?.retry ? { reason: 'retrying', attempt: open.retry.attempt, until: open.retry.at } : { reason: 'working' }
}

/** The decision for an idle agent, where the log alone settles it. Otherwise LoopX must be asked. */
export function decideFromLog(subject: Subject, proposers: Proposers, around: Surroundings): Decision | undefined {
  const { last, activated } = subject.history
  if (isStopped(subject)) return hold('stopped')
  const veto = proposers.resume?.veto(subject)
  if (veto) return { act: 'hold', hold: veto }
  if (!activated && !hasSetback(subject) && !around.inputPending()) return hold('not_activated')
  if (around.archived()) return hold('archived')
  if (last && !startedSinceLastTurn(subject)) {
    const onlyOursRefused = last.automatic !== undefined && around.inputPending()
    if (last.ending.kind === 'blocked' && !onlyOursRefused) return hold('plugin_refused')
    if (last.ending.kind === 'aborted') return hold('stopped')
  }
  if (around.inputPending()) return decideForInput(subject, proposers)
  if (around.subagentsWorking()) {
    return { act: 'hold', hold: { reason: 'waiting_subagents', changed: async () => !around.subagentsWorking() } }
  }
  if (!activated) return combine(subject, proposers, { reason: 'not_activated' })
  // With no Driver nobody can ask LoopX, and a resumed turn might run past a Pause.
  return proposers.goal ? undefined : hold('driver_off')
}

/** Joins LoopX's answer with how the last turn ended. A resumed turn of a goal needs both. */
export function combine(subject: Subject, proposers: Proposers, goal: GoalTurn | Hold): Decision {
  const noGoal = isHold(goal) && ['done', 'no_goal', 'not_activated'].includes(goal.reason)
  if (isHold(goal) && !(noGoal && hasSetback(subject))) return { act: 'hold', hold: goal }
  const turn = isHold(goal) ? undefined : goal
  if (turn && (!hasSetback(subject) || (!proposers.resume && startedSinceLastTurn(subject)))) {
    return { act: 'send', kind: 'goal', text: turn.text, goal: turn }
  }
  const resume = recovery(subject, proposers, !noGoal)
  if (isHold(resume)) {
    return { act: 'hold', hold: resume.until === undefined ? resume : { ...resume, changed: turn?.changed } }
  }
  if (!turn) return { act: 'send', kind: 'resume', text: resume.text }
  // A long outage would otherwise add the same instructions to the context at every retry.
  const text = subject.history.unanswered.includes(turn.text) ? resume.text : `${resume.text}\n\n${turn.text}`
  return { act: 'send', kind: 'resume', text, goal: turn }
}

/** A queued message is the person's own turn: it needs no admission, and waits only for a retry's time. */
function decideForInput(subject: Subject, proposers: Proposers): Decision {
  const { activated, last } = subject.history
  const ours = proposers.resume?.owns(subject)
  if (!hasSetback(subject)) return ours ? { act: 'wake' } : hold('input_pending')
  const resume = recovery(subject, proposers, activated)
  if (isHold(resume)) {
    // A turn that never took a step may have handed its message back, and waking for that would never end.
    const neverRetried = resume.until === undefined && resume.reason !== 'too_old'
    return ours && neverRetried && last?.stepped ? { act: 'wake' } : { act: 'hold', hold: resume }
  }
  // Telling the model to continue a goal would need LoopX's admission.
  return resume.withInput && !activated ? { act: 'wake', notice: resume.text } : { act: 'wake' }
}

function recovery(subject: Subject, { resume }: Proposers, underGoal: boolean): ResumeTurn | Hold {
  if (resume) return resume.propose(subject, underGoal)
  return { reason: subject.history.last?.ending.kind === 'cut' ? 'interrupted' : 'turn_failed' }
}

function hasSetback({ history: { last } }: Subject): boolean {
  return last?.ending.kind === 'cut' || last?.ending.kind === 'error'
}
