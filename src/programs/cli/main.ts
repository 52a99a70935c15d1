import { delimiter, dirname } from 'node:path'
import { Command } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { probedPython, scriptArgs, scriptEnv } from '../../platform/runtime/python.ts'
import { type Env, pathKey } from '../../platform/system/environment.ts'
import { logUnexpectedError } from '../../platform/system/error-log.ts'
import { runAttachedProcess } from '../../platform/system/process.ts'
import { asFailure, Failure, hasFailureCode, onUnexpectedError } from '../../wire/failure.ts'
import { parseCommandLine } from './arguments.ts'
import {
  type CommandResult,
  EXIT,
  forTerminal,
  IN_TERMINAL,
  printable,
  printableJson,
  progressOn,
  tell,
  usageFailure,
} from './output.ts'

const JSON_SCHEMA = 1
const EXIT_BY_SIGNAL = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129, SIGBREAK: 149 }

export async function runCli(): Promise<void> {
  // `dsh-loopx doctor | head` closes the pipe early.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
  onUnexpectedError((error) => logUnexpectedError('dsh-loopx', error))
  const stop = new AbortController()
  for (const name of Object.keys(EXIT_BY_SIGNAL)) process.on(name, () => stop.abort(name))
  process.exitCode = await main(process.argv.slice(2), stop.signal)
}

async function main(argv: string[], signal: AbortSignal): Promise<number> {
  const json = argv.includes('--json')
  let wording = IN_TERMINAL
  try {
    if (argv[0] === 'memory') {
      wording = { ...IN_TERMINAL, retry: 'dsh-loopx memory again' }
      return await runMemoryCommand(argv.slice(1), process.env, signal)
    }
    const request = parseCommandLine(argv)
    if (request.kind === 'help') {
      console.log(request.text)
      return EXIT.ok
    }
    if (request.kind === 'version') {
      const { version } = manifest
      return printResult({ ok: true, data: { version }, lines: [`dsh-loopx ${version}`] }, json)
    }
    wording = request.verb.wording ?? wording
    const progress = json ? () => undefined : progressOn(process.stderr)
    return printResult(await request.verb.run({ ...request, env: process.env, signal, progress }), json)
  } catch (error) {
    const isCut = signal.aborted && !hasFailureCode(error, 'interrupted')
    const exitCode = printFailure(forTerminal(isCut ? interrupted() : asFailure(error), wording), json)
    return signal.aborted ? EXIT_BY_SIGNAL[signal.reason as keyof typeof EXIT_BY_SIGNAL] : exitCode
  }
}

function printJson(body: object): void {
  console.log(printableJson({ schema: JSON_SCHEMA, ...body }))
}

/** Returns the exit code. */
function printResult({ ok, exitCode, data, lines }: CommandResult, json: boolean): number {
  if (json) printJson({ ok, exitCode, ...data })
  else console.log(printable(lines.join('\n')))
  return exitCode ?? (ok ? EXIT.ok : EXIT.failed)
}

/** Returns the exit code. */
function printFailure({ code, message, hint, line }: Failure, json: boolean): number {
  if (json) printJson({ ok: false, error: { code, message, hint } })
  else tell(line)
  return code === 'usage' ? EXIT.usage : EXIT.failed
}

function interrupted(): Failure {
  return new Failure('interrupted', 'Stopped before the end.', 'Run the command again to finish.')
}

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
async function runMemoryCommand([name, ...args]: string[], env: Env, signal: AbortSignal): Promise<number> {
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
  const python = await probedPython({ env, signal })
  // Without libzstd a scan borrows Node's zstd; this Node is known to have it.
  const path = [dirname(process.execPath), env[pathKey(env)]].filter(Boolean).join(delimiter)
  const options = { label: 'Python', env: { ...scriptEnv(env), [pathKey(env)]: path }, signal }
  return runAttachedProcess(python, scriptArgs(`memory-${name}.py`, args), options)
}
