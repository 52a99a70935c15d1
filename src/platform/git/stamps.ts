// The names, sizes and times of what checkpoints leave out, by which a span is known to have changed or deleted it.
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, readText, replaceFile } from '../system/files.ts'
import type { LeftOutChange } from './checkpoint-list.ts'
import {
  derivedFolderOf,
  isDependencyFolder,
  isDerived,
  isLoopxFile,
  isNobodysWork,
  isSecretFile,
} from './file-kinds.ts'
import { foldersOf, mapPaths, pathsInFolder, type Repository, statsAt } from './git.ts'

/** Past this many, a file is known by its name alone, and a folder is not entered. */
const MAX_STAMPED = 5000
const MAX_CHANGES = 1000
const UNSEEN = ''
const ENTERED = 'entered'

/** By path. A folder ends in `/`. */
export type Stamps = ReadonlyMap<string, string>

/** The lower, the more it would be missed. */
const rankOf = (path: string): number => (isSecretFile(path) ? 0 : 1 + Number(isDerived(path)))
const dearestFirst = (a: string, b: string): number => rankOf(a) - rankOf(b)

export async function stampLeftOut(project: string, leftOut: readonly string[]): Promise<Stamps> {
  const isOfInterest = (path: string): boolean => !isNobodysWork(path) && !isLoopxFile(path)
  const stamps = new Map(leftOut.filter(isOfInterest).map((path) => [path, UNSEEN]))
  for (const mayEnter of [(path: string) => !isDerived(path), (path: string) => !isDependencyFolder(path)]) {
    // The map grows as folders are entered.
    for (const [path, stamp] of stamps) {
      if (!path.endsWith('/') || stamp === ENTERED || stamps.size > MAX_STAMPED || !mayEnter(path)) continue
      const inner = (await pathsInFolder(project, path)).filter(isOfInterest)
      if (stamps.size + inner.length > MAX_STAMPED) continue
      stamps.set(path, ENTERED)
      for (const each of inner) stamps.set(each, UNSEEN)
    }
  }
  const files = [...stamps.keys()].filter((path) => !path.endsWith('/'))
  await mapPaths(files.sort(dearestFirst).slice(0, MAX_STAMPED), async (path) => {
    const stats = await statsAt(project, path)
    // Unlike mtime, no command can set ctime back.
    if (stats) stamps.set(path, `${stats.size} ${stats.ctimeMs} ${stats.ino}`)
  })
  return stamps
}

/** A folder that came or went stands for all that is in it. */
export async function changesBetween(project: string, before: Stamps, after: Stamps): Promise<LeftOutChange[]> {
  const missing = [...before.keys()].filter((path) => !after.has(path))
  // Some are recorded now, or lie in a folder that was not entered this time.
  const deleted = (await mapPaths(missing, async (path) => ((await statsAt(project, path)) ? [] : path))).flat()
  const wasHidden = (path: string): boolean => foldersOf(path).some((folder) => before.get(`${folder}/`) === UNSEEN)
  const added = [...after.keys()].filter((path) => !before.has(path) && !wasHidden(path))
  const changed = [...after].flatMap(([path, stamp]) => (stamp && (before.get(path) || stamp) !== stamp ? path : []))
  const isReplaced = (path: string): boolean => inodeOf(before.get(path)) !== inodeOf(after.get(path))
  const changes = [
    ...outermost(deleted).map((path) => ({ path, kind: 'deleted' as const })),
    ...outermost(changed).map((path) => changeTo(path, isReplaced(path))),
    ...outermost(added).map((path) => ({ path, kind: 'added' as const })),
  ].map(inBrief)
  return netLeftOutChanges(changes).slice(0, MAX_CHANGES)
}

const inodeOf = (stamp: string | undefined): string | undefined => stamp?.split(' ')[2]

const changeTo = (path: string, isReplaced: boolean): LeftOutChange => ({
  path,
  kind: 'changed',
  ...(isReplaced && { isReplaced }),
})

/** What a build wrote is one change to its folder. */
function inBrief(change: LeftOutChange): LeftOutChange {
  const folder = isSecretFile(change.path) ? undefined : derivedFolderOf(change.path)
  return folder && folder !== change.path ? { path: folder, kind: 'changed' } : change
}

function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths)
  return paths.filter((path) => !foldersOf(path.slice(0, -1)).some((folder) => all.has(`${folder}/`)))
}

/** What some spans did in all, the dearest first. What the goal made and removed again is not among it. */
export function netLeftOutChanges(changes: readonly LeftOutChange[]): LeftOutChange[] {
  const net = new Map<string, LeftOutChange>()
  for (const change of changes) {
    const { path, kind } = change
    if (foldersOf(path.slice(0, -1)).some((folder) => net.get(`${folder}/`)?.kind === 'added')) continue
    const earlier = net.get(path)
    if (earlier?.kind === 'added') {
      if (kind === 'deleted') net.delete(path)
    } else if (!earlier || kind === 'deleted') net.set(path, change)
    else net.set(path, changeTo(path, Boolean(earlier.kind === 'deleted' || earlier.isReplaced || change.isReplaced)))
  }
  return [...net.values()].sort((a, b) => dearestFirst(a.path, b.path))
}

// Those of the open span are on the disk too, for closing it after a crash.

const StoredStamps = z.array(z.tuple([z.string(), z.string()]))
const fileOf = ({ gitDir }: Repository): string => join(gitDir, 'stamps-v1.json')

export async function keepStamps(repository: Repository, stamps: Stamps): Promise<void> {
  const text = JSON.stringify([...stamps])
  if (text !== (await readText(fileOf(repository)))) await replaceFile(fileOf(repository), text, 0o600)
}

export async function readStamps(repository: Repository): Promise<Stamps | undefined> {
  const stored = parseJson(StoredStamps, await readText(fileOf(repository)))
  return stored && new Map(stored)
}
