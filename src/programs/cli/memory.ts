import { delimiter, dirname } from 'node:path'
import { Command } from 'commander'
import { runtimeDir } from '../../platform/runtime/paths.ts'
import { type CallContext, findPython, scriptArgs, scriptEnv } from '../../platform/runtime/python/interpreter.ts'
import { readReceipt } from '../../platform/runtime/receipt.ts'
import { runAttachedProcess } from '../../platform/system/attached-process.ts'
import { type Env, pathKey } from '../../platform/system/environment.ts'
import { usageFailure } from './output.ts'

const SCRIPTS = {
  scan: "Read DSH's conversation logs into the store",
  note: 'Add a note',
  search: 'Search notes and past messages',
  forget: 'Remove a note, a message or a conversation for good',
  export: 'Write the notes to a file',
  import: 'Add the notes of such a file, on another machine or to a renamed project',
  scrub: 'List, or with --apply redact, the secrets in an old store',
}

/** Hands over to python/memory-<name>.py, which owns its options, its output and its exit code. */
export async function runMemoryCommand([name, ...args]: string[], env: Env, signal: AbortSignal): Promise<number> {
  if (name === '--help' || name === '-h') {
    const memory = new Command('dsh-loopx memory').usage('COMMAND [options]').helpCommand(false)
    memory.description('Each command has its own --help.').helpOption('-h, --help', 'Show this text')
    for (const [script, summary] of Object.entries(SCRIPTS)) memory.command(script).description(summary)
    memory.outputHelp()
    return 0
  }
  if (name === undefined || !Object.hasOwn(SCRIPTS, name)) {
    throw usageFailure(`memory takes one of: ${Object.keys(SCRIPTS).join(', ')}.`, 'memory')
  }
  return runAttachedPython(`memory-${name}.py`, args, { env, signal })
}

/** Runs a file of the package's python/ folder in the caller's folder and terminal. Resolves with its exit code. */
async function runAttachedPython(script: string, args: readonly string[], context: CallContext): Promise<number> {
  const { env, signal } = context
  const python = await findPython(context, readReceipt(runtimeDir(env))?.python.path)
  // Without libzstd a scan borrows Node's zstd; this Node is known to have it.
  const path = [dirname(process.execPath), env[pathKey(env)]].filter(Boolean).join(delimiter)
  const options = { label: 'Python', env: { ...scriptEnv(env), [pathKey(env)]: path }, signal }
  return runAttachedProcess(python.path, scriptArgs(script, args), options)
}
