// Records the work tree as a commit. `git add` is never used: it would run git inside a nested repository, with that one's settings.
import { access, constants, lstat } from 'node:fs/promises'
import { Failure } from '../../wire/failure.ts'
import { git, pathIn, type Repository } from './git.ts'
import { isSecretFile, MAX_FILE_BYTES } from './left-out.ts'

const MAX_NEW_FILES = 250_000
const MAX_NEW_BYTES = 2 ** 30
const MAX_NESTING = 8
const BATCH = 256
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '-z',
  '--untracked-files=all',
  '--ignored=matching',
  '--no-renames',
  '--ignore-submodules=all',
]
const ENTRY = /(?<=^|\0)(?:\? |1 .(.) (?:\S+ ){6})([^\0]+)/g
/** No lookbehind: over a large first status, that holds the event loop ten times as long. */
const IGNORED_ENTRY = /\0! ([^\0]+)/g

export interface Snapshot {
  commit: string
  /** What was there, and is not in the commit. A folder ends in `/`. */
  leftOut: string[]
}

interface Sorted {
  add: string[]
  remove: string[]
  unfit: string[]
  /** An earlier snapshot was cut before its commit. */
  staged: boolean
}

interface Difference {
  path: string
  state: 'new' | 'changed' | 'deleted'
}

/** When nothing has changed the commit is the one before, for the cost of one `git status`. */
export async function snapshot(repository: Repository): Promise<Snapshot> {
  const status = await statusWithNested(repository)
  const head = /^# branch\.oid ([\da-f]+)\0/.exec(status)?.[1]
  const { add, remove, unfit, staged } = await sortOut(repository.project, status)
  const leftOut = [...Array.from(status.matchAll(IGNORED_ENTRY), ([, path = '']) => path), ...unfit]
  if (head && add.length + remove.length === 0 && !staged) return { commit: head, leftOut }

  const updateIndex = (flags: string[], paths: string[]): Promise<string> =>
    git(repository, ['update-index', '-z', ...flags, '--stdin'], { input: `${paths.join('\0')}\0` })
  if (remove.length > 0) await updateIndex(['--force-remove'], remove)
  if (add.length > 0) await updateIndex(['--add', '--remove', '--replace'], add)
  const tree = (await git(repository, ['write-tree'])).trim()
  const parent = head ? ['-p', head] : []
  const commit = (await git(repository, ['commit-tree', '-m', 'Checkpoint', ...parent, tree])).trim()
  await git(repository, ['update-ref', 'HEAD', commit])
  return { commit, leftOut }
}

/** Git looks inside a nested repository only once the index has an entry there. The stand-in then shows as deleted. */
async function statusWithNested(repository: Repository): Promise<string> {
  for (let depth = 0; ; depth += 1) {
    const status = await git(repository, STATUS)
    const nested = status.includes('/\0') ? [...status.matchAll(/\0\? ([^\0]+\/)(?=\0)/g)] : []
    if (nested.length === 0 || depth === MAX_NESTING) return status
    const input = nested.map(([, folder]) => `100644 ${EMPTY_BLOB}\t${folder}.dsh-loopx-stand-in\0`).join('')
    await git(repository, ['update-index', '-z', '--index-info'], { input })
  }
}

async function sortOut(project: string, status: string): Promise<Sorted> {
  const sorted: Sorted = { add: [], remove: [], unfit: [], staged: false }
  let bytes = 0
  const entries = status.matchAll(ENTRY)
  // In batches, each of which gives the event loop a turn.
  for (let batch = take(entries); batch.length > 0; batch = take(entries)) {
    sorted.staged ||= batch.some(([, inTree]) => inTree === '.')
    const differences = batch.filter(([, inTree]) => inTree !== '.').map(differenceOf)
    const sizes = await Promise.all(differences.map((difference) => sizeToKeep(project, difference)))
    for (const [index, difference] of differences.entries()) {
      const size = sizes[index]
      if (size === undefined) leaveOut(sorted, difference)
      else sorted.add.push(difference.path)
      bytes += size ?? 0
    }
    if (sorted.add.length > MAX_NEW_FILES || bytes > MAX_NEW_BYTES) throw tooLarge()
  }
  return sorted
}

function leaveOut({ remove, unfit }: Sorted, { path, state }: Difference): void {
  if (state !== 'new') remove.push(path)
  if (state !== 'deleted') unfit.push(path)
}

/** Not `Iterator.take`, which closes what it takes from. */
function take<T>(items: Iterator<T>): T[] {
  const batch: T[] = []
  while (batch.length < BATCH) {
    const { done, value } = items.next()
    if (done) break
    batch.push(value)
  }
  return batch
}

function differenceOf([, inTree, path = '']: RegExpExecArray): Difference {
  if (inTree === undefined) return { path, state: 'new' }
  return { path, state: inTree === 'D' ? 'deleted' : 'changed' }
}

/** Undefined for what is gone, secret, too large, unreadable, or no file or link. */
async function sizeToKeep(project: string, { path, state }: Difference): Promise<number | undefined> {
  if (state === 'deleted' || isSecretFile(path)) return undefined
  const file = pathIn(project, path)
  try {
    const stats = await lstat(file)
    if (stats.isSymbolicLink()) return 0
    await access(file, constants.R_OK)
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? stats.size : undefined
  } catch {
    return undefined
  }
}

function tooLarge(): Failure {
  const message = `The folder has more than ${MAX_NEW_FILES.toLocaleString('en')} files or 1 GiB that git does not ignore.`
  return new Failure('checkpoint_too_large', message, 'Name the bulky folders in .gitignore, or open a smaller folder.')
}
