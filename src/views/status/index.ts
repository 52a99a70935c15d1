import { type Command, takesNoArguments } from '../../platform/host/commands.ts'
import type { Context } from '../../platform/host/types.ts'
import type { GoalReaders } from '../../platform/loopx/reader.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { Gate } from '../../turns/gate.ts'

export function statusCommand(ctx: Context, gate: Gate, readers: GoalReaders, runtime: Runtime): Command {
  return {
    name: 'loopx-status',
    description: 'Show the LoopX goal, why it is or is not running, and what happened since your last message',
    hint: 'no arguments',
    async run({ agent, input, signal, language }) {
      if (input) throw takesNoArguments('loopx-status', language)
      const conversation = gate.mainConversation(agent.id)
      const { statusText } = await import('./read.ts')
      return statusText(ctx, { conversation, reader: readers.of(conversation), runtime, signal, language })
    },
  }
}
