// What the words of one command mean.
import { nameOf } from '../../../goal/file-names.ts'

const setOf = (names: string): Set<string> => new Set(names.split(' '))

export const SHELLS = setOf('sh bash dash zsh ksh source .')
export const INTERPRETERS = setOf('node tsx ts-node deno bun python py pypy ruby perl php pwsh Rscript lua')
export const RUNNERS = setOf(
  'pytest py.test unittest jest vitest mocha _mocha ava tap tape bats rspec playwright go cargo',
)
/** Commands that look at what another one made. */
export const READERS = setOf('test [ grep egrep rg diff cmp jq sha256sum shasum md5sum')

const WRAPPERS = setOf(
  'env time timeout nice nohup exec command sudo xargs stdbuf xvfb-run cross-env dotenv npx pnpx bunx uvx c8 nyc corepack',
)
const WRAPPING_VERB =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda|coverage|pipx) run|(?:npm|pnpm|yarn|bundle) (?:exec|dlx))$/
const WRAPPER_OPTIONS = setOf(
  '--with --python --extra --group --package --source --rcfile --reporter --signal -n -u -e',
)

const isOption = (word: string): boolean => word.startsWith('-') && word !== '-'

/** `/usr/bin/python3.12` is `python`. */
export const toolOf = (word: string): string => nameOf(word).replace(/^(python|pypy)[\d.]+$/, '$1')

/** Without `env`, `npx`, `uv run` and their like in front, which are given as `wrappers`. */
export function unwrap(all: readonly string[]): { words: string[]; wrappers: string[] } {
  const wrappers: string[] = []
  let at = 0
  for (;;) {
    const tool = toolOf(all[at] ?? '')
    const length = WRAPPING_VERB.test(`${tool} ${all[at + 1]}`) ? 2 : Number(WRAPPERS.has(tool))
    if (length === 0) return { words: all.slice(at), wrappers }
    wrappers.push(tool)
    at += length
    at = afterOptions(all, at)
    if (tool === 'coverage' && all[at - 1] === '-m') return { words: ['python', ...all.slice(at - 1)], wrappers }
  }
}

/** Skips a wrapper's options, the variables that it sets and a time limit. */
function afterOptions(words: readonly string[], from: number): number {
  let at = from
  while (/^-|^\w+=|^[\d.]+[smh]?$/.test(words[at] ?? '')) at += WRAPPER_OPTIONS.has(words[at] ?? '') ? 2 : 1
  return at
}

/** The values of these options, whether `--name value` or `--name=value`. */
export function valuesOf(args: readonly string[], options: readonly string[]): string[] {
  return args.flatMap((arg, index) => {
    if (options.includes(arg)) return args[index + 1] ?? []
    const equals = arg.indexOf('=')
    return equals > 0 && options.includes(arg.slice(0, equals)) ? arg.slice(equals + 1) : []
  })
}

/** The arguments that are neither options nor the values of `optionsWithValue`. */
export function operandsOf(args: readonly string[], optionsWithValue: readonly string[] = []): string[] {
  return args.filter((arg, index) => !isOption(arg) && !optionsWithValue.includes(args[index - 1] ?? ''))
}

export const runsTests = (tool: string, args: readonly string[]): boolean =>
  RUNNERS.has(tool) || (INTERPRETERS.has(tool) && (args[0] === 'test' || args.includes('--test')))

/** The command in `pnpm -r exec vitest run` or `yarn jest`. */
export function toolCallIn(args: readonly string[]): string[] {
  return args.slice(args.includes('exec') ? args.indexOf('exec') + 1 : afterOptions(args, 0))
}

const FOLDER_OPTIONS = ['--prefix', '-C', '--dir', '--cwd']
const PACKAGE_OPTIONS = ['--filter', '-F', '--workspace', '--scope']
const EVERY_PACKAGE = ['-r', '--recursive', '--workspaces', '-ws', 'workspaces']
const VERBS = setOf('run run-script run-many workspaces foreach recursive affected')

export interface ScriptCall {
  /** Names of scripts, or patterns such as `test:*`. */
  names: string[]
  args: string[]
  folder?: string | undefined
  /** In a workspace: the packages that are asked for, where none means all. */
  packages?: string[] | undefined
}

/** Undefined unless the command may run scripts of a package.json. */
export function scriptCallOf(tool: string, args: readonly string[]): ScriptCall | undefined {
  if (tool === 'node' && args.includes('--run')) return { names: valuesOf(args, ['--run']), args: [] }
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(tool)) return { names: operandsOf(args), args: [] }
  if (/^(?:turbo|lerna|nx)$/.test(tool)) {
    const names = operandsOf(args, PACKAGE_OPTIONS).filter((word) => !VERBS.has(word))
    return { names, args: [], packages: valuesOf(args, PACKAGE_OPTIONS) }
  }
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(tool) || (tool === 'bun' && args[0] === 'test')) return undefined
  if (args[0] === 'workspace') return { names: operandsOf(args.slice(2)), args: [], packages: args.slice(1, 2) }
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  const packageOptions = tool === 'npm' ? [...PACKAGE_OPTIONS, '-w'] : PACKAGE_OPTIONS
  const name = operandsOf(own, [...FOLDER_OPTIONS, ...packageOptions]).find((word) => !VERBS.has(word))
  if (name === undefined) return undefined
  const packages = valuesOf(own, packageOptions)
  const inWorkspace = packages.length > 0 || own.some((word) => EVERY_PACKAGE.includes(word))
  const passedOn = tool === 'npm' ? args.slice(own.length + 1) : args.slice(args.indexOf(name) + 1)
  return {
    names: [/^(?:t|tst|it|cit)$/.test(name) ? 'test' : name],
    args: passedOn.filter((word) => word !== '--'),
    folder: valuesOf(own, FOLDER_OPTIONS)[0],
    packages: inWorkspace ? packages : undefined,
  }
}
