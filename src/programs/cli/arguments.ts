// From the words after `dsh-loopx` to a command with its input, or to a page of help.
import { Command } from 'commander'
import type { Failure } from '../../wire/failure.ts'
import { COMMANDS } from './commands.ts'
import { usageFailure } from './output.ts'
import { type CommandInput, OPTIONS, type OptionName, type Verb } from './verb.ts'

type CommandLine =
  { kind: 'help'; text: string } | { kind: 'version' } | ({ kind: 'command'; verb: Verb } & CommandInput)

const ABOUT =
  "Runs goals and reports on them, and manages the plugin's LoopX under DSH_AGENTS_HOME (default ~/.agents). DSH need not be running."
const EXIT_CODES =
  'Exit codes: 0 done, 1 failed, 2 wrong usage, 3 the goal needs your look, 4 the goal is not done, 130 interrupted.'

export function parseCommandLine(args: string[]): CommandLine {
  const program = describeProgram(args)
  // Not `parse`, whose refusals quote what was typed: an index's URL may hold a password.
  const { operands: words, unknown } = program.parseOptions(args)
  if (unknown[0]) throw unknownOption(program, unknown[0])
  const { help, version, json: _json, ...options } = program.opts()
  const [word, ...operands] = words
  if (word === 'help') return helpOn(program, operands[0] || undefined)
  if (help) return helpOn(program, word)
  if (word === undefined) {
    if (version) return { kind: 'version' }
    throw usageFailure(`Name a command: ${Object.keys(COMMANDS).join(', ')} or memory.`)
  }
  const verb = verbNamed(word)
  if (version) throw usageFailure('--version goes alone; --loopx-version chooses a LoopX release.', word)
  return {
    kind: 'command',
    verb,
    options: checkedOptions(word, options),
    operand: checkedOperand(word, operands),
  }
}

function describeProgram(args: string[]): Command {
  const program = new Command('dsh-loopx')
    .usage('COMMAND [options]')
    .description(ABOUT)
    .helpOption(false)
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '')}` })
    .configureOutput({ outputError: () => undefined })
    .exitOverride(({ message }) => {
      throw usageFailure(`${message.replace('error: option', 'Option')}.`)
    })
  // The program reads every option, so that one may stand before its command too.
  for (const [flags] of Object.values(OPTIONS)) {
    const option = program.createOption(flags).hideHelp()
    if (option.required && !option.variadic) option.argParser((value) => checkedValue(option.long, value, args))
    program.addOption(option)
  }
  for (const [name, { summary, operand, options }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary)
    if (operand) command.usage(`${operand} [options]`)
    for (const option of options) command.option(OPTIONS[option][0], OPTIONS[option][1])
  }
  for (const command of [program, ...program.commands]) {
    command.option('--json', 'Print one JSON object').option('-h, --help', 'Show this text')
  }
  program.command('memory').usage('COMMAND').description('Scan, add to, search or clean the memory store')
  return program.option('-V, --version', "Show the plugin's version")
}

function helpOn(program: Command, topic: string | undefined): CommandLine {
  if (topic === undefined) return { kind: 'help', text: `${program.helpInformation()}\n${EXIT_CODES}` }
  const command = program.commands.find((each) => each.name() === topic)
  if (!command || topic === 'memory') throw unknownCommand(topic)
  return { kind: 'help', text: command.helpInformation().trimEnd() }
}

function verbNamed(word: string): Verb {
  if (Object.hasOwn(COMMANDS, word)) return COMMANDS[word] as Verb
  throw unknownCommand(word)
}

function unknownCommand(word: string): Failure {
  if (word === 'memory') return usageFailure('memory must be the first word.', 'memory')
  return usageFailure(`There is no command ${JSON.stringify(word)}.`)
}

/** commander takes the next option for the value that is missing. A value that starts with "-" goes after "=". */
function checkedValue(flag: string | undefined, value: string, args: string[]): string {
  const isNextOption = /^-./.test(value) && args.includes(value)
  if (isNextOption) throw usageFailure(`${flag} needs a value.`)
  return value
}

/** Names the option without a value that is joined to it. */
function unknownOption(program: Command, typed: string): Failure {
  const flag = typed.startsWith('--') ? typed.split('=')[0] : typed.slice(0, 2)
  const isKnown = program.options.some(({ long }) => long === flag)
  return usageFailure(isKnown ? `Option '${flag}' does not take an argument.` : `Unknown option '${flag}'.`)
}

function checkedOptions(name: string, given: CommandInput['options']): CommandInput['options'] {
  const options: Record<string, unknown> = {}
  for (const [option, value] of Object.entries(given) as [OptionName, string | string[] | true][]) {
    const [flag] = OPTIONS[option][0].split(' ')
    if (!verbNamed(name).options.includes(option)) throw usageFailure(`${name} does not take ${flag}.`, name)
    options[option] = typeof value === 'string' ? value.trim() : value
    if (!options[option]) throw usageFailure(`${flag} needs a value.`, name)
  }
  return options
}

function checkedOperand(name: string, [first, ...others]: string[]): string {
  const { operand } = verbNamed(name)
  const fits =
    first === undefined ? !operand || operand.startsWith('[') : operand && first.trim() && others.length === 0
  if (!fits) throw usageFailure(`${name} takes ${operand ? `one ${operand}` : 'no arguments'}.`, name)
  return first ?? ''
}
