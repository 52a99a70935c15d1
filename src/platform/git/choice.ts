// Decides, for one snapshot, which files are copied. What git tracks is; what it would ignore, or is secret, is not.
import type { Stats } from 'node:fs'
import { access, constants } from 'node:fs/promises'
import { Failure } from '../../wire/failure.ts'
import { isLoopxFile, isSecretFile } from './file-kinds.ts'
import { foldersOf, isCoveredBy, mapPaths, pathIn, pathsInFolder, statsAt } from './git.ts'
import type { Tracking } from './tracking.ts'

const MAX_UNTRACKED_BYTES = 5 * 2 ** 20
export const MAX_FILE_BYTES = 32 * 2 ** 20
const MAX_NEW_FILES = 250_000
const MAX_NEW_BYTES = 2 ** 30

/** What the goal's first checkpoint left out. It stays out, whatever the goal then does to the ignore rules. */
export interface LeftOutAtStart {
  names: ReadonlySet<string>
  time: number
}

export interface Survey {
  /** Those that our index has, and that may have changed or gone. */
  touched: string[]
  fresh: string[]
  ignored: string[]
}

interface Choice {
  add: string[]
  remove: string[]
  leftOut: string[]
}

type Fitness = 'fit' | 'if_tracked' | 'unfit' | 'gone'

export class Chooser {
  readonly #project: string
  readonly #tracking: Tracking
  readonly #atStart: LeftOutAtStart | undefined
  readonly #realFolders = new Map<string, Promise<boolean>>()
  readonly #added = { files: 0, bytes: 0 }

  constructor(project: string, tracking: Tracking, atStart: LeftOutAtStart | undefined) {
    this.#project = project
    this.#tracking = tracking
    this.#atStart = atStart
  }

  async choose({ touched, fresh, ignored }: Survey): Promise<Choice> {
    const recorded = new Set(touched)
    const paths = touched.concat(fresh)
    const fitness = await mapPaths(paths, (path) => this.#fitnessOf(path, recorded.has(path) ? 'recorded' : 'fresh'))
    const those = (kind: Fitness): string[] => paths.filter((_, index) => fitness[index] === kind)
    const tracked = await this.#fitAndTracked(ignored.concat(those('if_tracked')))
    const unfit = those('unfit').concat(those('if_tracked'))
    const isOut = (path: string): boolean => !tracked.has(path)
    const opened = new Set([...tracked].flatMap(foldersOf).map((folder) => `${folder}/`))
    return {
      add: those('fit').concat([...tracked]),
      remove: unfit.concat(those('gone')).filter((path) => recorded.has(path) && isOut(path)),
      leftOut: (await this.#without(ignored.concat(unfit), opened)).filter(isOut),
    }
  }

  /** A folder that now has a recorded file gives way to what else is in it, as the next status will have it. */
  async #without(entries: readonly string[], opened: ReadonlySet<string>): Promise<string[]> {
    const kept = entries.filter((entry) => !opened.has(entry))
    const inner = await mapPaths(
      entries.filter((entry) => opened.has(entry)),
      async (folder) => this.#without(await pathsInFolder(this.#project, folder), opened),
    )
    return kept.concat(inner.flat())
  }

  async #fitAndTracked(entries: readonly string[]): Promise<Set<string>> {
    const tracked = await this.#tracking.trackedAmong(entries)
    // A submodule in an ignored folder has an index of its own.
    if (await this.#tracking.addNested(await this.#foldersAmong(tracked))) return this.#fitAndTracked(entries)
    const fitness = await mapPaths(tracked, (path) => this.#fitnessOf(path, 'tracked'))
    return new Set(tracked.filter((_, index) => fitness[index] === 'fit'))
  }

  async #foldersAmong(paths: readonly string[]): Promise<string[]> {
    return (
      await mapPaths(paths, async (path) => ((await this.#statsOf(path))?.isDirectory() ? `${path}/` : []))
    ).flat()
  }

  async #fitnessOf(path: string, as: 'recorded' | 'fresh' | 'tracked'): Promise<Fitness> {
    const stats = await this.#statsOf(path)
    if (!stats || stats.isDirectory()) return path.endsWith('/') ? 'unfit' : 'gone'
    if (isLoopxFile(path) || !(await this.#canCopy(path, stats))) return 'unfit'
    const wasPrivate = as !== 'recorded' && this.#wasLeftOutAtStart(path, stats)
    // A model's `git add -A` must not make the person's secret ours to copy.
    if (wasPrivate && isSecretFile(path)) return 'unfit'
    if (as !== 'tracked' && (wasPrivate || isSecretFile(path) || stats.size > MAX_UNTRACKED_BYTES)) return 'if_tracked'
    this.#added.files += 1
    this.#added.bytes += stats.size
    if (this.#added.files > MAX_NEW_FILES || this.#added.bytes > MAX_NEW_BYTES) throw tooLarge()
    return 'fit'
  }

  async #canCopy(path: string, stats: Stats): Promise<boolean> {
    if (stats.isSymbolicLink()) return true
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return false
    return access(pathIn(this.#project, path), constants.R_OK).then(
      () => true,
      () => false,
    )
  }

  #wasLeftOutAtStart(path: string, { birthtimeMs }: Stats): boolean {
    const { names = new Set<string>(), time = 0 } = this.#atStart ?? {}
    return names.has(path) || (birthtimeMs <= time && isCoveredBy(names, path))
  }

  /** Undefined also behind a link, and for a name that only a forged index has. */
  async #statsOf(path: string): Promise<Stats | undefined> {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')))
    if (/(^|\/)(\.\.?|\.git)(\/|$)/i.test(path) || (folder && !(await this.#isRealFolder(folder)))) return undefined
    return statsAt(this.#project, path)
  }

  #isRealFolder(folder: string): Promise<boolean> {
    const known = this.#realFolders.get(folder) ?? this.#statsOf(folder).then((stats) => !!stats?.isDirectory())
    this.#realFolders.set(folder, known)
    return known
  }
}

function tooLarge(): Failure {
  const message = `The folder has more than ${MAX_NEW_FILES.toLocaleString('en')} files or 1 GiB that git does not ignore.`
  return new Failure('checkpoint_too_large', message, 'Name the bulky folders in .gitignore, or open a smaller folder.')
}
