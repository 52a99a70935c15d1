// The project's own repository, read as data. Git is asked there only what it answers without running anything.
import { existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { homeDir, withoutVariables } from '../system/environment.ts'
import { findGitDir, type GitFolders } from '../system/git-folders.ts'
import { type RunResult, runProcess } from '../system/process.ts'
import { readSmallFile } from '../system/untrusted-file.ts'
import { git, gitProgram, namesInOutput, type Repository, runGit } from './git.ts'

const ASK_TIMEOUT_MS = 20_000
const MAX_HEAD_BYTES = 4096
const MAX_REFLOG_BYTES = 32 * 2 ** 20

/** With the person's own settings. Empty where git has no answer. */
async function ask(cwd: string, args: readonly string[]): Promise<string> {
  const env = withoutVariables(process.env, /^GIT_(?!CONFIG_)/i)
  const { stdout } = await runProcess(gitProgram(), args, { label: 'git', cwd, env, timeoutMs: ASK_TIMEOUT_MS })
  return stdout
}

export interface GitSettings {
  /** The person's own list of what to ignore. */
  excludesFile: string
  objectFormat: string
}

export async function readGitSettings(root: string): Promise<GitSettings> {
  const wanted = String.raw`^(core\.excludesfile|extensions\.objectformat)$`
  const entries = namesInOutput(await ask(root, ['config', '--null', '--type=path', '--get-regexp', wanted]))
  const settings = new Map(entries.map((entry) => entry.split('\n') as [string, string]))
  const configHome = process.env.XDG_CONFIG_HOME || join(homeDir(process.env), '.config')
  return {
    excludesFile: resolve(root, settings.get('core.excludesfile') ?? join(configHome, 'git', 'ignore')),
    objectFormat: settings.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1',
  }
}

/** Runs a git command that only reads their index and their files. */
export type ReadIndex = (args: readonly string[], input?: string) => Promise<RunResult>

/** It runs in `folder`. Git takes its configuration from the common folder, which is one of ours. */
export async function openIndex(
  ours: Repository,
  folder: string,
  { root, gitDir, commonDir }: GitFolders,
  { objectFormat }: GitSettings,
): Promise<ReadIndex> {
  const reader = { ...ours, project: folder, gitDir: join(ours.gitDir, `reader-${objectFormat}`) }
  await git(reader, ['init', '--quiet', '--template=', `--object-format=${objectFormat}`])
  const theirs = { GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_OBJECT_DIRECTORY: join(commonDir, 'objects') }
  return (args, input = '') => runGit(reader, args, { input, env: { ...theirs, GIT_COMMON_DIR: reader.gitDir } })
}

/** What their index has in that folder, sorted. */
export async function listTracked(...place: Parameters<typeof openIndex>): Promise<string[]> {
  const readIndex = await openIndex(...place)
  return namesInOutput((await readIndex(['ls-files', '-z'])).stdout)
}

/** A detached HEAD is named by its commit. Undefined outside a repository. */
export async function currentBranch(project: string): Promise<string | undefined> {
  const found = await findGitDir(project)
  const head = found && (await readSmallFile(join(found.gitDir, 'HEAD'), MAX_HEAD_BYTES))?.toString().trim()
  const branch = head && /^ref: refs\/heads\/(.+)/.exec(head)?.[1]
  // A repository of reftables keeps only this stand-in there.
  if (branch === '.invalid')
    return (await ask(project, ['symbolic-ref', '--quiet', '--short', 'HEAD'])).trim() || 'HEAD'
  return branch || head?.slice(0, 10)
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
}

/** The git command that has been begun there and not finished. */
export async function unfinishedOperation(project: string): Promise<string | undefined> {
  const found = await findGitDir(project)
  return found && Object.entries(OPERATIONS).find(([mark]) => existsSync(join(found.gitDir, mark)))?.[1]
}

async function reflogOf(project: string): Promise<string | undefined> {
  const found = await findGitDir(project)
  return found && join(found.gitDir, 'logs', 'HEAD')
}

export async function reflogSize(project: string): Promise<number> {
  const file = await reflogOf(project)
  return (file ? await stat(file).catch(() => undefined) : undefined)?.size ?? 0
}

const MADE_A_COMMIT =
  /^([\da-f]{40,64}) ([\da-f]{40,64}) .*> (\d+) [+-]\d+\t(?:commit|cherry-pick|revert)( \(\w+\))?: (.*)$/gm

export interface MadeCommit {
  hash: string
  subject: string
  time: number
  amends: string | undefined
}

/** Those that the reflog tells of, from the byte `since` on. */
export async function commitsMade(project: string, since = 0): Promise<MadeCommit[]> {
  const file = await reflogOf(project)
  const log = (file ? await readSmallFile(file, MAX_REFLOG_BYTES) : undefined)?.subarray(since).toString() ?? ''
  return Array.from(log.matchAll(MADE_A_COMMIT), ([, parent, hash = '', seconds, how, subject = '']) => ({
    hash,
    subject,
    time: Number(seconds) * 1000,
    amends: how === ' (amend)' ? parent : undefined,
  }))
}
