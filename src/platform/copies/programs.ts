// The programs that a check starts, also through the project's scripts, and the environment in which each starts.
import { basename, dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { quoted } from '../host/shell.ts'
import { isInside, parseJson } from '../system/files.ts'
import { callsIn, OWN_FOLDER, UNKNOWN } from '../system/shell-calls.ts'
import { readProjectFile } from '../system/untrusted-file.ts'

// The model may have written the scripts, so the work on them is bounded.
const MAX_SCRIPTS = 20
const SHELLS = ['bash', 'sh', 'zsh', 'dash']
const SOURCING = ['.', 'source']
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun']
/** They start the rest of their words as they are. */
const WRAPPERS = ['env', 'time', 'timeout', 'exec', 'nice', 'xvfb-run']
/** With `run`, they start it in an environment of their choosing. */
const RUNNERS = ['uv', 'poetry', 'pdm', 'hatch', 'pipenv', 'pixi', 'conda', 'mamba', 'micromamba']
const PYTHON_PROGRAM = /^(python[\d.]*|pytest|coverage|-m|.*\.py)$/
/** They start nothing, and would use up the bounds. */
const INERT = /^(test|echo|printf|cd|set|export|exit|true|false|mkdir|rm|cp|mv|cat|grep|tail|head|tee)$/
const INSTALLED_TOOL = /\/(\.bin|\.?venv)\//

const Manifest = z.object({ scripts: z.record(z.string(), z.string()) })

export interface Launch {
  /** The program and its arguments. */
  words: string[]
  /** What it is started through, such as `uv run`. */
  runner: string[]
  folder: string
  variables: Record<string, string>
  /** The `activate` script that was last read. */
  activated?: string | undefined
}

interface Place {
  copy: string
  folder: string
  /** Resolves with what the command prints in the sandbox. */
  run(command: string, folder: string): Promise<string>
}

type Script = Omit<Launch, 'words' | 'runner'> & { text: string; ownFolder?: string }

export async function launchesOf(command: string, place: Place): Promise<Launch[]> {
  const launches: Launch[] = []
  const scripts: Script[] = [{ text: command, folder: place.folder, variables: {} }]
  for (const script of scripts) {
    for (const launch of launchesIn(script)) {
      launches.push(launch)
      const inner = scripts.length < MAX_SCRIPTS ? await scriptBehind(launch, place) : undefined
      if (inner?.text) scripts.push({ ...launch, ...inner })
    }
  }
  return launches
}

function* launchesIn({ text, ownFolder = '.', ...outer }: Script): Generator<Launch> {
  let { activated } = outer
  const spelled = (word: string): string => word.replaceAll(OWN_FOLDER, ownFolder)
  for (const call of callsIn(text)) {
    const folder = resolve(outer.folder, ...call.cds.filter((each) => !each.includes(UNKNOWN)).map(spelled))
    const { words, assigned } = unwrapped(call.words.map(spelled))
    const [program = '', file = ''] = words
    const set = Object.entries({ ...call.searchPaths, ...assigned }).map(([name, value]) => [name, spelled(value)])
    const variables = { ...outer.variables, ...Object.fromEntries(set) }
    if (SOURCING.includes(program) && basename(file) === 'activate')
      activated = resolve(folder, file.replaceAll(UNKNOWN, '.'))
    else if (program && !INERT.test(program)) yield { ...withRunner(words), folder, variables, activated }
  }
}

function unwrapped(words: string[]): { words: string[]; assigned: Record<string, string> } {
  if (!WRAPPERS.includes(basename(words[0] ?? ''))) return { words, assigned: {} }
  const start = words.findIndex((word) => !WRAPPERS.includes(basename(word)) && !/^(-|\d|\w+=)/.test(word))
  const assignments = words.slice(0, start).flatMap((word) => {
    const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? []
    return name ? [[name, value]] : []
  })
  return { words: start < 0 ? [] : words.slice(start), assigned: Object.fromEntries(assignments) }
}

function withRunner(words: string[]): Pick<Launch, 'words' | 'runner'> {
  const run = RUNNERS.includes(basename(words[0] ?? '')) ? words.indexOf('run') : -1
  // An option may take the next word, as in `uv run --with pytest pytest`, so a word that follows one is the last resort.
  const candidates = [...words.keys()].filter((at) => run > 0 && at > run && /^(?!-)|^-m$/.test(words[at] ?? ''))
  const followsOption = (at: number): boolean => /^-[^=]*$/.test(words[at - 1] ?? '')
  const mayBeValue = (at: number): boolean =>
    followsOption(at) && (!PYTHON_PROGRAM.test(words[at] ?? '') || words[at - 1] === '--with')
  const start = candidates.find((at) => !mayBeValue(at)) ?? candidates.at(-1) ?? 0
  const isForPython = start > 0 && /^-m$|\.py$/.test(words[start] ?? '')
  return { runner: words.slice(0, start), words: [...(isForPython ? ['python'] : []), ...words.slice(start)] }
}

/** The shell text that the program runs, if it is a script, a package's script or a Makefile's target. */
async function scriptBehind(
  { words, runner, folder }: Launch,
  { copy, run }: Place,
): Promise<Pick<Script, 'text' | 'ownFolder'> | undefined> {
  const [program = '', ...args] = words
  // A runner's environment cannot be carried over to what its script starts.
  if (runner.length > 0 || words.join().includes(UNKNOWN) || !isInside(copy, folder)) return undefined
  const name = basename(program)
  const operands = args.filter((arg) => !arg.startsWith('-'))
  if (name === 'make')
    return { text: await run(`make --dry-run --silent ${args.map(quoted).join(' ')}`, folder).catch(() => '') }
  if (PACKAGE_MANAGERS.includes(name)) return { text: await packageScript(copy, folder, operands) }
  const isShell = SHELLS.includes(name) || SOURCING.includes(program)
  if (isShell && args.some((arg) => /^-\w*c$/.test(arg))) return { text: operands[0] ?? '' }
  const file = resolve(folder, (isShell ? operands[0] : program) ?? '')
  const text = await readProjectFile(copy, file)
  // An installed tool's own launcher says nothing about the project.
  const isScript = isShell || (/^#!.*\b(ba|z|da)?sh\b/.test(text) && !INSTALLED_TOOL.test(file))
  return isScript ? { text, ownFolder: dirname(file) } : undefined
}

async function packageScript(copy: string, folder: string, operands: readonly string[]): Promise<string> {
  const { scripts = {} } = parseJson(Manifest, await readProjectFile(copy, join(folder, 'package.json'))) ?? {}
  const named = operands.find((word) => Object.hasOwn(scripts, word))
  return named ? `${scripts[`pre${named}`] ?? ''}\n${scripts[named]}` : ''
}
