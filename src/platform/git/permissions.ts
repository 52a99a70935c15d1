// Git keeps only the executable bit. So a checkpoint's message has the usual permissions, and those that differ from them.
import type { Stats } from 'node:fs'
import { setImmediate as letOthersRun } from 'node:timers/promises'
import { z } from 'zod'
import { parseJson } from '../system/files.ts'
import { foldersOf, git, mapPaths, namesInOutput, type Repository, statsAt } from './git.ts'
import type { Span } from './turns.ts'
import { editsIn, MODES, readBlobs, type TracedEdit, type Version, versionsIn } from './versions.ts'

/** Git sees a file's `chmod` by its time, which it compares in whole seconds. */
const RECENT_MS = 2000
/** It sees no folder's, so the outermost are looked at each time. */
const WATCHED_FOLDERS = 500

/** `usual` is by git's mode, and `odd` by path. */
const Permissions = z.object({
  version: z.literal(1),
  usual: z.record(z.string(), z.int()),
  odd: z.array(z.tuple([z.string(), z.int()])),
})

export const permissionsIn = ({ mode }: Pick<Stats, 'mode'>): number => mode & 0o7777

export function gitModeOf(stats: Stats): Version['mode'] {
  if (stats.isSymbolicLink()) return MODES.link
  if (stats.isDirectory()) return MODES.folder
  return stats.mode & 0o100 ? MODES.executable : MODES.file
}

function folderEntriesOf(paths: readonly string[]): string[] {
  const parents = new Set(paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1)))
  return Array.from(new Set([...parents].flatMap(foldersOf)), (folder) => `${folder}/`)
}

/** Follows the permissions of the recorded files, and of their folders, from one checkpoint to the next. */
export class PermissionWatch {
  readonly #repository: Repository
  /** Of each kind, the first that was seen. */
  readonly #usual: Record<string, number> = {}
  readonly #odd = new Map<string, number>()
  #watched: string[] | undefined

  constructor(repository: Repository) {
    this.#repository = repository
  }

  /** Resolves with the commit's message. Call it when the index has `added` and has lost `removed`. */
  async describe(added: readonly string[], removed: readonly string[]): Promise<string> {
    const { project } = this.#repository
    const files = this.#watched ? added : namesInOutput(await git(this.#repository, ['ls-files', '-z']))
    const gone = new Set(removed)
    const theirFolders = folderEntriesOf(files)
    await letOthersRun()
    const paths = [...new Set([...(this.#watched ?? []), ...files, ...theirFolders, ...removed])]
    const [recent, folders]: [string[], string[]] = [[], []]
    const since = Date.now() - RECENT_MS
    const seen = await mapPaths(paths, async (path) => {
      const stats = gone.has(path) ? undefined : await statsAt(project, path.replace(/\/$/, ''))
      if (!stats || stats.isSymbolicLink() || stats.isDirectory() !== path.endsWith('/')) return undefined
      return { kind: gitModeOf(stats), permissions: permissionsIn(stats), isRecent: stats.ctimeMs > since }
    })
    this.#learnUsual(seen)
    await letOthersRun()
    for (const [index, path] of paths.entries()) {
      const each = seen[index]
      if (!each || each.permissions === this.#usual[each.kind]) this.#odd.delete(path)
      else this.#odd.set(path, each.permissions)
      if (each?.kind === MODES.folder) folders.push(path)
      else if (each?.isRecent) recent.push(path)
    }
    folders.sort((a, b) => Number(this.#odd.has(b)) - Number(this.#odd.has(a)) || a.length - b.length)
    this.#watched = [...recent, ...folders.slice(0, WATCHED_FOLDERS)]
    return JSON.stringify({ version: 1, usual: this.#usual, odd: [...this.#odd].sort() })
  }

  /** The commonest, so that a disk on which every file has the same odd permissions makes no long list. */
  #learnUsual(seen: readonly ({ kind: string; permissions: number } | undefined)[]): void {
    for (const kind of [MODES.file, MODES.executable, MODES.folder].filter((each) => !(each in this.#usual))) {
      const alike = Map.groupBy(
        seen.filter((each) => each?.kind === kind),
        (each) => each?.permissions ?? 0,
      )
      const [commonest] = [...alike].sort(([, a], [, b]) => b.length - a.length)
      this.#usual[kind] = commonest?.[0] ?? (kind === MODES.file ? 0o644 : 0o755)
    }
  }
}

/** A checkpoint's permissions. One of release 0.3.0 has none. */
export class RecordedPermissions {
  readonly odd: ReadonlyMap<string, number>
  readonly #usual: Record<string, number>

  constructor(message: string) {
    const { usual = {}, odd = [] } = parseJson(Permissions, message) ?? {}
    this.#usual = usual
    this.odd = new Map(odd)
  }

  of(path: string, mode: Version['mode']): number | undefined {
    return this.odd.get(path) ?? this.#usual[mode]
  }

  addTo(path: string, version: Version | undefined): Version | undefined {
    return version && { ...version, permissions: this.of(path, version.mode) }
  }
}

export async function readPermissions(
  repository: Repository,
  commits: readonly string[],
): Promise<(commit: string) => RecordedPermissions> {
  const distinct = [...new Set(commits)]
  const byMessage = new Map<string, RecordedPermissions>()
  const byCommit = new Map<string, RecordedPermissions>()
  for await (const content of readBlobs(repository, distinct)) {
    const message = content.subarray(content.indexOf('\n\n') + 2).toString()
    const permissions = byMessage.get(message) ?? new RecordedPermissions(message)
    byMessage.set(message, permissions)
    byCommit.set(distinct[byCommit.size] ?? '', permissions)
  }
  return (commit) => byCommit.get(commit) ?? new RecordedPermissions('')
}

/** The edits of each span with their permissions, and one more for each file or folder of which only those changed. */
export async function editsWithPermissions(repository: Repository, spans: readonly Span[]): Promise<TracedEdit[][]> {
  const permissionsAt = await readPermissions(
    repository,
    spans.flatMap(({ before, after }) => [before, after]),
  )
  const all: TracedEdit[][] = []
  for (const [index, edits] of (await editsIn(repository, spans)).entries()) {
    const span = spans[index] as Span
    const [earlier, later] = [permissionsAt(span.before), permissionsAt(span.after)]
    const changed = new Set(
      [...earlier.odd.keys(), ...later.odd.keys()].filter((path) => earlier.odd.get(path) !== later.odd.get(path)),
    ).difference(new Set([...edits.map(({ path }) => path), ...(span.theirs ?? [])]))
    const [before, after] = await Promise.all(
      [span.before, span.after].map((commit) =>
        changed.size > 0 ? versionsIn(repository, commit, (path) => changed.has(path)) : undefined,
      ),
    )
    const chmods = [...(before ?? [])].flatMap(([path, version]) =>
      after?.has(path) ? { path, before: version, after: version } : [],
    )
    all.push(
      [...edits, ...chmods].map((edit) => ({
        ...edit,
        before: earlier.addTo(edit.path, edit.before),
        after: later.addTo(edit.path, edit.after),
      })),
    )
  }
  return all
}
