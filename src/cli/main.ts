import manifest from '../../package.json' with { type: 'json' }
import { asFailure, Failure } from '../shared/failure.ts'
import { parse } from './arguments.ts'
import { COMMANDS } from './commands.ts'
import { help } from './help.ts'
import { memory } from './memory.ts'
import { forTerminal, progressOn } from './output.ts'

const JSON_SCHEMA = 1
const EXIT = { ok: 0, failed: 1, usage: 2 }
const EXIT_BY_SIGNAL = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 }

export async function start(): Promise<void> {
  // `dsh-loopx doctor | head` closes the pipe early.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
  const stop = new AbortController()
  for (const name of Object.keys(EXIT_BY_SIGNAL)) process.on(name, () => stop.abort(name))
  process.exitCode = await main(process.argv.slice(2), stop.signal)
}

async function main(argv: string[], signal: AbortSignal): Promise<number> {
  const json = argv.includes('--json')
  const printJson = (body: object): void => console.log(JSON.stringify({ schema: JSON_SCHEMA, ...body }))
  let name = 'init'
  try {
    if (argv[0] === 'memory') {
      name = 'memory again'
      return await memory(argv.slice(1), process.env, signal)
    }
    const request = parse(argv)
    if (request.kind === 'help') console.log(help(request.topic))
    else if (request.kind === 'version' && json) printJson({ ok: true, version: manifest.version })
    else if (request.kind === 'version') console.log(`dsh-loopx ${manifest.version}`)
    if (request.kind !== 'command') return EXIT.ok

    const command = COMMANDS[request.name]
    if (command.retryAsItself) name = request.name
    const progress = json ? () => undefined : progressOn(process.stderr)
    const { ok, data, lines } = await command.run({ ...request, env: process.env, signal, progress })
    if (json) printJson({ ok, ...data })
    else console.log(lines.join('\n'))
    return ok ? EXIT.ok : EXIT.failed
  } catch (error) {
    const failure = forTerminal(signal.aborted ? interrupted() : asFailure(error), name)
    if (json) printJson({ ok: false, error: { code: failure.code, message: failure.message, hint: failure.hint } })
    else console.error(failure.line)
    if (signal.aborted) return EXIT_BY_SIGNAL[signal.reason as keyof typeof EXIT_BY_SIGNAL]
    return failure.code === 'usage' ? EXIT.usage : EXIT.failed
  }
}

function interrupted(): Failure {
  return new Failure('interrupted', 'Stopped before the end.', 'Run the command again to finish.')
}
