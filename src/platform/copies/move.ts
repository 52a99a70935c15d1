// A project's path, as files and links write it, and the same with the path of a copy in its place.
import { chmod, lutimes, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, relative, sep } from 'node:path'
import { bytesOf, pathIn, textOfPath } from '../git/git.ts'
import { homeDir } from '../system/environment.ts'
import { isInside } from '../system/files.ts'
import { type Entry, linkTo, unlessOutOfReach } from './files.ts'

const MAX_TEXT_BYTES = 2 ** 20
/** Set by an activated environment. None of them holds a secret, which DSH would have kept from the shell. */
const PATH_VARIABLES = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV', 'CONDA_PREFIX', 'GOWORK', 'CARGO_TARGET_DIR']
/** What is surely about paths: scripts, and the files by which Python finds an install. */
export const ABOUT_PATHS = /\.(sh|pth|egg-link)$|(^|\/)(__editable__[^/]*|pyvenv\.cfg|\.?bin\/[^/]+)$/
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

export async function replaceLink(link: Buffer, target: string): Promise<void> {
  await rm(link)
  await linkTo(Buffer.from(target, 'latin1'), link)
}

/** Gives a text file of the copy that names the project the text that `rewrite` makes of it. */
export async function repointFile(
  move: Move,
  { path, kind, size, mode, mtimeMs }: Entry,
  rewrite: (text: string) => string,
): Promise<void> {
  if (kind !== 'file' || size > MAX_TEXT_BYTES) return
  const file = pathIn(move.copy, path)
  // It remembers where its source was, and is made again.
  if (/(^|\/)__pycache__\//.test(path)) return rm(file, { force: true })
  // A path as short as `/app` is as likely to be a route or an import.
  if (dirname(dirname(move.project)) === dirname(move.project) && !ABOUT_PATHS.test(path)) return
  const text = await readFile(file, 'latin1').catch(unlessOutOfReach)
  if (!text || !move.isNamedIn(text) || text.includes('\0')) return
  await rm(file)
  await writeFile(file, rewrite(text), { encoding: 'latin1', flag: 'wx' })
  await chmod(file, mode)
  await lutimes(file, mtimeMs / 1000, mtimeMs / 1000)
}
