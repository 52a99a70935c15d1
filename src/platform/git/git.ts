// Our own git, on a repository in the plugin's state folder whose work tree is the project.
import type { Stats } from 'node:fs'
import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure, hasFailureCode } from '../../wire/failure.ts'
import { findGit, isolatedGitEnv } from '../runtime/git.ts'
import type { Env } from '../system/environment.ts'
import { NOWHERE } from '../system/environment.ts'
import { type RunResult, runProcess } from '../system/process.ts'

const TIMEOUT_MS = 5 * 60_000
const MAX_OUTPUT_BYTES = 64 * 2 ** 20

const SETTINGS = [
  `core.hooksPath=${NOWHERE}`,
  'core.fsmonitor=false',
  'core.longpaths=true',
  'core.quotePath=false',
  'core.compression=1',
  'core.logAllRefUpdates=false',
  'gc.auto=0',
  'user.name=dsh-loopx-plugin',
  'user.email=',
].flatMap((setting) => ['-c', setting])

const FIXED_ENV = { GIT_DEFAULT_HASH: 'sha1', GIT_DEFAULT_REF_FORMAT: 'files', LC_ALL: 'C' }

/** It outranks the project's .gitattributes, so files are kept byte for byte. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n'

export interface Repository {
  gitDir: string
  project: string
  signal?: AbortSignal | undefined
}

interface Call {
  input?: string
  env?: Env
  maxOutputBytes?: number
}

/** Input and output are bytes, one in each character. */
export async function git(repository: Repository, args: readonly string[], call: Call = {}): Promise<string> {
  const result = await runGit(repository, args, call)
  if (result.exitCode === 0) return result.stdout
  const hint = 'Check that DSH_HOME is writable and has room, and that git is 2.32 or newer.'
  throw new Failure('checkpoint_failed', `git ${args[0]} failed on the checkpoints (exit ${result.exitCode}).`, hint)
}

export const isGitFault = (error: unknown): boolean =>
  hasFailureCode(error, 'checkpoint_failed') || hasFailureCode(error, 'checkpoint_damaged')

/** For a command whose exit code is an answer. */
export async function runGit(
  { gitDir, project, signal }: Repository,
  args: readonly string[],
  { env: more, ...call }: Call = {},
): Promise<RunResult> {
  const env = { ...isolatedGitEnv(process.env, gitDir), GIT_WORK_TREE: project, ...FIXED_ENV, ...more }
  const options = { label: 'git', cwd: project, env, timeoutMs: TIMEOUT_MS, signal, encoding: 'latin1' } as const
  return runProcess(gitProgram(), [...SETTINGS, ...args], { ...options, maxOutputBytes: MAX_OUTPUT_BYTES, ...call })
}

export function gitProgram(): string {
  const program = findGit(process.env)
  if (program) return program
  throw new Failure('git_missing', 'git was not found.', "Install git, and put it on DSH's PATH.")
}

/** Safe to repeat, and mends what a power cut left. Only its one writer may call it, since it breaks every lock. */
export async function initRepository(repository: Repository): Promise<void> {
  const { gitDir } = repository
  await mkdir(join(gitDir, 'info'), { recursive: true, mode: 0o700 })
  const leftovers = (await readdir(gitDir)).filter((name) => name.endsWith('.lock') || name === 'config')
  await Promise.all(leftovers.map((name) => rm(join(gitDir, name), { force: true })))
  await git(repository, ['init', '--quiet', '--template='])
  await writeFile(join(gitDir, 'info', 'attributes'), ATTRIBUTES)
}

// Paths as git gives them: bytes, one in each character, which need not be UTF-8, with `/` between folders.

export const textOfPath = (path: string): string => Buffer.from(path, 'latin1').toString()

export const bytesOf = (text: string): string => Buffer.from(text).toString('latin1')

export const pathIn = (project: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${project}/`), Buffer.from(path, 'latin1')])

/** Undefined for what is not there, or out of reach. */
export const statsAt = (project: string, path: string): Promise<Stats | undefined> =>
  lstat(pathIn(project, path)).catch(() => undefined)

/** Nothing for a file. Folders end in `/`. */
export async function pathsInFolder(project: string, path: string): Promise<string[]> {
  if (!path.endsWith('/')) return []
  const entries = await readdir(pathIn(project, path), { withFileTypes: true, encoding: 'buffer' }).catch(() => [])
  return entries.map((entry) => `${path}${entry.name.toString('latin1')}${entry.isDirectory() ? '/' : ''}`)
}

const BATCH = 256

/** In batches, each of which gives the event loop a turn. */
export async function mapPaths<T>(paths: readonly string[], job: (path: string) => Promise<T>): Promise<T[]> {
  const results: T[] = []
  for (let first = 0; first < paths.length; first += BATCH)
    results.push(...(await Promise.all(paths.slice(first, first + BATCH).map(job))))
  return results
}

/** Whether `listed` has the path, or one of its folders with a `/` at the end. */
export const isCoveredBy = (listed: Pick<Set<string>, 'has'>, path: string): boolean =>
  listed.has(path) || foldersOf(path).some((folder) => listed.has(`${folder}/`))

export const asLines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join('')

export const namesInOutput = (output: string): string[] => output.split('\0').filter(Boolean)

/** The folders that lead to it, the outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}
