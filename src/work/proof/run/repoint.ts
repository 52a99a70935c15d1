// Where a copy cannot be shown at the project's own path, whatever leads back to the project must lead to the copy.
// Otherwise a workspace package, an editable install or a script would load the real files.
import { chmod, lutimes, readFile, readlink, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { bytesOf, pathIn, textOfPath } from '../../../platform/git/git.ts'
import { homeDir } from '../../../platform/system/environment.ts'
import { isInside, namesIn } from '../../../platform/system/files.ts'
import { type Entry, inBatches, linkTo, listEntries } from './copy.ts'

const MAX_TEXT_BYTES = 2 ** 20
/** Set by an activated environment. None of them holds a secret, which DSH would have kept from the shell. */
const PATH_VARIABLES = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV', 'CONDA_PREFIX', 'GOWORK', 'CARGO_TARGET_DIR']
/** What is surely about paths: scripts, and the files by which Python finds an install. */
const ABOUT_PATHS = /\.(sh|pth|egg-link)$|(^|\/)(__editable__[^/]*|pyvenv\.cfg|\.?bin\/[^/]+)$/
const NEEDS_QUOTES = /[^\p{L}\p{N}_.:/\\-]/gu

const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')

/** The ways to write the project's path, each with the copy's path in its place. Texts are bytes, one in each character. */
export class Move {
  readonly project: string
  readonly copy: string
  readonly #spellings = new Map<string, string>()
  readonly #pattern: RegExp

  /** `project` is the real path, and `alias` the one that the person opened. */
  constructor(project: string, alias: string, copy: string) {
    this.project = project
    this.copy = copy
    const add = (from: string, to: string): void => void this.#spellings.set(bytesOf(from), bytesOf(to))
    for (const name of [project, alias]) {
      for (const slash of sep === '/' ? ['/'] : ['\\', '\\\\', '/']) {
        add(name.replaceAll(sep, slash), copy.replaceAll(sep, slash))
      }
      const way = relative(homeDir(process.env), name)
      if (!way || !isInside(homeDir(process.env), name)) continue
      for (const home of ['~', '$HOME', `$\{HOME}`, '"$HOME"']) add(`${home}/${way}`, copy)
    }
    const names = [...this.#spellings.keys()].sort((a, b) => b.length - a.length).map(escaped)
    this.#pattern = new RegExp(`(?<![\\w.~\\x80-\\xff-])(?:${names.join('|')})(?![\\w\\x80-\\xff-]|\\.\\w)`, 'g')
  }

  isNamedIn(text: string): boolean {
    return text.search(this.#pattern) >= 0
  }

  inPath(path: string): string {
    return path.replace(this.#pattern, (name) => this.#spellings.get(name) ?? name)
  }

  /** Throws if the copy's path needs quotes where the project's did not. */
  inText(text: string): string {
    const moved = this.inPath(text)
    const isAsPlain = (this.copy.match(NEEDS_QUOTES) ?? []).every((each) => this.project.includes(each))
    if (moved !== text && !isAsPlain) throw new Error("The copy's path cannot stand in the project's place.")
    return moved
  }

  environment(): Record<string, string> {
    const named = PATH_VARIABLES.filter((name) => this.isNamedIn(bytesOf(process.env[name] ?? '')))
    return Object.fromEntries(named.map((name) => [name, textOfPath(this.inPath(bytesOf(process.env[name] ?? '')))]))
  }
}

/** Throws where something cannot be mended. */
export async function repoint(move: Move, signal: AbortSignal): Promise<void> {
  const entries = await listEntries(move.copy, signal)
  const links = entries.filter(({ kind }) => kind === 'link')
  const files = entries.filter(({ kind, size }) => kind === 'file' && size <= MAX_TEXT_BYTES)
  await linkSurroundings(move, signal)
  // By name first: a link that leads back through another is then mended already.
  await inBatches(links, signal, (link) => repointByName(move, link))
  await inBatches(links, signal, (link) => repointByEnd(move, link))
  await inBatches(files, signal, (file) => repointFile(move, file))
}

/** The folders above the copy are named as those above the project. Links fill them, so that `../shared` is found. */
async function linkSurroundings({ project, copy }: Move, signal: AbortSignal): Promise<void> {
  for (let [real, mirror] = [project, copy]; dirname(real) !== real; ) {
    const way = real
    ;[real, mirror] = [dirname(real), dirname(mirror)]
    await refuseLinksBack(join(real, 'node_modules'), project)
    const names = namesIn(real).filter((name) => join(real, name) !== way)
    // Windows refuses most users a link to a file.
    const link = (name: string): Promise<void> => symlink(join(real, name), join(mirror, name), 'junction')
    await inBatches(names, signal, (name) => link(name).catch(() => undefined))
  }
}

/** The project may be one package of a workspace, whose node_modules is not ours to change. */
async function refuseLinksBack(modules: string, project: string): Promise<void> {
  const packagesOf = (name: string): string[] =>
    name.startsWith('@') ? namesIn(join(modules, name)).map((inner) => join(name, inner)) : [name]
  for (const name of namesIn(modules).flatMap(packagesOf)) {
    const end = await realpath(join(modules, name)).catch(() => undefined)
    if (end && isInside(project, end)) throw new Error('A package above the project leads back into it.')
  }
}

async function repointByName(move: Move, { path }: Entry): Promise<void> {
  const link = pathIn(move.copy, path)
  const target = await readlink(link, 'latin1')
  if (isAbsolute(target) && move.isNamedIn(target)) await replaceLink(link, move.inPath(target))
}

async function repointByEnd(move: Move, { path }: Entry): Promise<void> {
  const link = pathIn(move.copy, path)
  const end = await realpath(link, 'latin1').catch(() => undefined)
  const [project, copy] = [bytesOf(move.project), bytesOf(move.copy)]
  if (!end || isInside(copy, end)) return
  if (isInside(project, end)) await replaceLink(link, join(copy, relative(project, end)))
  else if (isInside(end, project)) throw new Error('A link leads to a folder that holds the project.')
}

async function replaceLink(link: Buffer, target: string): Promise<void> {
  await rm(link)
  await linkTo(Buffer.from(target, 'latin1'), link)
}

async function repointFile(move: Move, { path, mode, mtimeMs }: Entry): Promise<void> {
  const file = pathIn(move.copy, path)
  // It remembers where its source was, and is made again.
  if (/(^|\/)__pycache__\//.test(path)) return rm(file)
  // A path as short as `/app` is as likely to be a route or an import.
  if (dirname(dirname(move.project)) === dirname(move.project) && !ABOUT_PATHS.test(path)) return
  const text = await readFile(file, 'latin1')
  if (!move.isNamedIn(text)) return
  if (text.includes('\0')) {
    if (/\/Scripts\/[^/]+\.exe$/.test(path)) throw new Error("A virtual environment's launcher names the project.")
    return
  }
  await rm(file)
  await writeFile(file, move.inText(text), { encoding: 'latin1', flag: 'wx' })
  await chmod(file, mode)
  await lutimes(file, mtimeMs / 1000, mtimeMs / 1000)
}
