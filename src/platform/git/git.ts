// Our own git, on a repository in the plugin's state folder whose work tree is the project.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { findGit, isolatedGitEnv, NOWHERE } from '../runtime/git.ts'
import { type RunResult, runProcess } from '../system/process.ts'

const TIMEOUT_MS = 5 * 60_000
const MAX_OUTPUT_BYTES = 64 * 2 ** 20

const SETTINGS = [
  `core.hooksPath=${NOWHERE}`,
  'core.fsmonitor=false',
  'core.longpaths=true',
  'core.quotePath=false',
  'core.compression=1',
  'gc.auto=0',
  'user.name=dsh-loopx-plugin',
  'user.email=',
].flatMap((setting) => ['-c', setting])

/** It outranks the project's .gitattributes, so files are kept byte for byte. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n'

export interface Repository {
  gitDir: string
  project: string
  signal?: AbortSignal | undefined
}

interface Call {
  input?: string
  maxOutputBytes?: number
}

/** Input and output are bytes, one in each character. */
export async function git(repository: Repository, args: readonly string[], call: Call = {}): Promise<string> {
  const result = await runGit(repository, args, call)
  if (result.exitCode === 0) return result.stdout
  const hint = 'Check that DSH_HOME is writable and has room, and that git is 2.32 or newer.'
  throw new Failure('checkpoint_failed', `git ${args[0]} failed on the checkpoints (exit ${result.exitCode}).`, hint)
}

/** For a command whose exit code is an answer. */
export async function runGit(
  { gitDir, project, signal }: Repository,
  args: readonly string[],
  call: Call = {},
): Promise<RunResult> {
  const program = findGit(process.env)
  if (!program) throw new Failure('git_missing', 'git was not found.', "Install git, and put it on DSH's PATH.")
  const env = { ...isolatedGitEnv(process.env, gitDir), GIT_WORK_TREE: project, GIT_DEFAULT_HASH: 'sha1', LC_ALL: 'C' }
  const options = { label: 'git', cwd: project, env, timeoutMs: TIMEOUT_MS, signal, encoding: 'latin1' } as const
  return runProcess(program, [...SETTINGS, ...args], { ...options, maxOutputBytes: MAX_OUTPUT_BYTES, ...call })
}

/** Safe to repeat, and mends what a power cut left. */
export async function initRepository(repository: Repository): Promise<void> {
  const { gitDir } = repository
  await mkdir(join(gitDir, 'info'), { recursive: true, mode: 0o700 })
  await git(repository, ['init', '--quiet', '--template='])
  await writeFile(join(gitDir, 'info', 'attributes'), ATTRIBUTES)
  await rm(join(gitDir, 'index.lock'), { force: true })
}

// Paths as git gives them: bytes, one in each character, which need not be UTF-8, with `/` between folders.

export const textOfPath = (path: string): string => Buffer.from(path, 'latin1').toString()

export const pathIn = (project: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${project}/`), Buffer.from(path, 'latin1')])

/** The folders that lead to it, the outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}
