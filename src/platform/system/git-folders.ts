import { stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { readSmallFile } from './untrusted-file.ts'

const MAX_POINTER_BYTES = 8192

export interface GitFolders {
  root: string
  gitDir: string
  /** Another than `gitDir` for a linked worktree. */
  commonDir: string
}

/** The repository that holds `root`, from its files alone. */
export async function findGitDir(root: string): Promise<GitFolders | undefined> {
  const dotGit = join(root, '.git')
  const stats = await stat(dotGit).catch(() => undefined)
  if (!stats) return dirname(root) === root ? undefined : findGitDir(dirname(root))
  const gitDir = stats.isDirectory() ? dotGit : await pointerIn(dotGit)
  return gitDir ? { root, gitDir, commonDir: (await pointerIn(join(gitDir, 'commondir'))) ?? gitDir } : undefined
}

/** The folder that one of git's one-line files names. A network path is never followed: on Windows, that contacts its host. */
async function pointerIn(file: string): Promise<string | undefined> {
  const text = (await readSmallFile(file, MAX_POINTER_BYTES))?.toString()
  const path = text?.trim().replace(/^gitdir: */, '')
  return path && !/^[\\/]{2}/.test(path) ? resolve(dirname(file), path) : undefined
}

const REMOTE_PROTOCOLS = new Set(['git:', 'http:', 'https:', 'ssh:'])

/** An address on another machine, with no password in it. */
export function isPlainRemote(origin: string): boolean {
  if (!origin.includes('://')) return /^[^:/]+:./.test(origin)
  const url = URL.parse(origin)
  return !!url && REMOTE_PROTOCOLS.has(url.protocol) && !!url.hostname && !url.password && !url.search && !url.hash
}
