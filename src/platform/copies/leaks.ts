// Whether a check that runs in a goal's copy would load the original's code, and so pass whatever the goal has done.
// The check itself is not run. Whatever the model may have written is run only in the sandbox.
import { existsSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { basename, delimiter, join, relative, resolve } from 'node:path'
import { bytesOf } from '../git/git.ts'
import { quoted, type Sandbox } from '../host/shell.ts'
import { packageFile, pythonFile } from '../runtime/paths.ts'
import { isInside, realFolder } from '../system/files.ts'
import { UNKNOWN } from '../system/shell-calls.ts'
import { Move } from './move.ts'
import { type Launch, launchesOf } from './programs.ts'

const TIMEOUT_MS = 120_000
const MAX_LAUNCHES = 50
/** Each names places from which some language loads code. Python's are asked of Python. */
const SEARCH_VARIABLES = ['NODE_PATH', 'RUBYLIB', 'PERL5LIB', 'CLASSPATH', 'GOWORK']
const NOT_WALKED = ['.git', '.loopx']
/** What was installed in the original is others' code. */
const INSTALLED = /(^|[/\\])(node_modules|site-packages)([/\\]|$)/
const INTERPRETER = /^(python|pypy|node)[\d.]*(\.exe)?$/

export interface CheckInCopy {
  original: string
  copy: string
  check: { command: string; folder: string }
  sandbox: Sandbox
  signal: AbortSignal
}

/** The path or the variable at fault. On Windows only the command and the links are looked at. */
export async function findWayToOriginal(job: CheckInCopy): Promise<string | undefined> {
  const { original, check, sandbox, signal } = job
  const move = new Move(realFolder(original), original, realFolder(job.copy))
  // The copy may lie inside the original.
  const namesOriginal = (text: string): boolean => move.isNamedIn(bytesOf(text.replaceAll(move.copy, '')))
  if (namesOriginal(check.command)) return original
  const link = await findLinkBack(move, move.copy, signal)
  if (link || sandbox.platform === 'win32') return link && isInside(move.copy, link) ? relative(move.copy, link) : link

  const run = async (command: string, workdir: string): Promise<string> => {
    const { stdout } = await sandbox.run({ command, workdir, timeoutMs: TIMEOUT_MS, signal })
    signal.throwIfAborted()
    return stdout.text
  }
  const launches = await launchesOf(check.command, { copy: move.copy, folder: realFolder(check.folder), run })
  const named = launches.find(({ words, variables }) => [...words, ...Object.values(variables)].some(namesOriginal))
  if (named) return original
  const answers = await run(await questionsAbout(launches, move), move.copy)
  for (const [, kind = '', answer = ''] of answers.matchAll(/^dsh-loopx (\w+) (.+)$/gm)) {
    if (kind === 'python' || (kind === 'program' && isOriginalsProgram(move, answer))) return answer
    if (SEARCH_VARIABLES.includes(kind) && (await searchesOriginal(move, answer, signal))) return kind
  }
  return undefined
}

function leadsToOriginal({ project, copy }: Move, path: string): boolean {
  const end = realFolder(path)
  return isInside(project, end) && !isInside(copy, end)
}

const isOriginalsCode = (move: Move, path: string): boolean =>
  leadsToOriginal(move, path) && !INSTALLED.test(relative(move.project, realFolder(path)))

/** Not a tool of an environment that lies in the original: where that loads from is asked of its Python. */
function isOriginalsProgram(move: Move, program: string): boolean {
  const environment = join(realFolder(program), '..', '..')
  const isTool = ['pyvenv.cfg', 'conda-meta'].some((mark) => existsSync(join(environment, mark)))
  return !isTool && isOriginalsCode(move, program)
}

/** Of the links that leave the copy, only a shared `node_modules` is followed. */
async function findLinkBack(move: Move, top: string, signal: AbortSignal): Promise<string | undefined> {
  const folders = new Set([top])
  for await (const link of linksIn(folders, signal)) {
    const end = realFolder(link)
    if (leadsToOriginal(move, end) && !INTERPRETER.test(basename(end))) return link
    if (basename(link) === 'node_modules') folders.add(end)
  }
  return undefined
}

/** `folders` may grow meanwhile. */
async function* linksIn(folders: Set<string>, signal: AbortSignal): AsyncGenerator<string> {
  for (const folder of folders) {
    signal.throwIfAborted()
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.isSymbolicLink()) yield join(folder, entry.name)
      else if (entry.isDirectory() && !NOT_WALKED.includes(entry.name)) folders.add(join(folder, entry.name))
    }
  }
}

async function searchesOriginal(move: Move, variable: string, signal: AbortSignal): Promise<boolean> {
  for (const place of variable.split(delimiter).map((each) => resolve(move.copy, each))) {
    if (isOriginalsCode(move, place)) return true
    // The global packages, which Node takes only where the copy has none of that name.
    const isGlobal = basename(place) === 'node_modules' && !leadsToOriginal(move, place)
    const link = isGlobal && (await findLinkBack(move, place, signal))
    if (link && !existsSync(join(move.copy, 'node_modules', relative(place, link)))) return true
  }
  return false
}

/** A script that starts the probe in place of each program, in the same folder and environment. */
async function questionsAbout(launches: readonly Launch[], { project, copy }: Move): Promise<string> {
  // As text, since the sandbox may hide the plugin's own files.
  const [shellProbe, pythonProbe] = await Promise.all(
    [packageFile('shell', 'where-from.sh'), pythonFile('where_from.py')].map((file) => readFile(file, 'utf8')),
  )
  const settings = {
    PROBE: shellProbe,
    PYTHON: pythonProbe,
    ORIGINAL: project,
    COPY: copy,
    NAMES: SEARCH_VARIABLES.join(' '),
  }
  const exports = Object.entries(settings).map(([name, value = '']) => `export WHERE_FROM_${name}=${quoted(value)}`)
  const questions = launches.map(({ folder, activated, variables, runner, words }) => {
    // What only running the script would tell is, in a search path, nearly always its former value.
    const assignments = Object.entries(variables).map(
      ([name, value]) => `${name}=${value.split(UNKNOWN).map(quoted).join(`"$${name}"`)}`,
    )
    const asWords = (list: readonly string[]): string =>
      list.map((word) => quoted(word.replaceAll(UNKNOWN, ''))).join(' ')
    const probe = `${assignments.join(' ')} ${asWords(runner)} bash -c "$WHERE_FROM_PROBE" probe ${asWords(words)}`
    return `(${activated ? `. ${quoted(activated)}; ` : ''}cd ${quoted(folder)} && ${probe}) 2>/dev/null`
  })
  return [...exports, ...[...new Set(questions)].slice(0, MAX_LAUNCHES)].join('\n')
}
