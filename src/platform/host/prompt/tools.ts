import { asFailure, orUndefined } from '../../../wire/failure.ts'
import { whenBooted } from '../profile.ts'
import { say, unloadSignal, withServices } from '../row.ts'
import type { Agent, Context } from '../types.ts'

export interface Tool {
  name: string
  description: string
  /** JSON Schema for the model. DSH does not check a call against it. */
  parameters: object
  /** Resolves with the text that the model reads. A thrown Failure becomes the error line. */
  run(call: { agent: Agent | undefined; args: unknown; signal: AbortSignal }): Promise<string>
}

interface Tools {
  get(name: string): unknown
  register(definition: unknown): () => void
}

export function registerTool(ctx: Context, { name, description, parameters, run }: Tool): void {
  async function execute(args: unknown, { agent, signal }: { agent?: Agent; signal: AbortSignal }): Promise<string> {
    try {
      return await run({ agent, args, signal })
    } catch (error) {
      signal.throwIfAborted()
      // DSH hands a thrown message to the model and the log as it is.
      throw new Error(asFailure(error).line)
    }
  }
  const output = { schema: { type: 'string' }, render: (_args: unknown, text: string) => [{ type: 'text', text }] }

  async function register(scope: Context): Promise<void> {
    const unloaded = unloadSignal(scope)
    // The second to register a name throws, and in another plugin's row that would stop DSH from booting.
    await whenBooted(scope)
    if (unloaded.aborted) return
    const tools = scope.get('tools') as Tools
    // Later hosts cannot look a tool up where only the presets have a registry. They still refuse a name that is taken.
    if (orUndefined(() => tools.get(name))) return say(`Another plugin has a tool named ${name}, so ours is left out.`)
    scope.effect(() => tools.register({ name, description, parameters, output, execute }))
  }

  withServices(ctx, ['tools'], register)
}
