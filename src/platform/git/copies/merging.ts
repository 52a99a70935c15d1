// Merges the person's newer commits into a goal's copy. It is tried aside first, so that a conflict changes nothing.
import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { readSmallFile } from '../../system/untrusted-file.ts'
import { statsAt, textOfPath } from '../git.ts'
import { commitTree } from './committing.ts'
import {
  type Copy,
  copyFolder,
  isInPlace,
  MERGING,
  type Part,
  partsOf,
  RESULT,
  readLayout,
  submodulesOf,
  writeLayout,
} from './copy.ts'
import { isAncestor, mustGit, type Site, tryGit } from './persons-git.ts'

const MAX_TEXT_BYTES = 32 * 2 ** 20

export interface Merge {
  /** A commit of the person's repository, and its name in the conflict marks and the message. */
  commit: string
  name: string
  /** The conflicts are written into the copy's files, for the agent to resolve. */
  keepsConflicts: boolean
}

/** Whether the copy's committed work lacks that commit. */
export async function lacksCommit(copy: Copy, commit: string): Promise<boolean> {
  const [{ site }] = partsOf(copy, await readLayout(copy)) as [Part]
  return !(await isAncestor(site, commit, RESULT))
}

/** For a copy whose work is all committed. `beforeWriting` is called if its files will change. Resolves with the conflicts. */
export async function mergeIntoCopy(copy: Copy, merge: Merge, beforeWriting: () => void): Promise<string[]> {
  const layout = await readLayout(copy)
  const parts = partsOf(copy, layout)
  const [top] = parts as [Part]
  const { tree, conflicts } = await mergeAside(top, merge)
  if (conflicts.length > 0 && !merge.keepsConflicts) return conflicts.map(textOfPath)

  async function checkOut(part: Part, treeish: string): Promise<void> {
    await tryGit(part.site, ['update-index', '-q', '--ignore-submodules', '--refresh'])
    await mustGit(part.site, ['read-tree', '-m', '-u', RESULT, treeish])
    for (const { name, part: inner } of submodulesOf(part, parts).filter((each) => isInPlace(copy, each.part))) {
      const { exitCode, stdout } = await tryGit(part.site, ['rev-parse', `${treeish}:${name}`])
      if (exitCode !== 0) continue
      await checkOut(inner, stdout.trim())
      await mustGit(inner.site, ['update-ref', RESULT, stdout.trim()])
    }
  }
  beforeWriting()
  await writeLayout(copy, { ...layout, conflicts })
  await checkOut(top, tree)
  if (conflicts.length > 0) await mustGit(top.site, ['update-ref', MERGING, merge.commit])
  else {
    const commit = await commitTree(top.site, tree, [RESULT, merge.commit], `Merge ${merge.name}\n`)
    await mustGit(top.site, ['update-ref', RESULT, commit])
  }
  return conflicts.map(textOfPath)
}

/** In an empty folder, with an index of its own. `git merge` would ask each submodule's own git how it stands. */
async function mergeAside(
  { site: own, gitDir }: Part,
  { commit, name }: Merge,
): Promise<{ tree: string; conflicts: string[] }> {
  const cwd = await mkdtemp(join(gitDir, 'merge-'))
  const env = { ...own.env, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: `${cwd}.index`, [`GITHEAD_${commit}`]: name }
  const site = { ...own, cwd, env }
  try {
    const bases = (await mustGit(site, ['merge-base', '--all', RESULT, commit])).split('\n')
    await mustGit(site, ['read-tree', RESULT])
    const merging = ['merge-recursive', ...bases, '--', 'HEAD', commit]
    const isClean = (await tryGit(site, merging)).exitCode === 0
    const conflicts = await stageConflicts(site)
    // It has failed for another reason, which this then names.
    if (!isClean && conflicts.length === 0) await mustGit(site, merging)
    return { tree: await mustGit(site, ['write-tree']), conflicts }
  } finally {
    await Promise.all([cwd, `${cwd}.index`].map((path) => rm(path, { recursive: true, force: true })))
  }
}

/** Each as the merge wrote it, with its marks, or else as one side has it. */
async function stageConflicts(site: Site): Promise<string[]> {
  const unmerged = await mustGit(site, ['ls-files', '--unmerged', '-z'])
  const sides = Map.groupBy(unmerged.matchAll(/(\d+ \w+) ([123])\t([^\0]+)\0/g), ([, , , path = '']) => path)
  for (const [path, versions] of sides) {
    const [, version] = versions.find(([, , stage]) => stage === '2') ?? versions.at(-1) ?? []
    if ((await statsAt(site.cwd, path))?.isFile())
      await mustGit(site, ['update-index', '-z', '--add', '--stdin'], `${path}\0`)
    else await mustGit(site, ['update-index', '-z', '--index-info'], `${version}\t${path}\0`)
  }
  return [...sides.keys()]
}

/** The files of the last merge in which a conflict is still marked. */
export async function unresolvedFiles(copy: Copy): Promise<string[]> {
  const unresolved: string[] = []
  for (const path of (await readLayout(copy)).conflicts.map(textOfPath)) {
    const text = (await readSmallFile(join(copyFolder(copy.id), path), MAX_TEXT_BYTES))?.toString() ?? ''
    if (/^(<{7}|>{7}) /m.test(text)) unresolved.push(path)
  }
  return unresolved
}
