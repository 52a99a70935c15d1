import { delimiter, dirname } from 'node:path'
import { runAttachedProcess } from '../../system/attached-process.ts'
import { pathKey } from '../../system/environment.ts'
import { runtimeDir } from '../paths.ts'
import { readReceipt } from '../receipt.ts'
import { type CallContext, findPython, scriptArgs, scriptEnv } from './interpreter.ts'

/** Runs a file of the package's python/ folder in the caller's folder and terminal. Resolves with its exit code. */
export async function runAttachedPython(
  script: string,
  args: readonly string[],
  context: CallContext,
): Promise<number> {
  const { env, signal } = context
  const python = await findPython(context, readReceipt(runtimeDir(env))?.python.path)
  // Without libzstd a scan borrows Node's zstd; this Node is known to have it.
  const path = [dirname(process.execPath), env[pathKey(env)]].filter(Boolean).join(delimiter)
  const options = { label: 'Python', env: { ...scriptEnv(env), [pathKey(env)]: path }, signal }
  return runAttachedProcess(python.path, scriptArgs(script, args), options)
}
