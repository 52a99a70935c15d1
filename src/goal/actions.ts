// What the person does to a goal. Each action has its effect in the record first, and then tells LoopX.
import { endBackgroundWork } from '../platform/host/loop/agents.ts'
import type { Context } from '../platform/host/types.ts'
import { type Pair, type Project, samePair } from '../platform/loopx/ask.ts'
import {
  addTodoArgs,
  changePlan,
  closeGateArgs,
  dropDeclinedArgs,
  nextTitles,
  storedLine,
} from '../platform/loopx/changes.ts'
import { endGoal, resolveBinding, setActive } from '../platform/loopx/goal.ts'
import { isUnfinished, labelOf, type Todo, todoHeldBy } from '../platform/loopx/plan.ts'
import { isShortWay } from '../platform/loopx/short-way.ts'
import type { Redact } from '../platform/runtime/index.ts'
import { personLanguage } from '../platform/system/language.ts'
import { lastStopAt } from '../turns/stop.ts'
import { asFailure, Failure, failureLine } from '../wire/failure.ts'
import { type Action, ActionOutcome } from '../wire/goalbar/wire.ts'
import { translated } from '../wire/language.ts'
import type { Change } from './events.ts'
import { type Goal, isDamaged, isInTurnOf } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { giveBirth, isBoundTo, ownerOf, replaceAllBut, startOfUnseen } from './life.ts'
import type { LoopxWatch } from './watch.ts'

const en = {
  noGoal: 'This conversation has no goal to cancel.',
  alreadyEnded: 'The goal has already ended, so nothing was changed.',
  loopxNotTold: 'The goal is cancelled, and gets no more turns. LoopX is told when it next answers: ',
  cancelled: 'The goal is cancelled. Its files are kept. Type /loopx and a task to start a new one.',
}

const WORDS = translated(en, {
  noGoal: '此对话没有可取消的目标。',
  alreadyEnded: '目标已经结束，未作更改。',
  loopxNotTold: '目标已取消，不会再有新的轮次。LoopX 恢复响应后会收到通知：',
  cancelled: '目标已取消，其文件仍会保留。输入 /loopx 和任务即可开始新目标。',
})

export interface Reach {
  keeper: GoalKeeper
  watch: LoopxWatch
}

/** It has no signal: an action that has begun runs to its end. */
const urgently = ({ reader }: GoalKeeper): Project => ({ ...reader.project, signal: undefined, urgent: true })

/** Starts or pauses the goal that the person was shown, and no other. */
export async function press({ keeper, watch }: Reach, action: Action, shown: Pair): Promise<ActionOutcome> {
  const find = (): Goal | undefined =>
    keeper.goals.findLast((goal) => isBoundTo(goal, shown) || (goal.id === shown.goalId && isShortWay(shown)))
  if (!find()) await watch.lookNow()
  const goal = find()
  const earlier = keeper.acting
  // A Pause is never refused for a Start that is still under way.
  if (earlier && !(action === 'pause' && earlier.action === 'start')) return 'action_in_flight'
  if (!goal || (goal.ended && (goal.ended.how !== 'done' || goal.seq !== keeper.goal?.seq))) return 'binding_mismatch'
  if (goal.phase === 'queued') return pressQueued(keeper, goal, action)
  if (action === 'start' ? keeper.conversation.agent.status === 'running' : goal.ended) return 'not_actionable'
  return carryOut({ keeper, watch }, action, goal)
}

async function carryOut({ keeper, watch }: Reach, action: Action, goal: Goal): Promise<ActionOutcome> {
  const earlier = keeper.acting
  const { promise: ended, resolve: end } = Promise.withResolvers<void>()
  keeper.noteAction({ action, ended })
  try {
    await (action === 'pause' ? pause(keeper, goal, earlier?.ended) : start(keeper, goal))
    watch.forgetFailure()
    return 'applied'
  } catch (error) {
    return ActionOutcome.catch('failed').parse(asFailure(error).code)
  } finally {
    if (keeper.acting?.ended === ended) keeper.noteAction(undefined)
    end()
  }
}

/** Start puts one whose set-up has failed back in the queue. */
function pressQueued(keeper: GoalKeeper, goal: Goal, action: Action): ActionOutcome {
  if (action !== 'start' || goal.state.reason !== 'setup_failed') return 'not_actionable'
  keeper.decree(goal, { type: 'queue_stage', reason: 'queued' })
  return 'applied'
}

/** If LoopX does not have the goal yet, or cannot be told, the goal is held as after a Stop. */
export function pause(keeper: GoalKeeper, goal: Goal, startEnded?: Promise<void>): Promise<void> {
  return keeper.conversation.pause(async () => {
    // LoopX must hear the two in the order in which they were pressed.
    await startEnded
    if (goal.phase === 'setting_up') return false
    await tellLoopx(keeper, goal, false)
    keeper.decree(goal, { type: 'paused', reason: 'paused' })
    return true
  })
}

async function start(keeper: GoalKeeper, goal: Goal): Promise<void> {
  const { conversation } = keeper
  const before = lastStopAt(conversation)
  await tellLoopx(keeper, goal, true)
  const changes: Change[] = []
  if (goal.phase === 'paused') changes.push({ type: 'revived' })
  if (mayRunAgain(goal)) changes.push({ type: 'reopened', seq: conversation.history.latest.seq })
  if (isDamaged(goal)) changes.push({ type: 'loss_accepted', count: goal.lost })
  if (goal.loopx) replaceAllBut(keeper, goal)
  keeper.decree(goal, ...changes)
  // A Stop or Pause pressed while LoopX was answering is the person's later word.
  if (lastStopAt(conversation) === before && keeper.acting?.action === 'start') conversation.start()
}

/** It trusts no earlier answer about the binding. */
async function tellLoopx(keeper: GoalKeeper, goal: Goal, active: boolean): Promise<void> {
  if (!goal.loopx) return
  await keeper.copier.restore()
  const pair = keeper.goals.find(({ seq }) => seq === goal.seq)?.loopx ?? goal.loopx
  const project = urgently(keeper)
  const binding = await resolveBinding(project, keeper.conversation.id)
  if (binding.status !== 'bound' || !samePair(binding, pair)) {
    throw new Failure('binding_mismatch', "This conversation's goal has changed.", 'Check the row, then try again.')
  }
  if ((await keeper.reader.isActive(pair.goalId, { urgent: true })) !== active)
    await setActive(project, pair.goalId, active)
}

/** Ends the goal for good, with its turn, its jobs and its subagents. The ending outlasts a fault of LoopX, and a crash. */
export async function cancel(ctx: Context, { keeper, watch }: Reach): Promise<string> {
  const language = personLanguage()
  const words = WORDS[language]
  const { conversation } = keeper
  const { history, status } = conversation
  if (!isCancellable(keeper.goal)) await watch.lookNow()
  const settingUp = keeper.inGoalTurn || (history.settingUp && status.until !== undefined)
  if (settingUp && !isCancellable(keeper.goal) && !keeper.workingGoal)
    giveBirth(keeper, { start: startOfUnseen(keeper), projectTerms: {} })
  const { goal, inGoalTurn } = keeper
  if (!goal || !isCancellable(goal)) return goal ? words.alreadyEnded : words.noGoal

  const { seq } = history.latest
  keeper.decree(goal, ...(goal.ended ? [{ type: 'reopened', seq } as const] : []), {
    type: 'ended',
    how: 'cancelled',
    seq,
  })
  const told = conversation.pause(() => endInLoopx(keeper, goal))
  if (inGoalTurn) conversation.endTurn('cancelled')
  // What the person started during a Pause is theirs.
  const openSince = inGoalTurn ? history.open?.start.time : undefined
  const isTheGoals = (time: number): boolean =>
    time >= (openSince ?? Number.POSITIVE_INFINITY) || isInTurnOf(goal, time)
  const [loopx] = await Promise.allSettled([
    told,
    endBackgroundWork(ctx, conversation.agent, isTheGoals, 'The goal was cancelled.'),
  ])
  return loopx.status === 'fulfilled'
    ? words.cancelled
    : words.loopxNotTold + failureLine(asFailure(loopx.reason), language)
}

/** For a queued goal whose conversation is not open, or not there. */
export function cancelUnbegun({ ended }: Goal, note: (change: Change) => void): string {
  const words = WORDS[personLanguage()]
  if (ended) return words.alreadyEnded
  note({ type: 'ended', how: 'cancelled', seq: 0 })
  return words.cancelled
}

/** It was done, but has new todos, or has failed its check since. */
const mayRunAgain = ({ ended, state }: Goal): boolean =>
  ended?.how === 'done' && !['done', 'merged_failing'].includes(state.reason)

const isCancellable = (goal: Goal | undefined): boolean => goal !== undefined && (!goal.ended || mayRunAgain(goal))

async function endInLoopx(keeper: GoalKeeper, goal: Goal): Promise<true> {
  const { reader, conversation } = keeper
  const binding = (await reader.mayHaveGoal()) ? await reader.binding({ urgent: true }) : undefined
  // A goal that was never set up leaves the binding of the one before it alone.
  if (binding?.status === 'bound' && (goal.loopx || !ownerOf(keeper, binding)))
    await endGoal(urgently(keeper), binding, conversation.id)
  return true
}

export interface Answer {
  gateId: string
  decision: 'approve' | 'decline' | 'words'
  typed: string
}

const DECISIONS = { approve: 'Approved.', decline: 'Declined.', words: '' }
const FOLLOW_UP = "Act on the person's answer"
const followUpOfDeclined = (todo: Todo): string =>
  `The person declined the question of todo ${labelOf(todo)}, which is dropped. Do not do what they refused; do only what their answer asks for instead, and what that todo had that needs no consent`

/** False, with nothing changed, unless that very question is still open. */
export async function answer(
  keeper: GoalKeeper,
  { gateId, decision, typed }: Answer,
  redact: Redact,
): Promise<boolean> {
  const { reader, conversation } = keeper
  const pair = keeper.goal?.loopx
  const binding = await reader.binding({ urgent: true })
  if (!pair || binding.status !== 'bound' || !samePair(binding, pair)) return false
  reader.suspectChange()
  const plan = await reader.plan(pair, { urgent: true })
  const words = storedLine(`${DECISIONS[decision]} ${typed}`)
  const question = plan.questions.find(({ id, open }) => open && id === gateId)
  if (!words || !question) return false
  const declined = decision === 'decline' && isShortWay(pair) ? todoHeldBy(plan, question) : undefined
  // With nothing left to do, the goal would end and the model would never hear the answer.
  const followUps = declined ? [followUpOfDeclined(declined)] : plan.todos.some(isUnfinished) ? [] : [FOLLOW_UP]

  const change = (purpose: string, args: string[]): Promise<void> => changePlan(reader.project, purpose, args)
  await conversation.answer(async () => {
    for (const title of nextTitles(pair, plan, followUps)) await change('add a todo', addTodoArgs(pair, title))
    await change('record the answer', closeGateArgs(pair, gateId, decision === 'decline' ? 'reject' : 'approve', words))
    keeper.record(keeper.goal, { type: 'question_closed', questionId: gateId, byPerson: true })
    // The reviewer may quote it, and the verdict takes it as proof that the refusal was the person's.
    const [safe] = (typed.trim() && (await redact([words]))) || []
    const text = safe ?? (declined && DECISIONS.decline)
    if (text) keeper.record(keeper.goal, { type: 'said', messageId: gateId, text })
    if (declined) await change('drop the declined todo', dropDeclinedArgs(pair, declined))
    await keeper.copier.copy().catch(() => undefined)
  })
  return true
}
