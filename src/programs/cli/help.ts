import { COMMANDS, type CommandName, type OptionName } from './commands.ts'

type HelpLine = readonly [string, string]

const OPTION_ROWS: Record<OptionName, HelpLine> = {
  wheelhouse: ['--wheelhouse DIR', 'Install from this folder, with no network (default: LOOPX_WHEELHOUSE)'],
  'index-url': ['--index-url URL', "Download from this index (default: pip's own settings)"],
  'loopx-version': ['--loopx-version V', 'Use exactly this LoopX release'],
}
const COMMON_ROWS: HelpLine[] = [
  ['--json', 'Print one JSON object'],
  ['-h, --help', 'Show this text'],
]

export const formatHelpLines = (rows: readonly HelpLine[]): string[] =>
  rows.map(([left, right]) => `  ${left.padEnd(19)}${right}`)

const synopsis = (name: CommandName): string => `${name} ${COMMANDS[name].operand ?? ''}`.trim()

export function helpText(topic: CommandName | undefined): string {
  if (topic) {
    const { summary, options } = COMMANDS[topic]
    const rows = formatHelpLines([...options.map((option) => OPTION_ROWS[option]), ...COMMON_ROWS])
    return [`Usage: dsh-loopx ${synopsis(topic)} [options]`, '', `${summary}.`, '', 'Options:', ...rows].join('\n')
  }
  const commands = (Object.keys(COMMANDS) as CommandName[]).map(
    (name): HelpLine => [synopsis(name), COMMANDS[name].summary],
  )
  return [
    'Usage: dsh-loopx COMMAND [options]',
    '',
    "Reports on goals, and manages the plugin's LoopX under DSH_AGENTS_HOME (default ~/.agents). DSH need not be running.",
    '',
    'Commands:',
    ...formatHelpLines([...commands, ['memory COMMAND', 'Scan, add to, search or clean the memory store']]),
    '',
    'Options:',
    ...formatHelpLines([...COMMON_ROWS, ['-V, --version', "Show the plugin's version"]]),
    '',
    'Exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted.',
  ].join('\n')
}
