// A shell script as the list of what it calls. Every branch counts as taken.
import type { Command, Pipeline, Redirection, SyntaxNode, TestCommand, Word } from 'unbash'
import { forEachChild, parse } from 'unbash'

/** Stands in a word for what only running the script would tell. */
export const UNKNOWN = '\0'
/** Stands for the folder of the script itself. */
export const OWN_FOLDER = '\x01'

// The model may have written the script, so the work on it is bounded.
const MAX_SCRIPT_CHARS = 50_000
const MAX_WORD_CHARS = 1000
const MAX_CALLS = 1000
const MAX_SUBSHELLS = 8
const MAX_LOOP_VALUES = 100
/** These pass output on for a person to read, and decide nothing. */
const PAGERS = new Set(['tail', 'head', 'tee', 'cat', 'less', 'more'])
const SEARCH_PATHS = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV', 'UV_PROJECT_ENVIRONMENT']

export interface Call {
  words: string[]
  /** The arguments of each `cd` that is in effect, in order. */
  cds: string[]
  /** What the script has set for it, of the variables by which programs and modules are found. */
  searchPaths: Record<string, string>
  /** Another command reads what this one prints. */
  outputIsRead: boolean
  /** It reads what another command prints. */
  readsOutput: boolean
  /** It is one side of a comparison with another command's output. */
  isCompared: boolean
  /** The files of `<` and `>`. */
  reads: string[]
  writes: string[]
}

interface Scope extends Pick<Call, 'outputIsRead' | 'readsOutput' | 'isCompared'> {
  /** Shared with everything that runs in the same shell. */
  cds: string[]
  subshells: number
}

export function callsIn(script: string): Call[] {
  const reader = new ScriptReader()
  reader.visit(parse(script.slice(0, MAX_SCRIPT_CHARS)), {
    cds: [],
    subshells: 0,
    outputIsRead: false,
    readsOutput: false,
    isCompared: false,
  })
  return reader.calls
}

class ScriptReader {
  readonly calls: Call[] = []
  readonly #variables = new Map<string, string[]>()
  #searchPaths: Call['searchPaths'] = {}

  visit(node: SyntaxNode, scope: Scope): void {
    if (this.calls.length > MAX_CALLS || scope.subshells > MAX_SUBSHELLS) return
    if (node.type === 'Command') this.#command(node, scope)
    else if (node.type === 'Pipeline') this.#pipeline(node, scope)
    else if (node.type === 'TestCommand') this.#test(node, scope)
    else {
      if (node.type === 'For') this.#variables.set(node.name.value, node.wordlist?.flatMap(this.#valuesOf) ?? [])
      if (node.type === 'Assignment' && node.value.type === 'Word') this.#assign(node.name, node.value)
      this.#children(node, scopeInside(node, scope))
    }
  }

  #assign(name: string, value: Word): void {
    const values = this.#valuesOf(value)
    this.#variables.set(name, values)
    if (SEARCH_PATHS.includes(name)) this.#searchPaths = { ...this.#searchPaths, [name]: values[0] ?? '' }
  }

  #children(node: SyntaxNode, scope: Scope): void {
    forEachChild(node, (child) => this.visit(child, scope))
  }

  #pipeline({ commands }: Pipeline, scope: Scope): void {
    const isPager = (node: SyntaxNode): boolean => node.type === 'Command' && PAGERS.has(node.name?.value ?? '')
    const lastReader = commands.findLastIndex((command) => !isPager(command))
    for (const [index, command] of commands.entries()) {
      const outputIsRead = scope.outputIsRead || index < lastReader
      this.visit(command, { ...scope, outputIsRead, readsOutput: scope.readsOutput || index > 0 })
    }
  }

  #test(node: TestCommand | Command, scope: Scope): void {
    const first = this.calls.length
    this.#children(node, scope)
    const sides = this.calls.slice(first)
    if (sides.some(({ words }) => words[0] !== 'cat')) for (const side of sides) side.isCompared = true
    this.calls.push({ ...scope, cds: [...scope.cds], words: ['test'], searchPaths: {}, reads: [], writes: [] })
  }

  #command(node: Command, scope: Scope): void {
    const lasting = this.#searchPaths
    if (['test', '['].includes(node.name?.value ?? '')) this.#test(node, scope)
    else this.#children(node, scope)
    if (!node.name) return
    const args = node.args.filter((arg) => arg.type === 'Word')
    // `$PYTHON check.py` may hold several words.
    const [name = '', ...others] = this.#valuesOf(node.name)
    const head = /^\$/.test(node.name.text) ? name.split(' ') : [name]
    const words = [...head, ...others, ...args.flatMap(this.#valuesOf)]
    if (['cd', 'pushd'].includes(name)) scope.cds.push(words.at(-1) ?? '')
    if (name === 'popd') scope.cds.pop()
    const writes = this.#filesOf(node.redirects, ['>', '>>', '>|', '&>'])
    this.calls.push({
      ...scope,
      words,
      cds: [...scope.cds],
      searchPaths: this.#searchPaths,
      outputIsRead: scope.outputIsRead || writes.length > 0,
      readsOutput: scope.readsOutput || args.some(({ text }) => text.startsWith('<(')),
      reads: this.#filesOf(node.redirects, ['<']),
      writes,
    })
    if (name !== 'export') this.#searchPaths = lasting
  }

  #filesOf(redirects: readonly Redirection[], operators: string[]): string[] {
    return redirects
      .flatMap((each) => (each.type === 'Redirect' && operators.includes(each.operator) ? (each.target ?? []) : []))
      .flatMap(this.#valuesOf)
      .filter((file) => !file.startsWith('/dev/'))
  }

  /** Several, where the word is a loop's variable. */
  readonly #valuesOf = ({ value, text }: Word): string[] => {
    if (text.startsWith("'")) return [value]
    const whole = this.#variables.get(/^\$\{?(\w+)\}?$/.exec(value)?.[1] ?? '')
    if (whole) return whole.slice(0, MAX_LOOP_VALUES)
    const expanded = value
      .slice(0, MAX_WORD_CHARS)
      .replace(/\$\(cd .*dirname[^)]*\)"?([./]*).*pwd[^)]*\)/, `${OWN_FOLDER}$1`)
      .replace(/\$\(dirname [^)]*\)+|\$\{(?:0|BASH_SOURCE[^%]*)%\/\*\}/, OWN_FOLDER)
      .replace(/\$\{?PWD\}?|\$\(pwd\)/, '.')
      .replace(/\$\{(\w+)(?::?[-=]([^}]*))?\}|\$(\w+)/g, (_, braced: string, fallback: string, bare: string) => {
        return this.#variables.get(braced ?? bare)?.[0] ?? fallback ?? UNKNOWN
      })
      .replace(/\$\(.*\)|`.*`|\$\{.*\}|\$[@*]/, UNKNOWN)
    return [expanded.slice(0, MAX_WORD_CHARS)]
  }
}

function scopeInside(node: SyntaxNode, scope: Scope): Scope {
  const captures = node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution'
  if (!captures && node.type !== 'Subshell') return scope
  const subshell = { ...scope, cds: [...scope.cds], subshells: scope.subshells + 1 }
  return captures ? { ...subshell, outputIsRead: true, readsOutput: false } : subshell
}
