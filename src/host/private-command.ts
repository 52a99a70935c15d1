import { asFailure } from '../shared/failure.ts'
import type { Command } from './commands.ts'
import { withServices } from './row.ts'
import type { Agent, Context } from './types.ts'

/** A command whose arguments DSH keeps out of its log, which newer hosts send along to the model's provider. */
export function registerPrivateCommand(ctx: Context, { name, description, hint, run }: Command): void {
  const handler = ({ agent, rawInput, signal }: { agent: Agent; rawInput: string; signal: AbortSignal }) =>
    run({ agent, input: rawInput.trim(), signal }).then(
      (text) => ({ kind: 'success', text }),
      (error: unknown) => ({ kind: 'error', text: asFailure(error).line }),
    )
  withServices(ctx, ['commands'], (scope) => {
    const commands = scope.get('commands') as { register(definition: unknown): () => void }
    scope.effect(() => commands.register({ name, description, input: { hint }, recordInput: false, handler }))
  })
}
