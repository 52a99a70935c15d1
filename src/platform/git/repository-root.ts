// Which git repository a folder is in. git's files are read as data, so none of a project's configuration runs.
// python/agent_memory/store/repositories.py decides the same for memory, and one test holds the two together.
import { lstat, realpath, stat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { z } from 'zod'
import { stateFolder } from '../system/dsh-home.ts'
import { type Env, homeDir } from '../system/environment.ts'
import { isInside, parseJson, readText } from '../system/files.ts'
import { readSmallFile } from '../system/untrusted-file.ts'

const POINTER_BYTES = 8192
/** Not a network path: on Windows, merely resolving one contacts that host. */
const GIT_DIR_LINE = /^gitdir: (?![/\\]{2})(.+)$/s

/** `copies/ID.json`, beside the copy `copies/ID` and so out of the model's reach. */
export const CopyRecord = z.object({ version: z.literal(1), original: z.string().refine(isAbsolute) })

export const copiesFolder = (env: Env = process.env): string => join(stateFolder(env), 'copies')

/**
 * The real path of the repository's main folder, from a subfolder, a linked worktree or a goal's copy.
 * A folder that is in no repository, or only in one that holds the whole home, or is gone, stands for itself.
 */
export async function repositoryRoot(folder: string, env: Env = process.env): Promise<string> {
  const start = await realPath((await originalOfCopy(folder, env)) ?? folder)
  if (!(await stat(start).catch(absent))?.isDirectory()) return start
  const home = await realPath(homeDir(env))
  const holdsAllProjects = (path: string): boolean => path === dirname(path) || isInside(path, home)
  for (let top = start; !holdsAllProjects(top); top = dirname(top)) {
    if (!(await lstat(join(top, '.git')).catch(absent))) continue
    const owner = await ownerOfWorktree(top)
    return owner && !holdsAllProjects(owner) ? owner : top
  }
  return start
}

/** For a folder in a goal's copy, the repository that was copied. */
export async function originalOfCopy(folder: string, env: Env = process.env): Promise<string | undefined> {
  const [copies, real] = await Promise.all([realPath(copiesFolder(env)), realPath(folder)])
  const [id] = relative(copies, real).split(sep)
  if (!id || !isInside(copies, real)) return undefined
  return parseJson(CopyRecord, await readText(join(copies, `${id}.json`)))?.original
}

/** The model can write `top/.git`, so it counts only if the repository, which lies outside, names `top` in turn. */
async function ownerOfWorktree(top: string): Promise<string | undefined> {
  const pointer = GIT_DIR_LINE.exec(await pointerIn(join(top, '.git')))?.[1]
  if (!pointer) return undefined
  const entry = await realPath(resolve(top, pointer))
  // By its place, and not by its `commondir`, which a forged entry could point anywhere.
  const gitDir = dirname(dirname(entry))
  const isListed =
    basename(dirname(entry)) === 'worktrees' && (await stat(join(gitDir, 'HEAD')).catch(absent))?.isFile()
  // Links are not followed: one could have been left where another worktree used to be.
  const isNamed = isListed && resolve(entry, await pointerIn(join(entry, 'gitdir'))) === join(top, '.git')
  if (!isNamed || isInside(top, gitDir)) return undefined
  return ['.git', '.bare'].includes(basename(gitDir)) ? dirname(gitDir) : gitDir
}

async function pointerIn(file: string): Promise<string> {
  return (await readSmallFile(file, POINTER_BYTES))?.toString().replace(/[\r\n]+$/, '') ?? ''
}

const realPath = (path: string): Promise<string> => realpath(path).catch(() => resolve(path))
const absent = (): undefined => undefined
