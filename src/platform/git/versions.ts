// Single files in a goal's checkpoints. Nothing here touches the index, so it may run while a checkpoint is taken.
import { createHash } from 'node:crypto'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import { asLines, git, type Repository, runGit } from './git.ts'
import { diffTreeInput, type Span, withoutTheirs } from './turns.ts'

export const MODES = { file: '100644', executable: '100755', link: '120000', folder: '040000' } as const
const BATCH_BYTES = 16 * 2 ** 20

export const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
export const ObjectId = z.string().regex(/^[\da-f]{40}$/)

/** A link's content is its target. A folder has none, and its path ends in `/`. */
export const Version = z.object({
  mode: z.enum(MODES),
  blob: ObjectId,
  /** Absent for a link, and where they were not recorded. */
  permissions: z.int().optional(),
})
export type Version = z.infer<typeof Version>

/** A side is absent where there was no such file. `path` is bytes, one in each character. */
export const Edit = z.object({ path: z.string(), before: Version.optional(), after: Version.optional() })
export type Edit = z.infer<typeof Edit>

export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  const havePermissions = a?.permissions !== undefined && b?.permissions !== undefined
  return a?.mode === b?.mode && a?.blob === b?.blob && (!havePermissions || a.permissions === b.permissions)
}

/** Of the files and folders in a commit whose paths are `wanted`. */
export async function versionsIn(
  repository: Repository,
  commit: string,
  wanted: (path: string) => boolean,
): Promise<Map<string, Version>> {
  const listing = await git(repository, ['ls-tree', '-r', '-t', '-z', commit])
  const versions = new Map<string, Version>()
  for (const [, mode, blob, name = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)) {
    const path = mode === MODES.folder ? `${name}/` : name
    const version = wanted(path) && versionOf(mode, mode === MODES.folder ? EMPTY_BLOB : blob)
    if (version) versions.set(path, version)
  }
  return versions
}

export const blobIdOf = (content: Buffer): string =>
  createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')

/** A rename is two edits, and the one that makes the new name says which the old one was. */
export type TracedEdit = Edit & { from?: string | undefined }

/** The edits of each span, from one process. */
export async function editsIn(repository: Repository, spans: readonly Span[]): Promise<TracedEdit[][]> {
  const input = diffTreeInput(spans)
  const args = ['diff-tree', '--stdin', '--always', '-r', '-z', '--raw', '--find-renames']
  const fields = (await git(repository, args, { input })).split('\0').values()
  const nextPath = (): string => fields.next().value ?? ''
  const edits: TracedEdit[][] = []
  for (const field of fields) {
    if (field.startsWith(':')) edits.at(-1)?.push(...editsOfEntry(field, nextPath))
    else if (field) edits.push([])
  }
  return withoutTheirs(spans, edits)
}

function editsOfEntry(entry: string, nextPath: () => string): TracedEdit[] {
  const [modeBefore, modeAfter, blobBefore, blobAfter, status] = entry.slice(1).split(' ')
  const [path, before, after] = [nextPath(), versionOf(modeBefore, blobBefore), versionOf(modeAfter, blobAfter)]
  if (!status?.startsWith('R')) return [{ path, before, after }]
  return [
    { path, before },
    { path: nextPath(), after, from: path },
  ]
}

function versionOf(mode: string | undefined, blob: string | undefined): Version | undefined {
  return Version.safeParse({ mode, blob }).data
}

/** Each blob's content, in order, holding little of it in memory at once. If one is missing, none is given. */
export async function* readBlobs(repository: Repository, blobs: readonly string[]): AsyncGenerator<Buffer, undefined> {
  const sizes = await sizesOf(repository, blobs)
  for (let first = 0, next = 0; first < blobs.length; first = next) {
    for (let bytes = 0; next < blobs.length && bytes < BATCH_BYTES; next += 1) bytes += sizes[next] ?? 0
    const output = await git(repository, ['cat-file', '--batch'], { input: asLines(blobs.slice(first, next)) })
    let end = -1
    for (const size of sizes.slice(first, next)) {
      const start = output.indexOf('\n', end + 1) + 1
      end = start + size
      yield Buffer.from(output.slice(start, end), 'latin1')
    }
  }
}

/** Throws unless every one of them is there. */
export async function sizesOf(repository: Repository, blobs: readonly string[]): Promise<number[]> {
  const output = await git(repository, ['cat-file', '--batch-check=%(objectsize)'], { input: asLines(blobs) })
  const sizes = output.split('\n').slice(0, -1).map(Number)
  if (!sizes.some(Number.isNaN)) return sizes
  throw damaged()
}

/** Throws unless every one of them is there and whole, which git does not check when it reads one. */
export async function verifyBlobs(repository: Repository, blobs: readonly string[]): Promise<void> {
  const expected = blobs.values()
  for await (const content of readBlobs(repository, blobs))
    if (blobIdOf(content) !== expected.next().value) throw damaged()
}

function damaged(): Failure {
  const hint = 'Run /loopx-undo, which mends them and only shows a preview.'
  return new Failure('checkpoint_damaged', "A file in this goal's checkpoints is missing or damaged.", hint)
}

export async function storeBlob(repository: Repository, content: string): Promise<string> {
  return (await git(repository, ['hash-object', '-w', '--no-filters', '--stdin'], { input: content })).trim()
}

/** A blob with the changes of both sides since `base`. Undefined where they conflict, or are not text. */
export async function mergeBlobs(
  repository: Repository,
  sides: [ours: string, base: string, theirs: string],
): Promise<string | undefined> {
  const [ours, base, theirs] = sides
  if (ours === base || ours === theirs) return theirs
  if (theirs === base) return ours
  const folder = await mkdtemp(join(repository.gitDir, 'merge-'))
  try {
    const files: string[] = []
    for await (const content of readBlobs(repository, sides)) {
      const file = join(folder, String(files.length))
      await writeFile(file, content)
      files.push(file)
    }
    const { exitCode, stdout } = await runGit(repository, ['merge-file', '--stdout', '--quiet', ...files])
    return exitCode === 0 ? await storeBlob(repository, stdout) : undefined
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
