// What a goal's branch changes, as a pull request would show it. The goal's turns tell less: they know of no merge or set-up.
import type { ChangedFile } from '../../../wire/branches/branch.ts'
import { textOfPath } from '../git.ts'
import { linesInNumstat } from '../turns.ts'
import { type Copy, type Part, partsOf, RESULT, readLayout } from './copy.ts'
import { tipOf } from './landing.ts'
import { mustGit } from './persons-git.ts'

/** A renamed file has an empty path, and then both of its names. */
const NUMSTAT = /(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g

/** Since the last commit that it shares with `from`, or else since `base`. */
export async function changesOnBranch(copy: Copy, base: string, from: string | undefined): Promise<ChangedFile[]> {
  const [{ site }] = partsOf(copy, await readLayout(copy)) as [Part]
  const tip = (from && (await tipOf(copy, from))) || base
  const shared = await mustGit(site, ['merge-base', RESULT, base, tip])
  const output = await mustGit(site, ['diff-tree', '-r', '-z', '--numstat', '--find-renames', shared, RESULT])
  return Array.from(output.matchAll(NUMSTAT), ([, added, removed, former, path = '']) => ({
    path: textOfPath(path),
    renamedFrom: former && textOfPath(former),
    lines: linesInNumstat(added, removed),
  }))
}
