import { sharedGoalRecords } from '../../goal/keeper.ts'
import { type Command, takesNoArguments } from '../../platform/host/commands.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { Gate } from '../../turns/gate.ts'

export function reportCommand(ctx: Context, gate: Gate, runtime: Runtime): Command {
  const records = sharedGoalRecords(ctx)
  return {
    name: 'loopx-report',
    description: "Report on this conversation's goal: the verdict, the todos, what changed and what it cost",
    hint: 'no arguments',
    async run({ agent, input, signal, language }) {
      if (input) throw takesNoArguments('loopx-report', language)
      const record = await records.complete(gate.mainConversation(agent.id).id)
      const { reportText } = await import('./text.ts')
      return reportText(record, language, { runtime, signal })
    },
  }
}
