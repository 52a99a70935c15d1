// The gate's decisions, as pure functions of a conversation's log and the proposers' answers.

import type { Reason } from '../wire/reasons/table.ts'
import type { GoalPatience, GoalTurn, Hold, PlannedTurn, Proposers, ResumeTurn, Status, Subject } from './proposals.ts'
import { isHold } from './proposals.ts'
import { isStopped, startedSinceLastTurn } from './stop.ts'

export type Decision =
  | { act: 'hold'; hold: Hold }
  | { act: 'send'; turn: PlannedTurn }
  /** Run what is already queued; `notice` joins the first of it. */
  | { act: 'wake'; notice?: string }

/** The host's side of a decision. */
export interface Surroundings {
  ownedElsewhere(): boolean
  archived(): boolean
  subagentsWorking(): boolean
  inputPending(): boolean
}

const NO_GOAL_UNDER_WAY: readonly Reason[] = ['done', 'cancelled', 'no_goal', 'not_activated']

const holdFor = (reason: Reason): Decision => ({ act: 'hold', hold: { reason } })

/** What a running agent is doing. */
export function runningStatus({ history: { open } }: Subject): Status {
  if (open?.waitingFor) return { reason: `needs_${open.waitingFor}` }
  return open?.retry ? { reason: 'retrying', attempt: open.retry.attempt, until: open.retry.at } : { reason: 'working' }
}

/** The decision for an idle agent, where the log alone settles it. Otherwise LoopX must be asked. */
export function decideFromLog(subject: Subject, proposers: Proposers, around: Surroundings): Decision | undefined {
  const obstacle = findObstacle(subject, around)
  if (obstacle) return holdFor(obstacle)
  if (around.inputPending()) return decideForInput(subject, proposers)
  if (around.subagentsWorking()) {
    return { act: 'hold', hold: { reason: 'waiting_subagents', changed: async () => !around.subagentsWorking() } }
  }
  if (!subject.history.activated) return decideWithGoal(subject, proposers, { reason: 'not_activated' })
  // With no Driver nobody can ask LoopX, and a resumed turn might run past a Pause.
  return proposers.goal ? undefined : holdFor('driver_off')
}

/** What keeps the gate from starting anything, queued messages included. */
function findObstacle(subject: Subject, around: Surroundings): Reason | undefined {
  const { last, activated } = subject.history
  if (isStopped(subject)) return 'stopped'
  if (around.ownedElsewhere()) return 'other_process'
  if (!activated && !hasSetback(subject) && !around.inputPending()) return 'not_activated'
  if (around.archived()) return 'archived'
  if (!last || startedSinceLastTurn(subject)) return undefined
  const onlyOursRefused = last.automatic !== undefined && around.inputPending()
  if (last.ending.kind === 'blocked' && !onlyOursRefused) return 'plugin_refused'
  return last.ending.kind === 'aborted' ? 'turn_aborted' : undefined
}

/** Joins LoopX's answer with how the last turn ended. A resumed turn of a goal needs both. */
export function decideWithGoal(subject: Subject, proposers: Proposers, goal: GoalTurn | Hold): Decision {
  if (!isHold(goal)) return decideAdmitted(subject, proposers, goal)
  const mayResume = hasSetback(subject) && NO_GOAL_UNDER_WAY.includes(goal.reason) && !goal.abandonsLastTurn
  if (!mayResume) return { act: 'hold', hold: goal }
  const resume = proposeResume(subject, proposers, undefined)
  return isHold(resume) ? { act: 'hold', hold: resume } : { act: 'send', turn: { kind: 'resume', text: resume.text } }
}

function decideAdmitted(subject: Subject, proposers: Proposers, goal: GoalTurn): Decision {
  const startedWithoutResume = !proposers.resume && startedSinceLastTurn(subject)
  if (!hasSetback(subject) || startedWithoutResume)
    return { act: 'send', turn: { kind: 'goal', text: goal.text, goal } }
  const resume = proposeResume(subject, proposers, goal)
  if (isHold(resume)) {
    return { act: 'hold', hold: resume.until === undefined ? resume : { ...resume, changed: goal.changed } }
  }
  // A long outage would otherwise add the same instructions to the context at every retry.
  const text = subject.history.unanswered.includes(goal.text) ? resume.text : `${resume.text}\n\n${goal.text}`
  return { act: 'send', turn: { kind: 'resume', text, goal } }
}

/** A queued message is the person's own turn: it needs no admission, and waits only for a retry's time. */
function decideForInput(subject: Subject, proposers: Proposers): Decision {
  const { activated, last } = subject.history
  const oursToRun = proposers.resume?.runsQueue(subject)
  if (!hasSetback(subject)) return oursToRun ? { act: 'wake' } : holdFor('input_pending')
  const resume = proposeResume(subject, proposers, activated ? {} : undefined)
  if (isHold(resume)) {
    // A turn that never took a step may have handed its message back, and waking for that would never end.
    const neverRetried = resume.until === undefined && resume.reason !== 'too_old'
    return oursToRun && neverRetried && last?.stepped ? { act: 'wake' } : { act: 'hold', hold: resume }
  }
  // Telling the model to continue a goal would need LoopX's admission.
  return resume.withInput && !activated ? { act: 'wake', notice: resume.text } : { act: 'wake' }
}

function proposeResume(subject: Subject, { resume }: Proposers, goal: GoalPatience | undefined): ResumeTurn | Hold {
  if (resume) return resume.propose(subject, goal)
  return { reason: subject.history.last?.ending.kind === 'cut' ? 'interrupted' : 'turn_failed' }
}

function hasSetback({ history: { last } }: Subject): boolean {
  return last?.ending.kind === 'cut' || last?.ending.kind === 'error'
}
