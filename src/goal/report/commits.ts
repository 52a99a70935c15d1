// The commits that were made during a goal's turns. The project's git is not run: its reflog is read as a plain file.
import { stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { readSmallFile } from '../../platform/loopx/untrusted-file.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'
import type { Report } from '../../wire/report/report.ts'

const MAX_LOG_BYTES = 32 * 2 ** 20
const MADE_A_COMMIT =
  /^([\da-f]{40,64}) ([\da-f]{40,64}) .*> (\d+) [+-]\d+\t(?:commit|cherry-pick|revert)( \(\w+\))?: (.*)$/gm

export async function readCommits({
  project,
  turns,
}: Pick<GoalRecord, 'project' | 'turns'>): Promise<Report['commits']> {
  const gitDir = await findGitDir(project)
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

async function findGitDir(folder: string): Promise<string | undefined> {
  const dotGit = join(folder, '.git')
  const found = await stat(dotGit).catch(() => undefined)
  if (!found) return dirname(folder) === folder ? undefined : findGitDir(dirname(folder))
  if (found.isDirectory()) return dotGit
  // A linked worktree names its folder. On Windows, merely touching a UNC path would contact that host.
  const named = /^gitdir: (?![\\/]{2})(.+)/.exec(String((await readSmallFile(dotGit, 4096)) ?? ''))?.[1]
  return named && resolve(folder, named.trim())
}
