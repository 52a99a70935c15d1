import { runAttachedPython } from '../../platform/runtime/python/attached.ts'
import type { Env } from '../../platform/system/environment.ts'
import { usageFailure } from './arguments.ts'
import { formatHelpLines } from './help.ts'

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
    const rows = formatHelpLines(Object.entries(SCRIPTS))
    console.log(
      ['Usage: dsh-loopx memory COMMAND [options]', '', 'Commands, each with its own --help:', ...rows].join('\n'),
    )
    return 0
  }
  if (name === undefined || !Object.hasOwn(SCRIPTS, name)) {
    throw usageFailure(`memory takes one of: ${Object.keys(SCRIPTS).join(', ')}.`, 'memory')
  }
  return runAttachedPython(`memory-${name}.py`, args, { env, signal })
}
