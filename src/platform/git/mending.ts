// Mends a goal's checkpoints after a power cut or a failing disk. What is sound stays, and what is not is marked as lost.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { namesIn } from '../system/files.ts'
import { readCheckpoints, rewriteCheckpoints } from './checkpoint-list.ts'
import { initRepository, isGitFault, type Repository, runGit } from './git.ts'
import { linesOf } from './thinning.ts'
import { allSpansIn, isLost, type RecordedSpan } from './turns.ts'
import { editsIn, sizesOf } from './versions.ts'

const BROKEN = /objects[\\/]([\da-f]{2}[\\/][\da-f]{38}|pack[\\/]pack-[\da-f]{40})/g

/** Git never writes an object again while a broken file has its name. */
export async function clearDamage(repository: Repository): Promise<void> {
  const { gitDir } = repository
  const remove = (...path: string[]): Promise<void> => rm(join(gitDir, ...path), { recursive: true, force: true })
  const readers = namesIn(gitDir).filter((name) => name.startsWith('reader-'))
  for (const name of ['index', 'HEAD', 'refs', 'packed-refs', 'logs', ...readers]) await remove(name)
  await initRepository(repository)
  // Git gives up at some faults, so it is asked until it names no more.
  for (const removed = new Set<string>(); ; ) {
    const { stderr } = await runGit(repository, ['fsck', '--no-dangling', '--no-progress'])
    const broken = new Set(Array.from(stderr.matchAll(BROKEN), ([, name = '']) => name)).difference(removed)
    if (broken.size === 0) return
    for (const name of broken) {
      removed.add(name)
      for (const ending of ['', '.pack', '.idx']) await remove('objects', name + ending)
    }
  }
}

export async function markLostSpans(repository: Repository): Promise<void> {
  const checkpoints = await readCheckpoints(repository)
  const spans: RecordedSpan[] = []
  for (const span of allSpansIn(checkpoints)) {
    const isSound = isLost(span) || (await canBeUndone(repository, span))
    spans.push(isSound ? span : { ...span, opening: { ...span.opening, lost: true } })
  }
  const open = checkpoints.slice(-1).filter(({ side, lost }) => side === 'before' && !lost)
  await rewriteCheckpoints(repository, [...linesOf(spans), ...open])
}

async function canBeUndone(repository: Repository, span: RecordedSpan): Promise<boolean> {
  try {
    await sizesOf(repository, [span.before, span.after])
    const versions = (await editsIn(repository, [span])).flat().flatMap(({ before, after }) => [before, after])
    await sizesOf(
      repository,
      versions.flatMap((version) => version?.blob ?? []),
    )
    return true
  } catch (error) {
    if (isGitFault(error)) return false
    throw error
  }
}
