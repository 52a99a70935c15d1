import { type Command, takesNoArguments } from '../../platform/host/commands.ts'
import { endGoal } from '../../platform/loopx/ending.ts'
import type { GoalReader, GoalReaders } from '../../platform/loopx/reader.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import { inGoalTurn } from '../../turns/goal-span.ts'
import { asFailure } from '../../wire/failure.ts'
import { failureLine } from '../../wire/failure-line.ts'
import { translated } from '../../wire/language.ts'

const en = {
  noGoal: 'This conversation has no goal to cancel.',
  loopxNotTold: 'The goal is cancelled, and gets no more turns. LoopX is told when it next answers: ',
  cancelled: 'The goal is cancelled. Its files are kept. Type /loopx and a task to start a new one.',
}

const WORDS = translated(en, {
  noGoal: '此对话没有可取消的目标。',
  loopxNotTold: '目标已取消，不会再有新的轮次。LoopX 恢复响应后会收到通知：',
  cancelled: '目标已取消，其文件仍会保留。输入 /loopx 和任务即可开始新目标。',
})

export function cancelCommand(gate: Gate, readers: GoalReaders): Command {
  return {
    name: 'loopx-cancel',
    description: "End this conversation's goal for good; its files are kept",
    hint: 'no arguments',
    async run({ agent, input, language }) {
      if (input) throw takesNoArguments('loopx-cancel', language)
      const conversation = gate.mainConversation(agent.id)
      return cancelGoal(conversation, readers.of(conversation))
    },
  }
}

export async function cancelGoal(conversation: Conversation, reader: GoalReader): Promise<string> {
  const language = personLanguage()
  const words = WORDS[language]
  const { id, journal, history, status } = conversation
  const setUpWillBeRetried = history.settingUp && status.until !== undefined
  const known = journal.goal !== undefined || inGoalTurn(conversation) || setUpWillBeRetried
  if (!known && !((await reader.mayHaveGoal()) && (await reader.binding({ urgent: true })).status === 'bound')) {
    return words.noGoal
  }
  try {
    await conversation.cancel(async () => {
      const binding = (await reader.mayHaveGoal()) ? await reader.binding({ urgent: true }) : undefined
      if (binding?.status !== 'bound') return
      journal.mark({ cancelled: { seq: history.latest.seq, goalId: binding.goalId } })
      // No signal: an ending that has begun runs to its end.
      await endGoal({ ...reader.project, signal: undefined, urgent: true }, binding, id)
    })
  } catch (error) {
    return words.loopxNotTold + failureLine(asFailure(error), language)
  }
  return words.cancelled
}
