// The model's shell: the variables that it gets, and running a command in it, under the sandbox, with no model call.
import { Failure } from '../../wire/failure.ts'
import { guarded, withServices } from './row.ts'
import type { Agent, Context } from './types.ts'

interface SandboxedCommand {
  command: string
  workdir: string
  timeoutMs: number
  signal: AbortSignal
}

export interface CommandResult {
  /** Null when a signal ended it. */
  exitCode: number | null
  timedOut: boolean
  /** The end of each stream. */
  stdout: string
  stderr: string
}

interface RawResult extends Pick<CommandResult, 'exitCode' | 'timedOut'> {
  stdout: { text: string }
  stderr: { text: string }
}

interface Shell {
  resolve(request: object): object
  /** Before DSH 0.2. */
  run?(spec: object): Promise<RawResult>
  execute(spec: object): Promise<{ result(): Promise<RawResult> }>
}

function policyOf(ctx: Context, { session }: Agent): { mode: string } | undefined {
  return (ctx.get('sandboxPolicy') as { resolve(request: object): { mode: string } } | undefined)?.resolve({ session })
}

/** Whether this agent's commands can write the conversation's folder and not the home. */
export function writesOnlyItsFolder(ctx: Context, agent: Agent): boolean {
  return policyOf(ctx, agent)?.mode === 'workspace-write'
}

export async function runInSandbox(ctx: Context, agent: Agent, request: SandboxedCommand): Promise<CommandResult> {
  const shell = ctx.get('shell') as Shell | undefined
  const sandboxPolicy = policyOf(ctx, agent)
  if (!shell || !sandboxPolicy) {
    const hint = "Enable DSH's shell and sandbox rows, or remove the check with /loopx-check off."
    throw new Failure('no_sandbox', 'This profile has no sandboxed shell to run the check in.', hint)
  }
  const dshEnv = (ctx.get('shellEnv') as { collect(execution: object): object } | undefined)?.collect({ agent })
  const spec = shell.resolve({ ...request, sandboxPolicy, dshEnv })
  const { exitCode, timedOut, stdout, stderr } = await (shell.run?.(spec) ?? (await shell.execute(spec)).result())
  request.signal.throwIfAborted()
  return { exitCode, timedOut, stdout: stdout.text, stderr: stderr.text }
}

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
