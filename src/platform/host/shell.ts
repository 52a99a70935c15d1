// The model's shell: the variables that it gets, and running a command in it, under the sandbox, with no model call.
import { Failure } from '../../wire/failure.ts'
import { guarded, withServices } from './row.ts'
import type { Agent, Context } from './types.ts'

export interface SandboxedCommand {
  command: string
  workdir: string
  timeoutMs: number
  signal: AbortSignal
  /** Added to the shell's environment. */
  env?: Record<string, string>
  /** How much of the end of stdout is kept in memory. */
  stdoutMaxBytes?: number
  /** The one folder that it may write, in place of what the agent may. Under `read-only` it gets none all the same. */
  writesOnly?: string
}

export interface ShellStream {
  /** Its end, if it is `truncated`. */
  text: string
  truncated: boolean
  /** A file with all of a truncated stream, for the caller to remove. DSH gives it up at 64 MiB. */
  spillPath?: string
}

export interface ShellResult {
  /** Null when a signal ended it. */
  exitCode: number | null
  timedOut: boolean
  stdout: ShellStream
  stderr: ShellStream
}

/** One agent's shell, under that agent's permissions. */
export interface Sandbox {
  /** The shell is PowerShell on `win32`, and bash elsewhere. */
  platform: NodeJS.Platform
  hasFullAccess(): boolean
  /** An abort ends the command, and may still resolve with what it had printed. */
  run(command: SandboxedCommand): Promise<ShellResult>
}

/** One word for bash. */
export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`

interface Shell {
  resolve(request: object): object
  /** Before DSH 0.2. */
  run?(spec: object): Promise<ShellResult>
  execute(spec: object): Promise<{ result(): Promise<ShellResult> }>
}

function policyOf(ctx: Context, { session }: Agent): { mode: string } | undefined {
  return (ctx.get('sandboxPolicy') as { resolve(request: object): { mode: string } } | undefined)?.resolve({ session })
}

/** Whether this agent's commands can write the conversation's folder and not the home. */
export function writesOnlyItsFolder(ctx: Context, agent: Agent): boolean {
  return policyOf(ctx, agent)?.mode === 'workspace-write'
}

/** The permissions are read anew for each command, since the person may narrow them between two. */
export function sandboxOf(ctx: Context, agent: Agent): Sandbox {
  const { shell } = shellAndPolicyOf(ctx, agent)
  return {
    platform: process.platform,
    hasFullAccess: () => policyOf(ctx, agent)?.mode === 'danger-full-access',
    async run({ writesOnly, ...request }) {
      const { policy } = shellAndPolicyOf(ctx, agent)
      const isMoved = writesOnly !== undefined && policy.mode !== 'read-only'
      const sandboxPolicy = isMoved ? { ...policy, mode: 'workspace-write', workspaceRoot: writesOnly } : policy
      const dshEnv = (ctx.get('shellEnv') as { collect(execution: object): object } | undefined)?.collect({ agent })
      const spec = shell.resolve({ ...request, sandboxPolicy, dshEnv })
      return (shell.run?.(spec) ?? shell.execute(spec).then((started) => started.result())).catch(explainMissingSandbox)
    },
  }
}

function explainMissingSandbox(error: { code?: string } | undefined): never {
  if (error?.code !== 'SANDBOX_UNAVAILABLE') throw error
  const hint = 'On Linux, install bubblewrap and restart DSH.'
  throw new Failure('no_sandbox', "DSH's sandbox does not work on this machine, so no command can run.", hint)
}

function shellAndPolicyOf(ctx: Context, agent: Agent): { shell: Shell; policy: { mode: string } } {
  const shell = ctx.get('shell') as Shell | undefined
  const policy = policyOf(ctx, agent)
  if (shell && policy) return { shell, policy }
  const hint = "Enable DSH's shell and sandbox rows, or remove the check with /loopx-check off."
  throw new Failure('no_sandbox', 'This profile has no sandboxed shell to run the check in.', hint)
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
