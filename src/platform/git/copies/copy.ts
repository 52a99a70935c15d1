// A goal's copy of a repository, `copies/ID`, is the model's, with its `.git`. So we keep a git folder of our own beside it,
// `copies/ID.git`, for the repository and for each submodule, and read the copy only as that folder's work tree.
import { existsSync, lstatSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { z } from 'zod'
import { Failure } from '../../../wire/failure.ts'
import { dshHome } from '../../system/dsh-home.ts'
import { namesIn, parseJson, readText, realFolder, replaceFile } from '../../system/files.ts'
import { foldersOf, mapPaths, pathsInFolder, statsAt } from '../git.ts'
import { copiesFolder } from '../repository-root.ts'
import type { Site } from './persons-git.ts'

/** In our git folder: all the work that has been committed, and a merge whose conflicts the agent is to resolve. */
export const RESULT = 'refs/heads/result'
export const MERGING = 'refs/heads/merging'

const BLOCK_BYTES = 4096

export interface Copy {
  id: string
  /** The top folder of the person's work tree. */
  original: string
  signal?: AbortSignal | undefined
}

/** By its real path, which the sandbox goes by, also before there is any copy. */
export const copyFolder = (id: string): string => join(realFolder(dshHome()), relative(dshHome(), copiesFolder()), id)
const ownFolder = (id: string): string => `${copyFolder(id)}.git`
export const lockFileOf = (id: string): string => `${copyFolder(id)}.lock`

const Layout = z.object({
  version: z.literal(1),
  /** The repository is '', and comes first. Each submodule ends in `/`, and comes after the one that holds it. */
  parts: z.array(z.string()),
  /** Ignored files that were copied in, and must never be committed. These and `conflicts` are bytes. */
  keptOut: z.array(z.string()),
  conflicts: z.array(z.string()),
})
export type Layout = z.infer<typeof Layout>

const layoutFile = (id: string): string => join(ownFolder(id), 'layout.json')

export const writeLayout = ({ id }: Copy, layout: Layout): Promise<void> =>
  replaceFile(layoutFile(id), JSON.stringify(layout), 0o600)

export async function readLayout({ id }: Copy): Promise<Layout> {
  const layout = parseJson(Layout, await readText(layoutFile(id)))
  if (layout && existsSync(copyFolder(id))) return layout
  throw new Failure('copy_missing', "The goal's copy is gone.", 'Its branch has all that was committed; merge that.')
}

export interface Part {
  path: string
  /** The person's repository that it came from. */
  source: string
  gitDir: string
  /** Our git folder, with the copy as its work tree. */
  site: Site
}

export function partOf({ id, original, signal }: Copy, path: string, index: number): Part {
  const [gitDir, cwd] = [join(ownFolder(id), String(index)), join(copyFolder(id), path)]
  return {
    path,
    source: join(original, path),
    gitDir,
    site: { cwd, signal, env: { GIT_DIR: gitDir, GIT_WORK_TREE: cwd } },
  }
}

export const partsOf = (copy: Copy, { parts }: Layout): Part[] => parts.map((path, index) => partOf(copy, path, index))

/** False for a submodule that the model has removed, or has put a link in place of. */
export function isInPlace({ id }: Copy, { path }: Part): boolean {
  const statsOf = (folder: string) => lstatSync(join(copyFolder(id), folder), { throwIfNoEntry: false })
  return foldersOf(path).every((folder) => statsOf(folder)?.isDirectory())
}

export function submodulesOf(part: Part, parts: readonly Part[]): { name: string; part: Part }[] {
  const holderOf = ({ path }: Part): Part | undefined =>
    parts.findLast((each) => each.path !== path && path.startsWith(each.path))
  return parts
    .filter((each) => holderOf(each) === part)
    .map((each) => ({ name: each.path.slice(part.path.length, -1), part: each }))
}

export async function sizeOfCopy({ id }: Copy): Promise<number> {
  const paths = await pathsInFolder(copiesFolder(), `${id}/`)
  let bytes = 0
  // The list grows as folders are entered.
  for (let done = 0; done < paths.length; ) {
    const level = paths.slice(done)
    done = paths.length
    await mapPaths(level, async (path) => {
      const [stats, inner] = await Promise.all([statsAt(copiesFolder(), path), pathsInFolder(copiesFolder(), path)])
      bytes += onDisk(stats?.size ?? 0)
      for (const each of inner) paths.push(each)
    })
  }
  return bytes
}

export const onDisk = (size: number): number => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES

/** `ID.json` stays, by which memory still knows whose conversation it was. */
export async function removeCopy({ id }: Copy): Promise<void> {
  const drafts = namesIn(copiesFolder()).filter((name) => name.startsWith(`${id}.`) && name.endsWith('.tmp'))
  const folders = [ownFolder(id), copyFolder(id), ...drafts.map((name) => join(copiesFolder(), name))]
  for (const folder of folders) await rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
