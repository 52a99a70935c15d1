// What a goal's own turns did to the project's files. The person's edits between turns are no part of it.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Repository, textOfPath } from '../../platform/git/git.ts'
import { Series } from '../../platform/git/series.ts'
import {
  changesIn,
  checkpointsFolder,
  type FileChange,
  gitDirName,
  joinSpans,
  turnsIn,
} from '../../platform/git/turns.ts'
import { findGitDir } from '../../platform/loopx/folder.ts'
import { readSmallFile } from '../../platform/loopx/untrusted-file.ts'
import { totalLines } from '../../wire/report/account-lines.ts'
import type { GoalRecord, Report, ReportedFile } from '../../wire/report/report.ts'

/** For reading alone, so it works after the project has been moved or deleted. */
export function checkpointsOf({ sessionId, goalSeq }: GoalRecord, signal: AbortSignal | undefined): Repository {
  const gitDir = join(checkpointsFolder(), gitDirName(sessionId, goalSeq))
  return { gitDir, project: gitDir, signal }
}

export async function readChanges(repository: Repository): Promise<Report['changes']> {
  if (!existsSync(repository.gitDir)) return undefined
  const turns = turnsIn(await new Series(repository).list()).filter(({ before, after }) => before !== after)
  const changes = await changesIn(repository, [...turns, ...joinSpans(turns)])
  return {
    files: netChanges(changes.slice(turns.length).flat()),
    turns: turns.map(({ number, time }, index) => {
      const files = changes[index] ?? []
      return { number, time, files: files.length, ...totalLines(files) }
    }),
  }
}

function netChanges(changes: readonly FileChange[]): ReportedFile[] {
  const files: ReportedFile[] = []
  for (const [path, steps] of Map.groupBy(changes, (change) => change.path)) {
    const [isNew, isGone] = [steps[0]?.kind === 'added', steps.at(-1)?.kind === 'deleted']
    if (isNew && isGone) continue
    const lines = steps.every((step) => step.lines) ? totalLines(steps) : undefined
    const kind = (isNew && 'added') || (isGone && 'deleted') || 'changed'
    files.push({ path: textOfPath(path), kind, lines })
  }
  const size = ({ lines }: ReportedFile): number => (lines ? lines.added + lines.removed : 0)
  return files.sort((a, b) => size(b) - size(a))
}

// The commits that were made during a goal's turns. The project's git is not run: its reflog is read as a plain file.

const MAX_LOG_BYTES = 32 * 2 ** 20
const MADE_A_COMMIT =
  /^([\da-f]{40,64}) ([\da-f]{40,64}) .*> (\d+) [+-]\d+\t(?:commit|cherry-pick|revert)( \(\w+\))?: (.*)$/gm

export async function readCommits({ project, turns }: GoalRecord): Promise<Report['commits']> {
  const gitDir = (await findGitDir(project))?.gitDir
  const log = gitDir && (await readSmallFile(join(gitDir, 'logs', 'HEAD'), MAX_LOG_BYTES))
  const commits = new Map<string, string>()
  for (const [, replaced = '', hash = '', seconds, how, subject = ''] of String(log ?? '').matchAll(MADE_A_COMMIT)) {
    const time = Number(seconds) * 1000
    if (!turns.some(({ from, to }) => time > from - 1000 && time <= to)) continue
    if (how === ' (amend)') commits.delete(replaced)
    commits.set(hash, subject)
  }
  return [...commits].map(([hash, subject]) => ({ hash: hash.slice(0, 10), subject }))
}
