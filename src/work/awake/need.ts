import { inGoalTurn, isGoalUnderWay } from '../../turns/goal-span.ts'
import type { Status, Subject } from '../../turns/proposals.ts'
import { TRAITS } from '../../wire/reasons/table.ts'

export interface NeedFacts {
  /** The last answer for this conversation. */
  neededSoFar: boolean
  /** Whether an approval or a question in a goal's turn stops waiting by itself. */
  answersTimeOut: boolean
  subagentsWorking: boolean
}

/** Whether the conversation has a goal that works, or will go on with nobody there. */
export function needsMachineAwake(subject: Subject, status: Status, facts: NeedFacts): boolean {
  // It comes between any two turns, and on opening any conversation, so it neither takes nor releases.
  if (status.reason === 'deciding') return facts.neededSoFar
  const { open, settingUp } = subject.history
  if (open?.waitingFor) return facts.answersTimeOut && inGoalTurn(subject)
  // A goal whose first turn failed does not exist yet.
  const hasGoal = inGoalTurn(subject) || isGoalUnderWay(subject) || (settingUp && facts.neededSoFar)
  return hasGoal && goesOnByItself(status, facts)
}

function goesOnByItself({ reason, until }: Status, { subagentsWorking }: NeedFacts): boolean {
  const { tone, isWait } = TRAITS[reason]
  // The gate also sets a time to look again at a goal that only the person can move, and that is no wait.
  // A wait with neither a time nor a worker, as when LoopX's schedule has run out, ends only from outside.
  return tone === 'moving' || (isWait && (until !== undefined || subagentsWorking))
}
