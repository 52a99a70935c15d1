// What a file is to the command that names it: the measure, or the thing measured. Only names and plumbing can tell.
import {
  isCode,
  isInProductFolder,
  isProse,
  nameOf,
  soundsExpected,
  soundsLikeCheck,
} from '../../../goal/file-names.ts'
import { type Call, UNKNOWN } from '../../../platform/system/shell-calls.ts'
import { operandsOf, READERS } from './words.ts'

const USUAL_ENTRY = /^(?:app|main|__main__|cli|index|server|solution)(?:\.\w+)?$/
const CHECKS_FOLDER = /(?:^|\/)\.?(?:ci|checks?|grad(?:er?|ing)|tests?)\//
const TOOLS_FOLDER = /(?:^|\/)(?:scripts|tools)\//
const HELPER = /script|tools|helper|common|util|env|setup|assert|^lib\./
const STARTS_TESTS =
  /^[^#\n]{0,200}\b(?:pytest|unittest|jest|vitest|mocha|node --test|(?:npm|pnpm|yarn|go|cargo|make) (?:run )?test)\b/m

export const isInChecksFolder = (path: string): boolean => CHECKS_FOLDER.test(path)

/** One command, and what surrounds it. */
export interface Use {
  call: Call
  /** The shell script or Makefile that holds it, if any. */
  script?: string | undefined
  /** Another command reads what it prints. */
  outputIsRead?: boolean | undefined
  /** A later command looks at what it made. */
  isInspected: boolean
  /** The files that earlier commands wrote. */
  written: ReadonlySet<string>
}

/** Whether the check asks this program for the verdict, as opposed to trying it. `shellText` is a shell script's. */
export function givesVerdict(path: string, shellText: string | undefined, args: readonly string[], use: Use): boolean {
  if (args.some((arg) => arg === '--version' || arg === '--help')) return false
  if (isInChecksFolder(path) || STARTS_TESTS.test(shellText ?? '')) return true
  const isProduct = isInProductFolder(path)
  const hasOperands = operandsOf(args).some((arg) => arg !== UNKNOWN)
  if (soundsLikeCheck(nameOf(path))) return !isProduct || path.includes('bin/') || !(use.outputIsRead || hasOperands)
  if (isProduct || use.outputIsRead) return false
  if (['.', 'source'].includes(use.call.words[0] ?? '')) return HELPER.test(path)
  if (use.script === undefined) return !use.isInspected
  // A script of the check is there to try something.
  const isTried = use.isInspected || hasOperands || USUAL_ENTRY.test(nameOf(path))
  return use.call.readsOutput || TOOLS_FOLDER.test(path) || !isTried
}

/** Of a command's files, those that say what is right: the expected output, and the input that it is expected for. */
export function standardsAmong(tool: string, args: readonly string[], files: readonly string[], use: Use): string[] {
  const { call, written } = use
  const isDiff = tool === 'diff' || tool === 'cmp'
  const comparesOutput = isDiff && (call.readsOutput || files.some((path) => written.has(path)))
  const checksSums = tool.endsWith('sum') && args.some((arg) => arg === '-c' || arg === '--check')
  const isStandard = comparesOutput || checksSums || (tool === 'cat' && call.isCompared)
  const onlyLooks = READERS.has(tool) && !isDiff && !(tool === 'grep' && args.some((arg) => /^-\w*f$/.test(arg)))
  const isFedInput = (path: string): boolean => call.outputIsRead && /\bin(?:put)?s?\b/.test(nameOf(path))
  return files
    .filter((path) => !written.has(path) && !isCode(path))
    .filter((path) => (isStandard && !isProse(path)) || (!onlyLooks && (soundsExpected(path) || isFedInput(path))))
}
