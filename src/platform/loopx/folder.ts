import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { parseGitConfig } from '../runtime/git.ts'
import { findGitDir, isPlainRemote } from '../system/git-folders.ts'
import { sha256 } from '../system/hash.ts'
import { readSmallFile } from '../system/untrusted-file.ts'
import { allowsNoOrigin } from './differences.ts'

const MAX_GIT_FILE_BYTES = 256 * 1024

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

async function findRepository(folder: string): Promise<Repository | undefined> {
  const found = await findGitDir(folder)
  if (!found) return undefined
  const { root, gitDir, commonDir } = found
  const config = await readSmallFile(join(commonDir, 'config'), MAX_GIT_FILE_BYTES)
  return config && { root, linked: commonDir !== gitDir, config: config.toString().trim() }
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
