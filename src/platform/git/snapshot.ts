// Records the work tree as a commit. `git add` is never used: it would run git inside a nested repository, with that one's settings.

import { existsSync } from 'node:fs'
import { access, constants, lstat, realpath } from 'node:fs/promises'
import { dirname, join, posix, relative, sep } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { readProjectFile } from '../loopx/untrusted-file.ts'
import { isInside, readText, replaceFile } from '../system/files.ts'
import { sha256 } from '../system/hash.ts'
import { foldersOf, git, pathIn, type Repository } from './git.ts'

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

// What a checkpoint never holds, beside what the project's own .gitignore files name.

export const MAX_FILE_BYTES = 5 * 2 ** 20

const AGENT_FOLDERS = ['.loopx', '.codex', '.dsh', '.agents']
const DEPENDENCY_FOLDERS = [
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  'venv',
  '.tox',
  '.gradle',
  '.terraform',
]
const CACHE_FOLDERS = ['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache']
/** Finder and Explorer write these when the person looks at a folder. */
const FOLDER_VIEW_FILES = ['.DS_Store', 'Thumbs.db']

/** What agents and tools keep for themselves. A change there is no work on the project. */
export function isNobodysWork(path: string): boolean {
  return [...AGENT_FOLDERS, ...CACHE_FOLDERS, ...FOLDER_VIEW_FILES, '.git'].includes(posix.basename(path))
}

const SECRET_FOLDER = /(^|\/)\.(ssh|aws|gnupg|kube|docker)\//i
const SECRET_FILE = new RegExp(
  [
    String.raw`\.env(\.(?!example$|sample$|template$)[^/]*)?`,
    String.raw`\.(envrc|npmrc|pypirc|netrc|pgpass|git-credentials|htpasswd)`,
    '_netrc|id_(rsa|dsa|ecdsa|ed25519)',
    String.raw`\.?(credentials|secrets?)(\.(json|ya?ml|toml))?`,
    String.raw`[^/]*\.(env|pem|key|p12|pfx|jks|keystore|kdbx|tfstate|tfvars)`,
  ]
    .map((name) => `(^|/)(${name})$`)
    .join('|'),
  'i',
)

/** Not left to ignore rules, which a project's own could overrule. */
export const isSecretFile = (path: string): boolean => SECRET_FILE.test(path) || SECRET_FOLDER.test(path)

/** Ignore rules, in git's form. `ownFolders` are left out where they lie inside the project. */
export async function excludeRules(project: string, ownFolders: readonly string[]): Promise<string> {
  // One folder can have several names: through a link, or on macOS and Windows in another letter case.
  const real = (path: string): Promise<string> => realpath(path).catch(() => path)
  const realProject = await real(project)
  const inside = (await Promise.all(ownFolders.map(real)))
    .filter((folder) => isInside(realProject, folder))
    .map((folder) => relative(realProject, folder).replaceAll(sep, '/'))
  return [
    await readProjectFile(project, join('.git', 'info', 'exclude')),
    ...(await inheritedRules(project)),
    ...[...AGENT_FOLDERS, ...DEPENDENCY_FOLDERS, ...CACHE_FOLDERS].map((name) => `${name}/`),
    ...FOLDER_VIEW_FILES,
    ...inside.map((way) => `/${way.replace(/[*?[\\]/g, '\\$&')}/`),
    '',
  ].join('\n')
}

/** In a subfolder of a repository, the rules from above that hold at any depth. One for everything would leave nothing. */
async function inheritedRules(project: string): Promise<string[]> {
  const rules: string[] = []
  for (let folder = project; !existsSync(join(folder, '.git')); ) {
    if (dirname(folder) === folder) return []
    folder = dirname(folder)
    const lines = (await readProjectFile(folder, '.gitignore')).trim().split(/\r?\n/)
    rules.unshift(...lines.filter((line) => /^!?(\*\*\/)?[^/]+\/?$/.test(line) && !/^\*+\/?$/.test(line)))
  }
  return rules
}

// The names that a checkpoint left out. Without them, a file that a turn stopped ignoring would pass for one that it made.

const fileOf = ({ gitDir }: Repository, name: string): string => join(gitDir, 'left-out-v1', name)

/** Resolves with the list's name. Most turns share one list. */
export async function keepLeftOutList(repository: Repository, paths: readonly string[]): Promise<string> {
  const text = paths.join('\0')
  const name = sha256(text)
  if (!existsSync(fileOf(repository, name))) await replaceFile(fileOf(repository, name), text, 0o600)
  return name
}

/** Undefined where the list is lost. */
export async function readLeftOutNames(
  repository: Repository,
  name: string | undefined,
): Promise<Set<string> | undefined> {
  const text = name && (await readText(fileOf(repository, name)))
  return text === undefined ? undefined : new Set(text.split('\0').filter(Boolean))
}

/** Whether a path may have been there unrecorded. Where the list is lost, any may. */
export async function readLeftOutList(
  repository: Repository,
  name: string | undefined,
): Promise<(path: string) => boolean> {
  const listed = await readLeftOutNames(repository, name)
  return (path) => !listed || listed.has(path) || foldersOf(path).some((folder) => listed.has(`${folder}/`))
}
