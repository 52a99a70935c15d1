// What a conversation is waiting to be told: in the goal's record, and for the page and /loopx-status.
import { askedBy } from '../platform/host/loop/asking.ts'
import { type Plan, type PlanQuestion, questionDeclinedFor, type Todo } from '../platform/loopx/plan.ts'
import { isShortWay } from '../platform/loopx/short-way.ts'
import { type Runtime, redact } from '../platform/runtime/index.ts'
import type { Question } from '../wire/board/wire.ts'
import { clip } from '../wire/text.ts'
import type { Change } from './events.ts'
import { type Goal, isInTurnOf } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { askingOf } from './record.ts'

const MAX_CHARS = 2000
const RETRY_MS = 60_000

/** A question opens once and closes once, so a plan that was read a moment too early changes nothing. */
export function noteQuestions(keeper: GoalKeeper, { questions }: Plan): void {
  const { goal } = keeper
  if (!goal || goal.ended) return
  const changes = questions.flatMap(({ id: questionId, open, todoId }): Change[] => {
    const known = goal.questions.find(({ id }) => id === questionId)
    const asked = { type: 'asked', questionId, holds: todoId ? 'todo' : 'goal' } as const
    if (open) return known ? [] : [asked]
    return known?.open ? [{ type: 'question_closed', questionId }] : []
  })
  keeper.record(goal, ...changes)
}

/** The model can write LoopX's files, so an answer there is the person's only if they have spoken since. */
function hasAnswered({ questions, words }: Goal, questionId: string): boolean {
  const { askedAt = Number.POSITIVE_INFINITY, byPerson = false } = questions.find(({ id }) => id === questionId) ?? {}
  return byPerson || words.some(({ messageId, time }) => messageId === questionId || time > askedAt)
}

/** The answer by which the person declined a todo. */
export function refusalOf(goal: Goal, plan: Plan, todo: Todo): string | undefined {
  const question = questionDeclinedFor(plan, todo)
  return question && hasAnswered(goal, question.id) ? question.answer : undefined
}

/** One that was closed between turns is the person's, from a terminal. One of a dropped todo is found as that. */
export function questionsClosedByAgent(goal: Goal, { questions, todos }: Plan): PlanQuestion[] {
  const wasPutToPerson = ({ id }: PlanQuestion): boolean => goal.questions.some((known) => known.id === id)
  const isMoot = ({ todoId }: PlanQuestion): boolean =>
    todos.some(({ id, state }) => id === todoId && state === 'dropped')
  return questions
    .filter(({ id, closedAt }) => closedAt && isInTurnOf(goal, closedAt) && !hasAnswered(goal, id))
    .filter((question) => wasPutToPerson(question) && !isMoot(question))
}

/** Redacting starts Python, and a page asks again and again. */
const lastShown = new WeakMap<GoalKeeper, { raw: string; text: string | undefined; time: number }>()

/** The request whose card a crash took off the page, or the goal's first open gate. */
export async function readQuestion(keeper: GoalKeeper, runtime: Runtime): Promise<Question | undefined> {
  const found = await findQuestion(keeper)
  if (!found) return undefined
  const last = lastShown.get(keeper)
  if (last?.raw !== found.text || (last.text === undefined && Date.now() > last.time + RETRY_MS)) {
    const safe = await redact(runtime, found.text)
    lastShown.set(keeper, { raw: found.text, text: safe && clip(safe, MAX_CHARS), time: Date.now() })
  }
  return { ...found, text: lastShown.get(keeper)?.text }
}

async function findQuestion({
  goal,
  reader,
  conversation,
}: GoalKeeper): Promise<(Question & { text: string }) | undefined> {
  const { history, agent } = conversation
  const { reason } = conversation.status
  const cardIsGone = (reason === 'needs_answer' || reason === 'needs_approval') && agent.status !== 'running'
  const call = cardIsGone ? history.last?.waitingIn : undefined
  if (call) return { text: askedBy(call) }
  if (!goal?.loopx || !(reason === 'needs_gate' || askingOf(goal))) return undefined
  // The oldest stays in view, so that a new one does not take away an answer that is half typed.
  const open = (await reader.plan(goal.loopx)).questions.filter((question) => question.open)
  const oldest = goal.questions.find(({ id }) => open.some((question) => question.id === id))
  const gate = open.find(({ id }) => id === oldest?.id) ?? open[0]
  return gate && { gateId: gate.id, text: gate.text, ...(gate.todoId && isShortWay(goal.loopx) && { holdsTodo: true }) }
}
