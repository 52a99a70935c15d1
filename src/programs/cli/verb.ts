// What a command of `dsh-loopx` is, and the options that commands choose from.
import type { Env } from '../../platform/system/environment.ts'
import type { HintWording } from '../../wire/failure.ts'
import type { CommandResult } from './output.ts'

/** Flags and help, under the name that commander gives the value. */
export const OPTIONS = {
  file: ['--file <FILE...>', 'Read the task from a file; - is standard input'],
  check: ['--check <COMMAND>', 'The command that must pass before the goal is done'],
  budget: ['--budget <LIMITS>', "Such as '$5', '2M tokens', '8h' or '$5 until 7:30'"],
  setup: ['--setup <COMMAND>', "The command that installs the dependencies in the goal's copy"],
  branch: ['--branch', 'Work in a copy of the repository, on a branch of its own'],
  wait: ['--wait', 'Return when the goal ends or needs you, as run does'],
  approve: ['--approve', 'Say yes'],
  decline: ['--decline', 'Say no'],
  text: ['--text <WORDS>', 'Answer in words, or add them to a yes or a no'],
  question: ['--question <ID>', 'Which question, where several are open'],
  turn: ['--turn <N>', "Go back to before this turn, instead of the goal's start"],
  all: ['--all', 'Also take back what changed around a crash, or may be an only copy'],
  redo: ['--redo', 'Take the last undo back'],
  resolve: ['--resolve', 'Let the agent resolve a conflict'],
  yes: ['--yes', 'Do it without asking'],
  exitCode: ['--exit-code', 'Exit as run would: 0, 3 or 4'],
  wheelhouse: ['--wheelhouse <DIR>', 'Install from this folder, with no network (default: LOOPX_WHEELHOUSE)'],
  indexUrl: ['--index-url <URL>', "Download from this index (default: pip's own settings)"],
  loopxVersion: ['--loopx-version <V>', 'Use exactly this LoopX release'],
} as const
export type OptionName = keyof typeof OPTIONS

type ValueOfFlags<Flags> = Flags extends `${string}...>` ? string[] : Flags extends `${string}>` ? string : true

export interface CommandInput {
  operand: string
  options: { [Name in OptionName]?: ValueOfFlags<(typeof OPTIONS)[Name][0]> }
}

export interface Call extends CommandInput {
  env: Env
  signal: AbortSignal
  progress(step: string): void
}

export interface Verb {
  summary: string
  /** In brackets if it may be left out. */
  operand?: string
  options: readonly OptionName[]
  /** For a command whose cures say to run it again, rather than `init`. */
  wording?: HintWording
  run(call: Call): Promise<CommandResult>
}
