// What a goal does before each request to the model: it is born, and its turns are checked against its limits.
import { type Notice, type Step, type StepDecision, withNotice } from '../platform/host/loop/activity.ts'
import { invokesSkill, isTyped, textOf } from '../platform/host/loop/messages.ts'
import { unlessStopped } from '../platform/host/loop/tool-calls.ts'
import { sayFailure } from '../platform/host/row.ts'
import type { Redact } from '../platform/runtime/index.ts'
import { isWoken } from '../turns/history.ts'
import { isStopped, lastStopAt } from '../turns/stop.ts'
import { isUnderWay } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { giveBirth } from './life.ts'
import { readProjectTerms } from './project-terms.ts'
import { invokesLoopx, taskIn } from './typed/task.ts'
import type { LoopxWatch } from './watch.ts'

/** Why we end a turn. Logs hold these, so they never change. */
export type EndCause =
  | 'cancelled'
  | 'paused'
  | 'turn-limit'
  | 'no-progress'
  | 'stuck'
  | 'budget'
  | 'check-not-found'
  | 'folder-taken'
  | 'repeating'
  | 'too-many-steps'

/** A `notice` joins the step. */
type Verdict = { end: EndCause } | { notice: Notice }

interface GoalStep extends Pick<Step, 'agent' | 'signal'> {
  number: number
  subagent: boolean
  /** It is the first of a turn that DSH has started by itself. */
  isWaking: boolean
}

/** For a subagent's step, `keeper` is that of the conversation that it works for. */
export type StepCheck = (keeper: GoalKeeper, step: GoalStep) => Verdict | undefined | Promise<Verdict | undefined>

export interface StepWiring {
  keeper: GoalKeeper
  watch: LoopxWatch
  checks: ReadonlySet<StepCheck>
  redact: Redact
}

/** No fault of ours may cost the step, which may carry the person's message. */
const sayFault = (error: unknown): void => sayFailure("Keeping a goal's record", error)

export async function beforeStep(
  wiring: StepWiring,
  step: Step,
  next: () => Promise<StepDecision>,
): Promise<StepDecision> {
  const { keeper } = wiring
  const { conversation } = keeper
  const subagent = step.agent.id !== conversation.id
  await keeper.open().catch(sayFault)
  // A subagent's task has a person's source too.
  if (!subagent && step.messages.some(({ source }) => isTyped(source))) {
    const decision = await next()
    await hearTask(wiring, step, decision).catch(sayFault)
    return decision
  }
  if (!subagent && followsCancel(keeper)) return conversation.refuseStep(step, 'cancelled')
  const { open } = conversation.history
  const isWaking = !subagent && step.step === 1 && open !== undefined && isWoken(open)
  if (isWaking && followsPause(keeper)) return conversation.refuseStep(step, 'paused')
  if (!keeper.inGoalTurn && !keeper.goalOf(step.agent)) return next()
  // The skill was invoked with no task of the person's, so a goal shows only once LoopX has it.
  if (!keeper.workingGoal && step.step > 1) await unlessStopped(wiring.watch.refresh(), step.signal)
  return checkStep(
    wiring,
    step,
    { agent: step.agent, signal: step.signal, number: step.step, subagent, isWaking },
    next,
  )
}

/** `/loopx TASK` begins a goal. Where one is running, it amends that instead. */
async function hearTask({ keeper, watch, redact }: StepWiring, step: Step, decision: StepDecision): Promise<void> {
  if (decision.kind !== 'enter' || !decision.messages.some(({ source }) => invokesSkill(source, 'loopx'))) return
  const typed = decision.messages.filter(({ source }) => isTyped(source))
  const message = typed.find((each) => invokesLoopx(textOf(each)))
  const task = message && taskIn(textOf(message))
  const start = keeper.conversation.history.open?.start
  if (!task || !start) return
  const [queued] = keeper.goals
  if (queued?.queue && queued.words[0]?.messageId === message.id) return keeper.decree(queued, { type: 'began', start })
  // The turn before may have set a goal up a moment ago.
  if (keeper.goal?.phase === 'setting_up') await unlessStopped(watch.lookNow(), step.signal)
  if (keeper.goal?.phase === 'active' || keeper.workingGoal?.seq === start.seq) return
  // Words that cannot be redacted now are added when they can be.
  const [text] = (await unlessStopped(redact([task]), step.signal)) ?? []
  const said = text ? { messageId: message.id, text } : undefined
  const projectTerms = await readProjectTerms(keeper.conversation.cwd)
  if (!step.signal.aborted) giveBirth(keeper, { start, said, projectTerms })
}

/** Ending a job or a subagent wakes the agent, which would then go on with the work that was cancelled. */
function followsCancel({ goals, workingGoal, conversation: { history } }: GoalKeeper): boolean {
  const isPersons = history.open?.typed || history.open?.notice || history.open?.automatic !== undefined
  return (
    !isPersons &&
    !isUnderWay(workingGoal) &&
    goals.some(({ ended }) => ended?.how === 'cancelled' && ended.seq >= history.typed.seq)
  )
}

/** A Pause or a Stop holds DSH's own turns too, until the person takes the conversation up again. */
function followsPause({ goal, conversation }: GoalKeeper): boolean {
  const { typed, goalCommand } = conversation.history
  if (!goal || goal.ended) return false
  if (isStopped(conversation)) return goalCommand.seq <= lastStopAt(conversation)
  return goal.phase === 'paused' && Math.max(typed.time, goalCommand.time) <= (goal.pausedAt ?? 0)
}

async function checkStep(
  { keeper, checks }: StepWiring,
  step: Step,
  asked: GoalStep,
  next: () => Promise<StepDecision>,
): Promise<StepDecision> {
  const { conversation } = keeper
  const consult = async (): Promise<Verdict[]> =>
    (await unlessStopped(verdictsOf(checks, keeper, asked), step.signal)) ?? []
  const verdicts = await consult()
  const cause = endCauseIn(verdicts)
  if (cause) return conversation.refuseStep(step, cause)

  const { compactions } = conversation.history
  const decision = await next()
  // An empty first step is a turn that the gate has withdrawn, and a notice would bring it back.
  if (step.step === 1 && decision.kind === 'enter' && decision.messages.length === 0) return decision
  // DSH may have summarised the context meanwhile, which is a request too.
  const lateCause = conversation.history.compactions > compactions ? endCauseIn(await consult()) : undefined
  if (lateCause) return conversation.refuseStep(step, lateCause)
  const notices = verdicts.flatMap((verdict) => ('notice' in verdict ? verdict.notice : []))
  return notices.reduce<StepDecision>((joined, notice) => withNotice(joined, step, notice), decision)
}

/** A check that throws has no verdict. */
async function verdictsOf(checks: ReadonlySet<StepCheck>, ...question: Parameters<StepCheck>): Promise<Verdict[]> {
  const answers = await Promise.allSettled([...checks].map(async (check) => check(...question)))
  return answers.flatMap((answer) => {
    if (answer.status === 'rejected' && !question[1].signal.aborted) sayFailure('Checking a step', answer.reason)
    return (answer.status === 'fulfilled' && answer.value) || []
  })
}

const endCauseIn = (verdicts: Verdict[]): EndCause | undefined => verdicts.find((verdict) => 'end' in verdict)?.end
