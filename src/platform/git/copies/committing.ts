// Commits all that is in a goal's copy, in our own git folder. The model's commits are kept if they are fit for the branch.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { readSmallFile } from '../../system/untrusted-file.ts'
import { isLoopxFile } from '../file-kinds.ts'
import { bytesOf, isCoveredBy, namesInOutput } from '../git.ts'
import { type Copy, isInPlace, MERGING, type Part, partsOf, RESULT, readLayout, submodulesOf } from './copy.ts'
import { commitAt, isAncestor, mustGit, type Site, succeeds, tryGit } from './persons-git.ts'

const MAX_REFS_BYTES = 32 * 2 ** 20
const MAX_NESTING = 8
const STAND_IN = '.dsh-loopx-stand-in'

type IsKeptOut = (path: string) => boolean

/** Resolves with the commit that has all the work, which is the last one where nothing is new. */
export async function commitWork(copy: Copy, message: string): Promise<string> {
  const layout = await readLayout(copy)
  const parts = partsOf(copy, layout)
  const keptOut = new Set(layout.keptOut)
  async function commit(part: Part): Promise<string> {
    const links = new Map<string, string | undefined>()
    for (const { name, part: inner } of submodulesOf(part, parts))
      links.set(bytesOf(name), isInPlace(copy, inner) ? await commit(inner) : undefined)
    return commitPart(
      part,
      links,
      message,
      (path) => isLoopxFile(path) || isCoveredBy(keptOut, bytesOf(part.path) + path),
    )
  }
  return commit(parts[0] as Part)
}

async function commitPart(
  part: Part,
  links: ReadonlyMap<string, string | undefined>,
  message: string,
  isKeptOut: IsKeptOut,
): Promise<string> {
  const { site, gitDir } = part
  // Left by a kill. Only one process works on a copy at a time.
  for (const name of ['index', RESULT, MERGING]) await rm(join(gitDir, `${name}.lock`), { force: true })
  const last = await mustGit(site, ['rev-parse', RESULT])
  const parent = (await adoptCommits(part, last, isKeptOut)) ?? last
  await mustGit(site, ['read-tree', '--reset', parent])
  const present = await mustGit(site, ['ls-files', '--stage', '-z'])
  const entries = [...links]
    .filter(([name]) => present.includes(`\t${name}\0`))
    .map(([name, commit]) => `${commit ? `160000 ${commit}` : `0 ${'0'.repeat(last.length)}`}\t${name}\0`)
  await mustGit(site, ['update-index', '-z', '--index-info'], entries.join(''))
  await stageWorkTree(site, isKeptOut)

  const tree = await mustGit(site, ['write-tree'])
  const merging = await commitAt(site, MERGING)
  const parents = merging && !(await isAncestor(site, merging, parent)) ? [parent, merging] : [parent]
  const isSame = parents.length === 1 && tree === (await mustGit(site, ['rev-parse', `${parent}^{tree}`]))
  const commit = isSame ? parent : await commitTree(site, tree, parents, message)
  await mustGit(site, ['update-ref', RESULT, commit])
  if (merging) await mustGit(site, ['update-ref', '-d', MERGING])
  return commit
}

export function commitTree(site: Site, tree: string, parents: readonly string[], message: string): Promise<string> {
  return mustGit(
    site,
    ['commit-tree', '--no-gpg-sign', ...parents.flatMap((each) => ['-p', each]), tree],
    bytesOf(message),
  )
}

/** Not `git add`, which would run git inside a nested repository, with that one's settings. */
async function stageWorkTree(site: Site, isKeptOut: IsKeptOut, depth = 0): Promise<void> {
  const fresh = namesInOutput(await mustGit(site, ['ls-files', '--others', '--exclude-standard', '-z']))
  // Git lists the files of a repository that the model has made only once the index has an entry there.
  const nested = fresh.filter((path) => path.endsWith('/'))
  if (nested.length > 0 && depth < MAX_NESTING) {
    const empty = await mustGit(site, ['hash-object', '-w', '--stdin'], '')
    const standIns = nested.map((folder) => `100644 ${empty}\t${folder}${STAND_IN}\0`)
    await mustGit(site, ['update-index', '-z', '--index-info'], standIns.join(''))
    return stageWorkTree(site, isKeptOut, depth + 1)
  }
  const listed = async (kinds: string): Promise<string[]> =>
    namesInOutput(
      await mustGit(site, ['diff-files', '--name-only', '-z', '--ignore-submodules=all', `--diff-filter=${kinds}`]),
    )
  const update = (flags: readonly string[], paths: readonly string[]): Promise<string> =>
    mustGit(site, ['update-index', '-z', ...flags, '--stdin'], paths.map((path) => `${path}\0`).join(''))
  await update(['--force-remove'], await listed('D'))
  const written = [...(await listed('d')), ...fresh].filter((path) => !path.endsWith('/') && !isKeptOut(path))
  await update(['--add', '--remove', '--replace'], written)
}

/**
 * Copies the model's commits since `last` into our folder, and resolves with the latest. Undefined if they do not follow
 * `last`, are not sound, or ever held what must be kept out: the files are then committed without them.
 */
async function adoptCommits({ site, gitDir }: Part, last: string, isKeptOut: IsKeptOut): Promise<string | undefined> {
  const theirs = join(site.cwd, '.git')
  const head = await readHead(theirs)
  if (!head || head === last) return undefined
  const reading = {
    ...site,
    env: { ...site.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(theirs, 'objects')) },
  }
  if (!(await isAncestor(reading, last, head))) return undefined
  const log = ['log', '--format=', '--name-only', '-z', '-m', '--no-renames', '--diff-filter=d', '--no-show-signature']
  const touched = await tryGit(reading, [...log, '--ignore-submodules=dirty', `${last}..${head}`])
  const isUnfit = (path: string): boolean => isKeptOut(path) || /(^|\/)node_modules\//.test(path)
  if (touched.exitCode !== 0 || namesInOutput(touched.stdout).some(isUnfit)) return undefined

  const base = join(gitDir, 'objects', 'pack', 'pack')
  const packed = await tryGit(reading, ['pack-objects', '--revs', '--quiet', base], `${head}\n^${last}\n`)
  const pack = `${base}-${packed.stdout.trim()}`
  // The index is made again from the contents, so that no object passes under another's name.
  for (const ending of ['.idx', '.rev']) await rm(pack + ending, { force: true })
  const isWhole =
    (await succeeds(site, ['index-pack', '--strict', `${pack}.pack`])) &&
    (await succeeds(site, ['rev-list', '--objects', '--quiet', head, `^${last}`]))
  return isWhole ? head : undefined
}

async function readHead(gitDir: string): Promise<string | undefined> {
  const read = async (name: string): Promise<string> =>
    (await readSmallFile(join(gitDir, name), MAX_REFS_BYTES))?.toString().trim() ?? ''
  const head = await read('HEAD')
  const ref = /^ref: (refs\/heads\/\S+)$/.exec(head)?.[1]
  const packed = async (): Promise<string | undefined> =>
    (await read('packed-refs')).split('\n').find((line) => line.endsWith(` ${ref}`))
  return /^[\da-f]{40,64}\b/.exec((ref ? (await read(ref)) || (await packed()) : head) ?? '')?.[0]
}
