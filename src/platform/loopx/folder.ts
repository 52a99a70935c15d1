import { realpath, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { parseGitConfig } from '../runtime/git.ts'
import { sha256 } from '../system/hash.ts'
import { allowsNoOrigin } from './differences.ts'
import { readSmallFile } from './untrusted-file.ts'

const MAX_GIT_FILE_BYTES = 256 * 1024
const REMOTE_PROTOCOLS = new Set(['git:', 'http:', 'https:', 'ssh:'])

type Origin = 'missing' | 'usable' | 'unusable'

const originByRepository = new Map<string, { stamp: string; origin: Promise<Origin | undefined> }>()

interface Repository {
  root: string
  /** A linked worktree, as opposed to the main checkout. */
  linked: boolean
  config: string
}

/**
 * Why LoopX would refuse to record work done in this folder, though it admits turns there. Git never runs in the
 * folder; when its files leave a doubt, there is no complaint.
 */
export async function folderProblem(cwd: string, loopxVersion?: string): Promise<Failure | undefined> {
  const folder = await realpath(cwd).catch(() => undefined)
  if (!folder) return missingFolder(cwd)
  const repository = await findRepository(folder)
  if (!repository) return undefined
  const origin = await readOrigin(repository)
  if (origin === 'unusable') return badOrigin()
  const worksWithoutOrigin = repository.root === folder && !repository.linked && allowsNoOrigin(loopxVersion)
  return origin === 'missing' && !worksWithoutOrigin ? noOrigin() : undefined
}

export async function missingFolder(cwd: string): Promise<Failure | undefined> {
  if (await realpath(cwd).catch(() => undefined)) return undefined
  return new Failure('folder_missing', "This conversation's folder is gone.", 'Restore it, or open another folder.')
}

function noOrigin(): Failure {
  const message = 'LoopX cannot record work here: the git repository has no "origin" remote.'
  return new Failure('git_origin_missing', message, 'Run `git remote add origin <URL>`; nothing is pushed to it.')
}

function badOrigin(): Failure {
  const message = 'LoopX cannot record work here: the git "origin" is a local path, or a URL with a password or query.'
  return new Failure('git_origin_unusable', message, 'Run `git remote set-url origin <plain https or ssh URL>`.')
}

/** The repository that holds `root`, from its files alone. */
export async function findGitDir(root: string): Promise<{ root: string; gitDir: string } | undefined> {
  const dotGit = join(root, '.git')
  const stats = await stat(dotGit).catch(() => undefined)
  if (!stats) return dirname(root) === root ? undefined : findGitDir(dirname(root))
  const gitDir = stats.isDirectory() ? dotGit : await pointerIn(dotGit)
  return gitDir ? { root, gitDir } : undefined
}

async function findRepository(folder: string): Promise<Repository | undefined> {
  const found = await findGitDir(folder)
  if (!found) return undefined
  const { root, gitDir } = found
  const commonDir = await pointerIn(join(gitDir, 'commondir'))
  const config = await readSmallFile(join(commonDir ?? gitDir, 'config'), MAX_GIT_FILE_BYTES)
  return config && { root, linked: commonDir !== undefined, config: config.toString().trim() }
}

/** The folder that one of git's one-line files names. A network path is never followed: on Windows, that contacts its host. */
async function pointerIn(file: string): Promise<string | undefined> {
  const text = (await readSmallFile(file, MAX_GIT_FILE_BYTES))?.toString()
  const path = text?.trim().replace(/^gitdir: */, '')
  return path && !/^[\\/]{2}/.test(path) ? resolve(dirname(file), path) : undefined
}

/** Asks git once for each text of a repository's configuration: a GoalBar read with nothing changed starts no process. */
function readOrigin({ root, config }: Repository): Promise<Origin | undefined> {
  const stamp = sha256(config)
  const known = originByRepository.get(root)
  if (known?.stamp === stamp) return known.origin
  const origin = parseGitConfig(config).then((settings) => {
    // An included file may define the origin.
    if (!settings || [...settings.keys()].some((name) => /^include(if)?\./.test(name))) return undefined
    const url = settings.get('remote.origin.url')
    if (url === undefined) return 'missing'
    return isPlainRemote(url) ? 'usable' : 'unusable'
  })
  originByRepository.set(root, { stamp, origin })
  return origin
}

function isPlainRemote(origin: string): boolean {
  if (!origin.includes('://')) return /^[^:/]+:./.test(origin)
  const url = URL.parse(origin)
  return !!url && REMOTE_PROTOCOLS.has(url.protocol) && !!url.hostname && !url.password && !url.search && !url.hash
}
