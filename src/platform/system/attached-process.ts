import { constants } from 'node:os'
import { Failure } from '../../wire/failure.ts'
import type { ChildOptions } from './process.ts'

/** Runs a child in the caller's folder and terminal, for as long as it takes. Resolves with its exit code. */
export async function runAttachedProcess(
  file: string,
  args: readonly string[],
  { label, env, signal }: Pick<ChildOptions, 'label' | 'env' | 'signal'>,
): Promise<number> {
  const { execa } = await import('execa')
  const result = await execa(file, args, {
    env,
    extendEnv: false,
    stdio: 'inherit',
    ...(signal && { cancelSignal: signal }),
    reject: false,
  })
  signal?.throwIfAborted()
  if (result.exitCode !== undefined) return result.exitCode
  if (result.signal) return 128 + constants.signals[result.signal]
  throw new Failure('spawn_failed', `${label} could not start (${result.code}).`, 'Run dsh-loopx doctor.')
}
