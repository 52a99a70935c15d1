// What a goal's copy needs beside the checkout: the installed packages, and the ignored files that the person has named.
// Paths are bytes, one in each character, from the repository's folder. Folders end in `/`.
import { mkdir, readlink, realpath, writeFile } from 'node:fs/promises'
import { dirname, join, posix, relative, resolve } from 'node:path'
import { copyEntries, diskUsedBy, type Entry, inBatches, listEntries } from '../../platform/copies/files.ts'
import { ABOUT_PATHS, Move, replaceLink, repointFile } from '../../platform/copies/move.ts'
import {
  asLines,
  bytesOf,
  foldersOf,
  isCoveredBy,
  namesInOutput,
  pathIn,
  statsAt,
  textOfPath,
} from '../../platform/git/git.ts'
import { ignoreRulesOf } from '../../platform/git/ignore-rules.ts'
import { openIndex, readGitSettings } from '../../platform/git/project-git.ts'
import { decodeText, isInside } from '../../platform/system/files.ts'
import { findGitDir } from '../../platform/system/git-folders.ts'
import { withScratchFolder } from '../../platform/system/scratch.ts'
import { readSmallFile } from '../../platform/system/untrusted-file.ts'
import { Failure } from '../../wire/failure.ts'

const INCLUDE_FILE = '.worktreeinclude'
const MAX_INCLUDE_BYTES = 2 ** 20
const IN_MODULES = /(^|\/)node_modules(\/|$)/
/** With it, the copy would take the original's goals for its own. */
const LOOPX_STATE = /(^|\/)\.loopx(\/|$)/
/** A file of an installed package, which was written with no knowledge of where it would lie. */
const OF_A_PACKAGE = /(^|\/)(node_modules|site-packages)\/[^/]+\/(?!direct_url\.json$)/
/** Only a rule for all that a folder holds matches this name in it. */
const ANY_NAME = 'dsh-loopx-any-name'

export interface Extras {
  /** All that is to be copied. */
  paths: string[]
  /** Those among them that `.worktreeinclude` names. */
  included: string[]
  /** The disk that the copying will take. */
  bytes: number
}

type Found = Pick<Extras, 'included'> & { modules: string[] }
type Ask = (args: string[], input?: string) => Promise<string[]>

/** None of the repository's configuration is run. A submodule has its own `.worktreeinclude`. */
export async function listExtras(original: string, signal: AbortSignal): Promise<Extras> {
  const root = await realpath(original)
  const { modules, included } = await withScratchFolder(signal, (scratch) => findExtras(root, scratch, signal))
  const paths = [...new Set([...modules, ...included])]
  return { paths, included, bytes: diskUsedBy(await entriesOf(root, paths, signal)) }
}

async function findExtras(folder: string, scratch: string, signal: AbortSignal): Promise<Found> {
  const repository = await findGitDir(folder)
  // A submodule that is not checked out.
  if (repository?.root !== folder) return { modules: [], included: [] }
  const settings = await readGitSettings(folder)
  const [excludes, includes] = [join(scratch, 'excludes'), join(scratch, 'includes')]
  await writeFile(excludes, asLines(await ignoreRulesOf({ folder, prefix: '', repository, ...settings })), 'latin1')
  const readIndex = await openIndex({ gitDir: scratch, project: folder, signal }, folder, repository, settings)
  const ask: Ask = async (args, input) => {
    const { exitCode, stdout } = await readIndex(['-c', `core.excludesFile=${excludes}`, ...args, '-z'], input)
    // check-ignore answers 1 where nothing is ignored.
    if (exitCode <= 1) return namesInOutput(stdout)
    throw new Failure('index_unreadable', "git cannot list the repository's files.", 'Run git status there to see why.')
  }

  const modules = (await ask(['ls-files', '--others', '--directory'])).filter((path) => IN_MODULES.test(path))
  const rules = await readIncludeRules(folder)
  await writeFile(includes, rules)
  const inModules = new Set(modules)
  const named = rules ? await findIncluded(ask, includes) : []
  const found = { modules, included: named.filter((path) => inModules.has(path) || !isCoveredBy(inModules, path)) }

  for (const line of await ask(['ls-files', '--stage'])) {
    const submodule = /^160000 \S+ 0\t(.*)$/s.exec(line)?.[1]
    if (!submodule || !(await statsAt(folder, submodule))?.isDirectory()) continue
    const inner = await findExtras(join(folder, textOfPath(submodule)), scratch, signal)
    for (const kind of ['modules', 'included'] as const)
      found[kind] = found[kind].concat(inner[kind].map((path) => `${submodule}/${path}`))
  }
  return found
}

async function readIncludeRules(folder: string): Promise<string> {
  const data = await readSmallFile(join(folder, INCLUDE_FILE), MAX_INCLUDE_BYTES)
  const withoutComment = (line: string): string => (line.startsWith('#') ? '' : line)
  return data ? decodeText(data, INCLUDE_FILE, withoutComment).replace(/\r\n?/g, '\n') : ''
}

/** A folder stands for its files only if it is ignored whole: what the model adds to any other belongs on the branch. */
async function findIncluded(ask: Ask, rulesFile: string): Promise<string[]> {
  const listNamed = async (...options: string[]): Promise<string[]> => {
    const paths = await ask(['ls-files', '--others', '--ignored', `--exclude-from=${rulesFile}`, ...options])
    return paths.filter((path) => !LOOPX_STATE.test(path))
  }
  const files = await listNamed()
  const folders = (await listNamed('--directory')).filter((path) => path.endsWith('/'))
  const asked = [...files, ...folders.map((folder) => folder + ANY_NAME)].map((path) => `./${path}\0`).join('')
  const ignored = new Set((await ask(['check-ignore', '--no-index', '--stdin'], asked)).map((path) => path.slice(2)))
  const mixed = new Set(files.filter((path) => !ignored.has(path)).flatMap(foldersOf))
  const whole = new Set(folders.filter((folder) => ignored.has(folder + ANY_NAME) && !mixed.has(folder.slice(0, -1))))
  const isOutermost = (folder: string): boolean => !isCoveredBy(whole, folder.slice(0, -1))
  return [...[...whole].filter(isOutermost), ...files.filter((path) => ignored.has(path) && !isCoveredBy(whole, path))]
}

function entriesOf(root: string, paths: readonly string[], signal: AbortSignal): Promise<Entry[]> {
  const only = paths.map((path) => path.replace(/\/$/, ''))
  return listEntries(root, signal, { only, maxEntries: Number.POSITIVE_INFINITY })
}

/** `copy` is a fresh checkout. What it has already is left as it is. Whatever named the original then names the copy. */
export async function copyExtras(
  original: string,
  copy: string,
  { paths }: Pick<Extras, 'paths'>,
  signal: AbortSignal,
): Promise<void> {
  const move = new Move(await realpath(original), original, await realpath(copy))
  const wanted: string[] = []
  await inBatches(paths, signal, async (path) => {
    if (await makeRoomFor(move.copy, path.replace(/\/$/, ''))) wanted.push(path)
  })
  const entries = await entriesOf(move.project, wanted, signal)
  await copyEntries(move.project, move.copy, entries, signal)
  const links = entries.filter(({ kind }) => kind === 'link')
  await inBatches(links, signal, (link) => repointLink(move, link))
  const texts = entries.filter(({ path }) => ABOUT_PATHS.test(path) || !OF_A_PACKAGE.test(path))
  await inBatches(texts, signal, (file) => repointFile(move, file, (text) => move.inPath(text)))
}

/** False where the checkout has that path, or has a link or a file in place of a folder that leads to it. */
async function makeRoomFor(copy: string, path: string): Promise<boolean> {
  for (const folder of foldersOf(path)) if ((await statsAt(copy, folder))?.isDirectory() === false) return false
  await mkdir(pathIn(copy, posix.dirname(path)), { recursive: true })
  return !(await statsAt(copy, path))
}

async function repointLink(move: Move, { path }: Entry): Promise<void> {
  const [project, copy] = [bytesOf(move.project), bytesOf(move.copy)]
  const link = pathIn(move.copy, path)
  const target = await readlink(link, 'latin1')
  const named = resolve(project, dirname(path), target)
  // One that leaves may come back through another, as after `npm link`.
  const end = isInside(project, named) ? named : await realpath(pathIn(move.project, path), 'latin1').catch(() => named)
  const wanted = isInside(project, end) ? join(copy, relative(project, end)) : move.inPath(named)
  if (resolve(copy, dirname(path), target) !== wanted) await replaceLink(link, wanted)
}
