// The project's files as they are now. They are read from the disk, so an ignored one is seen too. No link is followed.
import type { Stats } from 'node:fs'
import { lstat, readdir, readFile, readlink } from 'node:fs/promises'
import { MAX_FILE_BYTES } from '../../platform/git/choice.ts'
import { foldersOf, pathIn, textOfPath } from '../../platform/git/git.ts'
import { gitModeOf, permissionsIn } from '../../platform/git/permissions.ts'
import { blobIdOf, type Version } from '../../platform/git/versions.ts'

export interface PresentFile {
  version: Version
  content: Buffer
  stats: Stats
}

/** Undefined where there is no file or link. `unfit`: there is something that no checkpoint could hold. */
export type Present = PresentFile | 'unfit' | undefined

export async function statIfThere(file: Buffer): Promise<Stats | undefined> {
  return lstat(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined
    throw error
  })
}

/** The caller has seen that every folder on the way is a real one. */
export async function readPresent(project: string, path: string): Promise<Present> {
  const file = pathIn(project, withoutSlash(path))
  const stats = await statIfThere(file)
  if (!stats || stats.isDirectory() !== path.endsWith('/')) return undefined
  const content = await contentOf(file, stats)
  if (!content) return 'unfit'
  const permissions = stats.isSymbolicLink() ? undefined : permissionsIn(stats)
  return { version: { mode: gitModeOf(stats), blob: blobIdOf(content), permissions }, content, stats }
}

async function contentOf(file: Buffer, stats: Stats): Promise<Buffer | undefined> {
  if (stats.isDirectory()) return Buffer.alloc(0)
  if (stats.isSymbolicLink()) return linkAsRecorded(await readlink(file, 'buffer'))
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFile(file) : undefined
}

const withoutSlash = (path: string): string => path.replace(/\/$/, '')

/** One look at the project: it lists each folder once. */
export class WorkTree {
  readonly project: string
  readonly #listings = new Map<string, Set<string>>()

  constructor(project: string) {
    this.project = project
  }

  async read(path: string): Promise<Present> {
    try {
      for (const folder of foldersOf(path)) {
        if (!(await this.#isListed(folder)) || !(await this.#stat(folder))?.isDirectory()) return undefined
      }
      return (await this.#isListed(withoutSlash(path))) ? await readPresent(this.project, path) : undefined
    } catch {
      return 'unfit'
    }
  }

  /** A way to ask whether a new file can be made at a path, once the files in `going` have been deleted. */
  roomAfter(going: ReadonlySet<string>): (path: string) => Promise<boolean> {
    const goingFolded = new Set([...going].map(foldName))
    const isGoing = async (path: string): Promise<boolean> =>
      (await this.#isListed(path)) ? going.has(path) : goingFolded.has(foldName(path))
    const hasRoom = async (path: string): Promise<boolean> => {
      for (const each of [...foldersOf(path), path]) {
        const stats = await this.#stat(each)
        if (!stats?.isDirectory()) return !stats || isGoing(each)
      }
      for (const name of await readdir(pathIn(this.project, path), 'latin1')) {
        if (!(await hasRoom(`${path}/${name}`))) return false
      }
      return true
    }
    return (path) => hasRoom(path).catch(() => false)
  }

  #stat(path: string): Promise<Stats | undefined> {
    return statIfThere(pathIn(this.project, path))
  }

  /** Where case does not count, `Readme` opens `README`. Only the folder's own list tells the two apart. */
  async #isListed(path: string): Promise<boolean> {
    const nameAt = path.lastIndexOf('/') + 1
    const folder = path.slice(0, nameAt)
    const composed = (name: string): string => textOfPath(name).normalize()
    const names =
      this.#listings.get(folder) ?? new Set((await readdir(pathIn(this.project, folder), 'latin1')).map(composed))
    this.#listings.set(folder, names)
    return names.has(composed(path.slice(nameAt)))
  }
}

// Which of git's paths an undo may write, and which of them a file system may take for one.

/** NTFS and HFS+ have many spellings for `.git`. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/is
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g
const UNFIT_ON_WINDOWS = /[\\:]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i

/** The same for two names that a file system may take for one. */
export const foldName = (path: string): string => textOfPath(path).normalize().toLowerCase()

/** Whether it names a file inside the project, and outside any `.git`. */
export function isSafePath(path: string, platform: NodeJS.Platform = process.platform): boolean {
  const isSafe = (name: string): boolean =>
    !['', '.', '..'].includes(name) &&
    !GIT_FOLDER.test(name.replace(IGNORED_BY_HFS, '')) &&
    !(platform === 'win32' && UNFIT_ON_WINDOWS.test(name))
  return textOfPath(withoutSlash(path)).split('/').every(isSafe)
}

/** Git for Windows records a link's target with `/`. */
export function linkAsRecorded(target: Buffer, platform: NodeJS.Platform = process.platform): Buffer {
  return platform === 'win32' ? Buffer.from(target.toString().replaceAll('\\', '/')) : target
}
