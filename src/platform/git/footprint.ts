// What a turn did to the files, as one digest: two turns that did the same have the same.
import { stat } from 'node:fs/promises'
import { hasFailureCode } from '../../wire/failure.ts'
import { timeless } from '../../wire/text.ts'
import { sha256 } from '../system/hash.ts'
import { git, type Repository } from './git.ts'
import { pathIn } from './paths.ts'

/** More than this is real work, and not worth the time that comparing takes. */
const MAX_DIFF_BYTES = 2 ** 20
const DIFF = ['diff-tree', '-r', '--patch', '--unified=0', '--no-renames', '--no-ext-diff', '--no-textconv']

/** Undefined when nothing changed but dates and durations. */
export async function footprint(repository: Repository, before: string, after: string): Promise<string | undefined> {
  if (before === after) return undefined
  try {
    const patch = await git(repository, [...DIFF, before, after], { maxOutputBytes: MAX_DIFF_BYTES })
    const changes = patch.split(/^(?=diff --git )/m).flatMap(changesOfFile)
    return changes.length > 0 ? sha256(changes.join('\n')) : undefined
  } catch (error) {
    if (hasFailureCode(error, 'output_too_large')) return sha256(after)
    throw error
  }
}

/** Where in the file a line went does not count: appending "Still blocked." again is the same change. */
function changesOfFile(patch: string): string[] {
  const [header = '', ...hunks] = patch.split(/^@@ .*\n/m)
  // A binary file, an empty one or a change of mode: the header says all.
  if (hunks.length === 0) return header ? [header] : []
  const lines = timeless(hunks.join('')).split('\n')
  const [removed, added] = ['-', '+'].map((sign) =>
    lines
      .filter((line) => line[0] === sign)
      .map((line) => line.slice(1))
      .join('\n'),
  )
  const onlyTimesChanged = removed === added && lines.some((line) => line[0] === '-')
  return onlyTimesChanged ? [] : [`${header.split('\n')[0]}\n-${removed}\n+${added}`]
}

/** Whether the project links to a folder, whose files a checkpoint does not follow. */
export async function linksToFolder(repository: Repository): Promise<boolean> {
  const index = await git(repository, ['ls-files', '--stage', '-z'])
  for (const [, link = ''] of index.matchAll(/(?<=^|\0)120000 \S+ \d\t([^\0]+)/g)) {
    if ((await stat(pathIn(repository.project, link)).catch(() => undefined))?.isDirectory()) return true
  }
  return false
}
