// The bash text that runs a check, and what can be read from a check without running it.
import type { Pipeline, SyntaxNode } from 'unbash'
import { quoted } from '../../../platform/host/shell.ts'

/** A writer that gets this far after its reader has gone is taken for an endless one, such as `yes`. */
const MAX_DRAINED_BYTES = 64 * 2 ** 20

/**
 * `a | b` runs as `{ a | _relay; _writer_status; } | b`. The relay reads on when `b` has gone, so `a` reaches its own
 * end and gives its own exit code. SIGPIPE is forgiven only where the relay gave up. One line, to keep the numbers.
 */
const PIPE_FUNCTIONS = [
  '_relay() { command cat 2>/dev/null ||',
  `(( $(command head -c ${MAX_DRAINED_BYTES} | command wc -c) < ${MAX_DRAINED_BYTES} )); };`,
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is bash
  '_writer_status() { set -- "${PIPESTATUS[@]}"; [[ $1 == 141 && $2 == 1 ]] || return "$1"; };',
].join(' ')

/** Only `go test` knows `-v` under this name, so `go build` and `go vet` print what they always do. */
const GO_VERBOSE = '-test.v'
/** The variable hides the flags of `go env -w`, so Go is asked for them: in `/`, where no go.mod names a toolchain. */
const SET_GO_FLAGS = `if flags=$(type go >/dev/null 2>&1 && cd / && GOTOOLCHAIN=local go env GOFLAGS 2>/dev/null); then export GOFLAGS="${GO_VERBOSE} $flags"; fi`

interface Insertion {
  at: number
  text: string
}

/** The check gets a bash of its own, so that a syntax error quotes the person's line and not ours. */
export async function scriptOf(command: string): Promise<string> {
  const insertions = await insertionsFor(command)
  let adapted = command
  for (const { at, text } of insertions.sort((a, b) => b.at - a.at)) {
    adapted = adapted.slice(0, at) + text + adapted.slice(at)
  }
  if (insertions.length > 0) adapted = `${PIPE_FUNCTIONS} ${adapted}`
  return `${SET_GO_FLAGS}; exec bash -o pipefail -c -- ${quoted(adapted)} 2>&1`
}

/** None for a command that does not parse, which is left to bash. */
async function insertionsFor(command: string): Promise<Insertion[]> {
  if (!/\||GOFLAGS=/.test(command)) return []
  const { parse, forEachChild } = await import('unbash')
  const insertions: Insertion[] = []
  let parses = true
  function visit(node: SyntaxNode): void {
    if (node.type === 'Script' && node.errors?.length) parses = false
    // Backticks with escapes have positions of their own, and nothing reads the exit code of `<(…)`.
    if ((node.type === 'Script' && node.source !== undefined) || node.type === 'ProcessSubstitution') return
    if (node.type === 'Pipeline') insertions.push(...relaysFor(node, command))
    if (node.type === 'Assignment' && node.name === 'GOFLAGS' && node.value.type === 'Word') {
      insertions.push({ at: node.end, text: `' ${GO_VERBOSE}'` })
    }
    forEachChild(node, visit)
  }
  visit(parse(command))
  return parses ? insertions : []
}

function relaysFor({ commands, operators }: Pipeline, source: string): Insertion[] {
  return commands.slice(0, -1).flatMap(({ pos, end }, index) => [
    { at: pos, text: ' { ' },
    { at: source.indexOf('|', end) + (operators[index] ?? '|').length, text: ' _relay; _writer_status; } |' },
  ])
}

/** The first word after any assignments, if the shell would look it up just as it is written. */
export async function bareFirstWord(command: string): Promise<string | undefined> {
  const { parse } = await import('unbash')
  let node: SyntaxNode | undefined = parse(command).commands[0]?.command
  if (node?.type === 'AndOr') node = node.commands[0]
  if (node?.type === 'Pipeline' && node.prefixes.length === 0) node = node.commands[0]
  if (node?.type !== 'Command' || !node.name || /[/$`*?[{~(]/.test(node.name.text)) return undefined
  const setsPath = node.prefix.some((each) => each.type === 'Assignment' && each.name === 'PATH')
  return setsPath ? undefined : node.name.value
}
