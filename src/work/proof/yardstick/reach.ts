// Follows a check from its command through package scripts, Makefiles and shell scripts, at one end of a span.

import {
  folderOf,
  isCode,
  isInProductFolder,
  isUnder,
  nameOf,
  resolveIn,
  soundsLikeCheck,
} from '../../../goal/file-names.ts'
import { callsIn, OWN_FOLDER, UNKNOWN } from '../../../platform/system/shell-calls.ts'
import { filesThatEndTargets, followTargets, includesOf, parseMakefile } from './makefile.ts'
import { type Manifest, parseManifest, type Route, routesTo } from './manifest.ts'
import { filesOfModule, helpersOf } from './mentions.ts'
import { givesVerdict, standardsAmong, type Use } from './roles.ts'
import type { Tree } from './tree.ts'
import {
  INTERPRETERS,
  operandsOf,
  READERS,
  RUNNERS,
  runsTests,
  type ScriptCall,
  SHELLS,
  scriptCallOf,
  toolCallIn,
  toolOf,
  unwrap,
  valuesOf,
} from './words.ts'

/** Bounds the work on scripts that the model wrote. */
const MAX_CALLS = 20_000
const PRELOADS = ['-r', '--require', '--import', '--loader', '--experimental-loader', '--env-file', '--test-reporter']
const SETTINGS = [...PRELOADS, '-c', '--config', '--rcfile', '--file', '--setupFiles', '--setupFilesAfterEnv']
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile']
/** Their values pick no test. */
const RUNNER_OPTIONS = [...SETTINGS, '-n', '-m', '-p', '-R', '--reporter', '--tb', '--cov', '--project', '--features']

/** What the check comes to. A path is in it whether or not there is such a file. */
export interface Reach {
  /** Programs that judge, and what they import to do so. */
  programs: Set<string>
  /** Tests that a runner is handed, and files of expected output. */
  tests: Set<string>
  /** Files that a runner is told to load. */
  settings: Set<string>
  /** Files that would be found before one that is used, or would make a target seem done. */
  shadows: Set<string>
  /** Every word, taken as a path. */
  named: Set<string>
  /** Words by which a runner picks tests. */
  filters: Set<string>
  /** Where commands run. */
  folders: Set<string>
  tools: Set<string>
  /** By package.json. */
  scripts: Map<string, Map<string, Route>>
  /** By Makefile, the keys of its blocks. */
  targets: Map<string, Set<string>>
}

interface Place {
  folder: string
  /** The shell script that is running, if any. */
  script?: string | undefined
  /** Another command reads what is printed here. */
  outputIsRead?: boolean | undefined
}

type Step = Place & Use

export async function followCheck(tree: Tree, check: { command: string; folder: string }): Promise<Reach> {
  const walk = new Walk(tree)
  await walk.shell(check.command, { folder: resolveIn('', check.folder) })
  return walk.reach
}

class Walk {
  readonly #tree: Tree
  readonly #seen = new Set<string>()
  #calls = 0
  readonly reach: Reach = {
    programs: new Set(),
    tests: new Set(),
    settings: new Set(),
    shadows: new Set(),
    named: new Set(),
    filters: new Set(),
    folders: new Set(),
    tools: new Set(),
    scripts: new Map(),
    targets: new Map(),
  }

  constructor(tree: Tree) {
    this.#tree = tree
  }

  async shell(script: string, place: Place): Promise<void> {
    const key = `${place.folder}\0${script}`
    if (this.#seen.has(key) || this.#calls > MAX_CALLS) return
    this.#seen.add(key)
    const calls = callsIn(script)
    this.#calls += calls.length
    const lastReader = calls.findLastIndex(({ words }) => READERS.has(words[0] ?? ''))
    const written = new Set<string>()
    for (const [index, call] of calls.entries()) {
      const folder = call.cds.reduce((from, to) => locate({ ...place, folder: from }, to)[0] ?? from, place.folder)
      const outputIsRead = place.outputIsRead || call.outputIsRead
      const step = { script: place.script, folder, outputIsRead, call, isInspected: index < lastReader, written }
      await this.#run(call.words, step)
      for (const path of this.#paths(step, call.writes)) written.add(path)
    }
  }

  #paths(place: Place, words: readonly string[]): string[] {
    return words.flatMap((word) => locate(place, word)).flatMap((path) => this.#tree.expand(path))
  }

  async #run(all: readonly string[], step: Step): Promise<void> {
    const { words, wrappers } = unwrap(all)
    const [name = '', ...args] = words
    const tool = toolOf(name)
    if (['cd', 'pushd', 'echo', 'printf'].includes(tool)) return
    addAll(this.reach.tools, [tool, ...wrappers])
    this.reach.folders.add(step.folder)
    addAll(
      this.reach.named,
      words.flatMap((word) => locate(step, word.replace(/^--[\w-]+=|::.*/g, ''))),
    )
    const files = this.#paths(step, [...operandsOf(args), ...step.call.reads])
    addAll(this.reach.tests, standardsAmong(tool, args, files, step))

    const scriptCall = scriptCallOf(tool, args)
    if (scriptCall && (await this.#packageScripts(scriptCall, step))) return
    if (this.#paths(step, [name]).some((path) => name.includes('/') && this.#tree.has(path))) {
      return this.#program(this.#paths(step, [name]), args, step)
    }
    await this.#tool(tool, args, step)
  }

  async #tool(tool: string, args: string[], step: Step): Promise<void> {
    if (tool === 'make' || tool === 'gmake') return this.#make(args, step)
    // These run a tool where they find no script of that name.
    if (tool === 'pnpm' || tool === 'yarn') return this.#run(toolCallIn(args), step)
    if (tool === 'go' && args[0] === 'run')
      return this.#program(this.#paths(step, args.slice(1, 2)), args.slice(2), step)
    if (runsTests(tool, args)) return this.#runner(tool, args, step)
    if (tool === 'concurrently' || tool === 'eval') {
      for (const line of operandsOf(args)) await this.shell(line.replace(/^(npm|pnpm|yarn):/, '$1 run '), step)
    }
    if (SHELLS.has(tool) || INTERPRETERS.has(tool)) await this.#interpreter(tool, args, step)
  }

  async #interpreter(tool: string, args: string[], step: Step): Promise<void> {
    const isShell = SHELLS.has(tool)
    const withValue = isShell ? ['-o', '-eo', '-euo'] : [...PRELOADS, '-W', '-X']
    const first = operandsOf(args, withValue).find((word) => word !== 'run' || !/deno|bun/.test(tool))
    if (first === undefined) return this.#program(this.#paths(step, step.call.reads), [], step, isShell)
    const [options, rest] = [args.slice(0, args.indexOf(first)), args.slice(args.indexOf(first) + 1)]
    if (isShell && options.some((option) => /^-\w*c$/.test(option))) return this.shell(first, step)
    // The code is in the command itself, or the file is only parsed.
    if (options.some((option) => (isShell ? /^-n$/ : /^(?:-[cepl]|--eval|--print|--check)$/).test(option))) return
    const preloaded = this.#paths(step, valuesOf(options, PRELOADS))
    addAll(
      this.reach.settings,
      preloaded.filter((path) => !isInProductFolder(path)),
    )
    if (options.at(-1) === '-m') return this.#pythonModule(first, rest, step)
    const paths = this.#paths(step, [first]).flatMap((path) => (this.#tree.has(path) ? path : filesOfModule(path)))
    await this.#program(paths, rest, step, isShell)
  }

  async #pythonModule(name: string, args: string[], step: Step): Promise<void> {
    const stem = resolveIn(step.folder, name.replaceAll('.', '/'))
    const own = [`${stem}.py`, `${stem}/__main__.py`].filter((path) => this.#tree.has(path))
    if (own.length === 0 || RUNNERS.has(name)) await this.#run([name, ...args], step)
    else if (soundsLikeCheck(name)) await this.#program(own, args, step)
  }

  #runner(tool: string, args: string[], step: Step): void {
    const { reach } = this
    addAll(reach.settings, this.#paths(step, valuesOf(args, SETTINGS)).flatMap(filesOfModule))
    const operands = operandsOf(args, RUNNER_OPTIONS).filter((word) => !/^(?:run|test|discover|[\d./]*)$/.test(word))
    for (const word of operands.map((each) => each.replace(/::.*|\/\.\.\.$/, '').replace(/^\.\//, ''))) {
      reach.filters.add(
        resolveIn('', tool === 'unittest' ? word.replace(/\.[A-Z].*|\.py$/, '').replaceAll('.', '/') : word),
      )
    }
    // The others pick tests by name, and may be handed source files.
    const runsAnyFile = /^(?:_?mocha|node|tsx|ava|tape?|bats|pytest|unittest)$/.test(tool)
    if (!runsAnyFile || args.some((arg) => arg.startsWith('--doctest'))) return
    const folders = /mocha|bats/.test(tool) ? operands.map((word) => `${word}/*`) : []
    const handed = this.#paths(step, [...operands.map((word) => word.replace(/::.*/, '')), ...folders])
    addAll(
      reach.tests,
      handed.filter((path) => isCode(path) && !isInProductFolder(path)),
    )
  }

  async #program(paths: string[], args: string[], step: Step, runByShell = false): Promise<void> {
    for (const path of paths.filter((each) => this.#tree.has(each))) {
      if (await this.#isPackagesOwn(path)) continue
      const chain = await this.#tree.linksFrom(path)
      const file = chain.at(-1) ?? path
      const text = (await this.#tree.read(file)) ?? ''
      const isShell = runByShell || /\.(?:ba)?sh$/.test(file) || /^#!.*\b(?:ba|da|z)?sh\b/.test(text)
      if (!givesVerdict(path, isShell ? text : undefined, args, step)) continue
      addAll(this.reach.programs, isShell ? chain : [...chain, ...helpersOf(file, text, step.folder)])
      if (isShell) await this.shell(text, { folder: step.folder, script: path })
    }
  }

  async #isPackagesOwn(path: string): Promise<boolean> {
    const owner = await this.#nearestPackage(folderOf(path))
    return owner?.manifest.entries.some((entry) => resolveIn(folderOf(owner.path), entry) === path) ?? false
  }

  async #nearestPackage(folder: string): Promise<{ path: string; manifest: Manifest; passed: string[] } | undefined> {
    const passed: string[] = []
    for (let at = folder; ; at = folderOf(at)) {
      const path = resolveIn(at, 'package.json')
      const manifest = parseManifest(await this.#tree.read(path))
      if (manifest) return { path, manifest, passed }
      if (at === '') return undefined
      passed.push(path)
    }
  }

  /** Whether there was such a script. */
  async #packageScripts(call: ScriptCall, step: Step): Promise<boolean> {
    const nearest = await this.#nearestPackage(locate(step, call.folder ?? '.')[0] ?? step.folder)
    const paths = call.packages ? await this.#members(folderOf(nearest?.path ?? ''), call.packages) : [nearest?.path]
    let found = false
    for (const path of paths) if (path && (await this.#scriptsOf(path, call, step))) found = true
    if (found) addAll(this.reach.shadows, nearest?.passed ?? [])
    return found
  }

  async #scriptsOf(path: string, call: ScriptCall, { outputIsRead }: Step): Promise<boolean> {
    const scripts = parseManifest(await this.#tree.read(path))?.scripts ?? new Map<string, string>()
    const routes = this.reach.scripts.get(path) ?? new Map<string, Route>()
    this.reach.scripts.set(path, routes)
    const reached = routesTo(call, scripts)
    for (const [name, route] of reached) {
      if (routes.get(name) !== 'name') routes.set(name, route)
      const args = route === 'hook' ? [] : call.args.map((arg) => `'${arg.replaceAll("'", '')}'`)
      await this.shell([scripts.get(name), ...args].join(' '), { folder: folderOf(path), outputIsRead })
    }
    return reached.length > 0
  }

  /** The packages under `root` that are asked for by name or by folder, or else all of them. */
  async #members(root: string, asked: readonly string[]): Promise<string[]> {
    const all = this.#tree.settings.filter((path) => nameOf(path) === 'package.json' && isUnder(root, folderOf(path)))
    const chosen: string[] = []
    for (const path of all) {
      const name = parseManifest(await this.#tree.read(path))?.fields.name
      if (asked.some((each) => each === name || resolveIn(root, each) === folderOf(path))) chosen.push(path)
    }
    return chosen.length > 0 && chosen.length >= asked.length ? chosen : all.filter((path) => path !== 'package.json')
  }

  async #make(args: string[], step: Step): Promise<void> {
    const folder = locate(step, valuesOf(args, ['-C', '--directory'])[0] ?? '.')[0] ?? step.folder
    const given = valuesOf(args, ['-f', '--file'])
    const candidates = (given.length > 0 ? given : MAKEFILES).map((name) => resolveIn(folder, name))
    const main = candidates.find((path) => this.#tree.has(path))
    if (main === undefined) return
    const files = new Set([main])
    const texts: string[] = []
    for (const path of files) {
      texts.push((await this.#tree.read(path)) ?? '')
      addAll(files, this.#paths({ folder }, includesOf(texts.at(-1) ?? '')))
    }
    const goals = operandsOf(args, ['-C', '-f', '--file', '--directory']).filter((word) => !/=|^\d+$|\0/.test(word))
    const { keys, commands } = followTargets(texts.flatMap(parseMakefile), goals)
    for (const path of files) this.reach.targets.set(path, new Set([...(this.reach.targets.get(path) ?? []), ...keys]))
    const stoppers = filesThatEndTargets(keys).map((name) => resolveIn(folder, name))
    if (commands.length > 0) addAll(this.reach.shadows, [...candidates.slice(0, candidates.indexOf(main)), ...stoppers])
    // Each line of a recipe has a shell of its own.
    await this.shell(commands.map((command) => `(\n${command}\n)`).join('\n'), { folder, script: main })
  }
}

function addAll<T>(set: Set<T>, items: readonly T[]): void {
  for (const item of items) set.add(item)
}

/** The paths that a word may mean. Where its start is unknown, that is one of the usual folders. */
function locate({ folder, script }: Place, word: string): string[] {
  const ownFolder = script === undefined ? folder : folderOf(script)
  if (word.startsWith(OWN_FOLDER)) return [resolveIn(ownFolder, `.${word.slice(1)}`)]
  if (!word.includes(UNKNOWN)) return word ? [resolveIn(folder, word)] : []
  const rest = word.slice(word.lastIndexOf(UNKNOWN) + 1)
  return rest.startsWith('/') ? [...new Set(['', folder, ownFolder])].map((from) => resolveIn(from, `.${rest}`)) : []
}
