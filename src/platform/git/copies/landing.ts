// What reaches the person's repository: the goal's branch, and when they accept it, the branch that it came from.
// Nothing is forced, and only an accept touches their files.
import { existsSync } from 'node:fs'
import { branchNameOf } from '../../../wire/branches/branch.ts'
import { Failure } from '../../../wire/failure.ts'
import { textOfPath } from '../git.ts'
import { unfinishedOperation } from '../project-git.ts'
import { type Copy, type Part, partsOf, RESULT, readLayout } from './copy.ts'
import { commitAt, isAncestor, mustGit, repositoryAt, type Site, succeeds, tryGit } from './persons-git.ts'

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-prune']

/** Why the branch has not moved to the latest work. */
export type Held = 'checked_out' | 'diverged'

function repositoryOf(folder: string, signal?: AbortSignal): Promise<Site> {
  if (existsSync(folder)) return repositoryAt(folder, signal)
  throw new Failure(
    'original_missing',
    'The repository that the goal came from is gone.',
    'Put it back, then try again.',
  )
}

export async function tipOf({ original, signal }: Copy, branch: string): Promise<string | undefined> {
  return commitAt(await repositoryOf(original, signal), `refs/heads/${branch}`)
}

export async function branchHas(copy: Copy, branch: string, commit: string): Promise<boolean> {
  return isAncestor(await repositoryOf(copy.original, copy.signal), commit, `refs/heads/${branch}`)
}

/** The folder in which it is checked out. */
async function workTreeOf(site: Site, branch: string): Promise<string | undefined> {
  const trees = textOfPath(await mustGit(site, ['worktree', 'list', '--porcelain'])).split('\n\n')
  const tree = trees.find((lines) => lines.split('\n').includes(`branch refs/heads/${branch}`))
  return tree && /^worktree (.*)/.exec(tree)?.[1]
}

/** Brings the committed work into the person's repository, and into each submodule that it changed. */
export async function publish(copy: Copy): Promise<Held | undefined> {
  const branch = branchNameOf(copy.id)
  let held: Held | undefined
  for (const part of partsOf(copy, await readLayout(copy)).reverse()) {
    const site = await repositoryOf(part.source, copy.signal)
    const commit = await resultOf(part)
    const tip = await commitAt(site, `refs/heads/${branch}`)
    if (part.path && (await isOnSomeRef(site, commit))) continue
    await mustGit(site, [...FETCH, part.gitDir, RESULT])
    if (tip && (await isAncestor(site, commit, tip))) continue
    held = (await moveBranch(site, part, branch, tip)) ?? held
  }
  return held
}

async function isOnSomeRef(site: Site, commit: string): Promise<boolean> {
  const { exitCode, stdout } = await tryGit(site, ['rev-list', '--max-count=1', commit, '--not', '--all'])
  return exitCode === 0 && stdout === ''
}

const resultOf = ({ gitDir, site }: Part): Promise<string> =>
  mustGit({ ...site, cwd: gitDir, env: { GIT_DIR: gitDir } }, ['rev-parse', RESULT])

async function moveBranch(site: Site, part: Part, branch: string, tip: string | undefined): Promise<Held | undefined> {
  if (tip && !(await isAncestor(site, tip, await resultOf(part)))) return 'diverged'
  if (await workTreeOf(site, branch)) return 'checked_out'
  await mustGit(site, [...FETCH, part.gitDir, `${RESULT}:refs/heads/${branch}`])
  return undefined
}

/** Moves `branch` forward to the published work. Unless it is `done`, nothing has changed. */
export async function fastForward(copy: Copy, branch: string): Promise<'done' | 'moved' | 'busy' | 'files_in_the_way'> {
  const [top] = partsOf(copy, await readLayout(copy)) as [Part]
  const repository = await repositoryOf(copy.original, copy.signal)
  const commit = await resultOf(top)
  if (!(await isAncestor(repository, `refs/heads/${branch}`, commit))) return 'moved'
  const folder = await workTreeOf(repository, branch)
  // Git refuses this while the branch is being rebased.
  if (!folder)
    return (await succeeds(repository, [...FETCH, top.gitDir, `${RESULT}:refs/heads/${branch}`])) ? 'done' : 'busy'
  if (await unfinishedOperation(folder)) return 'busy'
  // With no signal: once begun, it must not be cut off between two files.
  const site = await repositoryOf(folder)
  const plain = { ...site, settings: { ...site.settings, [`branch.${branch}.mergeOptions`]: '' } }
  const flags = [
    '--ff-only',
    '--quiet',
    '--no-stat',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-verify-signatures',
  ]
  const { exitCode, stderr } = await tryGit(plain, ['merge', ...flags, commit])
  if (exitCode === 0) return 'done'
  return stderr.includes('.lock') ? 'busy' : 'files_in_the_way'
}

/**
 * For work that is published as `commit`. Resolves with whether the branch stays, since it has commits of the person's or
 * is checked out. A submodule's branch stays too, as nothing else would keep its commits for the way back.
 */
export async function removeBranch({ id, original }: Copy, commit: string): Promise<boolean> {
  const branch = branchNameOf(id)
  const site = await repositoryOf(original)
  const tip = await commitAt(site, `refs/heads/${branch}`)
  if (!tip) return false
  if (!(await isAncestor(site, tip, commit)) || (await workTreeOf(site, branch))) return true
  await mustGit(site, ['update-ref', '-d', `refs/heads/${branch}`, tip])
  return false
}
