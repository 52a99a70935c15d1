// Git with the person's own settings, which decide line endings and large files. Whatever a model can have written into a
// repository's settings or hooks is switched off.
import { Failure } from '../../../wire/failure.ts'
import { overridingGit } from '../../runtime/git.ts'
import { type Env, withoutVariables } from '../../system/environment.ts'
import { type RunResult, runProcess } from '../../system/process.ts'
import { gitProgram, namesInOutput } from '../git.ts'

const TIMEOUT_MS = 30 * 60_000
const MAX_OUTPUT_BYTES = 256 * 2 ** 20

const SETTINGS = {
  'core.alternateRefsCommand': 'true',
  'core.longpaths': 'true',
  'submodule.recurse': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'fetch.fsckObjects': 'true',
}

const FIXED_ENV = { GIT_TERMINAL_PROMPT: '0', GIT_DEFAULT_REF_FORMAT: 'files', LC_ALL: 'C' }

/** Where git runs. */
export interface Site {
  cwd: string
  env?: Env
  settings?: Record<string, string>
  signal?: AbortSignal | undefined
}

/** For a command whose exit code is an answer. Input and output are bytes, one in each character. */
export function tryGit(
  { cwd, env, settings, signal }: Site,
  args: readonly string[],
  input?: string,
): Promise<RunResult> {
  const own = withoutVariables(process.env, /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|AUTHOR_|COMMITTER_)/i)
  return runProcess(gitProgram(), args, {
    label: 'git',
    cwd,
    env: { ...own, ...FIXED_ENV, ...overridingGit({ ...SETTINGS, ...settings }), ...env },
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    encoding: 'latin1',
    signal,
    input,
  })
}

/** Its output, without the last line break. */
export async function mustGit(site: Site, args: readonly string[], input?: string): Promise<string> {
  const { exitCode, stdout } = await tryGit(site, args, input)
  if (exitCode === 0) return stdout.replace(/\n$/, '')
  const hint = 'Check that the repository is sound (git fsck), and that DSH_HOME has room.'
  throw new Failure('branch_git_failed', `git ${args[0]} failed on the goal's copy or branch (exit ${exitCode}).`, hint)
}

export const succeeds = async (site: Site, args: readonly string[]): Promise<boolean> =>
  (await tryGit(site, args)).exitCode === 0

export async function commitAt(site: Site, name: string): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(site, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`])
  return exitCode === 0 ? stdout.trim() : undefined
}

export const isAncestor = (site: Site, older: string, newer: string): Promise<boolean> =>
  succeeds(site, ['merge-base', '--is-ancestor', older, newer])

/** The settings whose names match, the weakest first. */
export async function settingsIn(
  site: Site,
  pattern: string,
): Promise<{ scope: string; key: string; value: string }[]> {
  const { stdout } = await tryGit(site, ['config', '--null', '--show-scope', '--get-regexp', pattern])
  const fields = namesInOutput(Buffer.from(stdout, 'latin1').toString()).values()
  return Array.from(fields, (scope) => {
    const [key = '', ...value] = (fields.next().value ?? '').split('\n')
    return { scope, key, value: value.join('\n') }
  })
}

/** A repository of the person's. Its own filters give way to those of their global settings, or to none. */
export async function repositoryAt(cwd: string, signal?: AbortSignal): Promise<Site> {
  const filters = await settingsIn({ cwd, signal }, String.raw`^filter\.`)
  const isTheirs = ({ scope }: { scope: string }): boolean => scope === 'system' || scope === 'global'
  const overrides = filters
    .filter((each) => !isTheirs(each))
    .map(({ key }) => [key, filters.findLast((each) => isTheirs(each) && each.key === key)?.value ?? ''])
  return { cwd, signal, settings: Object.fromEntries(overrides) }
}
