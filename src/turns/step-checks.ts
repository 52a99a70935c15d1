// Checks that run inside a goal's turn, before each model request.
import type { Step, StepDecision } from '../platform/host/loop/activity.ts'
import { isTyped } from '../platform/host/loop/messages.ts'
import { type Notice, withNotice } from '../platform/host/loop/step-notices.ts'
import { guarded } from '../platform/host/row.ts'
import { isAutomatic } from './automatic.ts'
import { inGoalTurn, isGoalUnderWay } from './goal-span.ts'
import { cancelTurn } from './inbox.ts'
import type { Subject } from './proposals.ts'

/** Why we end a turn. Logs hold these, so they never change. */
export type EndCause = 'cancelled' | 'budget' | 'repeating' | 'too-many-steps'

/** A `notice` joins the step. */
type Verdict = { end: EndCause } | { notice: Notice }

/** For a subagent's step, `subject` is the conversation that it works for. */
export type StepCheck = (subject: Subject, step: { number: number; subagent: boolean }) => Verdict | undefined

interface Checked extends Subject {
  endTurn(cause: EndCause): void
}

export async function checkStep(
  conversation: Checked,
  checks: readonly StepCheck[],
  step: Step,
  next: () => Promise<StepDecision>,
): Promise<StepDecision> {
  const subagent = step.agent.id !== conversation.id
  // A subagent's task has a person's source too.
  const personWrites = !subagent && step.messages.some(({ source }) => isTyped(source))
  if (personWrites || !(subagent ? worksForGoal(conversation) : inGoalTurn(conversation))) return next()

  const consult = (): Verdict[] => verdictsOf(checks, conversation, { number: step.step, subagent })
  const verdicts = consult()
  const cause = endCauseIn(verdicts)
  if (cause) return endBeforeRequest(conversation, step, cause)

  const { compactions } = conversation.history
  const decision = await next()
  // An empty first step is a turn that the gate has withdrawn, and a notice would bring it back.
  if (step.step === 1 && decision.kind === 'enter' && decision.messages.length === 0) return decision
  // DSH may have summarised the context meanwhile, which is a request too.
  const lateCause = conversation.history.compactions > compactions ? endCauseIn(consult()) : undefined
  if (lateCause) return endBeforeRequest(conversation, step, lateCause)
  const notices = verdicts.flatMap((verdict) => ('notice' in verdict ? verdict.notice : []))
  return notices.reduce<StepDecision>((joined, notice) => withNotice(joined, step, notice), decision)
}

/** A check that throws has no verdict: a fault of ours must not cost the step. */
function verdictsOf(checks: readonly StepCheck[], ...question: Parameters<StepCheck>): Verdict[] {
  const verdicts: Verdict[] = []
  const consult = guarded('Checking a step', (check: StepCheck) => {
    const verdict = check(...question)
    if (verdict) verdicts.push(verdict)
  })
  for (const check of checks) consult(check)
  return verdicts
}

const endCauseIn = (verdicts: Verdict[]): EndCause | undefined => verdicts.find((verdict) => 'end' in verdict)?.end

function worksForGoal(root: Subject): boolean {
  return root.history.open ? inGoalTurn(root) : isGoalUnderWay(root)
}

function endBeforeRequest(conversation: Checked, { agent, messages }: Step, cause: EndCause): StepDecision {
  // The step has taken these from the inbox already.
  for (const message of messages.filter((each) => !isAutomatic(each))) agent.inject(message)
  if (agent.id === conversation.id) conversation.endTurn(cause)
  else cancelTurn(agent, cause)
  return { kind: 'reject' }
}
