import { checkpointsOf } from '../../goal/report/changes.ts'
import { git } from '../../platform/git/git.ts'
import { Series } from '../../platform/git/series.ts'
import { diffTreeInput, joinSpans, turnsIn } from '../../platform/git/turns.ts'
import { redactAll } from '../../platform/runtime/redact.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import { hasFailureCode } from '../../wire/failure.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'

const MAX_DIFF_BYTES = 256 * 1024
const HIDDEN_LINE = '<REDACTED:line>'

/** The hunks that the goal's own turns made in one file, redacted. Null if they are too large, or could not be. */
export async function readDiff(record: GoalRecord, path: string, runtime: Runtime): Promise<string | null> {
  const repository = checkpointsOf(record, undefined)
  const spans = joinSpans(turnsIn(await new Series(repository).list()))
  const args = ['diff-tree', '--stdin', '--no-commit-id', '-r', '-p', '--no-renames', '--no-textconv', '--no-ext-diff']
  const input = diffTreeInput(spans)
  try {
    const patch = await git(repository, [...args, '--', `:(literal)${path}`], { input, maxOutputBytes: MAX_DIFF_BYTES })
    const hunks = Buffer.from(patch, 'latin1')
      .toString()
      .split(/^diff --git .*\n/m)
      .map((file) => /^@@.*/ms.exec(file)?.[0] ?? '')
    return await redactHunks(hunks.join(''), runtime)
  } catch (error) {
    if (hasFailureCode(error, 'output_too_large')) return null
    throw error
  }
}

/** A sign before each line hides the forms that some secrets are known by, so the old and the new text are judged too. */
async function redactHunks(hunks: string, runtime: Runtime): Promise<string | null> {
  // After its numbers, a heading quotes part of some line above.
  const lines = hunks.split('\n').map((line) => /^@@ [^@]+@@/.exec(line)?.[0] ?? line)
  const sides = ['-', '+'].map((sign) =>
    lines.filter((line) => line[0] === sign || line[0] === ' ').map((line) => line.slice(1)),
  )
  const safe = await redactAll(
    runtime,
    [lines, ...sides].map((each) => each.join('\n')),
  )
  if (!safe) return null
  const [safeLines = [], ...safeSides] = safe.map((text) => text.split('\n'))
  const secret = new Set(sides.flatMap((side, index) => linesThatChanged(side, safeSides[index] ?? [])))
  return safeLines.map((line) => (secret.has(line.slice(1)) ? line[0] + HIDDEN_LINE : line)).join('\n')
}

/** Those of `before` that `after` has fewer of. Redacting may join lines, so their places say nothing. */
function linesThatChanged(before: readonly string[], after: readonly string[]): string[] {
  const kept = Map.groupBy(after, (line) => line)
  return before.filter((line) => line.trim() && kept.get(line)?.pop() === undefined)
}
