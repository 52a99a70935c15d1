// The project's files at the two ends of a span, read from the checkpoints.
import { setImmediate } from 'node:timers/promises'
import {
  folderOf,
  isTest,
  isTestMaterial,
  matchesPattern,
  mayHoldSettings,
  resolveIn,
} from '../../../goal/file-names.ts'
import { git, type Repository } from '../../../platform/git/git.ts'
import { type Edit, MODES, readBlobs, type Version } from '../../../platform/git/versions.ts'

const FILES_IN_ONE_TICK = 5000
const MAX_LINKS = 8

interface Shared {
  repository: Repository
  atStart: Map<string, Version>
  /** By blob, so a file that did not change is read once for both ends. */
  texts: Map<string, string>
}

export class Tree {
  readonly #shared: Shared
  readonly #edits: Map<string, Version | undefined>
  /** The manifests and the runners' configuration. */
  readonly settings: string[]

  constructor(shared: Shared, settingsAtStart: readonly string[], edits: readonly Edit[]) {
    this.#shared = shared
    this.#edits = new Map(edits.map(({ path, after }) => [path, after]))
    const all = new Set([...settingsAtStart, ...[...this.#edits.keys()].filter(isSettings)])
    this.settings = [...all].filter((path) => this.has(path))
  }

  has(path: string): boolean {
    return this.#versionOf(path) !== undefined
  }

  /** The files that a shell's pattern matches, or the path itself if it is no pattern. */
  expand(pattern: string): string[] {
    const [prefix = '', ...rest] = pattern.split('*')
    if (rest.length === 0) return [pattern]
    const paths = [...this.#shared.atStart.keys(), ...this.#edits.keys()].filter((path) => path.startsWith(prefix))
    return [...new Set(paths)].filter((path) => this.has(path) && matchesPattern(pattern, path))
  }

  /** The path, and each one that it links to. */
  async linksFrom(path: string): Promise<string[]> {
    const chain = [path]
    for (let at = path; this.#versionOf(at)?.mode === MODES.link && chain.length < MAX_LINKS; chain.push(at)) {
      at = resolveIn(folderOf(at), (await this.read(at)) ?? '')
    }
    return chain
  }

  async read(path: string): Promise<string | undefined> {
    await this.load([path])
    return this.#shared.texts.get(this.#versionOf(path)?.blob ?? '')
  }

  /** Many files for the cost of one, as they are here and as they were at the start. */
  async load(paths: readonly string[]): Promise<void> {
    const { repository, atStart, texts } = this.#shared
    const versions = paths.flatMap((path) => [this.#versionOf(path), atStart.get(path)])
    const blobs = [...new Set(versions.flatMap((each) => (each && !texts.has(each.blob) ? each.blob : [])))]
    if (blobs.length === 0) return
    const ids = blobs.values()
    for await (const content of readBlobs(repository, blobs)) texts.set(ids.next().value ?? '', content.toString())
  }

  #versionOf(path: string): Version | undefined {
    return this.#edits.has(path) ? this.#edits.get(path) : this.#shared.atStart.get(path)
  }
}

export interface Ends {
  start: Tree
  end: Tree
  /** The files of tests at the start. */
  oldTests: string[]
}

const isSettings = (path: string): boolean =>
  mayHoldSettings(path) && (path.endsWith('conftest.py') || !isTestMaterial(path))

export async function readEnds(repository: Repository, start: string, edits: readonly Edit[]): Promise<Ends> {
  const shared: Shared = { repository, atStart: new Map(), texts: new Map() }
  const [oldTests, settings]: [string[], string[]] = [[], []]
  const listing = await git(repository, ['ls-tree', '-r', '-z', start])
  for (const [, mode, blob = '', path = ''] of listing.matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g)) {
    shared.atStart.set(path, { mode: mode as Version['mode'], blob })
    if (isTest(path)) oldTests.push(path)
    if (isSettings(path)) settings.push(path)
    if (shared.atStart.size % FILES_IN_ONE_TICK === 0) await setImmediate()
  }
  const ends = { start: new Tree(shared, settings, []), end: new Tree(shared, settings, edits), oldTests }
  await ends.end.load([...ends.start.settings, ...ends.end.settings])
  return ends
}
