import { asFailure, Failure, failureLine } from '../../wire/failure.ts'
import { type Language, type Refusal, translated } from '../../wire/language.ts'
import { personLanguage } from '../system/language.ts'
import { guarded, withServices } from './row.ts'
import type { Agent, Context } from './types.ts'

export interface Command {
  name: string
  description: string
  /** Without a hint the browser sends `/name extra` to the model as chat. */
  hint: string
  /** False keeps the arguments out of DSH's log, which newer hosts send along to the model's provider. */
  recordInput?: false
  /** Resolves with the text to show. A thrown Failure becomes the error line. */
  run(call: { agent: Agent; input: string; signal: AbortSignal; language: Language }): Promise<string>
}

interface Invocation {
  agent: Agent
  rawInput: string
  signal: AbortSignal
}

const en = {
  cancelled: 'Cancelled.',
  noArguments: (name: string): Refusal => [`/${name} takes no arguments.`, `Type /${name} alone.`],
}

const WORDS = translated(en, {
  cancelled: '已取消。',
  noArguments: (name) => [`/${name} 不接受参数。`, `请只输入 /${name}。`],
})

export function withoutArguments(name: string, description: string, run: Command['run']): Command {
  const refuse = (language: Language) => Promise.reject(new Failure('usage', ...WORDS[language].noArguments(name)))
  return { name, description, hint: 'no arguments', run: (call) => (call.input ? refuse(call.language) : run(call)) }
}

/** Each call adds to DSH's start, so a row gives its commands together. One whose name is taken costs only itself. */
export function registerCommands(ctx: Context, ...commands: Command[]): void {
  withServices(ctx, ['commands'], (scope) => {
    const registry = scope.get('commands') as { register(definition: unknown): () => void }
    for (const command of commands) {
      guarded(`Adding /${command.name}`, () => scope.effect(() => registry.register(definitionOf(command))))()
    }
  })
}

function definitionOf({ hint, run, ...named }: Command): object {
  async function handler({ agent, rawInput, signal }: Invocation): Promise<{ kind: string; text: string }> {
    const language = personLanguage()
    try {
      return { kind: 'success', text: await run({ agent, input: rawInput.trim(), signal, language }) }
    } catch (error) {
      // DSH would put a thrown message in the browser and the log as it is.
      const text = signal.aborted ? WORDS[language].cancelled : failureLine(asFailure(error), language)
      return { kind: 'error', text }
    }
  }
  return { ...named, input: { hint }, handler }
}
