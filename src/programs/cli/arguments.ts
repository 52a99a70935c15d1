import { parseArgs } from 'node:util'
import { Failure } from '../../wire/failure.ts'
import { COMMANDS, type CommandInput, type CommandName, type OptionName } from './commands.ts'

export type CommandLine =
  | { kind: 'help'; topic: CommandName | undefined }
  | { kind: 'version' }
  | ({ kind: 'command'; name: CommandName } & CommandInput)

const OPTIONS = {
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'V' },
  json: { type: 'boolean' },
  wheelhouse: { type: 'string' },
  'index-url': { type: 'string' },
  'loopx-version': { type: 'string' },
} as const

export function usageFailure(message: string, topic = ''): Failure {
  return new Failure('usage', message, `See dsh-loopx ${topic && `${topic} `}--help.`)
}

function splitOptions(
  args: string[],
): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true })
  } catch (error) {
    // Node's first sentence names the option; the rest is advice for programmers.
    throw usageFailure(`${(error as Error).message.split(/\.\s/)[0]}.`)
  }
}

function commandNamed(word: string): CommandName {
  if (Object.hasOwn(COMMANDS, word)) return word as CommandName
  if (word === 'memory') throw usageFailure('memory must be the first word.', 'memory')
  throw usageFailure(`There is no command ${JSON.stringify(word)}.`)
}

export function parseCommandLine(args: string[]): CommandLine {
  const { values, positionals } = splitOptions(args)
  const { help, version, json: _json, ...options } = values
  const [word, ...operands] = positionals
  if (word === 'help') return { kind: 'help', topic: operands[0] ? commandNamed(operands[0]) : undefined }
  if (word === undefined) {
    if (help) return { kind: 'help', topic: undefined }
    if (version) return { kind: 'version' }
    throw usageFailure(`Name a command: ${Object.keys(COMMANDS).join(', ')} or memory.`)
  }
  const name = commandNamed(word)
  if (help) return { kind: 'help', topic: name }
  if (version) throw usageFailure('--version goes alone; --loopx-version chooses a LoopX release.', name)
  return { kind: 'command', name, ...inputFor(name, options, operands) }
}

/** Refuses an option or an argument that the command does not take. */
function inputFor(name: CommandName, options: { [Name in OptionName]?: string }, operands: string[]): CommandInput {
  const command = COMMANDS[name]
  for (const [option, value] of Object.entries(options)) {
    if (!command.options.includes(option as OptionName)) throw usageFailure(`${name} does not take --${option}.`, name)
    if (!value.trim()) throw usageFailure(`--${option} needs a value.`, name)
  }
  const [fewest, most] = [command.operand && !command.operand.startsWith('[') ? 1 : 0, command.operand ? 1 : 0]
  if (operands.length < fewest || operands.length > most || operands[0]?.trim() === '') {
    throw usageFailure(`${name} takes ${command.operand ? `one ${command.operand}` : 'no arguments'}.`, name)
  }
  const sources = {
    wheelhouse: options.wheelhouse,
    indexUrl: options['index-url']?.trim(),
    loopxVersion: options['loopx-version']?.trim(),
  }
  return { operand: operands[0] ?? '', sources }
}
