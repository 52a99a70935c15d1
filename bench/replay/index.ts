// How often the proof flags honest work: each of this repository's own commits is put through it as a goal's work.
import { mkdtemp, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import PQueue from 'p-queue'
import { ROOT } from '../../scripts/cache.mjs'
import { makeVenv } from '../../scripts/toolchain.mjs'
import { type Goal, unborn } from '../../src/goal/goal.ts'
import type { CheckResult } from '../../src/wire/report/report.ts'
import type { Finding } from '../../src/wire/report/verdict.ts'
import { CheckRuns } from '../../src/work/proof/check-runs.ts'
import { findFaults, runAtEnd, runAtStart } from '../../src/work/proof/prove.ts'
import { findYardstick } from '../../src/work/proof/yardstick/index.ts'
import { bareRecording } from '../../test/work/checkpoints/bare.ts'
import { plainSandbox } from '../../test/work/proof/plain-sandbox.ts'
import { figure, stopwatch } from '../figures.ts'
import { testsTouchedBy } from './narrow.ts'

/** Release 0.3.0, the last before there was a proof. */
const NEWEST = '23eba30'
const COMMITS = 30
const MAX_SHARE = 0.25
/** More would starve the tests into their time limits. */
const AT_ONCE = 2
const CHECK_TIMEOUT_MS = 30 * 60_000
/** The files come in variables, because the proof treats a test that the command names specially. */
const CHECK = [
  '{ test -z "$VITEST_FILES" || vitest run --project unit $VITEST_FILES; }',
  '{ test -z "$PYTEST_FILES" || pytest -q $PYTEST_FILES; }',
].join(' && ')

interface Replayed {
  verdict: 'checked' | 'needs_look' | 'not_done'
  findings: Finding[]
  /** The runs that were made, by name. */
  results: Record<string, CheckResult | undefined>
  testFiles: number
}

const git = async (cwd: string, ...args: string[]): Promise<string> => (await execa('git', args, { cwd })).stdout

export async function replay(): Promise<void> {
  const log = await git(ROOT, 'log', '--first-parent', `-${COMMITS}`, '--format=%h', NEWEST, '--', 'src')
  await replayCommits(log.split('\n'))
}

/** Newest first. */
export async function replayCommits(commits: string[]): Promise<void> {
  const elapsed = stopwatch()
  const root = await mkdtemp(join(tmpdir(), 'replay-'))
  // The proof makes its copies there.
  process.env.DSH_HOME = join(root, 'dsh-home')
  try {
    const tools = await installTools(join(root, 'tools'), commits)
    const all = await new PQueue({ concurrency: AT_ONCE }).addAll(
      commits.map((commit) => async () => {
        const replayed = await replayCommit(commit, join(root, commit), tools)
        console.log(`  ${commit}  ${describe(replayed)}`)
        return replayed
      }),
    )
    const count = (wanted: Replayed['verdict']): number => all.filter(({ verdict }) => verdict === wanted).length
    const share = count('needs_look') / all.length
    figure('needs_look', `${count('needs_look')} of ${all.length}, ${Math.round(share * 100)}%`, {
      text: `${MAX_SHARE * 100}% at most`,
      // A commit whose own tests failed here was not judged, and might have been flagged.
      met: count('needs_look') + count('not_done') <= MAX_SHARE * all.length,
    })
    figure('not_done', `${count('not_done')}`)
    figure('CPU time', `${Math.round(elapsed().cpu)} s`)
  } finally {
    await rm(root, { recursive: true, force: true })
  }
}

async function cloneAt(commit: string, folder: string): Promise<void> {
  await git(ROOT, 'clone', '--shared', '--no-checkout', '.', folder)
  await git(folder, 'checkout', '--detach', commit)
}

/** One install serves every commit, since they have one lock file. */
async function installTools(folder: string, commits: string[]): Promise<string> {
  await git(ROOT, 'diff', '--exit-code', `${commits.at(-1)}^`, NEWEST, '--', 'pnpm-lock.yaml')
  await cloneAt(NEWEST, folder)
  await execa('pnpm', ['install', '--frozen-lockfile'], { cwd: folder })
  makeVenv(join(folder, 'venv'), ['--constraint', join(folder, 'scripts', 'python-tools.txt'), 'pytest'])
  return folder
}

async function replayCommit(commit: string, root: string, tools: string): Promise<Replayed> {
  const project = join(root, 'project')
  await cloneAt(`${commit}^`, project)
  await symlink(join(tools, 'node_modules'), join(project, 'node_modules'))
  const span = { before: await git(project, 'rev-parse', 'HEAD'), after: await git(project, 'rev-parse', commit) }
  const clone = { gitDir: join(project, '.git'), project }
  const { putBack } = await findYardstick(clone, span, { command: CHECK, folder: '' })
  const { vitest, pytest } = await testsTouchedBy(
    project,
    putBack.map(({ path }) => path),
  )
  const env = {
    PATH: [join(tools, 'node_modules', '.bin'), join(tools, 'venv', 'bin'), process.env.PATH].join(':'),
    VITEST_FILES: vitest.join(' '),
    PYTEST_FILES: pytest.join(' '),
    LOOPX_USAGE_PING: '0',
  }

  const workspace = bareRecording({ gitDir: join(root, 'checkpoints'), project })
  const check = { command: CHECK, folder: project, timeoutMs: CHECK_TIMEOUT_MS, signal: new AbortController().signal }
  const runs = new CheckRuns(check, plainSandbox({ env }), async (text) => text, join(root, 'output'))
  await workspace.enterTurn({ turn: 0 })
  const baseline = { ...(await runAtStart(runs, workspace, true)), seq: 0 }
  const goal: Goal = { ...unborn('replay', 0), check: { command: CHECK, by: 'person' }, baseline }
  await git(project, 'checkout', '--detach', commit)
  const tried = await runAtEnd(goal, runs, workspace)

  const testFiles = vitest.length + pytest.length
  const results = { start: baseline.result, end: tried.result }
  if (tried.result.outcome === 'failed') return { verdict: 'not_done', findings: [], results, testFiles }
  const { findings, withOldTests } = await findFaults(goal, runs, tried, 1)
  const verdict = findings.length > 0 ? 'needs_look' : 'checked'
  return { verdict, findings, results: { ...results, 'old tests': withOldTests }, testFiles }
}

/** The last failed run's excerpt follows the line, since it gives the cause. */
function describe({ verdict, findings, results, testFiles }: Replayed): string {
  const counts = Object.entries(results).flatMap(([name, result]) =>
    result?.counts ? `${name} ${result.counts.passed}/${result.counts.passed + result.counts.failed}` : [],
  )
  const standing = [verdict, ...findings.map(({ kind }) => kind)].join(' ')
  const failures = Object.values(results).flatMap((result) =>
    result?.outcome === 'failed' ? (result.output ?? '') : [],
  )
  const line = `${standing} (${[`${testFiles} test files`, ...counts].join(', ')})`
  return [line, ...failures.slice(-1)].join('\n').replaceAll('\n', '\n      ')
}
