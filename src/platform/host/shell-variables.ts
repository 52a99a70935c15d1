import { guarded, withServices } from './row.ts'
import type { Agent, Context } from './types.ts'

interface ShellEnv {
  register(contributor: {
    name: string
    variables: Record<string, { description: string }>
    resolve(execution: { agent?: Agent }): Record<string, string>
  }): () => void
}

/** Adds `DSH_*` variables to each command of the model's. A fault in `valuesFor` costs them, not the command. */
export function addShellVariables<Name extends `DSH_${string}`>(
  ctx: Context,
  descriptions: Record<Name, string>,
  valuesFor: (agent: Agent) => { [N in Name]?: string | undefined },
): void {
  const variables = Object.fromEntries(
    Object.entries<string>(descriptions).map(([name, description]) => [name, { description }]),
  )
  function resolve({ agent }: { agent?: Agent }): Record<string, string> {
    const values: Record<string, string> = {}
    guarded("Preparing the model's shell", () => {
      for (const [name, value] of Object.entries(agent ? valuesFor(agent) : {})) {
        if (typeof value === 'string') values[name] = value
      }
    })()
    return values
  }
  withServices(ctx, ['shellEnv'], (scope) => {
    scope.effect(() => (scope.get('shellEnv') as ShellEnv).register({ name: 'dsh-loopx-plugin', variables, resolve }))
  })
}
