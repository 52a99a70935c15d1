// The person's answer to a LoopX gate, given in the page.
import { z } from 'zod'
import { ask } from '../../platform/loopx/ask.ts'
import { addTodoArgs, closeGateArgs, lastTodoNumber } from '../../platform/loopx/changes.ts'
import { isUnfinished } from '../../platform/loopx/plan.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { isShortWay, numberedTitle } from '../../platform/loopx/short-way.ts'
import { samePair } from '../../platform/loopx/types.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { RequestOf } from '../../wire/board/wire.ts'

const VERDICTS = { approve: 'Approved.', decline: 'Declined.', words: '' }
const FOLLOW_UP = "Act on the person's answer"
const reply = z.object({ ok: z.literal(true) })

/** False, with nothing changed, unless that very gate is still open. */
export async function answerGate(
  conversation: Conversation,
  reader: GoalReader,
  { gateId, decision, typed }: RequestOf<'answer'>,
): Promise<boolean> {
  const { goal } = conversation.journal
  const binding = await reader.binding({ urgent: true })
  if (!goal || binding.status !== 'bound' || !samePair(binding, goal)) return false
  reader.suspectChange()
  const plan = await reader.plan(goal, { urgent: true })
  const words = `${VERDICTS[decision]} ${typed}`.replace(/\s+/g, ' ').trim()
  if (!words || !plan.questions.some(({ id, open }) => open && id === gateId)) return false

  // No signal: an answer that has begun runs to its end.
  const project = { ...reader.project, signal: undefined, urgent: true }
  await conversation.answer(async () => {
    // With nothing left to do, the goal would end and the model would never hear the answer.
    if (!plan.todos.some(isUnfinished)) {
      const title = isShortWay(goal) ? numberedTitle(lastTodoNumber(plan) + 1, FOLLOW_UP) : FOLLOW_UP
      await ask(project, { purpose: 'add a todo', args: addTodoArgs(goal, title), reply })
    }
    const args = closeGateArgs(goal, gateId, decision === 'decline' ? 'reject' : 'approve', words)
    await ask(project, { purpose: 'record the answer', args, reply })
  })
  return true
}
